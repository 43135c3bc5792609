// The libraries that come with CUDA's headers.
#include "check.h"

#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cuda/atomic>
#include <cuda/barrier>
#include <thrust/device_vector.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/transform.h>
#include <thrust/unique.h>

namespace groups = cooperative_groups;

__device__ int message, flag;

__global__ void use_groups() {
    groups::thread_block block = groups::this_thread_block();
    auto small = groups::tiled_partition<8>(block);
    auto large = groups::tiled_partition<64>(block);
    int rank = block.thread_rank();
    CHECK(groups::reduce(small, 0.5F, groups::plus<float>()) == 4);
    CHECK(groups::reduce(large, rank, groups::greater<int>()) == (rank | 63));
    CHECK(large.shfl(rank, 40) == rank / 64 * 64 + 40 && large.any(rank % 64 == 3));
    CHECK(groups::invoke_one_broadcast(small, [=] { return rank; }) == rank / 8 * 8);
    CHECK(groups::inclusive_scan(small, 1) == rank % 8 + 1);
    if (rank % 4 == 1) CHECK(groups::coalesced_threads().thread_rank() == rank % 32 / 4);

    cuda::atomic_ref<int, cuda::thread_scope_device> is_sent(flag);
    if (rank == 0 && blockIdx.x == 1) {
        message = 42;
        is_sent.store(1, cuda::memory_order_release);
    } else if (rank == 0) {
        while (!is_sent.load(cuda::memory_order_acquire)) {
        }
        CHECK(message == 42);
    }
}

__global__ void use_barrier(const int *values) {
    typedef cuda::barrier<cuda::thread_scope_block> Barrier;
    __shared__ alignas(16) int tile[64];
    __shared__ alignas(Barrier) char room[sizeof(Barrier)];
    Barrier &barrier = *(Barrier *)room;
    if (threadIdx.x == 0) init(&barrier, 64);
    __syncthreads();
    for (int round = 0; round < 3; round++) {
        cuda::memcpy_async(groups::this_thread_block(), tile, values + 64 * round, sizeof tile, barrier);
        barrier.arrive_and_wait();
        CHECK(tile[threadIdx.x ^ 33] == 64 * round + (threadIdx.x ^ 33) + 1);
        barrier.arrive_and_wait();
    }
    if (threadIdx.x % 2) return barrier.arrive_and_drop();
    barrier.arrive_and_wait();
    barrier.arrive_and_wait();
}

int main() {
    use_groups<<<2, 128>>>();
    thrust::device_vector<int> values(20000, 1);
    thrust::inclusive_scan(values.begin(), values.end(), values.begin());
    CHECK(values[12345] == 12346 && thrust::reduce(values.begin(), values.end()) == 20001 * 10000);
    use_barrier<<<1, 64>>>(values.data().get());
    thrust::device_vector<int> threes(values.size(), 3);
    thrust::transform(values.begin() + 1, values.end(), threes.begin(), values.begin() + 1,
                      thrust::divides<int>());
    values[0] = 0;
    CHECK(thrust::unique(values.begin(), values.end()) - values.begin() == 6667 && values[6000] == 6000);
    return finish();
}
