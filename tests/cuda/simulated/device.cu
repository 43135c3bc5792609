// What both languages offer device code.
#include "check.h"

#include <cmath>
#ifdef __HIP__
#include <hip/hip_cooperative_groups.h>
#include <hip/hip_fp16.h>
#else
#include <cooperative_groups.h>
#include <cuda_fp16.h>
#endif

typedef EITHER(unsigned, unsigned long long) Mask;
constexpr Mask ALL = ~(Mask)0;
#define WARP(name, ...) EITHER(name##_sync(ALL, __VA_ARGS__), name(__VA_ARGS__))

__device__ struct {
    int sum, least, swapped, by_team[2];
    unsigned most, wrapped, down, bits;
    unsigned long long wide;
    float single;
    double twice;
    longlong2 counted, last;
    float2 pair;
    float most_real;
    unsigned long balance;
    long lowest;
    int lock, guarded;
    int tickets, arrivals, parts[200];
} totals;

__global__ void atomics() {
    __shared__ int own;
    int id = blockIdx.x * blockDim.x + threadIdx.x;
    if (threadIdx.x == 0) own = 0;
    __syncthreads();
    EITHER(atomicAdd_block, atomicAdd)(&own, 2);
    atomicSub(&own, 1);
    atomicAdd_system(&totals.sum, id);
    atomicMin(&totals.least, -id);
    atomicMax(&totals.most, 0xfffff000U + id);
    EITHER(atomicMax_system, atomicMax)(&totals.most, 5U);
    atomicInc(&totals.wrapped, 6);
    atomicDec(&totals.down, 6);
    atomicOr(&totals.bits, 1U << id % 32);
    atomicAdd(&totals.wide, 1ULL << 33);
    atomicAdd(&totals.single, 0.5F);
    atomicAdd_system(&totals.twice, 0.25);
    for (int seen = 0, found; (found = atomicCAS_system(&totals.swapped, seen, seen + 3)) != seen;)
        seen = found;
    // The first guess of a compare-and-swap may be a plain read.
    for (int guess = __float_as_int(totals.most_real); __int_as_float(guess) < id;)
        guess = atomicCAS((int *)&totals.most_real, guess, __float_as_int(id));
#ifndef __HIP__
    atomicAdd(&totals.pair, float2{1, 2});
    __nv_atomic_sub(&totals.balance, id, __NV_ATOMIC_RELAXED);
    __nv_atomic_fetch_min(&totals.lowest, 50 - id, __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_DEVICE);
    while (__nv_atomic_exchange_n(&totals.lock, 1, __NV_ATOMIC_ACQUIRE, __NV_THREAD_SCOPE_DEVICE)) {
    }
    totals.guarded += __nv_atomic_load_n(&totals.lock, __NV_ATOMIC_RELAXED);
    __nv_atomic_and(&totals.lock, 0, __NV_ATOMIC_RELEASE);
    for (longlong2 seen = {}, found;
         (found = atomicCAS(&totals.counted, seen, {seen.x + 1, seen.y - 2})).x != seen.x;)
        seen = found;
    longlong2 before = atomicExch_system(&totals.last, longlong2{id, -id});
    CHECK(before.x == -before.y);
#endif
    __shared__ bool is_last;
    totals.parts[id] = id;
    __threadfence();
    __syncthreads();
    if (threadIdx.x == 0) {
        atomicExch(&totals.by_team[blockIdx.x], own);
        is_last = atomicAdd(&totals.arrivals, 1) == 1;
    }
    __syncthreads();
    if (is_last) CHECK(totals.parts[199 - id] == 199 - id);
}

__global__ void check_atomics() {
    CHECK(totals.sum == 199 * 100 && totals.least == -199 && totals.most == 0xfffff000U + 199);
    CHECK(totals.wrapped == 200 % 7 && totals.down == 7 - 200 % 7 && totals.bits == ~0U &&
          totals.swapped == 600);
    CHECK(totals.most_real == 199 && EITHER(totals.pair.x == 200 && totals.pair.y == 400, true));
    CHECK(EITHER(totals.balance == -19900UL && totals.lowest == -149 && totals.guarded == 200, true));
    CHECK(totals.wide == 200ULL << 33 && totals.single == 100 && totals.twice == 50 &&
          totals.by_team[1] == 100);
    CHECK(
        EITHER(totals.counted.x == 200 && totals.counted.y == -400 && totals.last.x == -totals.last.y, true));
}

#pragma clang diagnostic ignored "-Wreturn-type"
static __device__ int lead(int lane) {
    if (lane == 0) return atomicAdd(&totals.tickets, LANES);
}

__global__ void lanes() {
    int lane = threadIdx.x % LANES;
    CHECK(WARP(__shfl, lane * 2, 3) == 6);
    CHECK(WARP(__shfl_up, lane, 1, 8) == (lane % 8 ? lane - 1 : lane));
    CHECK(WARP(__shfl_down, lane + 0.5, 2) == (lane < LANES - 2 ? lane + 2.5 : lane + 0.5));
    CHECK(WARP(__shfl_xor, (long long)lane << 40, 5) == (long long)(lane ^ 5) << 40);
    int first; // which only one lane sets
    if (lane == 0) first = atomicAdd(&totals.tickets, LANES);
    first = WARP(__shfl, first, 0) + WARP(__shfl, lead(lane), 0);
    __syncthreads();
    CHECK(first % LANES == 0 && totals.tickets == 256);
    CHECK(WARP(__ballot, lane % 2) == ALL / 3 * 2);
    int any = WARP(__any, lane == 7), all = WARP(__all, lane != 7);
    CHECK(any && !all);
    int count = __syncthreads_count(lane < 3), each = __syncthreads_and(1),
        some = __syncthreads_or(threadIdx.x == 70);
    CHECK(count == 3 * 128 / LANES && each && some);
#ifdef __HIP__
    CHECK(__lane_id() == lane);
    if (lane % 4 == 0) CHECK(__ballot(1) == ALL / 15);
#else
    int same;
    CHECK(__match_any_sync(ALL, lane / 4) == 0xfU << lane / 4 * 4);
    CHECK(__match_any_sync(ALL, (long long)(lane % 2) << 32) == 0x55555555U << lane % 2);
    CHECK(__match_all_sync(ALL, 5, &same) == ALL && same);
    CHECK(__match_all_sync(ALL, lane, &same) == 0 && !same);
    CHECK(__reduce_add_sync(ALL, lane) == 496);
    CHECK(__reduce_min_sync(ALL, lane - 5) == -5);
    CHECK(__reduce_max_sync(ALL, lane - 5U) == ~0U);
    CHECK(__reduce_or_sync(lane < 8 ? 0xff : ~0xffU, 1U << lane) == (lane < 8 ? 0xff : ~0xffU));
#endif
}

// Threads that have left count as having arrived.
__global__ void early_exits() {
    __shared__ int seen[LANES];
    if (threadIdx.x % 2) return;
    if (threadIdx.x >= LANES) EITHER(asm volatile("exit;"), __builtin_amdgcn_endpgm());
    seen[threadIdx.x] = threadIdx.x;
    __syncthreads();
    CHECK(seen[threadIdx.x ^ 2] == (threadIdx.x ^ 2));
    CHECK(WARP(__shfl_xor, (int)threadIdx.x, 4) == (threadIdx.x ^ 4));
    CHECK(WARP(__ballot, 1) == ALL / 3);
    CHECK(WARP(__all, 1));
    CHECK(__syncthreads_and(1));
}

// A warp's lanes keep step at volatile accesses to shared memory, but one can still wait for another.
__global__ void lockstep() {
    __shared__ volatile int sums[2 * LANES], flag;
    int own = threadIdx.x, lane = own % LANES;
    sums[own] = lane;
    for (int distance = 1; distance < LANES; distance *= 2)
        if (lane >= distance) sums[own] += sums[own - distance];
    CHECK(sums[own] == lane * (lane + 1) / 2);
#ifndef __HIP__
    if (own == 0) flag = 0;
    __syncthreads();
    while (own != 5 && !flag) {
    }
    flag = 1;
#endif
}

__constant__ int table[2];

__global__ void arithmetic() {
    unsigned word = hidden(0x00f01230U);
    CHECK(__popc(word) == 8 && __clz(word) == 8 && __ffs(word) == 5 && __brev(word) == 0x0c480f00);
    CHECK(__byte_perm(word, 0xaabbccdd, 0x7140) == 0xaa12dd30 && __umulhi(word, 1 << 28) == 0xf0123);
    CHECK(__mul24(hidden(-3), 5) == -15 && __usad(hidden(3U), 10, 1) == 8 &&
          __funnelshift_l(~0U, word, 4) == 0x0f01230f);
    CHECK(__float2int_rn(hidden(2.5F)) == 2 && __float2int_rd(hidden(-2.5F)) == -3 &&
          __double2ll_ru(hidden(2.1)) == 3);
    CHECK((int)hidden(3e9F) == 0x7fffffff && (unsigned)hidden(-5.0) == 0 && (int)hidden(NAN) == 0);
    CHECK(hidden(word << hidden(32)) == EITHER(0, word) && hidden(-8 >> hidden(33)) == EITHER(-1, -4));
    CHECK(__double2hiint(hidden(1.0)) == 0x3ff00000 && __hiloint2double(hidden(0x40000000), 0) == 2);
    CHECK(fabsf(__expf(hidden(1.0F)) - 2.7182817F) < 1e-5F && fabs(erf(hidden(1.0)) - 0.8427007929) < 1e-9);
    CHECK(__saturatef(hidden(1.5F)) == 1 && rsqrtf(hidden(4.0F)) == 0.5F);
    __half a = __float2half(hidden(1.5F)), b = __float2half(hidden(2049.0F));
    CHECK(__half2float(b) == 2048 && __half2float(__hfma(a, a, a)) == 3.75F && __hlt(a, b) &&
          __half2int_rn(b) == 2048);
    __half2 pair = __hmul2(__halves2half2(a, b), __float2half2_rn(2));
    CHECK(__low2float(pair) == 3 && __high2float(pair) == 4096 &&
          __half2float(hsqrt(__high2half(pair))) == 64);
    CHECK(__half2float(__hdiv(a, __low2half(pair))) == 0.5F && fabsf(__half2float(hexp(a)) - 4.48F) < 0.01F);
    CHECK(fabsf(__half2float(hsin(a)) - 0.9975F) < 0.001F);
#ifdef __HIP__
    CHECK(__builtin_amdgcn_sdot4(hidden(0x01ff0203), 0x01010101, 10, false) == 15);
    CHECK(__builtin_amdgcn_udot4(hidden(0x01ff0203), 0x01010101, ~9U, true) == ~0U);
#else
    float one = hidden(1.0F), tiny = hidden(1e-10F), next = 1 + 0x1p-23F;
    CHECK(__fadd_ru(one, tiny) == next && __fadd_rz(one, tiny) == 1 && __fsub_rd(one, tiny) == 1 - 0x1p-24F);
    CHECK(__fdiv_ru(one, 3) == nextafterf(__fdiv_rd(one, 3), 1) && __fmaf_ru(tiny, tiny, one) == next);
    CHECK(__dsqrt_ru(one + 1.0) == nextafter(__dsqrt_rd(one + 1.0), 2.0) &&
          __fmul_rz(hidden(3e38F), 2) == 0x1.fffffep127F);
    CHECK(__int2float_ru(hidden(16777217)) == 16777218.0F &&
          __ull2double_rz(hidden(~0ULL)) == 0x1.fffffffffffffp63);
    CHECK(__double2float_ru(one + 1e-12) == next && __double2float_rd(hidden(-1e-60)) == -0x1p-149F);
    CHECK(__float2int_rz(hidden(1e20F)) == 0x7fffffff && __float2uint_rn(-one) == 0 &&
          __float2int_rn(hidden(NAN)) == 0);
    CHECK(__half2float(__float2half_ru(hidden(2049.0F))) == 2050 &&
          __half2float(__float2half_rz(hidden(1e9F))) == 65504);
    CHECK(__vaddus4(word, 0x01200102) == 0x01ff1332 && __vabsdiffs2(word, 0xffff0030) == 0x00f11200);
    CHECK(__vcmpgtu4(word, 0x00ff0000) == 0xffff && __vsadu4(word, 0) == 0xf0 + 0x12 + 0x30 &&
          __vavgu2(word, 1) == 0x00780919);
    CHECK(isnan(nan("")) && isnan(nanf("1")) && __signbit(-0.0 * one) &&
          fabsf(__tanhf(one) - 0.7616F) < 0.001F);
    CHECK(__nv_bswap32(word) == 0x3012f000 && __nv_bswap16(word) == 0x3012);
    CHECK(__isConstant(hidden(table + 1)) && !__isGlobal(hidden(table + 1)) &&
          !__isConstant(hidden(&totals)));
    float *single = hidden(&totals.single);
    *single = 1;
    *(int *)hidden(single) = 0x40a00000;
    CHECK(*single == 5);
    pair = {b, a};
    CHECK(__high2float(pair) == 1.5F);
    pair = {};
    CHECK(__low2float(pair) == 0 && __high2float(pair) == 0);
    CHECK(__dp4a(hidden(0x01ff0203), 0x01010101, 10) == 15 && __fns(word, 0, 3) == 9);
#endif
}

__global__ void allocate() {
    int *own = (int *)malloc(16 * sizeof(int));
    own[15] = threadIdx.x;
    __syncthreads();
    CHECK(own[15] == threadIdx.x);
    free(own);
    if (threadIdx.x != 1) return;
    CHECK(printf("%s %d %.1f %llx %c\n", "printed", -4, 2.5, 1ULL << 40, 'z') == EITHER(5, 29));
    CHECK(!new char[hidden(1 << 30)]);
}

__global__ void tiles() {
    __shared__ int values[LANES];
    cooperative_groups::thread_block_tile<16> tile =
        cooperative_groups::tiled_partition<16>(cooperative_groups::this_thread_block());
    values[threadIdx.x] = threadIdx.x;
    tile.sync();
    CHECK(values[threadIdx.x ^ 9] == (threadIdx.x ^ 9));
    tile.sync();
    if (threadIdx.x % 2) return;
    auto evens = cooperative_groups::coalesced_threads();
    values[threadIdx.x] = -1;
    evens.sync();
    CHECK(values[threadIdx.x ^ 2] == -1);
}

__device__ int rounds[6];

__global__ void whole_grid() {
    cooperative_groups::grid_group grid = cooperative_groups::this_grid();
    for (int round = 1; round <= 2; round++) {
        if (threadIdx.x == 1) rounds[blockIdx.x] = round;
        grid.sync();
        CHECK(rounds[(blockIdx.x + threadIdx.x) % 6] == round);
        grid.sync();
    }
}

int main() {
    atomics<<<2, 100>>>();
    check_atomics<<<1, 1>>>();
    lanes<<<1, 128>>>();
    early_exits<<<2, 2 * LANES>>>();
    lockstep<<<1, 2 * LANES>>>();
    tiles<<<1, LANES>>>();
    arithmetic<<<1, 1>>>();
    allocate<<<1, 8>>>();
    OK(API(LaunchCooperativeKernel)((void *)whole_grid, 6, 64, nullptr, 0, 0));
    return finish();
}
