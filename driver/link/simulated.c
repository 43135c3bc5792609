#include "driver/link/simulated.h"

#include "config/base/text.h"
#include "config/base/words.h"
#include "driver/languages/languages.h"
#include "driver/targets/targets.h"

static bool starts_with_simulator(const gpu_list *gpus) {
    return gpus->count && targets_find(gpus->items[0])->replaces_driver;
}

bool simulated_program(const struct program *program, const record_list *inputs) {
    for (size_t i = 0; i < program->sources->count; i++)
        if (program->sources->items[i].has_device_code)
            return starts_with_simulator(&program->sources->items[i].settings.gpus);
    if (!inputs->count)
        return program->settings.spares_simulator || starts_with_simulator(&program->settings.gpus);
    const struct gpu *gpu = config_find_gpu(program->config, inputs->items[0].gpu,
                                            (struct origin){.file = inputs->items[0].file});
    return gpu && targets_find(gpu)->replaces_driver;
}

/* The word may be -lNAME, or the path of libNAME.a or libNAME.so. */
static bool is_vendors(struct arena *arena, const struct dialect_hooks *dialect, const char *word) {
    const char *name = text_after(word, "-l");
    if (!name && (text_ends_with(word, ".a") || strstr(path_name(word), ".so")))
        name = text_after(path_name(word), "lib");
    if (!name || !dialect->simulated.libraries) return false;
    char *stem = arena_copy(arena, name, strcspn(name, "."));
    if (text_ends_with(stem, "_static")) stem[strlen(stem) - strlen("_static")] = '\0';
    return text_is_among(stem, dialect->simulated.libraries);
}

bool simulated_asks_for(const struct program *program, const struct dialect_hooks *dialect) {
    const struct options *options = program->tools->options;
    for (size_t i = 0; i < options->arguments.count; i++)
        if (is_vendors(program->tools->arena, dialect, options->arguments.items[i].words[0])) return true;
    return false;
}

bool simulated_host_code(const struct program *program) {
    for (enum dialect id = 0; starts_with_simulator(&program->settings.gpus) && id < DIALECTS; id++)
        if (simulated_asks_for(program, languages_dialect(id))) return true;
    return false;
}

void simulated_adapt_link(const struct program *program, struct step *link) {
    struct arena *arena = program->tools->arena;
    string_list phrases = {0};
    for (enum dialect id = 0; id < DIALECTS; id++) {
        const struct dialect_hooks *dialect = languages_dialect(id);
        const char *runtime = dialect->simulated.runtime;
        if (!runtime || !words_contain(&link->command, tools_own_file(program->tools, runtime))) continue;
        string_list kept = {0}, prefixes = {0};
        for (size_t i = 0; i < link->command.count; i++) {
            const char *word = link->command.items[i];
            bool is_output = i && text_is_among(link->command.items[i - 1], "-o -soname");
            if (is_output || !is_vendors(arena, dialect, word)) LIST_PUSH(arena, &kept, word);
        }
        link->command = kept;
        words_add_split(arena, &prefixes, dialect->simulated.prefixes, ' ');
        for (size_t i = 0; i < prefixes.count; i++)
            WORDS_ADD(arena, &phrases, arena_format(arena, "undefined reference to `%s", prefixes.items[i]),
                      arena_format(arena, "undefined symbol: %s", prefixes.items[i]));
    }
    if (phrases.count)
        link->advice = (struct advice){arena_join(arena, &phrases, "|"),
                                       "the simulator has no textures, graphs, graphics, driver API or "
                                       "vendor's libraries, and lacks some rare calls; avoid such a "
                                       "call, or build for a real GPU"};
}
