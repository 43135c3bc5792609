/* Whose copy of a variable some code sees (OpenACC 3.3, sections 2.6.1 and 2.6.2). A private copy is a new
   declaration of the same name, which is free of OpenMP's restrictions on its own clauses. */
#include "config/base/text.h"
#include "passes/directive/openacc/translation.h"

bool variables_have(const variable_list *list, const struct variable *variable) {
    FOR_EACH_OF (struct variable *const, each, *list)
        if (*each == variable) return true;
    return false;
}

variable_list sharing_used_from_outside(struct translation *translation, size_t start, size_t end) {
    variable_list list = {0};
    FOR_EACH_USE_IN (use, &translation->tree, start, end)
        if ((use->variable->offset < start || use->variable->offset >= end) &&
            !variables_have(&list, use->variable))
            LIST_PUSH(translation->arena, &list, use->variable);
    return list;
}

const struct item *sharing_visible_item(const struct construct *construct, const char *names,
                                        const struct variable *variable) {
    for (; construct; construct = construct->parent)
        if (construct_item(construct, names, variable)) return construct_item(construct, names, variable);
    return NULL;
}

/* The result of an outermost loop's reduction is of no use to anyone in a gang's own copy. */
static bool is_reduced_for_host(struct translation *translation, const struct construct *compute,
                                const struct variable *variable) {
    FOR_EACH_CONSTRUCT (each, translation) {
        bool is_outermost = each == compute || (construct_around(each, construct_is_compute) == compute &&
                                                !construct_around(each, construct_is_loop));
        if (is_outermost && construct_item(each, "reduction", variable)) return true;
    }
    return false;
}

/* Whether all gangs, and the host, mean the same object by it. */
bool sharing_is_mapped(struct translation *translation, const struct construct *compute,
                       const struct variable *variable) {
    if ((variable->offset >= compute->start && variable->offset < compute->end) ||
        construct_item(compute, compute->is_loop ? "firstprivate" : "firstprivate private", variable))
        return false;
    const struct item *item = sharing_visible_item(compute, DATA_CLAUSES, variable);
    if (variable->shape == SHAPE_POINTER)
        return variable->is_on_device ||
               (item && !item->sections.count && !text_is_among(item->clause->name, "no_create present"));
    if (item || variable->is_on_device || variable->shape == SHAPE_ARRAY || variable->shape == SHAPE_STRUCT)
        return true;
    return compute->kind == ACC_KERNELS || is_reduced_for_host(translation, compute, variable);
}

static bool is_private_at(struct translation *translation, const struct use *use) {
    FOR_EACH_CONSTRUCT (each, translation)
        if (each->start <= use->node->start && use->node->start < each->end &&
            variables_have(&each->privatized, use->variable))
            return true;
    return false;
}

bool sharing_changes_only_copies(struct translation *translation, const struct construct *compute,
                                 const struct variable *variable) {
    FOR_EACH_USE_IN (use, &translation->tree, compute->statement->start, compute->end)
        if (use->variable == variable && use->kind != USE_READS && !is_private_at(translation, use))
            return false;
    return true;
}

const char *sharing_default(const struct construct *construct) {
    for (; construct; construct = construct->parent)
        if (construct_clause(construct, "default")) return construct_clause(construct, "default")->arguments;
    return "";
}

static bool is_named(const struct construct *construct, const struct variable *variable) {
    FOR_EACH_OF (const struct item, item, construct->items)
        if (item->variable == variable) return true;
    return false;
}

static bool is_in_header(const struct construct *loop, const struct variable *variable,
                         struct translation *translation) {
    FOR_EACH_USE_IN (use, &translation->tree, loop->statement->start, loop->end) {
        const struct node *statement = use->node->parent->parent;
        if (use->variable != variable) continue;
        if (use->kind != USE_ASSIGNS || !statement || statement->kind != CXCursor_ForStmt) return false;
        /* Only the counters of the loops that the directive is associated with. */
        return statement == loop->statement || construct_clause(loop, "collapse tile");
    }
    return false;
}

static bool has_attribute_at(struct translation *translation, const struct use *use) {
    FOR_EACH_CONSTRUCT (each, translation)
        if (each->start <= use->node->start && use->node->start < each->end &&
            (is_named(each, use->variable) ||
             (each->is_loop && is_in_header(each, use->variable, translation))))
            return true;
    return use->variable->is_on_device || (use->variable->is_constant && !use->variable->scope);
}

bool sharing_check_default_none(struct translation *translation, const struct construct *compute) {
    if (!text_is(sharing_default(compute), "none")) return true;
    variable_list missing = {0};
    FOR_EACH_USE_IN (use, &translation->tree, compute->statement->start, compute->end) {
        if (use->variable->offset >= compute->start || variables_have(&missing, use->variable) ||
            has_attribute_at(translation, use))
            continue;
        diag_error((struct origin){compute->pragma->origin.file, use->line, 0},
                   "'%s' is in no clause, and the OpenACC construct at line %u has default(none)",
                   use->variable->name, compute->pragma->origin.line);
        LIST_PUSH(translation->arena, &missing, use->variable);
    }
    return !missing.count;
}

static bool refuse(struct translation *translation, const struct construct *construct,
                   const struct item *item, const char *remedy) {
    return diag_error(source_locate(translation->arena, construct->pragma, item->clause->name),
                      "offcc cannot take '%s' in an OpenACC %s clause; %s", item->text, item->clause->name,
                      remedy);
}

static bool varies(struct translation *translation, const struct construct *construct,
                   const char *expression) {
    for (const char *at = expression; *at; at = syntax_token_end(at)) {
        const struct variable *variable = tree_variable(
            &translation->tree, syntax_trim(translation->arena, at, syntax_token_end(at)), construct->start);
        if (variable && !variable->is_constant) return true;
    }
    return false;
}

bool sharing_has_varying_size(struct translation *translation, const struct construct *construct,
                              const struct item *item) {
    if (item->variable && item->variable->shape == SHAPE_ARRAY) return false;
    return item->sections.count &&
           varies(translation, construct, syntax_find(item->sections.items[0], ':') + 1);
}

/* Of an array, the whole is made private. clang has no variable-length arrays for NVIDIA, so a subarray of
   varying size is allocated, and lasts until the kernel ends. */
bool sharing_declare_private(struct translation *translation, const struct construct *construct,
                             const struct item *item, string_list *code) {
    const char *name = item->object, *lower, *length;
    if (syntax_token_end(name)[0])
        return refuse(translation, construct, item, "name a whole variable, or a subarray of one");
    if (!item->sections.count || (item->variable && item->variable->shape == SHAPE_ARRAY)) {
        EMIT(translation, code, "__typeof__(%s) %s;", name, name);
        return true;
    }
    if (item->sections.count > 1)
        return refuse(translation, construct, item, "a pointer's subarray must have one dimension");
    operation_bounds(translation->arena, name, item->sections.items[0], &lower, &length);
    const char *element = arena_format(translation->arena, "__typeof_unqual__(*%s)", name);
    if (sharing_has_varying_size(translation, construct, item))
        EMIT(translation, code, "%s *__acc_own_%s = (%s *)__builtin_alloca((%s) * sizeof *%s);", element,
             name, element, length, name);
    else
        EMIT(translation, code, "%s __acc_own_%s[%s];", element, name, length);
    EMIT(translation, code, "__typeof__(&*%s) %s = __acc_own_%s - (%s);", name, name, name, lower);
    return true;
}

bool sharing_add_reduction(struct translation *translation, const struct construct *construct,
                           const struct item *item, string_list *words) {
    bool has_varying_length = false;
    FOR_EACH_OF (const char *, section, item->sections)
        has_varying_length |= varies(translation, construct, syntax_find(*section, ':') + 1);
    if (!item->is_plain && item->variable && item->text[strlen(item->variable->name)] != '[')
        return refuse(translation, construct, item, "reduce into a variable of its own");
    if (item->variable && item->variable->shape == SHAPE_STRUCT)
        return refuse(translation, construct, item, "reduce each member in a variable of its own");
    if (has_varying_length && (!item->is_plain || !item->variable || item->variable->shape != SHAPE_ARRAY))
        return refuse(translation, construct, item, "the subarray's length must be a constant");
    const char *clause = arena_format(translation->arena, "reduction(%s: %s)", item->modifiers,
                                      has_varying_length ? item->object : item->text);
    const char *same = arena_format(translation->arena, ": %s", item->object);
    FOR_EACH_OF (const char *, word, *words) {
        const char *at = text_after(*word, "reduction(") ? strstr(*word, same) : NULL;
        if (at && strchr("[)", at[strlen(same)])) return true;
    }
    LIST_PUSH(translation->arena, words, clause);
    return true;
}
