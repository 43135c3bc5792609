/* Included before every CUDA source, after clang's own wrapper of the toolkit's headers. It has what programs
   expect of nvcc, and that wrapper lacks. */
#ifndef OFFCC_CUDA_H
#define OFFCC_CUDA_H
#pragma clang system_header

/* passes/compat/clang/cuda/managed_variables.c does the rest. */
#undef __managed__
#define __managed__ __attribute__((device, section(".offcc.managed")))

/* passes/compat/clang/cuda/dropped_attributes.c does the rest. With no cluster's shape, the launch gives one.
 */
#undef __cluster_dims__
#undef __maxnreg__
#define __maxnreg__(count) __attribute__((annotate("offcc.nvvm.maxnreg", count)))
#define __cluster_dims__(...) __VA_OPT__(__attribute__((annotate("offcc.nvvm.cluster_dim", __VA_ARGS__))))

#ifdef __OFFCC_NVCC__
/* The headers have no build number. __NVCC__ stays undefined, as libraries take it for nvcc's builtins. */
#define __CUDACC_VER_MAJOR__ (CUDA_VERSION / 1000)
#define __CUDACC_VER_MINOR__ (CUDA_VERSION % 1000 / 10)
#define __CUDACC_VER_BUILD__ 0

/* nvcc includes these unasked. */
#include <assert.h>
#include <math.h>
#include <new>
#include <stdio.h>
#include <time.h>
#endif

/* C's library has these only as macros, which <cmath> takes away. */
using std::isfinite;
using std::signbit;

#if __cplusplus >= 201103L
/* The host's twins of the device's min and max. Being templates, they yield to a function that a program
   written for clang defines itself. Their parameter is no type, so `min<long>(a, b)` stays std::min. */
#define __OFFCC_EXTREMES(min, max, result, first, second)                                                    \
    template <int = 0> __host__ constexpr result min(first __a, second __b) {                                \
        return __a != __a || (result)__b < (result)__a ? (result)__b : (result)__a;                          \
    }                                                                                                        \
    template <int = 0> __host__ constexpr result max(first __a, second __b) {                                \
        return __a != __a || (result)__b > (result)__a ? (result)__b : (result)__a;                          \
    }
#define __OFFCC_MIXED_EXTREMES(narrow, wide)                                                                 \
    __OFFCC_EXTREMES(min, max, narrow, narrow, narrow)                                                       \
    __OFFCC_EXTREMES(min, max, wide, narrow, wide)                                                           \
    __OFFCC_EXTREMES(min, max, wide, wide, narrow)                                                           \
    __OFFCC_EXTREMES(min, max, wide, wide, wide)

__OFFCC_MIXED_EXTREMES(int, unsigned)
__OFFCC_MIXED_EXTREMES(long, unsigned long)
__OFFCC_MIXED_EXTREMES(long long, unsigned long long)
__OFFCC_MIXED_EXTREMES(float, double)
__OFFCC_EXTREMES(umin, umax, unsigned, unsigned, unsigned)
__OFFCC_EXTREMES(llmin, llmax, long long, long long, long long)
__OFFCC_EXTREMES(ullmin, ullmax, unsigned long long, unsigned long long, unsigned long long)
#endif

/* clang 22 declares some of these without a body, and lacks the rest. No GPU reads a NaN's tag. */
static __device__ inline double nan(const char *) {
    return __builtin_nan("");
}

static __device__ inline float nanf(const char *) {
    return __builtin_nanf("");
}

static __device__ inline int __signbit(double __x) {
    return __builtin_signbit(__x);
}

static __device__ inline float __tanhf(float __x) {
    __asm__("tanh.approx.f32 %0, %0;" : "+f"(__x));
    return __x;
}

extern "C" {
__device__ inline unsigned short __nv_bswap16_impl(unsigned short __x) {
    return __builtin_bswap16(__x);
}

__device__ inline unsigned __nv_bswap32_impl(unsigned __x) {
    return __builtin_bswap32(__x);
}

__device__ inline unsigned long long __nv_bswap64_impl(unsigned long long __x) {
    return __builtin_bswap64(__x);
}
}

/* `pair = {}` and `pair = {a, b}` are ambiguous to clang for a half2 or an nv_bfloat162, which can also be
   assigned its raw form. nvcc takes the pair. So each class gets an assignment that wins the tie, beside the
   declaration of `operator __half2_raw() const`. That operator's definition stands behind another header's
   guard, and once the guard is defined the macro changes nothing. */
#if __cplusplus >= 201103L && CUDA_VERSION >= 13000
#define __OFFCC_BY_GUARD(guard, pair) __OFFCC_BY_EXPANDED_GUARD(guard, pair)
#define __OFFCC_BY_EXPANDED_GUARD(guard, pair) __OFFCC_GUARD_##guard(pair)
#define __OFFCC_GUARD_(pair)
#define __OFFCC_GUARD___CUDA_FP16_HPP__ __OFFCC_ASSIGNMENT
#define __OFFCC_GUARD___CUDA_BF16_HPP__ __OFFCC_ASSIGNMENT
#define __OFFCC_ASSIGNMENT(pair)                                                                             \
    const;                                                                                                   \
    __host__ __device__ pair &operator=(pair &&__from) __attribute__((enable_if(true, ""))) {                \
        return *this = static_cast<const pair &>(__from);                                                    \
    }                                                                                                        \
    void __offcc_unused()
#define __half2_raw(...) __half2_raw(__VA_ARGS__) __OFFCC_BY_GUARD(__CUDA_FP16_HPP__, __half2)
#define __nv_bfloat162_raw(...)                                                                              \
    __nv_bfloat162_raw(__VA_ARGS__) __OFFCC_BY_GUARD(__CUDA_BF16_HPP__, __nv_bfloat162)
#endif

#include "offcc_cuda_atomics.h"
#include "offcc_cuda_hints.h"

#endif
