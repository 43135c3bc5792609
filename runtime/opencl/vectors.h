/* UNARY and BINARY define a builtin for float from its value at x and y, and for each vector of floats. */
#ifndef OFFCC_OPENCL_VECTORS_H
#define OFFCC_OPENCL_VECTORS_H

#include "runtime/opencl/opencl.h"

#define VECTOR(size) float __attribute__((ext_vector_type(size)))

#define DEFINE_VECTOR(size, name, parameters, arguments)                                                     \
    BUILTIN VECTOR(size)                                                                                     \
    name parameters(VECTOR(size)) {                                                                          \
        for (int i = 0; i < (size); i++)                                                                     \
            x[i] = name arguments;                                                                           \
        return x;                                                                                            \
    }

#define DEFINE(name, parameters, arguments, value)                                                           \
    BUILTIN float name parameters(float) {                                                                   \
        return value;                                                                                        \
    }                                                                                                        \
    DEFINE_VECTOR(2, name, parameters, arguments)                                                            \
    DEFINE_VECTOR(3, name, parameters, arguments)                                                            \
    DEFINE_VECTOR(4, name, parameters, arguments)                                                            \
    DEFINE_VECTOR(8, name, parameters, arguments)                                                            \
    DEFINE_VECTOR(16, name, parameters, arguments)

#define ONE(type) (type x)
#define TWO(type) (type x, type y)
#define UNARY(name, value) DEFINE(name, ONE, (x[i]), value)
#define BINARY(name, value) DEFINE(name, TWO, (x[i], y[i]), value)

#endif
