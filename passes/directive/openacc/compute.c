/* `parallel` and `serial` become one `target teams`. `kernels` becomes one for each independent loop that
   stands directly in it, and one with a single team for each run of other statements. The runtime has made
   the data present by then, so OpenMP's maps only look it up. */
#include "config/base/text.h"
#include "passes/directive/openacc/translation.h"

/* The part of a compute construct that is one kernel. */
struct kernel {
    struct translation *translation;
    struct construct *compute;
    size_t start, end;
    string_list words; /* of its directive */
};

/* A declaration would have to outlive the kernel that makes it. */
static bool can_be_split(const struct construct *compute) {
    const struct node *block = compute->statement;
    if (compute->kind != ACC_KERNELS || compute->is_loop || block->kind != CXCursor_CompoundStmt)
        return false;
    FOR_EACH_OF (struct node *const, child, block->children)
        if ((*child)->kind == CXCursor_DeclStmt || (*child)->kind == CXCursor_LabelStmt) return false;
    return true;
}

bool compute_runs_alone(const struct construct *compute, const struct construct *loop) {
    const struct node *directive = loop->statement->parent;
    return loop == compute || directive == compute->statement ||
           (can_be_split(compute) && directive->parent == compute->statement);
}

static bool is_in_kernel(const struct kernel *kernel, const struct construct *construct) {
    return construct == kernel->compute || (construct->end > kernel->start && construct->end <= kernel->end &&
                                            construct->start > kernel->compute->start);
}

static const struct construct *gang_loop_in(const struct kernel *kernel) {
    FOR_EACH_CONSTRUCT (each, kernel->translation)
        if (each->has_gangs && is_in_kernel(kernel, each)) return each;
    return NULL;
}

static const char *product(struct arena *arena, const char *arguments) {
    string_list factors = syntax_split(arena, arguments);
    return arena_format(arena, "(%s)", arena_join(arena, &factors, ") * ("));
}

/* The number in `gang(num: 4, static: 2)` or `vector(128)`. */
static const char *loop_size(struct arena *arena, const char *arguments) {
    string_list parts = syntax_split(arena, arguments);
    FOR_EACH_OF (const char *, part, parts) {
        const char *colon = syntax_find(*part, ':');
        if (!colon || text_after(*part, "num") || text_after(*part, "length"))
            return colon ? colon + 1 : *part;
    }
    return "0";
}

static const char *size_of(struct translation *translation, const struct construct *compute, const char *name,
                           const char *loop_name) {
    const char *size = operation_value(translation, compute, name, product);
    FOR_EACH_CONSTRUCT (each, translation)
        if (!size && compute->kind == ACC_KERNELS && compute->is_loop && each == compute)
            size = operation_value(translation, each, loop_name, loop_size);
    return size;
}

/* The host gets one gang, since its teams would share the scalars that each gang must have to itself. */
static void declare_shape(struct translation *translation, const struct construct *compute,
                          string_list *code) {
    const char *name = operation_name(translation, compute),
               *gangs = size_of(translation, compute, "num_gangs", "gang");
    const char *workers = size_of(translation, compute, "num_workers", "worker"),
               *lanes = size_of(translation, compute, "vector_length", "vector");
    if (gangs) EMIT(translation, code, "int %s_gangs = __offcc_acc_is_on(%s) ? %s : 1;", name, name, gangs);
    if (workers || lanes)
        EMIT(translation, code, "int %s_threads = __offcc_acc_threads(%s, %s, %s);", name, name,
             workers ? workers : "0", lanes ? lanes : "0");
}

static void add_shape(struct kernel *kernel, bool *has_one_gang) {
    struct translation *translation = kernel->translation;
    const struct construct *compute = kernel->compute;
    const char *name = operation_name(translation, compute);
    bool is_asked = size_of(translation, compute, "num_gangs", "gang"), has_gang_loop = gang_loop_in(kernel);
    *has_one_gang = !has_gang_loop && (!is_asked || compute->kind != ACC_PARALLEL);
    if (*has_one_gang)
        EMIT(translation, &kernel->words, "num_teams(1)");
    else if (is_asked)
        EMIT(translation, &kernel->words,
             has_gang_loop ? "num_teams(%s_gangs)" : "num_teams(%s_gangs > 0 ? %s_gangs : 1)", name, name);
    if (compute->kind == ACC_SERIAL)
        EMIT(translation, &kernel->words, "thread_limit(1)");
    else if (size_of(translation, compute, "num_workers", "worker") ||
             size_of(translation, compute, "vector_length", "vector"))
        EMIT(translation, &kernel->words, "thread_limit(%s_threads)", name);
}

static bool is_private_in(const struct construct *construct, const struct variable *variable) {
    for (; construct; construct = construct->parent)
        if (variables_have(&construct->privatized, variable)) return true;
    return false;
}

/* With one gang a loop's reduction works on the variable itself. With more, each needs a copy. */
static bool add_reductions(struct kernel *kernel, bool has_one_gang) {
    struct translation *translation = kernel->translation;
    FOR_EACH_CONSTRUCT (each, translation)
        FOR_EACH_OF (const struct item, item, each->items) {
            if (!is_in_kernel(kernel, each) || !text_is(item->clause->name, "reduction")) continue;
            const struct variable *variable = item->variable;
            bool is_shared = !variable ||
                             (item->sections.count && variable->shape == SHAPE_POINTER &&
                              !sharing_visible_item(each, "firstprivate private", variable)) ||
                             sharing_is_mapped(translation, kernel->compute, variable);
            bool needs_copy = !has_one_gang || (!each->is_loop && !item->sections.count &&
                                                (!variable || variable->shape != SHAPE_STRUCT));
            if (is_shared && needs_copy && !is_private_in(each, variable) &&
                !sharing_add_reduction(translation, each, item, &kernel->words))
                return false;
        }
    return true;
}

static void add_attributes(struct kernel *kernel) {
    struct translation *translation = kernel->translation;
    variable_list used = sharing_used_from_outside(translation, kernel->start, kernel->end);
    FOR_EACH_OF (struct variable *, each, used) {
        const struct variable *variable = *each;
        const struct item *data = sharing_visible_item(kernel->compute, DATA_CLAUSES, variable),
                          *first = construct_item(kernel->compute, "firstprivate", variable);
        if (first && (!first->sections.count || variable->shape == SHAPE_ARRAY))
            EMIT(translation, &kernel->words, "firstprivate(%s)", variable->name);
        else if (first || variable->is_on_device || variable->shape == SHAPE_ARRAY ||
                 variable->shape == SHAPE_STRUCT)
            continue;
        else if (sharing_visible_item(kernel->compute, "deviceptr", variable) &&
                 !construct_item(kernel->compute, DATA_CLAUSES, variable))
            EMIT(translation, &kernel->words, "is_device_ptr(%s)", variable->name);
        else if (sharing_is_mapped(translation, kernel->compute, variable) && !(data && data->sections.count))
            EMIT(translation, &kernel->words, "map(%s: %s)", variable->is_constant ? "to" : "tofrom",
                 variable->name);
        else if (data && data->lower)
            EMIT(translation, &kernel->words, "map(alloc: %s[%s:0])", variable->name, data->lower);
    }
}

static bool is_pointers_subarray(const struct item *item, const char *clause) {
    return text_is(item->clause->name, clause) && item->sections.count &&
           !(item->variable && item->variable->shape == SHAPE_ARRAY);
}

/* A firstprivate subarray is taken when the work is queued, and each gang copies that. */
static void take_subarrays(struct translation *translation, const struct construct *compute,
                           string_list *code) {
    FOR_EACH_OF (const struct item, item, compute->items) {
        if (!is_pointers_subarray(item, "firstprivate")) continue;
        const char *name = item->object, *lower, *length;
        operation_bounds(translation->arena, name, item->sections.items[0], &lower, &length);
        EMIT(translation, code,
             "__typeof__(&*%s) __acc_first_%s = (__typeof__(&*%s))__offcc_acc_snapshot(%s, %s + (%s), (%s) * "
             "(long long)sizeof *%s);",
             name, name, name, operation_name(translation, compute), name, lower, length, name);
    }
}

static bool declare_privates(struct kernel *kernel, string_list *code) {
    struct translation *translation = kernel->translation;
    FOR_EACH_OF (const struct item, item, kernel->compute->items) {
        bool is_first = is_pointers_subarray(item, "firstprivate");
        if (text_is(item->clause->name, "firstprivate") && !is_first && !item->is_plain)
            return diag_error(
                source_locate(translation->arena, kernel->compute->pragma, "firstprivate"),
                "offcc cannot take '%s' in an OpenACC firstprivate clause; copy it to a variable of its own",
                item->text);
        if (!is_first && (kernel->compute->is_loop || !text_is(item->clause->name, "private"))) continue;
        if (!sharing_declare_private(translation, kernel->compute, item, code)) return false;
        if (!is_first) continue;
        const char *name = item->object, *lower, *length;
        operation_bounds(translation->arena, name, item->sections.items[0], &lower, &length);
        EMIT(translation, code, "__builtin_memcpy(__acc_own_%s, __acc_first_%s, (%s) * sizeof *%s);", name,
             name, length, name);
    }
    return true;
}

/* Adds the directive and an opening brace to `code`, and closes that at `end`. */
static bool open_kernel(struct translation *translation, struct construct *compute, size_t start, size_t end,
                        string_list *code) {
    struct kernel kernel = {translation, compute, start, end, {0}};
    bool has_one_gang;
    EMIT(translation, &kernel.words, "target teams");
    add_shape(&kernel, &has_one_gang);
    add_attributes(&kernel);
    if (!add_reductions(&kernel, has_one_gang)) return false;
    EMIT(translation, &kernel.words, "if(target: __offcc_acc_launches(%s)) device(__offcc_acc_current)",
         operation_name(translation, compute));
    emit_openmp(translation, compute, code, &kernel.words);
    EMIT(translation, code, "{");
    emit_closing(translation, end, "}");
    return declare_privates(&kernel, code);
}

static bool is_gang_loop(const struct translation *translation, const struct node *statement) {
    FOR_EACH_CONSTRUCT (each, translation)
        if (each->has_gangs && each->statement->parent == statement) return true;
    return false;
}

static bool split(struct translation *translation, struct construct *compute) {
    const struct node *block = compute->statement;
    for (size_t first = 0, last; first < block->children.count; first = last + 1) {
        for (last = first; last + 1 < block->children.count; last++)
            if (is_gang_loop(translation, block->children.items[last]) ||
                is_gang_loop(translation, block->children.items[last + 1]))
                break;
        size_t start = block->children.items[first]->start;
        string_list code = {0};
        if (!open_kernel(translation, compute, start,
                         construct_statement_end(translation->source, block->children.items[last]), &code))
            return false;
        emit_at(translation, start, start, &code);
    }
    return true;
}

static const char *implicit_flags(struct translation *translation, const struct construct *compute,
                                  const struct variable *variable) {
    if (variable->is_on_device || variable->shape == SHAPE_POINTER || variable->shape == SHAPE_UNKNOWN)
        return NULL;
    if (!sharing_is_mapped(translation, compute, variable) ||
        sharing_visible_item(compute, DATA_CLAUSES, variable))
        return NULL;
    if (variable->shape == SHAPE_SCALAR && sharing_changes_only_copies(translation, compute, variable))
        return "__offcc_acc_if_present | __offcc_acc_by_value";
    if (variable->shape != SHAPE_SCALAR && sharing_changes_only_copies(translation, compute, variable) &&
        construct_item(compute, "private", variable))
        return NULL;
    if (variable->shape != SHAPE_SCALAR && text_is(sharing_default(compute), "present"))
        return "__offcc_acc_present | __offcc_acc_implicit";
    return variable->is_constant ? "__offcc_acc_in | __offcc_acc_implicit"
                                 : "__offcc_acc_in | __offcc_acc_out | __offcc_acc_implicit";
}

/* A struct that is copied only now must still point to the subarrays that a construct around has copied. */
static void add_implicit_data(struct translation *translation, struct construct *compute, string_list *code) {
    const char *name = operation_name(translation, compute);
    variable_list used = sharing_used_from_outside(translation, compute->statement->start, compute->end);
    EMIT(translation, code, "if (__offcc_acc_is_on(%s)) {", name);
    FOR_EACH_OF (struct variable *, each, used)
        if (implicit_flags(translation, compute, *each))
            operation_add_object(translation, compute, implicit_flags(translation, compute, *each),
                                 (*each)->name, code);
    if (compute->statement->uses_this)
        operation_add_object(translation, compute, "__offcc_acc_in | __offcc_acc_out | __offcc_acc_implicit",
                             "*this", code);
    for (const struct construct *around = compute->parent; around; around = around->parent)
        FOR_EACH_OF (const struct item, item, around->items) {
            bool is_used = item->variable ? !item->is_plain && variables_have(&used, item->variable)
                                          : compute->statement->uses_this;
            if (is_used && item->sections.count && !strchr(item->object, '[') &&
                !text_is(item->object, "this") && text_is_among(item->clause->name, DATA_CLAUSES))
                EMIT(translation, code,
                     "__offcc_acc_data(%s, __offcc_acc_pointer_only | __offcc_acc_if_present, \"\", 0, 0, "
                     "__offcc_acc_if_pointer(&(%s), (%s)));",
                     name, item->object, item->object);
        }
    EMIT(translation, code, "}");
}

/* Each condition is evaluated once, whatever the other gives. */
static const char *runs_on_device(struct translation *translation, const struct construct *compute) {
    const struct acc_clause *self = construct_clause(compute, "self");
    const char *condition = operation_condition(translation, compute);
    return self ? arena_format(translation->arena, "%s & ((%s) ? 0 : 1)", condition,
                               self->arguments ? self->arguments : "1")
                : condition;
}

bool compute_translate(struct translation *translation, struct construct *compute) {
    if (construct_around(compute, construct_is_compute))
        return diag_error(compute->pragma->origin,
                          "offcc cannot nest one OpenACC compute construct in another");
    if (!sharing_check_default_none(translation, compute)) return false;
    string_list code = {0};
    EMIT(translation, &code, "{");
    emit_closing(translation, compute->end, "}");
    operation_open(translation, compute, "region", runs_on_device(translation, compute), &code);
    if (!operation_add_clauses(translation, compute, &code)) return false;
    add_implicit_data(translation, compute, &code);
    take_subarrays(translation, compute, &code);
    declare_shape(translation, compute, &code);
    operation_start(translation, compute, &code);
    bool ok = can_be_split(compute)
                  ? split(translation, compute)
                  : open_kernel(translation, compute, compute->statement->start, compute->end, &code);
    if (!ok || (compute->is_loop && !loop_translate(translation, compute, &code))) return false;
    emit_for_directive(translation, compute, &code);
    return true;
}
