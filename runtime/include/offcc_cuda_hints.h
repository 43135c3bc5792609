/* Loads and stores with a hint for the caches. clang 22 has four of the nine, and not for every type. Its
   __ldcg and __ldcs also do not say that they read memory, so the optimizer moves them past stores. The
   attribute makes each of ours the better overload. */
#ifndef OFFCC_CUDA_HINTS_H
#define OFFCC_CUDA_HINTS_H
#pragma clang system_header

template <class __T> union __offcc_bits {
    __T __value;
    unsigned __narrow;
    unsigned long long __wide[2];
};

#define __OFFCC_HINTED static __device__ inline __attribute__((always_inline, enable_if(true, "")))

#define __OFFCC_LOAD_OF(hint, type)                                                                          \
    __OFFCC_HINTED type __ld##hint(const type *__from) {                                                     \
        return __offcc_load_##hint(__from);                                                                  \
    }

#define __OFFCC_STORE_OF(hint, type)                                                                         \
    __OFFCC_HINTED void __st##hint(type *__to, type __value) {                                               \
        __offcc_store_##hint(__to, __value);                                                                 \
    }

/* Each of these types is aligned to its size, so one access of that size moves it. */
// clang-format off
#define __OFFCC_FOR_TYPES(each, hint)                                                                        \
    each(hint, char) each(hint, signed char) each(hint, unsigned char) each(hint, short)                     \
    each(hint, unsigned short) each(hint, int) each(hint, unsigned) each(hint, long)                         \
    each(hint, unsigned long) each(hint, long long) each(hint, unsigned long long) each(hint, float)         \
    each(hint, double) each(hint, char2) each(hint, uchar2) each(hint, char4) each(hint, uchar4)             \
    each(hint, short2) each(hint, ushort2) each(hint, short4) each(hint, ushort4) each(hint, int2)           \
    each(hint, uint2) each(hint, int4) each(hint, uint4) each(hint, longlong2) each(hint, ulonglong2)        \
    each(hint, float2) each(hint, float4) each(hint, double2)

#define __OFFCC_LOADS(hint)                                                                                  \
    template <class __T> static __device__ inline __T __offcc_load_##hint(const __T *__from) {               \
        __offcc_bits<__T> __bits;                                                                            \
        if (sizeof(__T) == 1)                                                                                \
            __asm__ volatile("ld.global." #hint ".u8 %0, [%1];" : "=r"(__bits.__narrow) : "l"(__from) : "memory"); \
        else if (sizeof(__T) == 2)                                                                           \
            __asm__ volatile("ld.global." #hint ".u16 %0, [%1];" : "=r"(__bits.__narrow) : "l"(__from) : "memory"); \
        else if (sizeof(__T) == 4)                                                                           \
            __asm__ volatile("ld.global." #hint ".u32 %0, [%1];" : "=r"(__bits.__narrow) : "l"(__from) : "memory"); \
        else if (sizeof(__T) == 8)                                                                           \
            __asm__ volatile("ld.global." #hint ".u64 %0, [%1];" : "=l"(__bits.__wide[0]) : "l"(__from) : "memory"); \
        else                                                                                                 \
            __asm__ volatile("ld.global." #hint ".v2.u64 {%0, %1}, [%2];"                                    \
                             : "=l"(__bits.__wide[0]), "=l"(__bits.__wide[1]) : "l"(__from) : "memory");     \
        return __bits.__value;                                                                               \
    }                                                                                                        \
    __OFFCC_FOR_TYPES(__OFFCC_LOAD_OF, hint)

#define __OFFCC_STORES(hint)                                                                                 \
    template <class __T> static __device__ inline void __offcc_store_##hint(__T *__to, __T __value) {        \
        __offcc_bits<__T> __bits;                                                                            \
        __bits.__narrow = 0;                                                                                 \
        __bits.__value = __value;                                                                            \
        if (sizeof(__T) == 1)                                                                                \
            __asm__ volatile("st.global." #hint ".u8 [%0], %1;" : : "l"(__to), "r"(__bits.__narrow) : "memory"); \
        else if (sizeof(__T) == 2)                                                                           \
            __asm__ volatile("st.global." #hint ".u16 [%0], %1;" : : "l"(__to), "r"(__bits.__narrow) : "memory"); \
        else if (sizeof(__T) == 4)                                                                           \
            __asm__ volatile("st.global." #hint ".u32 [%0], %1;" : : "l"(__to), "r"(__bits.__narrow) : "memory"); \
        else if (sizeof(__T) == 8)                                                                           \
            __asm__ volatile("st.global." #hint ".u64 [%0], %1;" : : "l"(__to), "l"(__bits.__wide[0]) : "memory"); \
        else                                                                                                 \
            __asm__ volatile("st.global." #hint ".v2.u64 [%0], {%1, %2};"                                    \
                             : : "l"(__to), "l"(__bits.__wide[0]), "l"(__bits.__wide[1]) : "memory");        \
    }                                                                                                        \
    __OFFCC_FOR_TYPES(__OFFCC_STORE_OF, hint)

__OFFCC_LOADS(ca) __OFFCC_LOADS(cg) __OFFCC_LOADS(cs) __OFFCC_LOADS(lu) __OFFCC_LOADS(cv)
__OFFCC_STORES(wb) __OFFCC_STORES(cg) __OFFCC_STORES(cs) __OFFCC_STORES(wt)
// clang-format on

#endif
