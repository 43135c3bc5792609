/* offcc-openacc: translates the OpenACC in one preprocessed source. Only the driver runs it; it is a program
   of its own because it links libclang.

     offcc-openacc host|device INPUT OUTPUT EXPLANATION CLANG-OPTION...

   EXPLANATION gets, for each directive, its line, file and text between tabs, and then lines that start with
   a tab. Only the host's text is checked for errors: the device's may use builtins that the host lacks. */
#include "config/base/text.h"
#include "passes/directive/openacc/translation.h"
#include "passes/files.h"

enum { SIDE = 1, INPUT, OUTPUT, EXPLANATION, OPTIONS };

/* Without OpenMP, the device's variants of the math functions would clash with the host's. */
static const char *without_variants(struct arena *arena, const char *source) {
    char *text = arena_string(arena, source);
    pragma_list pragmas = source_pragmas(arena, source, "omp");
    const struct pragma *first = NULL;
    size_t depth = 0;
    FOR_EACH_OF (const struct pragma, each, pragmas) {
        if (text_after(each->text, "begin declare variant") && depth++ == 0) first = each;
        if (!depth || !text_after(each->text, "end declare variant")) continue;
        if (--depth > 0) continue;
        bool is_marker = false;
        for (char *at = text + (first->end - source); at < text + (each->start - source); at++) {
            if (at[-1] == '\n') is_marker = *at == '#';
            if (!is_marker && *at != '\n') *at = ' ';
        }
    }
    return text;
}

static bool is_global(const struct translation *translation, const struct construct *construct) {
    return construct->kind == ACC_ROUTINE ||
           (construct->kind == ACC_DECLARE && !tree_function_at(&translation->tree, construct->start));
}

static bool read_constructs(struct translation *translation, const pragma_list *pragmas) {
    struct construct *around = NULL;
    bool ok = true;
    FOR_EACH_OF (const struct pragma, pragma, *pragmas) {
        struct construct *construct = arena_alloc(translation->arena, sizeof *construct);
        if (!construct_read(translation->arena, &translation->tree, translation->source, pragma, construct)) {
            ok = false;
            continue;
        }
        while (around && around->end <= construct->start)
            around = around->parent;
        construct->parent = around;
        construct->number = (unsigned)translation->constructs.count;
        LIST_PUSH(translation->arena, &translation->constructs, construct);
        if (!is_global(translation, construct)) around = construct;
    }
    return ok;
}

static bool translate_loop(struct translation *translation, struct construct *loop) {
    string_list code = {0};
    bool ok = loop_translate(translation, loop, &code);
    emit_for_directive(translation, loop, &code);
    return ok;
}

static bool translate(struct translation *translation) {
    bool ok = true;
    FOR_EACH_CONSTRUCT (each, translation)
        if (is_global(translation, each)) ok &= routine_translate(translation, each);
    FOR_EACH_CONSTRUCT (each, translation)
        if (each->is_loop) loop_map(translation, each);
    FOR_EACH_CONSTRUCT (each, translation) {
        if (construct_is_compute(each))
            ok &= compute_translate(translation, each);
        else if (each->is_loop)
            ok &= translate_loop(translation, each);
        else if (!is_global(translation, each))
            ok &= data_translate(translation, each);
    }
    return ok;
}

static const char *explanation_of(struct translation *translation) {
    string_list lines = {0};
    FOR_EACH_CONSTRUCT (each, translation) {
        EMIT(translation, &lines, "%u\t%s\tacc %s\n", each->pragma->origin.line, each->pragma->origin.file,
             each->pragma->text);
        FOR_EACH_OF (const char *, line, each->explanation)
            EMIT(translation, &lines, "\t%s\n", *line);
    }
    return arena_join(translation->arena, &lines, "");
}

static bool write_text(const char *path, const char *text) {
    return file_write(path, (struct bytes){text, strlen(text)});
}

static bool run(struct arena *arena, int count, char **words) {
    if (count < OPTIONS) return diag_error(COMMAND_LINE, "offcc-openacc is run by offcc");
    struct bytes source;
    if (!file_read(arena, words[INPUT], &source)) return false;
    struct translation translation = {
        .arena = arena, .source = source.start, .is_for_device = text_is(words[SIDE], "device")};
    string_list options = {0};
    for (int i = OPTIONS; i < count; i++)
        LIST_PUSH(arena, &options, words[i]);
    pragma_list pragmas = source_pragmas(arena, source.start, "acc");
    return tree_parse(arena, words[INPUT], without_variants(arena, source.start), &options,
                      !translation.is_for_device, &translation.tree) &&
           read_constructs(&translation, &pragmas) && translate(&translation) &&
           write_text(words[OUTPUT], emit_all(&translation)) &&
           write_text(words[EXPLANATION], explanation_of(&translation));
}

int main(int count, char **words) {
    struct arena arena = {0};
    bool ok = run(&arena, count, words);
    arena_free(&arena);
    return ok ? 0 : 1;
}
