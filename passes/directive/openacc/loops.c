/* Gangs are teams. Workers and vector lanes together are a team's threads, which go to the outermost loop
   that asks for either. A loop that names no level takes the gangs if they are free, and a loop with no
   parallel one inside takes the threads as well, unless they would then share something that a gang has to
   itself. */
#include "config/base/text.h"
#include "passes/directive/openacc/translation.h"

#include <stdlib.h>

struct construct *construct_around(const struct construct *construct,
                                   bool (*is_wanted)(const struct construct *construct)) {
    struct construct *around = construct->parent;
    while (around && !is_wanted(around))
        around = around->parent;
    return around;
}

static bool has_gangs(const struct construct *construct) {
    return construct->has_gangs;
}

static bool has_threads(const struct construct *construct) {
    return construct->has_threads;
}

static const struct construct *compute_of(const struct construct *loop) {
    return construct_is_compute(loop) ? loop : construct_around(loop, construct_is_compute);
}

static bool is_inside(const struct construct *inner, const struct construct *outer) {
    return inner->start > outer->start && inner->start < outer->end;
}

static const struct construct *routine_of(const struct translation *translation,
                                          const struct construct *loop) {
    const struct node *function = tree_function_at(&translation->tree, loop->start);
    return function ? routine_named(translation, function->function) : NULL;
}

/* `seq` for one type of device may stand for a dependence, so it holds for all. */
static const char *why_in_order(const struct translation *translation, const struct construct *loop) {
    const struct construct *compute = compute_of(loop),
                           *routine = compute ? NULL : routine_of(translation, loop);
    if (compute && compute->kind == ACC_SERIAL) return "it is in a serial construct";
    if (construct_clause(loop, "seq")) return "it is marked seq";
    if (construct_clause(loop, "auto") ||
        (compute && compute->kind == ACC_KERNELS && !construct_clause(loop, "independent")))
        return "it is not marked independent";
    if (!compute && (!routine || !construct_clause(routine, "gang vector worker")))
        return "it is in no compute construct, and in no gang, worker or vector routine";
    return NULL;
}

/* Whether a parallel loop inside has one of these clauses; with no names, whether there is any. */
static bool has_inner_loop(const struct translation *translation, const struct construct *loop,
                           const char *names) {
    FOR_EACH_CONSTRUCT (each, translation)
        if (each->is_loop && is_inside(each, loop) && !why_in_order(translation, each) &&
            (!names || construct_clause(each, names)))
            return true;
    return false;
}

static bool calls_parallel_routine(const struct translation *translation, const struct node *node) {
    const struct construct *routine = node->function ? routine_named(translation, node->function) : NULL;
    if (routine && construct_clause(routine, "gang vector worker")) return true;
    FOR_EACH_OF (struct node *const, child, node->children)
        if (calls_parallel_routine(translation, *child)) return true;
    return false;
}

static bool is_for(const struct node *node) {
    return node->kind == CXCursor_ForStmt || node->kind == CXCursor_CXXForRangeStmt;
}

static const struct node *body_of(const struct node *loop) {
    return loop->children.count ? loop->children.items[loop->children.count - 1] : loop;
}

/* Sharing out fewer loops than `collapse` allows is always right, so it stops where the nest is not tight. */
static const struct node *innermost_body(struct translation *translation, const struct construct *loop,
                                         size_t *depth) {
    const struct acc_clause *clause = construct_clause(loop, "collapse tile");
    size_t wanted = 1;
    if (clause && !clause->group) {
        const char *count =
            syntax_find(clause->arguments, ':') ? syntax_find(clause->arguments, ':') + 1 : clause->arguments;
        wanted = text_is(clause->name, "tile") ? syntax_split(translation->arena, count).count
                                               : strtoul(count + strspn(count, " ("), NULL, 0);
    }
    const struct node *body = body_of(loop->statement);
    for (*depth = 1; *depth < wanted; ++*depth) {
        const struct node *inner = body;
        while (inner->kind == CXCursor_CompoundStmt && inner->children.count == 1)
            inner = inner->children.items[0];
        if (!is_for(inner)) break;
        body = body_of(inner);
    }
    return body;
}

/* A scalar that each iteration sets before it reads it is a temporary, whoever forgot to say so. */
static bool is_temporary(struct translation *translation, const struct node *body,
                         const struct variable *variable) {
    if (variable->shape == SHAPE_ARRAY || variable->shape == SHAPE_STRUCT) return false;
    bool is_set = false;
    FOR_EACH_USE_IN (use, &translation->tree, body->start, body->end) {
        if (use->variable != variable) continue;
        if (use->kind != USE_ASSIGNS) return is_set;
        const struct node *statement = use->node->parent->parent;
        if (statement && statement->kind == CXCursor_OpenACCAtomicConstruct &&
            strstr(syntax_trim(translation->arena, translation->source + statement->start,
                               translation->source + use->node->start),
                   "write"))
            return false;
        is_set = true;
    }
    return false;
}

static bool is_changed_in(struct translation *translation, const struct construct *loop,
                          const struct variable *variable) {
    FOR_EACH_USE_IN (use, &translation->tree, loop->statement->start, loop->end)
        if (use->variable == variable && (use->kind != USE_READS || variable->shape != SHAPE_SCALAR))
            return true;
    return false;
}

/* Whether a loop from `inner` up to `outer` gives the variable a new copy. */
static bool is_made_private(const struct construct *inner, const struct construct *outer,
                            const struct variable *variable) {
    for (; inner && inner != outer->parent; inner = inner->parent)
        if (inner->is_loop &&
            (construct_item(inner, "private", variable) || variables_have(&inner->privatized, variable)))
            return true;
    return false;
}

/* A reduction on a construct around this loop, or on a loop inside it, spans its iterations too. */
static bool spans(struct translation *translation, const struct construct *loop,
                  const struct construct *other, const struct item *item) {
    if (!text_is(item->clause->name, "reduction")) return false;
    if (other == loop) return true;
    if (!item->variable || item->variable->offset > loop->start ||
        !is_changed_in(translation, loop, item->variable))
        return false;
    if (is_inside(other, loop)) return !is_made_private(other, loop, item->variable);
    return is_inside(loop, other) && !is_made_private(loop, other, item->variable);
}

static bool is_reduced(struct translation *translation, const struct construct *loop,
                       const struct variable *variable) {
    FOR_EACH_CONSTRUCT (each, translation)
        FOR_EACH_OF (const struct item, item, each->items)
            if (item->variable == variable && spans(translation, loop, each, item)) return true;
    return false;
}

static bool is_allocated(struct translation *translation, const struct construct *loop,
                         const struct item *item) {
    return text_is(item->clause->name, "private") && sharing_has_varying_size(translation, loop, item);
}

static bool changes_gangs_own(struct translation *translation, const struct construct *loop) {
    FOR_EACH_OF (const struct item, item, loop->items)
        if (is_allocated(translation, loop, item)) return true;
    const struct construct *compute = compute_of(loop);
    variable_list used = sharing_used_from_outside(translation, loop->statement->start, loop->end);
    FOR_EACH_OF (struct variable *, each, used) {
        const struct variable *variable = *each;
        if (variables_have(&loop->privatized, variable) || is_reduced(translation, loop, variable)) continue;
        const struct item *own = sharing_visible_item(loop, "firstprivate private", variable);
        bool is_own =
            own || !(compute ? sharing_is_mapped(translation, compute, variable) : !variable->scope);
        bool is_aggregate =
            variable->shape == SHAPE_ARRAY || variable->shape == SHAPE_STRUCT || (own && own->sections.count);
        if (is_own && is_aggregate && !variable->is_constant &&
            !(own && text_is(own->clause->name, "firstprivate") && variable->shape == SHAPE_STRUCT))
            return true;
        FOR_EACH_USE_IN (use, &translation->tree, loop->statement->start, loop->end)
            if (is_own && use->variable == variable && use->kind != USE_READS) return true;
    }
    return false;
}

static void privatize(struct translation *translation, struct construct *loop, struct variable *variable) {
    if (variable && !variables_have(&loop->privatized, variable))
        LIST_PUSH(translation->arena, &loop->privatized, variable);
}

static bool is_counter(struct translation *translation, const struct construct *loop, const struct node *body,
                       const struct variable *variable) {
    FOR_EACH_USE_IN (use, &translation->tree, loop->statement->start, body->start)
        if (use->variable == variable && use->kind == USE_ASSIGNS) return true;
    return false;
}

static void find_privatized(struct translation *translation, struct construct *loop) {
    size_t depth;
    const struct node *body = innermost_body(translation, loop, &depth);
    variable_list used = sharing_used_from_outside(translation, loop->statement->start, loop->end);
    FOR_EACH_OF (struct variable *, each, used) {
        bool is_implied = !loop->why_in_order && !construct_item(loop, "reduction", *each) &&
                          is_temporary(translation, body, *each);
        if (is_implied || is_counter(translation, loop, body, *each) ||
            construct_item(loop, "private", *each))
            privatize(translation, loop, *each);
    }
}

static bool are_gangs_free(const struct translation *translation, const struct construct *loop) {
    const struct construct *compute = compute_of(loop);
    if (construct_around(loop, has_gangs) || construct_around(loop, has_threads)) return false;
    if (!compute) return construct_clause(routine_of(translation, loop), "gang");
    return compute->kind == ACC_PARALLEL || compute_runs_alone(compute, loop);
}

void loop_map(struct translation *translation, struct construct *loop) {
    loop->why_in_order = why_in_order(translation, loop);
    find_privatized(translation, loop);
    if (loop->why_in_order) return;
    bool asks_for_threads = construct_clause(loop, "vector worker");
    loop->has_gangs =
        are_gangs_free(translation, loop) &&
        (construct_clause(loop, "gang") || (!asks_for_threads && !has_inner_loop(translation, loop, "gang")));
    bool is_innermost =
        !has_inner_loop(translation, loop, NULL) && !calls_parallel_routine(translation, loop->statement);
    loop->has_threads = !construct_around(loop, has_threads) &&
                        (asks_for_threads || (is_innermost && !changes_gangs_own(translation, loop)));
    if (!loop->has_gangs && !loop->has_threads)
        loop->why_in_order = "the gangs and threads that it could use go to other loops";
}

static bool declare_privates(struct translation *translation, struct construct *loop,
                             const struct node *body) {
    string_list code = {0};
    EMIT(translation, &code, "{");
    FOR_EACH_OF (const struct item, item, loop->items)
        if (text_is(item->clause->name, "private") && !is_allocated(translation, loop, item) &&
            !is_counter(translation, loop, body, item->variable) &&
            !sharing_declare_private(translation, loop, item, &code))
            return false;
    FOR_EACH_OF (struct variable *, each, loop->privatized) {
        const char *name = (*each)->name;
        if (loop->why_in_order || construct_item(loop, "private", *each) ||
            is_counter(translation, loop, body, *each))
            continue;
        EMIT(translation, &code, "__typeof__(%s) __acc_old_%s = %s, %s = __acc_old_%s;", name, name, name,
             name, name);
        emit_note(
            translation, loop,
            arena_format(translation->arena, "'%s' is private to each iteration, which sets it first", name));
    }
    if (code.count == 1) return true;
    emit_at(translation, body->start, body->start, &code);
    emit_closing(translation, construct_statement_end(translation->source, body), "}");
    return true;
}

/* A gang runs its iterations one after another, so one copy serves them all. */
static bool allocate_privates(struct translation *translation, struct construct *loop, string_list *code) {
    FOR_EACH_OF (const struct item, item, loop->items) {
        if (!is_allocated(translation, loop, item)) continue;
        if (loop->has_threads || construct_around(loop, construct_is_loop))
            return diag_error(source_locate(translation->arena, loop->pragma, "private"),
                              "offcc cannot take '%s' in an OpenACC private clause on a worker, vector or "
                              "inner loop; the subarray's length must be a constant",
                              item->text);
        EMIT(translation, code, "{");
        emit_closing(translation, loop->end, "}");
        if (!sharing_declare_private(translation, loop, item, code)) return false;
    }
    return true;
}

static const char *static_chunk(struct arena *arena, const struct construct *loop) {
    const struct acc_clause *gang = construct_clause(loop, "gang");
    string_list parts = syntax_split(arena, gang && gang->arguments && !gang->group ? gang->arguments : "");
    FOR_EACH_OF (const char *, part, parts) {
        const char *size = text_after(*part, "static") && syntax_find(*part, ':')
                               ? syntax_skip_space(syntax_find(*part, ':') + 1)
                               : "*";
        if (!text_is(size, "*")) return size;
    }
    return NULL;
}

bool loop_translate(struct translation *translation, struct construct *loop, string_list *code) {
    size_t depth;
    if (!is_for(loop->statement))
        return diag_error(loop->pragma->origin, "an OpenACC loop directive must be followed by a 'for' loop");
    if (!allocate_privates(translation, loop, code) ||
        !declare_privates(translation, loop, innermost_body(translation, loop, &depth)))
        return false;
    if (loop->why_in_order) {
        emit_note(translation, loop,
                  arena_format(translation->arena, "the loop runs in order, because %s", loop->why_in_order));
        return true;
    }
    string_list words = {0};
    EMIT(translation, &words, "%s",
         !loop->has_threads ? "distribute"
         : loop->has_gangs  ? "distribute parallel for"
                            : "parallel for");
    if (depth > 1) EMIT(translation, &words, "collapse(%zu)", depth);
    const char *chunk = loop->has_gangs ? static_chunk(translation->arena, loop) : NULL;
    if (chunk) EMIT(translation, &words, "dist_schedule(static, %s)", chunk);
    FOR_EACH_CONSTRUCT (each, translation)
        FOR_EACH_OF (const struct item, item, each->items)
            if (loop->has_threads && spans(translation, loop, each, item) &&
                !sharing_add_reduction(translation, each, item, &words))
                return false;
    emit_openmp(translation, loop, code, &words);
    return true;
}
