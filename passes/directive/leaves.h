/* OpenMP's leaf directives, and the compound names that they can form (OpenMP 6.0, section 19.1). */
#ifndef OFFCC_LEAVES_H
#define OFFCC_LEAVES_H

#include "passes/directive/syntax.h"

enum leaf {
    LEAF_DISTRIBUTE,
    LEAF_FOR,
    LEAF_LOOP,
    LEAF_MASKED,
    LEAF_MASTER,
    LEAF_PARALLEL,
    LEAF_SCOPE,
    LEAF_SECTIONS,
    LEAF_SIMD,
    LEAF_SINGLE,
    LEAF_TARGET,
    LEAF_TARGET_DATA,
    LEAF_TASK,
    LEAF_TASKLOOP,
    LEAF_TEAMS,
    LEAVES,
};

/* A set of leaves. None stands twice in a name, so a set can also pick out places in one. */
typedef unsigned leaf_set;
#define LEAF(name) (1U << LEAF_##name)

/* Outermost first. */
struct compound_name {
    enum leaf leaves[LEAVES];
    size_t count;
    leaf_set set;
};

/* LEAVES if there is none of that name. */
enum leaf leaf_named(const char *name);
const char *leaf_name(enum leaf leaf);

leaf_set leaves_taking(const char *clause);

/* Adds a leaf on the inside. Returns null, or why it cannot stand there. */
const char *leaves_append(struct arena *arena, struct compound_name *name, enum leaf leaf);

/* Null, or why the name cannot end as it does. */
const char *leaves_check_end(const struct compound_name *name);

/* The leaves from `first` on, spelled as clang would take them. */
const char *leaves_spelling(struct arena *arena, const struct compound_name *name, size_t first);
bool leaves_clang_knows(const char *spelling);

/* Whether the leaf at `index` belongs to one composite construct with the leaf before it. */
bool leaves_are_inseparable(const struct compound_name *name, size_t index);

#endif
