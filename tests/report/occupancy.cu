// Asks the CUDA toolkit's calculator how many blocks fit. Each line of input has a compute capability; a
// multiprocessor's warps and shared bytes; and a kernel's threads, registers and shared bytes.
#include <cstdio>
#include <cuda_occupancy.h>

int main() {
    int capability, warps, unit_bytes, threads, registers, bytes;
    while (scanf("%d %d %d %d %d %d", &capability, &warps, &unit_bytes, &threads, &registers, &bytes) == 6) {
        cudaOccDeviceProp gpu;
        gpu.computeMajor = capability / 10;
        gpu.computeMinor = capability % 10;
        gpu.maxThreadsPerBlock = 1024;
        gpu.maxThreadsPerMultiprocessor = 32 * warps;
        gpu.regsPerBlock = gpu.regsPerMultiprocessor = 65536;
        gpu.warpSize = 32;
        gpu.numSms = 1;
        gpu.sharedMemPerBlock = gpu.sharedMemPerBlockOptin = 49152;
        gpu.sharedMemPerMultiprocessor = unit_bytes;
        gpu.reservedSharedMemPerBlock = capability >= 80 ? 1024 : 0;
        cudaOccFuncAttributes kernel;
        kernel.maxThreadsPerBlock = threads;
        kernel.numRegs = registers;
        kernel.sharedSizeBytes = bytes;
        cudaOccDeviceState state;
        cudaOccResult result;
        if (cudaOccMaxActiveBlocksPerMultiprocessor(&result, &gpu, &kernel, &state, threads, 0)) return 1;
        printf("%d\n", result.activeBlocksPerMultiprocessor);
    }
}
