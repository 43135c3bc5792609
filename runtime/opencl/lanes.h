/* For defining a builtin on vectors by what it does in each lane. */
#ifndef OFFCC_OPENCL_LANES_H
#define OFFCC_OPENCL_LANES_H

#include "runtime/opencl/opencl.h"

#define OF(type, size) type __attribute__((ext_vector_type(size)))
#define FOR_SIZES(each, ...)                                                                                 \
    each(2, __VA_ARGS__) each(3, __VA_ARGS__) each(4, __VA_ARGS__) each(8, __VA_ARGS__) each(16, __VA_ARGS__)

/* `parameters` is in parentheses, and `value` is that of lane i. */
#define LANES(size, type, name, parameters, value)                                                           \
    BUILTIN OF(type, size)                                                                                   \
    name parameters {                                                                                        \
        OF(type, size) result = 0;                                                                           \
        for (int i = 0; i < (size); i++)                                                                     \
            result[i] = (value);                                                                             \
        return result;                                                                                       \
    }

/* Each of these defines a builtin for scalars by its value at x and y, and then for each vector. */
#define UNARY_LANES(size, result, name, type) LANES(size, result, name, (OF(type, size) x), name(x[i]))
#define UNARY_TO(result, name, type, value)                                                                  \
    BUILTIN result name(type x) {                                                                            \
        return (result)(value);                                                                              \
    }                                                                                                        \
    FOR_SIZES(UNARY_LANES, result, name, type)
#define UNARY(real, name, value) UNARY_TO(real, name, real, value)

/* For halves, by the builtin for floats. */
#define WIDE_UNARY(name)                                                                                     \
    BUILTIN float name(float x);                                                                             \
    UNARY(half, name, name((float)x))

#define BINARY_LANES(size, real, name, other)                                                                \
    LANES(size, real, name, (OF(real, size) x, OF(other, size) y), name(x[i], y[i]))
#define BINARY(real, name, other, value)                                                                     \
    BUILTIN real name(real x, other y) {                                                                     \
        return (real)(value);                                                                                \
    }                                                                                                        \
    FOR_SIZES(BINARY_LANES, real, name, other)

#define TERNARY_LANES(size, type, name)                                                                      \
    LANES(size, type, name, (OF(type, size) x, OF(type, size) y, OF(type, size) z), name(x[i], y[i], z[i]))

/* The forms whose y is one scalar for all lanes. */
#define SPREAD_LANES(size, real, name, other)                                                                \
    LANES(size, real, name, (OF(real, size) x, other y), name(x[i], y))
#define SPREAD(real, name, other) FOR_SIZES(SPREAD_LANES, real, name, other)

/* The vector forms of a builtin that also stores a result of type `other`. */
#define STORING_LANES(size, real, name, other)                                                               \
    LANES(size, real, name, (OF(real, size) x, OF(other, size) * second), name(x[i], (other *)second + i))
#define REMQUO_LANES(size, real)                                                                             \
    LANES(size, real, remquo, (OF(real, size) x, OF(real, size) y, OF(int, size) * quotient),                \
          remquo(x[i], y[i], (int *)quotient + i))

#endif
