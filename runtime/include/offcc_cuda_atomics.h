/* CUDA's atomic functions that clang lacks or gets wrong. */
#ifndef OFFCC_CUDA_ATOMICS_H
#define OFFCC_CUDA_ATOMICS_H
#pragma clang system_header

/* clang 22 compiles these as if their operands had a sign. The attribute makes each of ours the better
 * overload. */
#define __OFFCC_UNSIGNED_ATOMIC(name, instruction, type, bits, letter)                                       \
    static __device__ inline __attribute__((always_inline, enable_if(true, ""))) type name(type *__to,       \
                                                                                           type __value) {   \
        __asm__ volatile("atom." instruction ".u" #bits " %0, [%1], %2;"                                     \
                         : "=" letter(__value)                                                               \
                         : "l"(__to), letter(__value)                                                        \
                         : "memory");                                                                        \
        return __value;                                                                                      \
    }
#define __OFFCC_UNSIGNED_ATOMICS(name, instruction)                                                          \
    __OFFCC_UNSIGNED_ATOMIC(name, instruction, unsigned, 32, "r")                                            \
    __OFFCC_UNSIGNED_ATOMIC(name, instruction, unsigned long long, 64, "l")

__OFFCC_UNSIGNED_ATOMICS(atomicMin_block, "cta.min")
__OFFCC_UNSIGNED_ATOMICS(atomicMax_block, "cta.max")
__OFFCC_UNSIGNED_ATOMICS(atomicMin_system, "sys.min")
__OFFCC_UNSIGNED_ATOMICS(atomicMax_system, "sys.max")

#if __cplusplus >= 201103L
/* From sm_90 on, any type of 16 bytes can be swapped, if it is aligned to those and copied as its bytes. */
template <class __T, bool = sizeof(__T) == 16 && alignof(__T) >= 16 && __is_trivially_copyable(__T)>
struct __offcc_wide {};
template <class __T> struct __offcc_wide<__T, true> {
    typedef __T __type;
};

#define __OFFCC_WIDE_ATOMICS(suffix, scope)                                                                  \
    template <class __T>                                                                                     \
    static __device__ inline typename __offcc_wide<__T>::__type atomicCAS##suffix(__T *__to, __T __expected, \
                                                                                  __T __value) {             \
        unsigned long long __old[2], __new[2];                                                               \
        __builtin_memcpy(__old, &__expected, sizeof __old);                                                  \
        __builtin_memcpy(__new, &__value, sizeof __new);                                                     \
        __asm__ volatile("{.reg .b128 old, new; mov.b128 old, {%0, %1}; mov.b128 new, {%2, %3};"             \
                         "atom." scope ".cas.b128 old, [%4], old, new; mov.b128 {%0, %1}, old;}"             \
                         : "+l"(__old[0]), "+l"(__old[1])                                                    \
                         : "l"(__new[0]), "l"(__new[1]), "l"(__to)                                           \
                         : "memory");                                                                        \
        __builtin_memcpy(&__value, __old, sizeof __old);                                                     \
        return __value;                                                                                      \
    }                                                                                                        \
    template <class __T>                                                                                     \
    static __device__ inline typename __offcc_wide<__T>::__type atomicExch##suffix(__T *__to, __T __value) { \
        unsigned long long __words[2];                                                                       \
        __builtin_memcpy(__words, &__value, sizeof __words);                                                 \
        __asm__ volatile("{.reg .b128 both; mov.b128 both, {%0, %1};"                                        \
                         "atom." scope ".exch.b128 both, [%2], both; mov.b128 {%0, %1}, both;}"              \
                         : "+l"(__words[0]), "+l"(__words[1])                                                \
                         : "l"(__to)                                                                         \
                         : "memory");                                                                        \
        __builtin_memcpy(&__value, __words, sizeof __words);                                                 \
        return __value;                                                                                      \
    }

__OFFCC_WIDE_ATOMICS(, "gpu")
__OFFCC_WIDE_ATOMICS(_block, "cta")
__OFFCC_WIDE_ATOMICS(_system, "sys")
#endif

#endif
