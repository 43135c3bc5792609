/* Votes, broadcasts, reductions and scans over a sub-group or a work-group (OpenCL C 3.0, 6.15.16
   and 6.15.20). Every work-item of the group makes the same call, so each shuffle can name all of its
   sub-group's lanes. Values combine in a fixed order, and a reduction gives every work-item the same bits. */
#include "runtime/opencl/opencl.h"

/* Any of the types, so that one algorithm serves them all. Inlining leaves only the bits that are used. */
union value {
    int as_int;
    uint as_uint;
    long as_long;
    ulong as_ulong;
    half as_half;
    float as_float;
    double as_double;
};

struct operation {
    union value (*combine)(union value left, union value right);
    union value identity;
    size_t size;
};

/* One place for each sub-group. Every function here is done with it by the time that it returns. */
static GPU_SHARED uint64_t exchange[MOST_SUB_GROUPS] GPU_UNINITIALIZED;

GPU_INLINE union value read_lane(union value value, size_t size, unsigned lane) {
    uint64_t lanes = sub_group_lanes(), bits = gpu_shuffle(lanes, value.as_uint, lane);
    if (size > sizeof(uint32_t))
        bits |= (uint64_t)gpu_shuffle(lanes, (uint32_t)(value.as_ulong >> 32), lane) << 32;
    return (union value){.as_ulong = bits};
}

/* Lanes read only from below, so none reads a lane that a partial warp lacks. */
GPU_INLINE union value lanes_inclusive(struct operation operation, union value value) {
    unsigned lane = get_sub_group_local_id();
    for (unsigned distance = 1; distance < __offcc_lanes(); distance *= 2) {
        union value lower = read_lane(value, operation.size, lane >= distance ? lane - distance : lane);
        if (lane >= distance) value = operation.combine(lower, value);
    }
    return value;
}

GPU_INLINE union value shift_up(struct operation operation, union value value) {
    unsigned lane = get_sub_group_local_id();
    union value lower = read_lane(value, operation.size, lane ? lane - 1 : 0);
    return lane ? lower : operation.identity;
}

GPU_INLINE union value lanes_exclusive(struct operation operation, union value value) {
    return shift_up(operation, lanes_inclusive(operation, value));
}

GPU_INLINE union value lanes_total(struct operation operation, union value value) {
    return read_lane(lanes_inclusive(operation, value), operation.size, get_sub_group_size() - 1);
}

/* Combines the totals of the first `count` sub-groups, each of which its last lane has in `scanned`. */
GPU_INLINE union value fold_sub_groups(struct operation operation, union value scanned, unsigned count) {
    if (get_sub_group_local_id() == get_sub_group_size() - 1) exchange[get_sub_group_id()] = scanned.as_ulong;
    gpu_barrier(); /* or a sub-group could read a total that another has yet to write */
    union value total = operation.identity;
    for (unsigned i = 0; i < count; i++)
        total = operation.combine(total, (union value){.as_ulong = exchange[i]});
    gpu_barrier(); /* or a sub-group's next call could overwrite a total that another has yet to read */
    return total;
}

GPU_INLINE union value group_inclusive(struct operation operation, union value value) {
    union value scanned = lanes_inclusive(operation, value);
    return operation.combine(fold_sub_groups(operation, scanned, get_sub_group_id()), scanned);
}

GPU_INLINE union value group_exclusive(struct operation operation, union value value) {
    union value scanned = lanes_inclusive(operation, value);
    union value earlier = fold_sub_groups(operation, scanned, get_sub_group_id());
    return operation.combine(earlier, shift_up(operation, scanned));
}

GPU_INLINE union value group_total(struct operation operation, union value value) {
    return fold_sub_groups(operation, lanes_inclusive(operation, value), get_num_sub_groups());
}

GPU_INLINE union value read_work_item(union value value, size_t x, size_t y, size_t z) {
    if (get_local_linear_id() == (z * get_local_size(1) + y) * get_local_size(0) + x)
        exchange[0] = value.as_ulong;
    gpu_barrier(); /* or the others could read before the one has written */
    value.as_ulong = exchange[0];
    gpu_barrier(); /* or the next call could overwrite the value before all have read it */
    return value;
}

/* The bits that a narrow type leaves over are zero, as they may be copied. */
#define DEFINE_WRAPPING(type)                                                                                \
    GPU_INLINE union value from_##type(type given) {                                                         \
        union value value = {.as_ulong = 0};                                                                 \
        value.as_##type = given;                                                                             \
        return value;                                                                                        \
    }

#define DEFINE_BROADCASTS(type)                                                                              \
    BUILTIN type sub_group_broadcast(type value, unsigned lane) {                                            \
        return read_lane(from_##type(value), sizeof value, lane).as_##type;                                  \
    }                                                                                                        \
    BUILTIN type work_group_broadcast(type value, size_t x, size_t y, size_t z) {                            \
        return read_work_item(from_##type(value), x, y, z).as_##type;                                        \
    }                                                                                                        \
    BUILTIN type work_group_broadcast(type value, size_t x, size_t y) {                                      \
        return work_group_broadcast(value, x, y, 0);                                                         \
    }                                                                                                        \
    BUILTIN type work_group_broadcast(type value, size_t x) {                                                \
        return work_group_broadcast(value, x, 0, 0);                                                         \
    }

#define DEFINE_FOLD(builtin, algorithm, type, verb, identity)                                                \
    BUILTIN type builtin##_##verb(type value) {                                                              \
        struct operation operation = {verb##_##type, from_##type(identity), sizeof value};                   \
        return algorithm(operation, from_##type(value)).as_##type;                                           \
    }

#define DEFINE_OPERATION(type, verb, identity, function)                                                     \
    GPU_INLINE union value verb##_##type(union value left, union value right) {                              \
        return from_##type(function(left.as_##type, right.as_##type));                                       \
    }                                                                                                        \
    DEFINE_FOLD(sub_group_reduce, lanes_total, type, verb, identity)                                         \
    DEFINE_FOLD(sub_group_scan_inclusive, lanes_inclusive, type, verb, identity)                             \
    DEFINE_FOLD(sub_group_scan_exclusive, lanes_exclusive, type, verb, identity)                             \
    DEFINE_FOLD(work_group_reduce, group_total, type, verb, identity)                                        \
    DEFINE_FOLD(work_group_scan_inclusive, group_inclusive, type, verb, identity)                            \
    DEFINE_FOLD(work_group_scan_exclusive, group_exclusive, type, verb, identity)

#define DEFINE_TYPE(type, lowest, highest, sum, lesser, greater)                                             \
    DEFINE_WRAPPING(type)                                                                                    \
    DEFINE_BROADCASTS(type)                                                                                  \
    DEFINE_OPERATION(type, add, 0, sum)                                                                      \
    DEFINE_OPERATION(type, min, highest, lesser)                                                             \
    DEFINE_OPERATION(type, max, lowest, greater)

/* A part of a sum may overflow where the whole does not, so integers wrap. */
#define WRAPPING_SUM(left, right) (__typeof__(left))((uint64_t)(left) + (uint64_t)(right))
#define SUM(left, right) ((left) + (right))

#define DEFINE_INTEGER(type, lowest, highest)                                                                \
    DEFINE_TYPE(type, lowest, highest, WRAPPING_SUM, __builtin_elementwise_min, __builtin_elementwise_max)
#define DEFINE_REAL(type)                                                                                    \
    DEFINE_TYPE(type, -__builtin_inff(), __builtin_inff(), SUM, __builtin_elementwise_minnum,                \
                __builtin_elementwise_maxnum)

DEFINE_INTEGER(int, INT32_MIN, INT32_MAX)
DEFINE_INTEGER(uint, 0, UINT32_MAX)
DEFINE_INTEGER(long, INT64_MIN, INT64_MAX)
DEFINE_INTEGER(ulong, 0, UINT64_MAX)
DEFINE_REAL(half)
DEFINE_REAL(float)
DEFINE_REAL(double)

BUILTIN int sub_group_any(int predicate) {
    return gpu_ballot(sub_group_lanes(), predicate) != 0;
}

BUILTIN int sub_group_all(int predicate) {
    return !sub_group_any(!predicate);
}

BUILTIN int work_group_any(int predicate) {
    struct operation operation = {max_int, from_int(0), sizeof predicate};
    return fold_sub_groups(operation, from_int(sub_group_any(predicate)), get_num_sub_groups()).as_int;
}

BUILTIN int work_group_all(int predicate) {
    return !work_group_any(!predicate);
}
