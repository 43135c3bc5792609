/* What device code commonly calls, in CUDA and in HIP. */
#ifdef __HIP__
#include <hip/hip_fp16.h>
#include <hip/hip_runtime.h>
#define SHUFFLE(value) __shfl_down(value, 1)
#else
#include <cuda_fp16.h>
#define SHUFFLE(value) __shfl_down_sync(~0u, value, 1)
#endif
#include <cassert>
#include <cmath>
#include <cstdio>

static __device__ unsigned counter;
__constant__ float weights[4];

template <class T> __global__ void features(T *x) {
    extern __shared__ float staged[];
    staged[threadIdx.x] = weights[threadIdx.x % 4] + warpSize;
    __syncthreads();
    x[0] = std::sin(x[1]) + std::pow(x[2], x[3]) + std::erf(x[4]) + __builtin_exp(x[5]) + __expf(staged[0]);
    x[1] = SHUFFLE(x[0]) + __half2float(hrcp(__float2half(staged[1]))) + atomicInc(&counter, 9) + clock64();
    atomicAdd(x, T(1));
    printf("%d %f\n", int(blockDim.x), x[0]);
    assert(x[0] > 0);
    T *own = static_cast<T *>(malloc(sizeof(T)));
    *own = x[0];
    x[2] = *static_cast<volatile T *>(own);
    free(own);
}

int main() {
    features<<<1, 32, 128>>>(static_cast<float *>(nullptr));
    features<<<1, 32, 128>>>(static_cast<double *>(nullptr));
}
