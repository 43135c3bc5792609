#include "passes/directive/openacc/tree.h"

#include "passes/ir/map.h"

#include <stdlib.h>
#include <string.h>

struct builder {
    struct arena *arena;
    const char *text;
    struct tree *tree;
    struct map variables; /* by where in the text each is first declared */
    struct node *node;
    CXCursor cursor; /* of the nearest node above that is more than parentheses */
    const struct node *above;
};

static const char *take_string(struct arena *arena, CXString string) {
    const char *text = arena_string(arena, clang_getCString(string));
    clang_disposeString(string);
    return text;
}

static size_t offset_of(CXSourceLocation location) {
    unsigned offset;
    clang_getFileLocation(location, NULL, NULL, NULL, &offset);
    return offset;
}

static CXType plain_type(CXCursor declaration) {
    return clang_getCanonicalType(clang_getNonReferenceType(clang_getCursorType(declaration)));
}

static enum shape shape_of(CXCursor declaration) {
    CXType type = plain_type(declaration);
    bool decays = declaration.kind == CXCursor_ParmDecl &&
                  clang_getCursorType(declaration).kind != CXType_LValueReference;
    switch (type.kind) {
    case CXType_ConstantArray:
    case CXType_VariableArray:
        return decays ? SHAPE_POINTER : SHAPE_ARRAY;
    case CXType_IncompleteArray:
        return decays ? SHAPE_POINTER : SHAPE_UNKNOWN;
    case CXType_Pointer:
        return SHAPE_POINTER;
    case CXType_Record:
        return SHAPE_STRUCT;
    case CXType_Complex:
    case CXType_Enum:
        return SHAPE_SCALAR;
    default:
        return type.kind >= CXType_FirstBuiltin && type.kind <= CXType_LastBuiltin &&
                       type.kind != CXType_Dependent
                   ? SHAPE_SCALAR
                   : SHAPE_UNKNOWN;
    }
}

static bool is_constant(CXType type) {
    return clang_isConstQualifiedType(type) || (clang_getArrayElementType(type).kind != CXType_Invalid &&
                                                is_constant(clang_getArrayElementType(type)));
}

static struct variable *variable_of(struct builder *builder, CXCursor declaration) {
    size_t offset = offset_of(clang_getCursorLocation(clang_getCanonicalCursor(declaration)));
    struct variable *variable = map_get(&builder->variables, builder->text + offset);
    if (!variable) {
        variable = arena_alloc(builder->arena, sizeof *variable);
        *variable =
            (struct variable){.name = take_string(builder->arena, clang_getCursorSpelling(declaration)),
                              .offset = offset,
                              .is_constant = is_constant(plain_type(declaration))};
        map_set(builder->arena, &builder->variables, builder->text + offset, variable);
        LIST_PUSH(builder->arena, &builder->tree->variables, variable);
    }
    if (!variable->shape) variable->shape = shape_of(declaration);
    return variable;
}

static bool is_function(enum CXCursorKind kind) {
    return kind == CXCursor_FunctionDecl || kind == CXCursor_CXXMethod || kind == CXCursor_FunctionTemplate ||
           kind == CXCursor_Constructor || kind == CXCursor_Destructor || kind == CXCursor_ConversionFunction;
}

static bool is_variable(enum CXCursorKind kind) {
    return kind == CXCursor_VarDecl || kind == CXCursor_ParmDecl;
}

static void declare(struct builder *builder, CXCursor cursor, const struct node *node) {
    struct variable *variable = variable_of(builder, cursor);
    const struct node *scope = node->parent;
    if (scope && scope->kind == CXCursor_DeclStmt) scope = scope->parent;
    bool is_local = cursor.kind == CXCursor_ParmDecl || (scope && !clang_isDeclaration(scope->kind));
    if (is_local && variable->offset >= node->start) variable->scope = scope;
}

/* An argument that is not converted is bound to a reference. */
static void add_use(struct builder *builder, CXCursor cursor, const struct node *node) {
    struct use use = {variable_of(builder, clang_getCursorReferenced(cursor)), node, 0, USE_READS};
    clang_getPresumedLocation(clang_getCursorLocation(cursor), NULL, &use.line, NULL);
    const struct node *above = builder->above;
    bool is_first = above->children.count == 1;
    enum CXUnaryOperatorKind unary = clang_getCursorUnaryOperatorKind(builder->cursor);
    if (above->kind == CXCursor_BinaryOperator && is_first &&
        clang_getCursorBinaryOperatorKind(builder->cursor) == CXBinaryOperator_Assign)
        use.kind = USE_ASSIGNS;
    else if ((above->kind == CXCursor_CompoundAssignOperator && is_first) ||
             (unary >= CXUnaryOperator_PostInc && unary <= CXUnaryOperator_AddrOf) ||
             (above->kind == CXCursor_CallExpr && !use.variable->is_constant))
        use.kind = USE_MODIFIES;
    LIST_PUSH(builder->arena, &builder->tree->uses, use);
}

static enum CXChildVisitResult visit(CXCursor cursor, CXCursor parent, CXClientData data) {
    (void)parent;
    struct builder *builder = data;
    if (!builder->node && clang_Location_isInSystemHeader(clang_getCursorLocation(cursor)))
        return CXChildVisit_Continue;
    if (clang_isAttribute(cursor.kind) || clang_isReference(cursor.kind)) return CXChildVisit_Continue;
    CXSourceRange extent = clang_getCursorExtent(cursor);
    struct node *node = arena_alloc(builder->arena, sizeof *node);
    *node = (struct node){.kind = cursor.kind,
                          .start = offset_of(clang_getRangeStart(extent)),
                          .end = offset_of(clang_getRangeEnd(extent)),
                          .parent = builder->node};
    LIST_PUSH(builder->arena, &builder->tree->nodes, node);
    if (node->parent) LIST_PUSH(builder->arena, &node->parent->children, node);

    CXCursor named = cursor.kind == CXCursor_DeclRefExpr ? clang_getCursorReferenced(cursor) : cursor;
    if (is_function(named.kind)) node->function = take_string(builder->arena, clang_getCursorSpelling(named));
    if (is_variable(cursor.kind))
        declare(builder, cursor, node);
    else if (is_variable(named.kind) && builder->above)
        add_use(builder, cursor, node);

    struct builder outer = *builder;
    builder->node = node;
    if (cursor.kind != CXCursor_ParenExpr) {
        builder->cursor = cursor;
        builder->above = node;
    }
    clang_visitChildren(cursor, visit, builder);
    outer.variables = builder->variables;
    *builder = outer;

    node->uses_this |= cursor.kind == CXCursor_CXXThisExpr ||
                       (cursor.kind == CXCursor_MemberRefExpr && !node->children.count);
    /* A construct's own extent stops at the end of its directive, and so does that of a loop around it. */
    if (node->parent && node->parent->end < node->end) node->parent->end = node->end;
    if (node->parent) node->parent->uses_this |= node->uses_this;
    return CXChildVisit_Continue;
}

static bool report_errors(struct arena *arena, CXTranslationUnit unit) {
    bool ok = true;
    for (unsigned i = 0; i < clang_getNumDiagnostics(unit); i++) {
        CXDiagnostic diagnostic = clang_getDiagnostic(unit, i);
        if (clang_getDiagnosticSeverity(diagnostic) >= CXDiagnostic_Error) {
            CXString file;
            struct origin origin;
            clang_getPresumedLocation(clang_getDiagnosticLocation(diagnostic), &file, &origin.line,
                                      &origin.column);
            origin.file = take_string(arena, file);
            ok = diag_error(origin, "%s", take_string(arena, clang_getDiagnosticSpelling(diagnostic)));
        }
        clang_disposeDiagnostic(diagnostic);
    }
    return ok;
}

static int compare_uses(const void *one, const void *other) {
    size_t first = ((const struct use *)one)->node->start, second = ((const struct use *)other)->node->start;
    return (first > second) - (first < second);
}

/* In `x = x + 1`, the old value matters after all. */
static void settle_uses(struct tree *tree) {
    if (tree->uses.count) qsort(tree->uses.items, tree->uses.count, sizeof *tree->uses.items, compare_uses);
    for (struct use *use = tree->uses.items; use < tree->uses.items + tree->uses.count; use++) {
        if (use->kind != USE_ASSIGNS) continue;
        const struct node *assignment = use->node->parent;
        while (assignment->kind == CXCursor_ParenExpr)
            assignment = assignment->parent;
        FOR_EACH_USE_IN (other, tree, use->node->end, assignment->end)
            if (other->variable == use->variable) use->kind = USE_MODIFIES;
    }
}

bool tree_parse(struct arena *arena, const char *path, const char *text, const string_list *options,
                bool checks, struct tree *tree) {
    CXIndex index = clang_createIndex(false, false);
    struct CXUnsavedFile file = {path, text, strlen(text)};
    CXTranslationUnit unit = clang_parseTranslationUnit(index, path, options->items, (int)options->count,
                                                        &file, 1, CXTranslationUnit_KeepGoing);
    bool ok = unit ? !checks || report_errors(arena, unit)
                   : diag_error(COMMAND_LINE, "libclang cannot parse '%s'", path);
    if (ok) {
        struct builder builder = {.arena = arena, .text = text, .tree = tree};
        clang_visitChildren(clang_getTranslationUnitCursor(unit), visit, &builder);
        settle_uses(tree);
    }
    clang_disposeTranslationUnit(unit);
    clang_disposeIndex(index);
    return ok;
}

struct node *tree_node_from(const struct tree *tree, size_t offset) {
    struct node *best = NULL;
    for (size_t i = 0; i < tree->nodes.count; i++) {
        struct node *node = tree->nodes.items[i];
        if (node->start >= offset && (!best || node->start < best->start)) best = node;
    }
    return best;
}

struct variable *tree_variable(const struct tree *tree, const char *name, size_t offset) {
    struct variable *best = NULL;
    for (size_t i = 0; i < tree->variables.count; i++) {
        struct variable *each = tree->variables.items[i];
        if (each->offset >= offset || (each->scope && each->scope->end < offset) ||
            strcmp(each->name, name) != 0)
            continue;
        if (!best || each->offset > best->offset) best = each;
    }
    return best;
}

const struct node *tree_function_at(const struct tree *tree, size_t offset) {
    const struct node *found = NULL;
    for (size_t i = 0; i < tree->nodes.count; i++) {
        const struct node *node = tree->nodes.items[i];
        if (is_function(node->kind) && node->start <= offset && offset < node->end) found = node;
    }
    return found;
}

size_t tree_first_use(const struct tree *tree, size_t offset) {
    size_t low = 0, high = tree->uses.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (tree->uses.items[middle].node->start < offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}
