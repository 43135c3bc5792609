// Kernels that each lean on another resource. They build as CUDA and as HIP, with no vendor's headers.
#define KERNEL extern "C" __attribute__((global))
#define DEVICE __attribute__((device))
#define SHARED __attribute__((shared))
#define BOUNDS(...) __attribute__((launch_bounds(__VA_ARGS__)))

#ifdef __HIP__
#define THREAD __builtin_amdgcn_workitem_id_x()
#define BARRIER() __builtin_amdgcn_s_barrier()
#undef BOUNDS
#define BOUNDS(threads, ...) __attribute__((amdgpu_flat_work_group_size(1, threads)))
#define LAUNCH hipLaunchKernel
#else
#define THREAD __nvvm_read_ptx_sreg_tid_x()
#define BARRIER() __syncthreads()
#define LAUNCH cudaLaunchKernel
#endif

// What the host's side of a kernel calls.
struct dim3 {
    unsigned x, y, z;
};
extern "C" int LAUNCH(const void *kernel, dim3 grid, dim3 block, void **arguments, unsigned long shared,
                      void *stream);

// Volatile accesses keep their order, so every value is live at once.
template <int count, class T> DEVICE __attribute__((always_inline)) void reverse(volatile T *data) {
    T held[count];
#pragma unroll
    for (int i = 0; i < count; i++)
        held[i] = data[THREAD + i];
#pragma unroll
    for (int i = 0; i < count; i++)
        data[THREAD + i] = held[count - 1 - i];
}

template <int count> DEVICE __attribute__((always_inline)) void exchange(int *data) {
    static SHARED int tile[count];
    tile[THREAD] = data[THREAD];
    BARRIER();
    data[THREAD] = tile[data[0]];
}

DEVICE __attribute__((noinline)) int pick(const int *data) {
    int copy[50];
    for (int i = 0; i < 50; i++)
        copy[i] = data[i];
    return copy[data[0]];
}

KERNEL void plain(int *data) {
    data[THREAD] = 1;
}
KERNEL BOUNDS(32) void narrow(int *data) {
    data[THREAD] = 2;
}
KERNEL void calls(int *data) {
    data[THREAD] = pick(data);
}
KERNEL BOUNDS(128) void small_tile(int *data) {
    exchange<1000>(data);
}
KERNEL BOUNDS(256) void large_tile(int *data) {
    exchange<8192>(data);
}
KERNEL BOUNDS(256) void hungry(float *data) {
    reverse<100>(data);
}
KERNEL BOUNDS(1024, 1) void spills(float *data) {
    reverse<150>(data);
}
KERNEL BOUNDS(1024, 1) void spills_pairs(double *data) {
    reverse<80>(data);
}

namespace shapes {
template <class T> __attribute__((global)) void fill(T *data) {
    data[THREAD] = 3;
}
template __attribute__((global)) void fill<float>(float *);
} // namespace shapes
