/* Included before every HIP source: what older HIP headers expect of a compiler, and clang no longer has. */
#ifndef OFFCC_HIP_H
#define OFFCC_HIP_H

#ifndef __AMDGCN_WAVEFRONT_SIZE
#define __AMDGCN_WAVEFRONT_SIZE __OFFCC_LANES__
#endif

/* clang takes the signature for each kernel's stub from any function of this name, so a source that has
   kernels but includes no header of HIP's needs one. It is an overload that no call can choose. */
struct __offcc_extent {
    explicit __offcc_extent(__offcc_extent *, __offcc_extent *);
    unsigned x, y, z;
};
int hipLaunchKernel(const void *, __offcc_extent, __offcc_extent, void **, __SIZE_TYPE__, __offcc_extent *);

typedef _Float16 __offcc_half2 __attribute__((ext_vector_type(2)));

static inline __attribute__((device)) _Float16 __llvm_amdgcn_rcp_f16(_Float16 x) {
    return __builtin_amdgcn_rcph(x);
}

static inline __attribute__((device)) __offcc_half2 __llvm_amdgcn_rcp_2f16(__offcc_half2 x) {
    return __offcc_half2{__llvm_amdgcn_rcp_f16(x.x), __llvm_amdgcn_rcp_f16(x.y)};
}

#endif
