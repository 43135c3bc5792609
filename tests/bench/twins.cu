// Hand-written twins of kernels.c and kernels_more.c: the yardstick for registers, code size and speed.
// They build as CUDA with nvcc, and as HIP with clang and no HIP headers.
#include "bench.h"

#ifdef __HIP__
#include <gpuintrin.h>
#define __global__ __attribute__((global))
#define __device__ __attribute__((device))
#define __shared__ __attribute__((shared))
#define THREAD __builtin_amdgcn_workitem_id_x()
#define THREADS __builtin_amdgcn_workgroup_size_x()
#define BLOCK __builtin_amdgcn_workgroup_id_x()
#define BLOCKS (__builtin_amdgcn_grid_size_x() / THREADS)
#define WARP __gpu_num_lanes()
#define BARRIER() __gpu_sync_threads()
#define FENCE() __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "agent")
#define ADD(p, v) __hip_atomic_fetch_add(p, v, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT)
__device__ inline float across(float v, int d) {
    return __gpu_shuffle_idx_f32(~0ull, __gpu_lane_id() ^ d, v, WARP);
}
__device__ inline double across(double v, int d) {
    return __gpu_shuffle_idx_f64(~0ull, __gpu_lane_id() ^ d, v, WARP);
}
__device__ inline int across(int v, int d) {
    return __gpu_shuffle_idx_u32(~0ull, __gpu_lane_id() ^ d, v, WARP);
}
#else
#define THREAD threadIdx.x
#define THREADS blockDim.x
#define BLOCK blockIdx.x
#define BLOCKS gridDim.x
#define WARP 32
#define BARRIER() __syncthreads()
#define FENCE() __threadfence()
#define ADD(p, v) atomicAdd(p, v)
template <class T> __device__ inline T across(T v, int d) {
    return __shfl_xor_sync(~0u, v, d);
}
#endif

#define EACH(i, n) for (int i = BLOCK * THREADS + THREAD; i < (n); i += BLOCKS * THREADS)

struct Stats {
    float lo, hi, sum;
};
__device__ inline Stats across(Stats v, int d) {
    return {across(v.lo, d), across(v.hi, d), across(v.sum, d)};
}
__device__ inline Stats operator+(Stats a, Stats b) {
    return {a.lo < b.lo ? a.lo : b.lo, a.hi > b.hi ? a.hi : b.hi, a.sum + b.sum};
}

__device__ inline best across(best v, int d) {
    return {across(v.value, d), across(v.index, d)};
}
__device__ inline best operator+(best a, best b) {
    return b.value > a.value || (b.value == a.value && b.index < a.index) ? b : a;
}

// Thread 0 gets the block's total. Blocks are whole warps.
template <class T> __device__ inline T block_total(T v, T zero) {
    __shared__ T partial[32];
    for (int d = WARP / 2; d; d /= 2)
        v = v + across(v, d);
    BARRIER(); // an earlier call may still be reading `partial`
    if (THREAD % WARP == 0) partial[THREAD / WARP] = v;
    BARRIER(); // all of `partial` is written before any is read
    v = THREAD < THREADS / WARP ? partial[THREAD] : zero;
    for (int d = WARP / 2; d; d /= 2)
        v = v + across(v, d);
    return v;
}

// One pass: the last block to finish folds the blocks' totals.
template <class T> __device__ inline void grid_total(T v, T zero, T *slots, unsigned *done, T *out) {
    __shared__ bool last;
    v = block_total(v, zero);
    if (THREAD == 0) {
        slots[BLOCK] = v;
        FENCE();
        last = ADD(done, 1u) == BLOCKS - 1;
    }
    BARRIER(); // `last` is written before it is read
    if (!last) return;
    FENCE();
    v = zero;
    for (unsigned i = THREAD; i < BLOCKS; i += THREADS)
        v = v + slots[i];
    v = block_total(v, zero);
    if (THREAD == 0) *out = v, *done = 0;
}

namespace twin {

__global__ void triad(int n, double *a, const double *b, const double *c, double k) {
    EACH(i, n) a[i] = b[i] + k * c[i];
}

__global__ void dot(int n, const double *a, const double *b, double *slots, unsigned *done, double *out) {
    double sum = 0;
    EACH(i, n) sum += a[i] * b[i];
    grid_total(sum, 0.0, slots, done, out);
}

__global__ void stencil(int rows, int cols, float *out, const float *in) {
    EACH(i, (rows - 2) * (cols - 2)) {
        int r = 1 + unsigned(i) / unsigned(cols - 2), c = 1 + unsigned(i) % unsigned(cols - 2);
        out[r * cols + c] = 0.25f * (in[(r - 1) * cols + c] + in[(r + 1) * cols + c] + in[r * cols + c - 1] +
                                     in[r * cols + c + 1]);
    }
}

__global__ void stats(int n, const float *x, Stats *slots, unsigned *done, Stats *out) {
    const Stats zero = {__FLT_MAX__, -__FLT_MAX__, 0};
    Stats v = zero;
    EACH(i, n) v = v + Stats{x[i], x[i], x[i]};
    grid_total(v, zero, slots, done, out);
}

__global__ void matvec(int rows, int cols, float *y, const float *m, const float *x) {
    for (int r = BLOCK; r < rows; r += BLOCKS) {
        float sum = 0;
        for (int c = THREAD; c < cols; c += THREADS)
            sum += m[r * cols + c] * x[c];
        sum = block_total(sum, 0.0f);
        if (THREAD == 0) y[r] = sum;
    }
}

__global__ void spmv(int rows, double *y, const int *start, const int *col, const double *val,
                     const double *x) {
    EACH(r, rows) {
        double sum = 0;
        for (int k = start[r]; k < start[r + 1]; k++)
            sum += val[k] * x[col[k]];
        y[r] = sum;
    }
}

// `bins` starts at zero.
__global__ void histogram(int n, const int *keys, unsigned *bins) {
    __shared__ unsigned own[BINS];
    if (THREAD < BINS) own[THREAD] = 0;
    BARRIER(); // no count is lost to a late zero
    EACH(i, n) ADD(&own[unsigned(keys[i]) % BINS], 1u);
    BARRIER(); // every count is in before it is read
    if (THREAD < BINS) ADD(&bins[THREAD], own[THREAD]);
}

__global__ void argmax(int n, const float *x, best *slots, unsigned *done, best *out) {
    const best zero = {-__FLT_MAX__, __INT_MAX__};
    best v = zero;
    EACH(i, n) v = v + best{x[i], i};
    grid_total(v, zero, slots, done, out);
}

__global__ void stencil3(int edge, float *out, const float *in) {
    unsigned inner = edge - 2;
    int plane = edge * edge;
    EACH(i, int(inner * inner * inner)) {
        unsigned row = unsigned(i) / inner;
        int at = (1 + row / inner) * plane + (1 + row % inner) * edge + 1 + unsigned(i) % inner;
        out[at] = in[at - 1] + in[at + 1] + in[at - edge] + in[at + edge] + in[at - plane] + in[at + plane];
    }
}

} // namespace twin
