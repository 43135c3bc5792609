/* Collects the changes to the text. */
#include "config/base/text.h"
#include "passes/directive/openacc/translation.h"

#include <ctype.h>
#include <stdlib.h>

#define QUIETLY                                                                                              \
    EMIT_PRAGMA("clang diagnostic push")                                                                     \
    EMIT_PRAGMA("clang diagnostic ignored \"-Weverything\"") "%s" EMIT_PRAGMA("clang diagnostic pop")

const char *emit_string(struct arena *arena, const char *text) {
    char *start = arena_alloc(arena, 2 * strlen(text) + sizeof "\"\""), *end = start;
    for (*end++ = '"'; *text; text++) {
        if (strchr("\"\\\n", *text)) *end++ = '\\';
        *end++ = (char)(*text == '\n' ? 'n' : *text);
    }
    *end = '"';
    return start;
}

void emit_note(struct translation *translation, struct construct *construct, const char *text) {
    LIST_PUSH(translation->arena, &construct->explanation, text);
}

void emit_openmp(struct translation *translation, struct construct *construct, string_list *code,
                 const string_list *words) {
    const char *text = arena_format(translation->arena, "omp %s", arena_join(translation->arena, words, " "));
    emit_note(translation, construct, text);
    EMIT(translation, code, EMIT_PRAGMA("%s"), text);
}

static void add_edit(struct translation *translation, size_t start, size_t end, const char *text,
                     bool closes) {
    struct edit edit = {translation->source + start, translation->source + end, text};
    LIST_PUSH(translation->arena, &translation->edits,
              (struct placed_edit){edit, closes, translation->edits.count});
}

void emit_at(struct translation *translation, size_t start, size_t end, const string_list *code) {
    const char *text =
        code->count ? arena_format(translation->arena, QUIETLY, arena_join(translation->arena, code, " "))
                    : "";
    add_edit(translation, start, end, text, false);
}

void emit_for_directive(struct translation *translation, const struct construct *construct,
                        const string_list *code) {
    emit_at(translation, construct->start, (size_t)(construct->pragma->end - translation->source), code);
}

void emit_closing(struct translation *translation, size_t offset, const char *text) {
    add_edit(translation, offset, offset, text, true);
}

/* At one place, what closes comes first, innermost first; then what opens, outermost first. */
static int compare_edits(const void *one, const void *other) {
    const struct placed_edit *first = one, *second = other;
    if (first->edit.start != second->edit.start) return first->edit.start < second->edit.start ? -1 : 1;
    if (first->closes != second->closes) return first->closes ? -1 : 1;
    return (first->order < second->order) == first->closes ? 1 : -1;
}

/* It counts back to the nearest line marker. */
static unsigned long line_at(const char *source, const char *at) {
    for (unsigned long lines = 0;; lines++) {
        const char *end = memrchr(source, '\n', (size_t)(at - source));
        if (!end) return lines + 1;
        const char *before = memrchr(source, '\n', (size_t)(end - source)),
                   *start = before ? before + 1 : source;
        const char *number =
            text_after(start, "#line ") ? text_after(start, "#line ") : text_after(start, "# ");
        if (number && isdigit((unsigned char)*number)) return strtoul(number, NULL, 10) + lines;
        at = end;
    }
}

static struct edit with_line_numbers(struct translation *translation, struct edit edit) {
    if (!strchr(edit.replacement, *EMIT_BREAK)) return edit;
    string_list lines = {0};
    for (char *rest = arena_string(translation->arena, edit.replacement); rest;)
        LIST_PUSH(translation->arena, &lines, strsep(&rest, EMIT_BREAK));
    edit.replacement = arena_join(
        translation->arena, &lines,
        arena_format(translation->arena, "\n#line %lu\n", line_at(translation->source, edit.start)));
    return edit;
}

const char *emit_all(struct translation *translation) {
    edit_list edits = {0};
    if (translation->edits.count)
        qsort(translation->edits.items, translation->edits.count, sizeof *translation->edits.items,
              compare_edits);
    FOR_EACH_OF (struct placed_edit, each, translation->edits)
        LIST_PUSH(translation->arena, &edits, with_line_numbers(translation, each->edit));
    return source_apply(translation->arena, translation->source, &edits);
}
