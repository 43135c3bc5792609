/* OpenCL 2.0's atomics (OpenCL C 3.0, 6.15.12), and the older 64-bit ones, on NVIDIA. libclc has only some,
   and those lose their order: the back end makes every read-modify-write relaxed. So each is a relaxed
   operation between fences of its own. */
#include "runtime/opencl/opencl.h"

/* Or a work-item that sees the operation's result could miss a store from before it. */
GPU_INLINE void release(enum memory_order order, enum memory_scope scope) {
    if (order >= RELEASE) fence_for(scope);
}

/* Or a later load could give a value from before the store that the operation has read. */
GPU_INLINE void acquire(enum memory_order order, enum memory_scope scope) {
    if (order != RELAXED && order != RELEASE) fence_for(scope);
}

#define LIST(...) __VA_ARGS__

/* The forms with no scope, and with no order either. */
#define DEFINE_DEFAULTS(result, name, parameters, arguments)                                                 \
    BUILTIN result name##_explicit(LIST parameters, enum memory_order order) {                               \
        return name##_explicit(LIST arguments, order, SCOPE_DEVICE);                                         \
    }                                                                                                        \
    BUILTIN result name parameters {                                                                         \
        return name##_explicit(LIST arguments, SEQUENTIAL, SCOPE_DEVICE);                                    \
    }

#define DEFINE_READING(result, name, parameters, arguments, operation)                                       \
    BUILTIN result name##_explicit(LIST parameters, enum memory_order order, enum memory_scope scope) {      \
        release(order, scope);                                                                               \
        result found = operation;                                                                            \
        acquire(order, scope);                                                                               \
        return found;                                                                                        \
    }                                                                                                        \
    DEFINE_DEFAULTS(result, name, parameters, arguments)

#define DEFINE_STORING(name, parameters, arguments, value)                                                   \
    BUILTIN void name##_explicit(LIST parameters, enum memory_order order, enum memory_scope scope) {        \
        release(order, scope);                                                                               \
        __c11_atomic_store(object, value, __ATOMIC_RELAXED);                                                 \
    }                                                                                                        \
    DEFINE_DEFAULTS(void, name, parameters, arguments)

#define OBJECT(type) volatile _Atomic(type) *object

#define DEFINE_UPDATE(verb, type, operand)                                                                   \
    DEFINE_READING(type, atomic_##verb, (OBJECT(type), operand value), (object, value),                      \
                   __c11_atomic_##verb(object, (type)value, __ATOMIC_RELAXED))

/* The order for success is never the weaker, and the strong form serves for the weak. */
#define DEFINE_COMPARISON(name, type)                                                                        \
    BUILTIN bool name##_explicit(OBJECT(type), type *expected, type desired, enum memory_order success,      \
                                 enum memory_order failure, enum memory_scope scope) {                       \
        release(success, scope);                                                                             \
        bool is_stored = __c11_atomic_compare_exchange_strong(object, expected, desired, __ATOMIC_RELAXED,   \
                                                              __ATOMIC_RELAXED);                             \
        acquire(is_stored ? success : failure, scope);                                                       \
        return is_stored;                                                                                    \
    }                                                                                                        \
    BUILTIN bool name##_explicit(OBJECT(type), type *expected, type desired, enum memory_order success,      \
                                 enum memory_order failure) {                                                \
        return name##_explicit(object, expected, desired, success, failure, SCOPE_DEVICE);                   \
    }                                                                                                        \
    BUILTIN bool name(OBJECT(type), type *expected, type desired) {                                          \
        return name##_explicit(object, expected, desired, SEQUENTIAL, SEQUENTIAL, SCOPE_DEVICE);             \
    }

#define DEFINE_ACCESSES(type)                                                                                \
    BUILTIN void atomic_init(OBJECT(type), type value) {                                                     \
        __c11_atomic_init(object, value);                                                                    \
    }                                                                                                        \
    DEFINE_READING(type, atomic_load, (OBJECT(type)), (object), __c11_atomic_load(object, __ATOMIC_RELAXED)) \
    DEFINE_STORING(atomic_store, (OBJECT(type), type value), (object, value), value)                         \
    DEFINE_UPDATE(exchange, type, type)                                                                      \
    DEFINE_COMPARISON(atomic_compare_exchange_strong, type)                                                  \
    DEFINE_COMPARISON(atomic_compare_exchange_weak, type)

#define DEFINE_INTEGER(type)                                                                                 \
    DEFINE_ACCESSES(type)                                                                                    \
    DEFINE_UPDATE(fetch_add, type, type)                                                                     \
    DEFINE_UPDATE(fetch_sub, type, type)                                                                     \
    DEFINE_UPDATE(fetch_and, type, type)                                                                     \
    DEFINE_UPDATE(fetch_or, type, type)                                                                      \
    DEFINE_UPDATE(fetch_xor, type, type)                                                                     \
    DEFINE_UPDATE(fetch_min, type, type)                                                                     \
    DEFINE_UPDATE(fetch_max, type, type)

DEFINE_INTEGER(int)
DEFINE_INTEGER(uint)
DEFINE_INTEGER(long)
DEFINE_INTEGER(ulong)
DEFINE_ACCESSES(float)
DEFINE_ACCESSES(double)

/* An atomic_uintptr_t takes a ptrdiff_t. */
DEFINE_UPDATE(fetch_add, ulong, long)
DEFINE_UPDATE(fetch_sub, ulong, long)

DEFINE_READING(bool, atomic_flag_test_and_set, (OBJECT(int)), (object),
               __c11_atomic_exchange(object, 1, __ATOMIC_RELAXED))
DEFINE_STORING(atomic_flag_clear, (OBJECT(int)), (object), 0)

/* cl_khr_int64_base_atomics and cl_khr_int64_extended_atomics, which order nothing. */
#define DEFINE_OLDER_UPDATE(name, type, function)                                                            \
    BUILTIN type atom_##name(volatile type *object, type value) {                                            \
        return function(object, value, __ATOMIC_RELAXED);                                                    \
    }

#define DEFINE_OLDER(type)                                                                                   \
    DEFINE_OLDER_UPDATE(add, type, __atomic_fetch_add)                                                       \
    DEFINE_OLDER_UPDATE(sub, type, __atomic_fetch_sub)                                                       \
    DEFINE_OLDER_UPDATE(and, type, __atomic_fetch_and)                                                       \
    DEFINE_OLDER_UPDATE(or, type, __atomic_fetch_or)                                                         \
    DEFINE_OLDER_UPDATE(xor, type, __atomic_fetch_xor)                                                       \
    DEFINE_OLDER_UPDATE(min, type, __atomic_fetch_min)                                                       \
    DEFINE_OLDER_UPDATE(max, type, __atomic_fetch_max)                                                       \
    DEFINE_OLDER_UPDATE(xchg, type, __atomic_exchange_n)                                                     \
    BUILTIN type atom_inc(volatile type *object) {                                                           \
        return atom_add(object, (type)1);                                                                    \
    }                                                                                                        \
    BUILTIN type atom_dec(volatile type *object) {                                                           \
        return atom_sub(object, (type)1);                                                                    \
    }                                                                                                        \
    BUILTIN type atom_cmpxchg(volatile type *object, type expected, type desired) {                          \
        __atomic_compare_exchange_n(object, &expected, desired, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);  \
        return expected;                                                                                     \
    }

DEFINE_OLDER(long)
DEFINE_OLDER(ulong)
