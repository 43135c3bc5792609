/* Most C files of a project that offloads have no directive. One that looks so is compiled by clang alone,
   and the object stands if the headers that it read look so too. Anything doubtful takes the long way. */
#include "config/base/file.h"
#include "config/base/text.h"
#include "driver/clang.h"
#include "driver/headers.h"
#include "driver/process.h"
#include "driver/words.h"

#include <ctype.h>

static bool is_in_name(char letter) {
    return isalnum((unsigned char)letter) || letter == '_';
}

/* glibc's <math.h> has `omp declare simd`, which is for the host alone. */
static bool has_word(const char *text, size_t size, const char *word) {
    size_t length = strlen(word);
    for (const char *at = text; (at = memmem(at, size - (size_t)(at - text), word, length)); at += length)
        if ((at == text || !is_in_name(at[-1])) && !is_in_name(at[length]) &&
            !text_after(at, "omp declare simd"))
            return true;
    return false;
}

/* Under a GPU's own macros, its side may include what the host's does not. */
static bool may_lead_to_directive(const struct source *source, const char *text, size_t size) {
    static const char *const gpu_macros[] = {"__NVPTX", "__CUDA_ARCH", "__AMD", "__amdgcn", "__gfx", "__GFX"};
    for (size_t i = 0; i < COUNT_OF(gpu_macros); i++)
        if (memmem(text, size, gpu_macros[i], strlen(gpu_macros[i]))) return true;
    return has_word(text, size, "omp") || (source->settings.openacc.value && has_word(text, size, "acc"));
}

static bool is_plain(const struct source *source, const char *path) {
    struct arena arena = {0};
    size_t size, kept = 0;
    char *text = file_is_regular(path) ? file_read(&arena, path, &size) : NULL;
    for (size_t i = 0; text && i <= size; i++) {
        if (text[i] == '\\' && text[i + 1] == '\n')
            i++;
        else
            text[kept++] = text[i];
    }
    bool result = text && !may_lead_to_directive(source, text, kept - 1);
    arena_free(&arena);
    return result;
}

static bool are_headers_plain(struct arena *arena, const struct source *source, const char *graph_file) {
    string_list paths = {0};
    if (!headers_in_graph(arena, graph_file, NULL, &paths)) return false;
    for (size_t i = 0; i < paths.count; i++)
        if (!is_plain(source, paths.items[i])) return false;
    return true;
}

static bool is_command_plain(const struct source *source, const string_list *command) {
    static const char *const hiding_files[] = {"-include", "-imacros", "-fmodule", "sysroot", "-ivfsoverlay"};
    for (size_t i = 1; i < command->count; i++) {
        const char *word = command->items[i];
        if (may_lead_to_directive(source, word, strlen(word)) || text_after(word, "-Xarch_")) return false;
        for (size_t j = 0; j < COUNT_OF(hiding_files); j++)
            if (strstr(word, hiding_files[j])) return false;
    }
    return true;
}

/* C++ takes too long to compile for a second try. */
static bool is_candidate(const struct driver *driver, const struct source *source) {
    const struct options *options = &driver->options;
    const struct source_type *type = source->argument->type;
    return source->has_device_code && !source->is_device_only && type->language == LANGUAGE_C &&
           type->form == FORM_SOURCE && options->mode == MODE_OBJECT && !options->dry_run &&
           !options->verbose && !options->save_temps && !options->explain && !options->report &&
           !options->print_after.count && !text_is(source->path, "-") &&
           !(options->output && text_is(options->output, "-")) && !options->emits_llvm;
}

static string_list command_for(struct driver *driver, const struct source *source) {
    string_list flags = {0};
    words_add(driver->arena, &flags, source->flags.items, source->flags.count);
    sources_add_profiles_to_depfile(driver, &flags);
    if (diag_has_colour()) WORDS_ADD(driver->arena, &flags, "-fcolor-diagnostics");
    return clang_whole_command(driver, clang_tool(driver), &flags);
}

bool shortcut_compile(struct driver *driver) {
    struct arena *arena = driver->arena;
    const struct source *source = driver->sources.items;
    if (driver->sources.count != 1 || !is_candidate(driver, source) || !is_plain(source, source->path))
        return false;
    string_list command = command_for(driver, source);
    if (!is_command_plain(source, &command) || !file_is_regular(command.items[0])) return false;
    const char *graph = workspace_file(&driver->workspace, "headers.dot");
    WORDS_ADD(arena, &command, "-Xclang", "-dependency-dot", "-Xclang", graph);

    struct process process;
    if (!process_start(&driver->workspace, &command, NULL, &process)) return false;
    process.cost->activity = arena_format(arena, "compiling %s", source->path);
    if (process_wait_any(arena, &process, 1) == 0 && process_succeeded(&process) && !process.stdout_size &&
        are_headers_plain(arena, source, graph)) {
        messages_relay(arena, &driver->heard, NULL, process.stderr_text);
        return true;
    }
    const char *output = driver->options.output;
    workspace_withdraw(output ? output : arena_format(arena, "%s.o", path_stem(arena, source->path)));
    return false;
}
