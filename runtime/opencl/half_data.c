/* The builtins of cl_khr_fp16 that test, choose and move halves, which libclc lacks for NVIDIA. */
#include "runtime/opencl/lanes.h"

#define BITS(x) __builtin_bit_cast(ushort, x)
#define LEAST_NORMAL 0x1p-14f

/* A test gives 1 for a scalar, and all bits in a vector's lane. */
#define TEST_LANES(size, name) LANES(size, short, name, (OF(half, size) x), (short)-name(x[i]))
#define TEST(name, value)                                                                                    \
    BUILTIN int name(half x) {                                                                               \
        return (value) != 0;                                                                                 \
    }                                                                                                        \
    FOR_SIZES(TEST_LANES, name)

#define RELATION_LANES(size, name)                                                                           \
    LANES(size, short, name, (OF(half, size) x, OF(half, size) y), (short)-name(x[i], y[i]))
#define RELATION(name, value)                                                                                \
    BUILTIN int name(half x, half y) {                                                                       \
        return value;                                                                                        \
    }                                                                                                        \
    FOR_SIZES(RELATION_LANES, name)

TEST(isfinite, __builtin_isfinite(x))
TEST(isinf, __builtin_isinf(x))
TEST(isnan, __builtin_isnan(x))
TEST(isnormal, isfinite(x) && __builtin_elementwise_abs(x) >= LEAST_NORMAL)
TEST(signbit, BITS(x) >> 15)
RELATION(isequal, x == y)
RELATION(isnotequal, x != y)
RELATION(isgreater, x > y)
RELATION(isgreaterequal, x >= y)
RELATION(isless, x < y)
RELATION(islessequal, x <= y)
RELATION(islessgreater, __builtin_islessgreater(x, y))
RELATION(isordered, !__builtin_isunordered(x, y))
RELATION(isunordered, __builtin_isunordered(x, y))

/* A scalar chooses by any bit, and a lane by its top one. */
#define SELECT_LANES(size, type)                                                                             \
    LANES(size, half, select, (OF(half, size) x, OF(half, size) y, OF(type, size) choice),                   \
          (short)choice[i] < 0 ? y[i] : x[i])
#define SELECT(type)                                                                                         \
    BUILTIN half select(half x, half y, type choice) {                                                       \
        return choice ? y : x;                                                                               \
    }                                                                                                        \
    FOR_SIZES(SELECT_LANES, type)

SELECT(short)
SELECT(ushort)

BUILTIN half bitselect(half x, half y, half choice) {
    return __builtin_bit_cast(half, (ushort)((BITS(x) & ~BITS(choice)) | (BITS(y) & BITS(choice))));
}

#define MOVES(size, ...)                                                                                     \
    LANES(size, half, bitselect, (OF(half, size) x, OF(half, size) y, OF(half, size) choice),                \
          bitselect(x[i], y[i], choice[i]))                                                                  \
    LANES(size, half, vload##size, (size_t offset, const half *from), (from + offset * (size))[i])           \
    BUILTIN void vstore##size(OF(half, size) x, size_t offset, half *to) {                                   \
        for (int i = 0; i < (size); i++)                                                                     \
            (to + offset * (size))[i] = x[i];                                                                \
    }                                                                                                        \
    BUILTIN void prefetch(const OF(half, size) * from, size_t count) {}

FOR_SIZES(MOVES, )

BUILTIN void prefetch(const half *from, size_t count) {}

#define SHUFFLE(size, given)                                                                                 \
    LANES(size, half, shuffle, (OF(half, given) x, OF(ushort, size) mask), x[mask[i] % (given)])             \
    LANES(size, half, shuffle2, (OF(half, given) x, OF(half, given) y, OF(ushort, size) mask),               \
          (mask[i] & (given) ? y : x)[mask[i] % (given)])
#define SHUFFLES(given) SHUFFLE(2, given) SHUFFLE(4, given) SHUFFLE(8, given) SHUFFLE(16, given)

SHUFFLES(2)
SHUFFLES(4)
SHUFFLES(8)
SHUFFLES(16)

/* These copy as those for ushort do. C has no type that mangles as event_t and is passed as a pointer, so the
   names are spelled out. A vector's type is mangled once, and then referred back to. */
#define WHOLE "_Z21async_work_group_copy"
#define STRIDED "_Z29async_work_group_strided_copy"
#define SCALARS(size, letters, to, from) "PU3AS" #to letters "PU3AS" #from "K" letters
#define VECTORS(size, letters, to, from) "PU3AS" #to "Dv" #size "_" letters "PU3AS" #from "KS_"
#define IN(space) __attribute__((address_space(space))) void *

#define COPY(size, types, to, from)                                                                          \
    void *copy_shorts_##size##_##to(IN(to), IN(from), size_t, size_t,                                        \
                                    void *) __asm__(STRIDED types(size, "t", to, from) "mm9ocl_event");      \
    void *copy_strided_##size##_##to(IN(to), IN(from), size_t, size_t,                                       \
                                     void *) __asm__(STRIDED types(size, "Dh", to, from) "mm9ocl_event");    \
    void *copy_whole_##size##_##to(IN(to), IN(from), size_t,                                                 \
                                   void *) __asm__(WHOLE types(size, "Dh", to, from) "m9ocl_event");         \
    void *copy_strided_##size##_##to(IN(to) target, IN(from) source, size_t count, size_t stride,            \
                                     void *event) {                                                          \
        return copy_shorts_##size##_##to(target, source, count, stride, event);                              \
    }                                                                                                        \
    void *copy_whole_##size##_##to(IN(to) target, IN(from) source, size_t count, void *event) {              \
        return copy_shorts_##size##_##to(target, source, count, 1, event);                                   \
    }
#define COPIES(size, types) COPY(size, types, 1, 3) COPY(size, types, 3, 1)

COPIES(1, SCALARS)
FOR_SIZES(COPIES, VECTORS)
