#include "passes/directive/leaves.h"

#include "config/base/text.h"

enum {
    TASK_GENERATING = LEAF(TARGET) | LEAF(TARGET_DATA) | LEAF(TASK) | LEAF(TASKLOOP),
    THREAD_SELECTING = LEAF(MASKED) | LEAF(MASTER) | LEAF(SINGLE),
    WORKSHARING = LEAF(FOR) | LEAF(SCOPE) | LEAF(SECTIONS) | LEAF(SINGLE),
    NEED_NO_TEAM = LEAF(LOOP) | LEAF(PARALLEL) | LEAF(SIMD),
};

/* `followers` is section 19.1's grammar with its restrictions on nesting: worksharing and thread-selecting
   leaves follow only `parallel`, and two task-generating leaves must not bind to one parallel region. */
static const struct leaf_row {
    const char *name;
    leaf_set followers;
    const char *clauses;
} rows[LEAVES] = {
    [LEAF_DISTRIBUTE] = {"distribute", LEAF(PARALLEL) | LEAF(SIMD),
                         "allocate collapse dist_schedule firstprivate lastprivate order private"},
    [LEAF_FOR] =
        {"for", LEAF(SIMD),
         "allocate collapse firstprivate lastprivate linear nowait order ordered private reduction schedule"},
    [LEAF_LOOP] = {"loop", 0, "bind collapse lastprivate order private reduction"},
    [LEAF_MASKED] = {"masked", NEED_NO_TEAM | TASK_GENERATING, "filter"},
    [LEAF_MASTER] = {"master", NEED_NO_TEAM | TASK_GENERATING, ""},
    [LEAF_PARALLEL] = {"parallel", NEED_NO_TEAM | TASK_GENERATING | THREAD_SELECTING | WORKSHARING,
                       "allocate copyin default firstprivate if message num_threads ompx_attribute private "
                       "proc_bind reduction severity shared"},
    [LEAF_SCOPE] = {"scope", 0, "allocate firstprivate nowait private reduction"},
    [LEAF_SECTIONS] = {"sections", 0, "allocate firstprivate lastprivate nowait private reduction"},
    [LEAF_SIMD] = {"simd", 0,
                   "aligned allocate collapse if lastprivate linear nontemporal order private reduction "
                   "safelen simdlen"},
    [LEAF_SINGLE] = {"single", NEED_NO_TEAM | TASK_GENERATING,
                     "allocate copyprivate firstprivate nowait private"},
    [LEAF_TARGET] = {"target", NEED_NO_TEAM | LEAF(TASK) | LEAF(TASKLOOP) | LEAF(TEAMS),
                     "allocate defaultmap depend device dyn_groupprivate firstprivate has_device_addr if "
                     "in_reduction is_device_ptr map nowait ompx_attribute ompx_bare ompx_dyn_cgroup_mem "
                     "private replayable thread_limit uses_allocators"},
    [LEAF_TARGET_DATA] = {"target_data", NEED_NO_TEAM, "device if map use_device_addr use_device_ptr"},
    [LEAF_TASK] = {"task", NEED_NO_TEAM,
                   "affinity allocate default depend detach final firstprivate if in_reduction mergeable "
                   "priority private replayable shared threadset transparent untied"},
    [LEAF_TASKLOOP] =
        {"taskloop", LEAF(SIMD),
         "allocate collapse default final firstprivate grainsize if in_reduction lastprivate mergeable "
         "nogroup num_tasks priority private reduction replayable shared threadset transparent untied"},
    [LEAF_TEAMS] = {"teams", LEAF(DISTRIBUTE) | LEAF(LOOP) | LEAF(PARALLEL),
                    "allocate default dyn_groupprivate firstprivate if num_teams ompx_attribute private "
                    "reduction shared thread_limit"},
};

/* The compound names of clang 22. */
static const char *const known_to_clang[] = {
    "distribute parallel for",
    "distribute parallel for simd",
    "distribute simd",
    "for simd",
    "masked taskloop",
    "masked taskloop simd",
    "master taskloop",
    "master taskloop simd",
    "parallel for",
    "parallel for simd",
    "parallel loop",
    "parallel masked",
    "parallel masked taskloop",
    "parallel masked taskloop simd",
    "parallel master",
    "parallel master taskloop",
    "parallel master taskloop simd",
    "parallel sections",
    "target parallel",
    "target parallel for",
    "target parallel for simd",
    "target parallel loop",
    "target simd",
    "target teams",
    "target teams distribute",
    "target teams distribute parallel for",
    "target teams distribute parallel for simd",
    "target teams distribute simd",
    "target teams loop",
    "taskloop simd",
    "teams distribute",
    "teams distribute parallel for",
    "teams distribute parallel for simd",
    "teams distribute simd",
    "teams loop",
};

enum leaf leaf_named(const char *name) {
    enum leaf leaf = 0;
    while (leaf < LEAVES && !text_is(name, rows[leaf].name))
        leaf++;
    return leaf;
}

const char *leaf_name(enum leaf leaf) {
    return rows[leaf].name;
}

leaf_set leaves_taking(const char *clause) {
    leaf_set set = 0;
    for (enum leaf leaf = 0; leaf < LEAVES; leaf++)
        if (text_is_among(clause, rows[leaf].clauses)) set |= 1U << leaf;
    return set;
}

static bool ends_with_distribute_parallel(const struct compound_name *name) {
    return (name->set & LEAF(DISTRIBUTE)) && name->leaves[name->count - 1] == LEAF_PARALLEL &&
           name->count > 1 && name->leaves[name->count - 2] == LEAF_DISTRIBUTE;
}

const char *leaves_check_end(const struct compound_name *name) {
    return ends_with_distribute_parallel(name) ? "'distribute parallel' must be followed by 'for'" : NULL;
}

const char *leaves_append(struct arena *arena, struct compound_name *name, enum leaf leaf) {
    leaf_set own = 1U << leaf, mapping = LEAF(TARGET) | LEAF(TARGET_DATA);
    if (name->set & own)
        return arena_format(arena, "'%s' can stand only once in a directive's name", rows[leaf].name);
    if ((own & mapping) && (name->set & mapping))
        return "a directive cannot have both 'target' and 'target_data'";
    if (name->count && !(rows[name->leaves[name->count - 1]].followers & own))
        return arena_format(arena, "'%s' cannot follow '%s' in a directive's name", rows[leaf].name,
                            rows[name->leaves[name->count - 1]].name);
    if (leaf != LEAF_FOR && leaves_check_end(name)) return leaves_check_end(name);
    name->leaves[name->count++] = leaf;
    name->set |= own;
    return NULL;
}

const char *leaves_spelling(struct arena *arena, const struct compound_name *name, size_t first) {
    string_list words = {0};
    for (size_t i = first; i < name->count; i++)
        LIST_PUSH(arena, &words, rows[name->leaves[i]].name);
    return arena_join(arena, &words, " ");
}

bool leaves_clang_knows(const char *spelling) {
    for (size_t i = 0; i < COUNT_OF(known_to_clang); i++)
        if (text_is(spelling, known_to_clang[i])) return true;
    return false;
}

bool leaves_are_inseparable(const struct compound_name *name, size_t index) {
    for (size_t i = 0; i < index; i++)
        if ((1U << name->leaves[i]) & (LEAF(DISTRIBUTE) | LEAF(FOR) | LEAF(TASKLOOP))) return true;
    return false;
}
