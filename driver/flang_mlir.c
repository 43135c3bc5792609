/* For a GPU, flang 22 generates the same code whatever a loop's `schedule`, `dist_schedule`, `ordered` and
   `nowait` say. Its MLIR still has them, so here each loop's body gets a call that carries them into the IR.

   The text is in MLIR's generic form, where an operation's line reads
       "omp.wsloop"(%operand, ...) <{properties}> ({
   and the next line at that depth to start with a brace lists the operands' types. */
#include "driver/flang_mlir.h"

#include "config/base/diag.h"
#include "config/base/text.h"
#include "driver/words.h"
#include "driver/workspace.h"
#include "passes/flang_markers.h"
#include "runtime/abi.h"

#include <stdlib.h>

#define GROUP_SIZES "operandSegmentSizes = array<i32: "

/* Among the groups of each operation's operands. */
enum { DISTRIBUTE_CHUNK = 2, LOOP_LINEAR = 2, LOOP_CHUNK = 6, MAP_BOUNDS = 3 };

struct editor {
    struct arena *arena;
    const char *source;
    string_list lines, result;
    size_t at;
    const char *clauses[MARKER_OPERANDS]; /* of the loop to come, each as an expression; null for zero */
    bool is_shared_loop;
};

static const char *line_at(const struct editor *editor, size_t index) {
    return index < editor->lines.count ? editor->lines.items[index] : "";
}

static const char *text_at(const struct editor *editor, size_t index) {
    const char *text = line_at(editor, index);
    while (*text == ' ')
        text++;
    return text;
}

static bool is_operation(const struct editor *editor, size_t index, const char *name) {
    const char *rest = text_after(text_at(editor, index), "\"");
    return rest && (rest = text_after(rest, name)) && *rest == '"';
}

static const char *closing_line(const struct editor *editor, size_t index) {
    size_t depth = strspn(line_at(editor, index), " ");
    while (++index < editor->lines.count)
        if (strspn(line_at(editor, index), " ") == depth && text_after(text_at(editor, index), "})")) break;
    return text_at(editor, index);
}

static const char *location_of(const struct editor *editor, size_t index) {
    const char *location = strstr(closing_line(editor, index), " loc(");
    return location ? location : "";
}

static struct origin origin_of(const struct editor *editor, const char *location) {
    struct origin origin = {.file = editor->source};
    const char *file = strchr(location, '(') ? text_after(strrchr(location, '('), "(\"") : NULL;
    const char *end = file ? strstr(file, "\":") : NULL;
    if (end) {
        const char *path = arena_copy(editor->arena, file, (size_t)(end - file));
        if (!text_is(path_name(path), path_name(editor->source))) origin.file = path;
        origin.line = (unsigned)strtoul(end + strlen("\":"), NULL, 10);
    }
    return origin;
}

static bool refuse(const struct editor *editor, const char *clause, const char *advice) {
    return diag_error(origin_of(editor, location_of(editor, editor->at)),
                      "flang cannot compile a loop with %s for a GPU; %s", clause, advice);
}

static unsigned long group_size(const char *line, unsigned group) {
    const char *at = strstr(line, GROUP_SIZES);
    if (at) at += strlen(GROUP_SIZES);
    for (; at && group; group--)
        if ((at = strchr(at, ','))) at++;
    return at ? strtoul(at, NULL, 10) : 0;
}

/* One item of the list in the first parentheses of `text`. A type may have commas of its own. */
static const char *listed(struct arena *arena, const char *text, unsigned long index) {
    const char *start = strchrnul(text, '('), *at = start;
    for (int depth = 0; *at; at++) {
        depth += (strchr("(<[{", *at) != NULL) - (strchr(")>]}", *at) != NULL);
        if (depth > 1 || (depth == 1 && *at != ',')) continue;
        if (!index-- || !depth) break;
        start = at + 1;
    }
    return at > start ? arena_copy(arena, start + 1, (size_t)(at - start - 1)) : "";
}

static const char *constant(struct arena *arena, int value) {
    return arena_format(arena, "arith.constant %d : i64", value);
}

static const char *widened(struct arena *arena, const char *value, const char *type) {
    return arena_format(arena, "fir.convert %s : (%s) -> i64", value, type);
}

/* The chunk size in this group of the current operation's operands, or else `otherwise`. */
static const char *chunk_of(const struct editor *editor, unsigned group, int otherwise) {
    struct arena *arena = editor->arena;
    const char *line = text_at(editor, editor->at), *closing = closing_line(editor, editor->at);
    const char *types = strstr(closing, " : (");
    if (!group_size(line, group) || !types) return constant(arena, otherwise);
    unsigned long index = 0;
    for (unsigned earlier = 0; earlier < group; earlier++)
        index += group_size(line, earlier);
    return widened(arena, listed(arena, line, index), listed(arena, types, index));
}

static int schedule_of(const char *line) {
    if (strstr(line, "<schedulekind dynamic>")) return OFFCC_SCHEDULE_DYNAMIC;
    if (strstr(line, "<schedulekind guided>")) return OFFCC_SCHEDULE_GUIDED;
    if (strstr(line, "<schedulekind runtime>")) return OFFCC_SCHEDULE_RUNTIME;
    return group_size(line, LOOP_CHUNK) ? OFFCC_SCHEDULE_STATIC_CHUNKED : OFFCC_SCHEDULE_STATIC_EVEN;
}

/* Where threads share a loop, flang loses the variable's last value. `simd` has it in the same group. */
static bool check_linear(const struct editor *editor) {
    return !group_size(text_at(editor, editor->at), LOOP_LINEAR) ||
           refuse(editor, "'linear'", "work the variable out from the loop's counter");
}

static bool read_thread_loop(struct editor *editor) {
    const char *line = text_at(editor, editor->at), *ordered = strstr(line, " ordered = ");
    if (!check_linear(editor)) return false;
    if (ordered && !text_after(ordered, " ordered = 0 "))
        return refuse(editor, "'ordered(n)'", "use a plain 'ordered' clause and region");
    int unasked = strstr(line, "<schedulekind static>") ? OFFCC_EVEN_CHUNKS : 0;
    editor->clauses[MARKER_SCHEDULE] =
        constant(editor->arena, schedule_of(line) | (ordered ? OFFCC_SCHEDULE_ORDERED : 0));
    editor->clauses[MARKER_NOWAIT] = constant(editor->arena, strstr(line, "nowait, ") != NULL);
    editor->clauses[MARKER_THREAD_CHUNK] = chunk_of(editor, LOOP_CHUNK, unasked);
    editor->is_shared_loop = true;
    return true;
}

static void read_team_loop(struct editor *editor) {
    int unasked = strstr(text_at(editor, editor->at), "dist_schedule_static") ? OFFCC_EVEN_CHUNKS : 0;
    editor->clauses[MARKER_TEAM_CHUNK] = chunk_of(editor, DISTRIBUTE_CHUNK, unasked);
    editor->is_shared_loop = true;
}

/* The current line starts the first block of the operation on the line before. */
static void add_call(struct editor *editor, const char *function, const char *const *operands, size_t count) {
    struct arena *arena = editor->arena;
    const char *location = location_of(editor, editor->at - 1);
    string_list names = {0}, types = {0};
    for (size_t i = 0; i < count; i++) {
        WORDS_ADD(arena, &names, arena_format(arena, "%%offcc_%zu_%zu", editor->at, i));
        WORDS_ADD(arena, &types, "i64");
        WORDS_ADD(arena, &editor->result,
                  arena_format(arena, "%s = %s%s", names.items[i],
                               operands[i] ? operands[i] : constant(arena, 0), location));
    }
    WORDS_ADD(arena, &editor->result,
              arena_format(arena, "fir.call @%s(%s) : (%s) -> ()%s", function,
                           arena_join(arena, &names, ", "), arena_join(arena, &types, ", "), location));
}

static void mark_loop(struct editor *editor) {
    if (editor->is_shared_loop) add_call(editor, LOOP_MARKER, editor->clauses, MARKER_OPERANDS);
    memset((void *)editor->clauses, 0, sizeof editor->clauses);
    editor->is_shared_loop = false;
}

/* If only a distribute loop uses what `teams` reduces, flang reduces across teams inside the parallel region.
   One more use has it do so after the region, as clang does and the `reductions` pass expects. */
static void use_reduced_variable(struct editor *editor) {
    char *name = arena_string(editor->arena, listed(editor->arena, text_at(editor, editor->at), 0));
    char *colon = strchr(name, ':'), *location = strstr(name, " loc(");
    if (!colon || !location) return;
    *colon = *location = '\0';
    const char *operand = widened(editor->arena, name, colon + 1);
    add_call(editor, USE_MARKER, &operand, 1);
}

/* Whether these bounds, defined above, are one subscript and not a range. */
static bool is_subscript(const struct editor *editor, const char *bounds) {
    struct arena *arena = editor->arena;
    const char *start = arena_format(arena, "%s = \"omp.map.bounds\"", bounds);
    for (size_t i = editor->at; i-- > 0;)
        if (text_after(text_at(editor, i), start))
            return text_is(listed(arena, text_at(editor, i), 0), listed(arena, text_at(editor, i), 1));
    return false;
}

/* The location gives the section as written, and the line that declares the array. */
static const char *section_name(struct arena *arena, const char *line) {
    const char *name = strstr(line, " loc(\"");
    if (!name) return "";
    name += strlen(" loc(\"");
    return arena_copy(arena, name, strcspn(name, "\""));
}

/* Where the shape is not constant, flang finds a section's start as if a subscripted dimension had length 1.
 */
static bool check_section(const struct editor *editor) {
    const char *line = text_at(editor, editor->at), *type = strstr(line, "var_type = !fir.array<");
    if (!strstr(line, " = \"omp.map.info\"(")) return true;
    if (type && !memchr(type, '?', strcspn(type, ">"))) return true;
    unsigned long first = 0;
    for (unsigned group = 0; group < MAP_BOUNDS; group++)
        first += group_size(line, group);
    for (unsigned long i = 0; i + 1 < group_size(line, MAP_BOUNDS); i++)
        if (is_subscript(editor, listed(editor->arena, line, first + i)))
            return diag_error(origin_of(editor, line),
                              "flang maps the wrong elements for '%s', which has a single subscript before "
                              "its last; write 'j:j' for 'j'",
                              section_name(editor->arena, line));
    return true;
}

/* The module's name becomes the IR's source file, which the passes' messages give. */
static const char *module_opening(const struct editor *editor) {
    const char *name = "";
    for (const char *at = editor->source; *at; at++)
        name = arena_format(editor->arena, "%s\\%02X", name, (unsigned char)*at);
    return arena_format(editor->arena,
                        "\"builtin.module\"() <{sym_name = \"%s\"}> ({\n"
                        "func.func private @" LOOP_MARKER "(i64, i64, i64, i64)\n"
                        "func.func private @" USE_MARKER "(i64)",
                        name);
}

static bool edit_line(struct editor *editor) {
    size_t at = editor->at;
    bool starts_block = at && text_after(text_at(editor, at), "^bb0");
    if (starts_block && is_operation(editor, at - 1, "builtin.module"))
        return true; /* an empty one's label */
    WORDS_ADD(editor->arena, &editor->result,
              is_operation(editor, at, "builtin.module") ? module_opening(editor) : line_at(editor, at));
    if (!check_section(editor)) return false;
    if (is_operation(editor, at, "omp.wsloop")) return read_thread_loop(editor);
    if (is_operation(editor, at, "omp.simd") && editor->is_shared_loop) return check_linear(editor);
    if (is_operation(editor, at, "omp.distribute")) read_team_loop(editor);
    if (starts_block && is_operation(editor, at - 1, "omp.loop_nest")) mark_loop(editor);
    if (starts_block && is_operation(editor, at - 1, "omp.teams")) use_reduced_variable(editor);
    return true;
}

static bool read_lines(struct editor *editor, const char *path) {
    const char *text = file_read(editor->arena, path, NULL);
    if (text) words_add_split(editor->arena, &editor->lines, text, '\n');
    return is_operation(editor, 0, "builtin.module") ||
           diag_error((struct origin){.file = editor->source},
                      "cannot read flang's MLIR; offcc needs flang 22");
}

bool flang_mlir_mark(struct arena *arena, const char *path, const char *source) {
    struct editor editor = {.arena = arena, .source = source};
    if (!read_lines(&editor, path)) return false;
    for (; editor.at < editor.lines.count; editor.at++)
        if (!edit_line(&editor)) return false;
    const char *text = arena_join(arena, &editor.result, "\n");
    return file_write(path, text, strlen(text));
}

bool flang_mlir_check_sections(struct arena *arena, const char *path, const char *source) {
    struct editor editor = {.arena = arena, .source = source};
    if (!read_lines(&editor, path)) return false;
    for (; editor.at < editor.lines.count; editor.at++)
        if (!check_section(&editor)) return false;
    return true;
}
