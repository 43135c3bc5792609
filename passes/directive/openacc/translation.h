/* OpenACC becomes OpenMP for what runs on the device, and calls of runtime/include/openacc/offcc_acc.h for
   data and queues. All that is generated for a directive has its line number, and no other line moves. */
#ifndef OFFCC_TRANSLATION_H
#define OFFCC_TRANSLATION_H

#include "passes/directive/openacc/construct.h"

struct placed_edit {
    struct edit edit;
    bool closes;
    size_t order;
};

struct translation {
    struct arena *arena;
    const char *source;
    bool is_for_device;
    struct tree tree;
    LIST(struct construct *) constructs; /* in the text's order */
    LIST(struct placed_edit) edits;
};

#define FOR_EACH_CONSTRUCT(each, translation)                                                                \
    for (struct construct **each##_at = (translation)->constructs.items, *each;                              \
         each##_at < (translation)->constructs.items + (translation)->constructs.count &&                    \
         (each = *each##_at);                                                                                \
         each##_at++)
#define FOR_EACH_OF(type, each, list)                                                                        \
    for (type *each = (list).items; each < (list).items + (list).count; each++)

/* emit.c. A break starts a new line that has the same number. */
#define EMIT_BREAK "\1"
#define EMIT_PRAGMA(text) EMIT_BREAK "#pragma " text EMIT_BREAK
#define EMIT(translation, code, ...)                                                                         \
    LIST_PUSH((translation)->arena, code, arena_format((translation)->arena, __VA_ARGS__))
const char *emit_string(struct arena *arena, const char *text); /* as a C literal */
void emit_openmp(struct translation *translation, struct construct *construct, string_list *code,
                 const string_list *words);
void emit_note(struct translation *translation, struct construct *construct, const char *text);
void emit_at(struct translation *translation, size_t start, size_t end, const string_list *code);
void emit_for_directive(struct translation *translation, const struct construct *construct,
                        const string_list *code);
void emit_closing(struct translation *translation, size_t offset, const char *text);
const char *emit_all(struct translation *translation);

/* operation.c: the calls that describe a directive's queues and data to the runtime. */
const char *operation_name(struct translation *translation, const struct construct *construct);
void operation_open(struct translation *translation, struct construct *construct, const char *kind,
                    const char *is_enabled, string_list *code);
bool operation_add_clauses(struct translation *translation, struct construct *construct, string_list *code);
void operation_add_object(struct translation *translation, struct construct *construct, const char *flags,
                          const char *object, string_list *code);
void operation_start(struct translation *translation, const struct construct *construct, string_list *code);
const char *operation_condition(struct translation *translation,
                                const struct construct *construct); /* of `if` */
/* The value of the clause that holds for the current device, as `convert` gives it; or null with no clause.
 */
const char *operation_value(struct translation *translation, const struct construct *construct,
                            const char *name,
                            const char *(*convert)(struct arena *arena, const char *arguments));
const char *operation_device_type(const char *name);
void operation_bounds(struct arena *arena, const char *object, const char *section, const char **lower,
                      const char **length);

/* sharing.c: whose copy of a variable some code sees. */
bool variables_have(const variable_list *list, const struct variable *variable);
variable_list sharing_used_from_outside(struct translation *translation, size_t start, size_t end);
const struct item *sharing_visible_item(const struct construct *construct, const char *names,
                                        const struct variable *variable);
bool sharing_is_mapped(struct translation *translation, const struct construct *compute,
                       const struct variable *variable);
bool sharing_changes_only_copies(struct translation *translation, const struct construct *compute,
                                 const struct variable *variable);
const char *sharing_default(const struct construct *construct);
bool sharing_check_default_none(struct translation *translation, const struct construct *compute);
bool sharing_has_varying_size(struct translation *translation, const struct construct *construct,
                              const struct item *item);
bool sharing_declare_private(struct translation *translation, const struct construct *construct,
                             const struct item *item, string_list *code);
bool sharing_add_reduction(struct translation *translation, const struct construct *construct,
                           const struct item *item, string_list *words);

/* loops.c. Mapping comes first, for all loops, since a compute construct depends on those inside it. */
void loop_map(struct translation *translation, struct construct *loop);
bool loop_translate(struct translation *translation, struct construct *loop, string_list *code);
struct construct *construct_around(const struct construct *construct,
                                   bool (*is_wanted)(const struct construct *construct));

/* compute.c */
bool compute_translate(struct translation *translation, struct construct *compute);
bool compute_runs_alone(const struct construct *compute,
                        const struct construct *loop); /* as a kernel of `kernels` */

/* data.c: the other constructs, and the executable directives. */
bool data_translate(struct translation *translation, struct construct *construct);

/* routines.c: `routine`, and `declare` outside functions. */
bool routine_translate(struct translation *translation, struct construct *construct);
const struct construct *routine_named(const struct translation *translation, const char *function);

#endif
