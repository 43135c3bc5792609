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

/* nvcc's builtins with an order and a scope. The orders have the values of clang's. */
enum {
    __NV_ATOMIC_RELAXED,
    __NV_ATOMIC_CONSUME,
    __NV_ATOMIC_ACQUIRE,
    __NV_ATOMIC_RELEASE,
    __NV_ATOMIC_ACQ_REL,
    __NV_ATOMIC_SEQ_CST
};
enum {
    __NV_THREAD_SCOPE_THREAD,
    __NV_THREAD_SCOPE_BLOCK,
    __NV_THREAD_SCOPE_CLUSTER,
    __NV_THREAD_SCOPE_DEVICE,
    __NV_THREAD_SCOPE_SYSTEM
};

#define __OFFCC_BUILTIN static __device__ inline __attribute__((always_inline))
#define __OFFCC_MANNER int __order, int __scope = __NV_THREAD_SCOPE_SYSTEM
#define __OFFCC_BY_SCOPE(function, ...)                                                                      \
    (__scope <= __NV_THREAD_SCOPE_BLOCK   ? function##_block(__VA_ARGS__)                                    \
     : __scope < __NV_THREAD_SCOPE_SYSTEM ? function(__VA_ARGS__)                                            \
                                          : function##_system(__VA_ARGS__))
#define __OFFCC_CLANGS_SCOPE                                                                                 \
    (__scope <= __NV_THREAD_SCOPE_BLOCK   ? __MEMORY_SCOPE_WRKGRP                                            \
     : __scope < __NV_THREAD_SCOPE_SYSTEM ? __MEMORY_SCOPE_DEVICE                                            \
                                          : __MEMORY_SCOPE_SYSTEM)

/* The type of an operand, which takes no part in deduction; and those by which CUDA's functions know it. */
template <class __T, class __Bits = __T, class __Ordered = __T> struct __offcc_types {
    typedef __T __value;
    typedef __Bits __bits;
    typedef __Ordered __ordered;
};
template <class __T> struct __offcc_atomic : __offcc_types<__T> {};
template <> struct __offcc_atomic<long> : __offcc_types<long, unsigned long long, long long> {};
template <> struct __offcc_atomic<long long> : __offcc_types<long long, unsigned long long> {};
template <>
struct __offcc_atomic<unsigned long> : __offcc_types<unsigned long, unsigned long long, unsigned long long> {
};
#define __OFFCC_OPERAND typename __offcc_atomic<__T>::__value

__OFFCC_BUILTIN void __nv_atomic_thread_fence(__OFFCC_MANNER) {
    if (__order != __NV_ATOMIC_RELAXED) __OFFCC_BY_SCOPE(__threadfence, );
}

/* The fence before makes it a release, and the one after an acquire. */
#define __OFFCC_UPDATE(name, function, kind, operand)                                                        \
    template <class __T>                                                                                     \
    __OFFCC_BUILTIN __T __nv_atomic_fetch_##name(__T *__to, __OFFCC_OPERAND __value, __OFFCC_MANNER) {       \
        typedef typename __offcc_atomic<__T>::kind __Known;                                                  \
        if (__order >= __NV_ATOMIC_RELEASE) __nv_atomic_thread_fence(__order, __scope);                      \
        __T __old = __OFFCC_BY_SCOPE(function, (__Known *)__to, operand);                                    \
        if (__order != __NV_ATOMIC_RELEASE) __nv_atomic_thread_fence(__order, __scope);                      \
        return __old;                                                                                        \
    }                                                                                                        \
    template <class __T>                                                                                     \
    __OFFCC_BUILTIN void __nv_atomic_##name(__T *__to, __OFFCC_OPERAND __value, __OFFCC_MANNER) {            \
        __nv_atomic_fetch_##name(__to, __value, __order, __scope);                                           \
    }

__OFFCC_UPDATE(add, atomicAdd, __bits, (__Known)__value)
__OFFCC_UPDATE(sub, atomicAdd, __bits, -(__Known)__value)
__OFFCC_UPDATE(and, atomicAnd, __bits, (__Known)__value)
__OFFCC_UPDATE(or, atomicOr, __bits, (__Known)__value)
__OFFCC_UPDATE(xor, atomicXor, __bits, (__Known)__value)
__OFFCC_UPDATE(min, atomicMin, __ordered, (__Known)__value)
__OFFCC_UPDATE(max, atomicMax, __ordered, (__Known)__value)

template <class __T> __OFFCC_BUILTIN void __nv_atomic_load(const __T *__from, __T *__result, __OFFCC_MANNER) {
    __scoped_atomic_load(__from, __result, __order, __OFFCC_CLANGS_SCOPE);
}

template <class __T> __OFFCC_BUILTIN __T __nv_atomic_load_n(const __T *__from, __OFFCC_MANNER) {
    return __scoped_atomic_load_n(__from, __order, __OFFCC_CLANGS_SCOPE);
}

template <class __T> __OFFCC_BUILTIN void __nv_atomic_store(__T *__to, const __T *__value, __OFFCC_MANNER) {
    __scoped_atomic_store(__to, const_cast<__T *>(__value), __order, __OFFCC_CLANGS_SCOPE);
}

template <class __T>
__OFFCC_BUILTIN void __nv_atomic_store_n(__T *__to, __OFFCC_OPERAND __value, __OFFCC_MANNER) {
    __nv_atomic_store(__to, &__value, __order, __scope);
}

template <class __T>
__OFFCC_BUILTIN bool __nv_atomic_compare_exchange(__T *__to, __T *__expected, __T *__value, bool, int __order,
                                                  int __failure_order,
                                                  int __scope = __NV_THREAD_SCOPE_SYSTEM) {
    return __scoped_atomic_compare_exchange(__to, __expected, __value, false, __order, __failure_order,
                                            __OFFCC_CLANGS_SCOPE);
}

template <class __T>
__OFFCC_BUILTIN bool __nv_atomic_compare_exchange_n(__T *__to, __T *__expected, __OFFCC_OPERAND __value,
                                                    bool __is_weak, int __order, int __failure_order,
                                                    int __scope = __NV_THREAD_SCOPE_SYSTEM) {
    return __nv_atomic_compare_exchange(__to, __expected, &__value, __is_weak, __order, __failure_order,
                                        __scope);
}

/* LLVM's own exchange has no scope. */
template <class __T>
__OFFCC_BUILTIN void __nv_atomic_exchange(__T *__to, __T *__value, __T *__result, __OFFCC_MANNER) {
    __T __fresh = *__value;
    __nv_atomic_load(__to, __result, __NV_ATOMIC_RELAXED, __scope);
    while (!__nv_atomic_compare_exchange(__to, __result, &__fresh, false, __order, __NV_ATOMIC_RELAXED,
                                         __scope)) {
    }
}

template <class __T>
__OFFCC_BUILTIN __T __nv_atomic_exchange_n(__T *__to, __OFFCC_OPERAND __value, __OFFCC_MANNER) {
    __nv_atomic_exchange(__to, &__value, &__value, __order, __scope);
    return __value;
}
#endif

#endif
