/* Work-items' places, address spaces and atomics. */
#include "check.h"

#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable

/* Launched as 2,3 groups of 5,2. */
kernel void places(global struct result *result) {
    size_t x = get_group_id(0) * 5 + get_local_id(0), y = get_group_id(1) * 2 + get_local_id(1);
    CHECK(get_work_dim() == 2);
    CHECK(get_global_id(0) == x && get_global_id(1) == y && get_global_linear_id() == y * 10 + x);
    CHECK(get_global_size(1) == 6 && get_num_groups(1) == 3 && get_global_offset(0) == 0);
    CHECK(get_enqueued_local_size(0) == 5 && get_enqueued_local_size(2) == 1);
    CHECK(get_local_linear_id() == local_rank());
}

static __attribute__((noinline)) int space_of(void *pointer) {
    return (to_global(pointer) != NULL) + 2 * (to_local(pointer) != NULL) + 4 * (to_private(pointer) != NULL);
}

constant int cubes[] = {0, 1, 8, 27};
constant char lookalike[] = "addrspace(4)";

kernel void spaces(global struct result *result, constant int *squares, local int *first, local int *second) {
    local int own[256];
    uint rank = local_rank();
    int mine = rank;
    first[rank] = 1, second[rank] = 2, own[rank] = 3;
    barrier(CLK_LOCAL_MEM_FENCE);
    CHECK(first[0] == 1 && second[0] == 2 && own[0] == 3);
    CHECK(space_of(result) == 1 && space_of(own) == 2 && space_of(second) == 2 && space_of(&mine) == 4);
    CHECK(*to_local((int *)second) == 2 && *to_private((int *)&mine) == rank);
    CHECK(get_fence((void *)own) == CLK_LOCAL_MEM_FENCE && get_fence((void *)result) == CLK_GLOBAL_MEM_FENCE);
    CHECK((rank % 2 ? squares : cubes)[3] == (rank % 2 ? 9 : 27));
    CHECK(all(vload4(1, squares) == (int4)(16, 25, 36, 49)) && lookalike[10 + rank % 2] == "4)"[rank % 2]);
}

#define CHECK_ACCESSES(type, object) { \
    type expected = 1; \
    atomic_init(object, 5); \
    CHECK(atomic_exchange(object, 6) == 5); \
    CHECK(!atomic_compare_exchange_strong(object, &expected, 7) && expected == 6); \
    CHECK(atomic_compare_exchange_strong_explicit(object, &expected, 7, memory_order_acq_rel, \
                                                  memory_order_acquire, memory_scope_work_group)); \
    CHECK(atomic_load_explicit(object, memory_order_acquire) == 7); \
    atomic_store(object, 12); \
}

#define CHECK_INTEGER(type) { \
    global atomic_##type *object = (global atomic_##type *)result->scratch; \
    CHECK_ACCESSES(type, object) \
    CHECK(atomic_fetch_add(object, (type)3) == 12 && atomic_fetch_sub(object, (type)1) == 15); \
    CHECK(atomic_fetch_and(object, 7) == 14 && atomic_fetch_or(object, 3) == 6); \
    CHECK(atomic_fetch_xor(object, 5) == 7 && atomic_fetch_max(object, 9) == 2); \
    CHECK(atomic_fetch_min(object, (type)-1) == 9 && atomic_load(object) == min((type)9, (type)-1)); \
}

/* For one work-item. */
kernel void atomic_values(global struct result *result) {
    local atomic_float single;
    local atomic_double twice;
    CHECK_INTEGER(int) CHECK_INTEGER(uint) CHECK_INTEGER(long) CHECK_INTEGER(ulong)
    CHECK_ACCESSES(float, &single) CHECK_ACCESSES(double, &twice)

    global long *older = (global long *)result->scratch;
    const long big = 1L << 40;
    *older = big;
    CHECK(atom_inc(older) == big && atom_add(older, 4) == big + 1 && atom_dec(older) == big + 5);
    CHECK(atom_sub(older, 1) == big + 4 && atom_xor(older, 1) == big + 3 && atom_and(older, 7) == big + 2);
    CHECK(atom_or(older, 1) == 2 && atom_min(older, -big) == 3 && atom_max(older, 1) == -big);
    CHECK(atom_cmpxchg(older, 0, 5) == 1 && atom_cmpxchg(older, 1, 5) == 1 && atom_xchg(older, 0) == 5);
}

/* A lock keeps a plain counter in step with an atomic one. */
kernel void lock(global struct result *result) {
    global atomic_flag *flag = (global atomic_flag *)&result->scratch[0];
    global atomic_int *tickets = (global atomic_int *)&result->scratch[1];
    for (bool is_done = false; !is_done;) {
        if (atomic_flag_test_and_set_explicit(flag, memory_order_relaxed, memory_scope_device)) continue;
        atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_acquire, memory_scope_device);
        int seen = result->scratch[2];
        CHECK(atomic_fetch_add(tickets, 1) == seen);
        result->scratch[2] = seen + 1;
        atomic_flag_clear(flag);
        is_done = true;
    }
}
