/* Each collective against a serial loop. The values are whole numbers, so that every order gives one sum. */
#include "check.h"

#pragma OPENCL EXTENSION cl_khr_fp16 : enable

#define ADD(a, b) ((a) + (b))

/* Negative and positive, different in each group, and for the wide types in both halves. */
#define VALUE(type, rank) \
    ((type)(((long)((rank) * 37 + get_group_id(0) * 11) % 101 - 50) * (sizeof(type) == 8 ? 0x100000003L : 1)))

#define CHECK_FOLDS(group, first, end, type, verb, function, identity) { \
    type before = identity, total = identity, own = VALUE(type, rank); \
    for (uint i = first; i < end; i++) { \
        if (i == rank) before = total; \
        total = function(total, VALUE(type, i)); \
    } \
    CHECK(group##_reduce_##verb(own) == total); \
    CHECK(group##_scan_exclusive_##verb(own) == before); \
    CHECK(group##_scan_inclusive_##verb(own) == function(before, own)); \
}

#define CHECK_GROUP(group, first, end, type, lowest, highest) \
    CHECK_FOLDS(group, first, end, type, add, ADD, 0) \
    CHECK_FOLDS(group, first, end, type, min, min, highest) \
    CHECK_FOLDS(group, first, end, type, max, max, lowest) \
    CHECK(group##_broadcast(VALUE(type, rank), (end - first) / 2) == VALUE(type, first + (end - first) / 2));

#define CHECK_TYPES(group, first, end) \
    CHECK_GROUP(group, first, end, int, INT_MIN, INT_MAX) \
    CHECK_GROUP(group, first, end, uint, 0, UINT_MAX) \
    CHECK_GROUP(group, first, end, long, LONG_MIN, LONG_MAX) \
    CHECK_GROUP(group, first, end, ulong, 0, ULONG_MAX) \
    CHECK_GROUP(group, first, end, float, -INFINITY, INFINITY) \
    CHECK_GROUP(group, first, end, double, -INFINITY, INFINITY) \
    CHECK(group##_scan_inclusive_add((half)0.5f) == (rank - first + 1) * 0.5f); \
    CHECK(group##_all(rank + 2) && !group##_all(rank != end - 1)); \
    CHECK(group##_any(rank == end - 1 ? -2 : 0) && !group##_any(0));

kernel void sub_groups(global struct result *result) {
    uint rank = local_rank(), first = rank - rank % LANES, end = min(first + LANES, group_size());
    CHECK(get_sub_group_id() == rank / LANES && get_sub_group_local_id() == rank - first);
    CHECK(get_sub_group_size() == end - first);
    CHECK(get_num_sub_groups() == (group_size() + LANES - 1) / LANES);
    CHECK(get_enqueued_num_sub_groups() == get_num_sub_groups());
    CHECK_TYPES(sub_group, first, end)

    local int leaders;
    int ticket; /* which only one lane sets */
    if (rank == 0) leaders = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (rank == first) ticket = atomic_inc(&leaders);
    CHECK(sub_group_broadcast(ticket, 0) < get_num_sub_groups());
    barrier(CLK_LOCAL_MEM_FENCE);
    CHECK(leaders == get_num_sub_groups());
}

kernel void work_groups(global struct result *result) {
    uint rank = local_rank(), size = group_size();
    size_t width = get_local_size(0), height = get_local_size(1);
    CHECK_TYPES(work_group, 0, size)
    CHECK(work_group_broadcast(rank, 0, height - 1) == (height - 1) * width);
    CHECK(work_group_broadcast(rank, width - 1, height - 1, get_local_size(2) - 1) == size - 1);
}

kernel void barriers(global struct result *result) {
    local uint ranks[1024];
    uint rank = local_rank(), last = group_size() - 1, first = rank - rank % LANES;
    uint neighbour = first + (rank - first + 1) % get_sub_group_size();
    ranks[rank] = rank;
    sub_group_barrier(CLK_LOCAL_MEM_FENCE);
    CHECK(ranks[neighbour] == neighbour);
    sub_group_barrier(CLK_LOCAL_MEM_FENCE, memory_scope_work_group);
    ranks[rank] = rank + 1;
    work_group_barrier(CLK_LOCAL_MEM_FENCE);
    CHECK(ranks[last - rank] == last - rank + 1);
    work_group_barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE, memory_scope_device);
    ranks[rank] = 0;
}
