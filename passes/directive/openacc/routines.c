/* `routine`, and `declare` outside functions: both become `declare target`. */
#include "config/base/text.h"
#include "passes/directive/openacc/translation.h"

static const char *name_of(const struct construct *routine) {
    return routine->argument ? routine->argument : routine->statement->function;
}

const struct construct *routine_named(const struct translation *translation, const char *function) {
    FOR_EACH_CONSTRUCT (each, translation)
        if (each->kind == ACC_ROUTINE && function && name_of(each) && text_is(name_of(each), function))
            return each;
    return NULL;
}

static bool runs_on_device(const struct translation *translation, const struct node *node) {
    FOR_EACH_CONSTRUCT (each, translation)
        if (construct_is_compute(each) && each->statement->start <= node->start && node->start < each->end)
            return true;
    const struct node *function = tree_function_at(&translation->tree, node->start);
    return function && routine_named(translation, function->function);
}

/* Returns the declaration of the function that the device calls instead. */
static const char *bind(struct translation *translation, struct construct *routine,
                        const struct acc_clause *clause) {
    const char *own = name_of(routine), *other = clause->arguments;
    if (*other == '"') other = syntax_trim(translation->arena, other + 1, other + strlen(other) - 1);
    emit_note(translation, routine, arena_format(translation->arena, "the device calls '%s' instead", other));
    string_list replacement = {0};
    EMIT(translation, &replacement, "%s", other);
    FOR_EACH_OF (struct node *, each, translation->tree.nodes) {
        const struct node *node = *each;
        if (translation->is_for_device && node->kind == CXCursor_DeclRefExpr && node->function &&
            text_is(node->function, own) && runs_on_device(translation, node))
            emit_at(translation, node->start, node->end, &replacement);
    }
    return arena_format(translation->arena, " __typeof__(%s) %s;", own, other);
}

/* A function that only system headers declare is the device's already, or cannot be. */
static bool is_declared_by_user(const struct translation *translation, const char *name) {
    FOR_EACH_OF (struct node *const, each, translation->tree.nodes)
        if (clang_isDeclaration((*each)->kind) && (*each)->function && text_is((*each)->function, name))
            return true;
    return false;
}

/* Inside a function or a class no directive is needed: what the device calls there is compiled for it. */
static bool translate_routine(struct translation *translation, struct construct *routine, string_list *code) {
    const struct acc_clause *binding = construct_clause(routine, "bind");
    if (binding && (binding->group || !name_of(routine)))
        return diag_error(source_locate(translation->arena, routine->pragma, "bind"),
                          "offcc supports 'bind' only on a named function, and before any device_type");
    const char *declaration = binding ? bind(translation, routine, binding) : "";
    string_list words = {0};
    if (tree_function_at(&translation->tree, routine->start) ||
        (routine->argument && !is_declared_by_user(translation, routine->argument))) {
        emit_note(translation, routine, "the function is compiled for the device where that calls it");
    } else if (routine->argument) {
        EMIT(translation, &words, "declare target(%s)", routine->argument);
    } else {
        EMIT(translation, &words, "declare target");
        emit_closing(translation, routine->end, EMIT_PRAGMA("omp end declare target"));
    }
    if (words.count) emit_openmp(translation, routine, code, &words);
    if (routine->argument)
        EMIT(translation, code, "%s", declaration);
    else
        emit_closing(translation, routine->end, declaration);
    return true;
}

/* Of a pointer's subarray only the pointer can exist from the start; a data clause attaches the rest later.
 */
static bool translate_declare(struct translation *translation, struct construct *declare, string_list *code) {
    FOR_EACH_OF (const struct item, item, declare->items) {
        if (!item->is_plain || (item->sections.count && item->variable->shape == SHAPE_POINTER &&
                                text_is(item->clause->name, "copyin")))
            return diag_error(source_locate(translation->arena, declare->pragma, item->clause->name),
                              "offcc cannot take '%s' in an OpenACC declare directive outside a function; "
                              "name a whole variable",
                              item->text);
        if (text_is(item->clause->name, "deviceptr")) continue;
        string_list words = {0};
        EMIT(translation, &words,
             text_is(item->clause->name, "link") ? "declare target link(%s)" : "declare target(%s)",
             item->object);
        emit_openmp(translation, declare, code, &words);
        item->variable->is_on_device = true;
    }
    return true;
}

bool routine_translate(struct translation *translation, struct construct *construct) {
    string_list code = {0};
    if (!(construct->kind == ACC_ROUTINE ? translate_routine : translate_declare)(translation, construct,
                                                                                  &code))
        return false;
    emit_for_directive(translation, construct, &code);
    return true;
}
