/* Doubles an array on the GPU. */
#include <cstdio>
#include <hip/hip_runtime.h>

template <class T> __global__ void scale(int count, T factor, T *values) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) values[i] *= factor;
}

int main() {
    const int count = 1000;
    float *values;
    if (hipMallocManaged(&values, count * sizeof *values) != hipSuccess) {
        puts("no GPU");
        return 1;
    }
    for (int i = 0; i < count; i++)
        values[i] = i;
    scale<<<(count + 255) / 256, 256>>>(count, 2.0f, values);
    bool is_right = hipDeviceSynchronize() == hipSuccess && values[count - 1] == 2 * (count - 1);
    puts(is_right ? "ok" : "wrong");
    return !is_right;
}
