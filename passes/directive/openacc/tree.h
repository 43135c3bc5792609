/* What the translation needs of clang's syntax tree: where statements lie, and how variables are used. All
   places are offsets into the preprocessed text. */
#ifndef OFFCC_TREE_H
#define OFFCC_TREE_H

#include "config/base/arena.h"
#include "config/base/diag.h"

#include <clang-c/Index.h>

struct node {
    enum CXCursorKind kind;
    size_t start, end; /* without a final semicolon */
    struct node *parent;
    LIST(struct node *) children;
    const char *function; /* the name of one that it declares or refers to */
    bool uses_this;
};

typedef LIST(struct node *) node_list;

/* A template's parameter, or an array of unknown length, has no shape that we can use. */
enum shape { SHAPE_UNKNOWN, SHAPE_SCALAR, SHAPE_POINTER, SHAPE_ARRAY, SHAPE_STRUCT };

struct variable {
    const char *name;
    size_t offset;
    const struct node *scope; /* null outside functions */
    enum shape shape;
    bool is_constant;
    bool is_on_device; /* by a `declare` outside functions */
};

struct use {
    struct variable *variable;
    const struct node *node;
    unsigned line;
    enum { USE_READS, USE_ASSIGNS, USE_MODIFIES } kind; /* to assign is to set it regardless of its value */
};

struct tree {
    node_list nodes; /* parents first; none from system headers */
    LIST(struct variable *) variables;
    LIST(struct use) uses; /* in the text's order */
};

/* `text` stands for the file at `path`. Errors in it are reported, and are failures, only with `checks`. */
bool tree_parse(struct arena *arena, const char *path, const char *text, const string_list *options,
                bool checks, struct tree *tree);

/* The outermost node that starts first at or after `offset`, or null. */
struct node *tree_node_from(const struct tree *tree, size_t offset);

/* What the name means at `offset`; null if it is no variable's, or a member's. */
struct variable *tree_variable(const struct tree *tree, const char *name, size_t offset);

/* The function around `offset`, or null. */
const struct node *tree_function_at(const struct tree *tree, size_t offset);

/* The index of the first use at or after `offset`. */
size_t tree_first_use(const struct tree *tree, size_t offset);

#define FOR_EACH_USE_IN(each, tree, from, to)                                                                \
    for (const struct use *each = (tree)->uses.items + tree_first_use(tree, from);                           \
         each < (tree)->uses.items + (tree)->uses.count && each->node->start < (to); each++)

#endif
