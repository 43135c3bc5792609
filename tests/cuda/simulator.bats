#!/usr/bin/env bats
# CUDA on sim and HIP on sim64. The programs in simulated/ check their own results.
# shellcheck disable=SC2154 # for_both sets the variables
# bats file_tags=slow

load ../common

PROGRAMS=$TESTS/cuda/simulated

for_both() {
    language=cuda gpu=sim "$1"
    language=hip gpu=sim64 "$1"
}

# passes OPTION...: builds a program, whose last line must be "ok".
passes() {
    offcc -x "${language:-cuda}" --offload-arch="${gpu:-sim}" "$@" -o program
    run -0 timeout 120 ./program
    assert_equal "${lines[-1]}" ok
}

# fact PROFILE KEY
fact() {
    grep -m1 -o "^  $2: .*" "$ROOT/profiles/$1.yaml" | cut -c3- ||
        fact "$(sed -n 's/^extends: //p' "$ROOT/profiles/$1.yaml")" "$2"
}

@test "the runtime's calls do their work or give the vendor's error, on devices that match their profiles" {
    calls() {
        local key
        OFFCC_SIM_DEVICES=2 passes "$PROGRAMS/runtime.cu"
        for key in shared-bytes shared-bytes-per-unit max-blocks max-warps register-file; do
            assert_contains "$(fact "$gpu" $key)"$'\n'
        done
    }
    for_both calls
}

@test "atomics, shuffles, votes, arithmetic, halves, printf, malloc and a grid's barrier are right in any order of threads" {
    intrinsics() {
        local -A levels=([cuda]=-O1 [hip]=-O0)
        passes "${levels[$language]}" "$PROGRAMS/device.cu"
        assert_output $'printed -4 2.5 10000000000 z\nok'
        OFFCC_SIM_SEED=1 run -0 timeout 120 ./program
    }
    for_both intrinsics
}

@test "CUDA's atomics publish nothing without a fence, and reports name the program's line and kernel" {
    cat >last.cu <<'END'
__device__ int parts[2], arrivals, total;
__global__ void sum(int mode) {
    parts[blockIdx.x] = 1;
    if (mode == 1) __threadfence();
    if (atomicAdd(&arrivals + mode / 3, 1) == 1) total = parts[0] + parts[1];
}
__device__ float4 quads[2];
__global__ void shift(const float *from, float4 *to) { *to = *(const float4 *)(from + 1); }
int main(int count, char **) {
    float4 *at;
    cudaGetSymbolAddress((void **)&at, quads);
    count < 4 ? sum<<<2, 1>>>(count) : shift<<<1, 1>>>(&at->x, at);
}
END
    offcc --offload-arch=sim -g -O2 last.cu -o last
    ./last
    run -1 ./last unfenced
    assert_contains "last.cu:5:" "data race on 'parts'" "pass the data with fences and an atomic flag"
    run -1 ./last too far
    assert_contains "last.cu:5: offcc simulator: error: kernel sum, team"
    run -1 ./last off by one
    assert_contains "last.cu:8:" "misaligned address" "a multiple of 16 to read"
}

@test "inline PTX is translated" {
    passes "$PROGRAMS/ptx.cu"
}

@test "Thrust, CUB, cooperative groups and libcu++'s atomics run" {
    passes "$PROGRAMS/libraries.cu"
}

@test "the benchmark's twins are right on OpenMP's memory, and OpenMP works on CUDA's" {
    offcc -fopenmp --offload-arch=sim "$PROGRAMS/twins.c" "$TESTS"/bench/{answers.c,run_twins.cu} -lcudart -o program
    run -0 ./program
    assert_output ok
}

@test "relocatable code in a library shares a managed variable, and a failed assertion stops the program" {
    cat >user.cu <<'END'
#include <cassert>
extern __managed__ int total;
static __constant__ int limit;
__device__ int twice(int);
__global__ void use() { total = twice(total); assert(total < limit); }
int run(int times) {
    int fifty = 50;
    cudaMemcpyToSymbol(limit, &fifty, sizeof limit);
    while (times--) use<<<1, 1>>>();
    return cudaDeviceSynchronize() ? 0 : total;
}
END
    printf '__managed__ int total = 21;\n__device__ int twice(int x) { return 2 * x; }\n' >twice.cu
    echo 'int run(int); int main(int count, char **) { return run(count); }' >main.cpp
    offcc --offload-arch=sim -fgpu-rdc -fPIC -shared user.cu twice.cu -o libuser.so -lcudadevrt -lcudart_static
    offc++ main.cpp ./libuser.so -o program
    run -42 ./program
    run -1 ./program again
    assert_contains "user.cu:5:" "total < limit"
}

@test "without -fgpu-rdc, each file has its own instance of a variable template" {
    local name
    for name in one two; do
        cat >$name.cu <<END
template <class T> __device__ T total = 3;
static __global__ void add(int more) { total<int> += more; }
int $name(int more) {
    add<<<1, 1>>>(more);
    return cudaMemcpyFromSymbol(&more, total<int>, sizeof more) ? 0 : more;
}
END
    done
    echo 'int one(int); int main() { return 10 * one(1) + two(2); }' >>two.cu
    offcc --offload-arch=sim one.cu two.cu
    run -45 ./a.out
}

@test "a program with no kernel gets the simulator's runtime too" {
    echo 'int cudaGetDeviceCount(int *); int main(void) { int count; return cudaGetDeviceCount(&count); }' >ask.c
    offcc --offload-arch=sim ask.c -lcudart -o ask
    ./ask
    echo 'override-arch: sim' >offcc.yaml
    offcc-nvcc -arch=sm_60 ask.c -o ask
    ./ask
}

@test "each of the linked files flushes subnormal floats, or not, as its own options say" {
    echo '__device__ float twice(float x) { return x + x; }' >keeps.cu
    cat >flushes.cu <<'END'
__device__ float twice(float);
__global__ void both(float tiny) { printf("%d %d\n", __float_as_int(twice(tiny)), __float_as_int(3 * tiny)); }
int main() { both<<<1, 1>>>(0x1p-149f); }
END
    offcc --offload-arch=sim -O2 -fgpu-rdc -c keeps.cu
    offcc --offload-arch=sim -O2 -fgpu-rdc -fgpu-flush-denormals-to-zero -include stdio.h flushes.cu keeps.o
    run -0 ./a.out
    assert_output "2 0"
}

@test "what is not simulated is a build error that names it and its user" {
    cat >calls.cpp <<'END'
extern "C" int cudaGraphCreate(void **, unsigned), cublasCreate_v2(void **);
void prepare() { cudaGraphCreate(0, 0), cublasCreate_v2(0); }
int main() {}
END
    run offcc -fopenmp --offload-arch=sim calls.cpp -lcublas -lcudart
    assert_error "prepare()" cudaGraphCreate cublasCreate_v2 "the simulator has no textures, graphs"
    echo '__global__ void pipe(int x) { asm("bar.sync 1, %0;" : : "r"(x)); }' >named.cu
    run offcc --offload-arch=sim -g -c named.cu
    assert_error "named.cu:1:" "the PTX instruction 'bar.sync', in 'pipe(int)'"
    echo '__global__ void count(int x) { asm volatile("mov.u32 %0, %%pm1;" : "=r"(x)); }' >register.cu
    run offcc --offload-arch=sim -c register.cu
    assert_error "the PTX instruction 'mov.u32' with the operand '%pm1', in 'count(int)'"
    echo '__global__ void __cluster_dims__(2, 1, 1) pairs() {}' >cluster.cu
    run offcc --offload-arch=sim -c cluster.cu
    assert_error "cannot run a cluster of blocks, in 'pairs()'"
    mkdir -p old/include
    touch old/include/cuda_runtime.h
    echo '#define CUDART_VERSION 12040' >old/include/cuda_runtime_api.h
    run offcc --offload-arch=sim --cuda-path=old -c named.cu
    assert_error "the simulator has the runtime of CUDA 13, but these headers are of CUDA 12"
}
