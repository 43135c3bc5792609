#!/usr/bin/env bats
# CUDA and HIP. For real GPUs, a stand-in runtime shows what their programs register and launch.
# shellcheck disable=SC2154,SC2016 # for_both sets the variables
# bats file_tags=slow

load ../common

# for_both ACTION: with $language, $gpus and the first of those as $gpu.
for_both() {
    language=cuda gpus=sm_90,sm_80 gpu=sm_90 "$1"
    language=hip gpus=gfx90a,gfx1100 gpu=gfx90a "$1"
}

compile() {
    offcc -x "$language" --offload-arch="$gpus" "$@"
}

# run_traced OBJECT...: links them with the stand-in, and runs the program.
run_traced() {
    clang -c -DPREFIX="$language" "$TESTS/cuda/runtime.c" -o runtime.o
    offcc "$@" runtime.o -o program
    run -0 ./program
}

write_pair() {
    local start=$'#ifdef __HIP__\n#include <hip/hip_runtime.h>\n#endif\nstatic __global__ void own() {}'
    cat >user.cu <<END
$start
extern __device__ int total;
__device__ int twice(int);
void other();
extern "C" __global__ void use() { total = twice(total); }
int main() { use<<<1, 1>>>(); own<<<1, 1>>>(); other(); }
END
    cat >twice.cu <<END
$start
__device__ int total = 21;
__device__ int twice(int x) { return 2 * x; }
void other() { own<<<1, 1>>>(); }
END
}

@test "the examples link with no flag, and reach the vendor's runtime" {
    offcc "$ROOT/docs/examples/cuda/scale.cu" -o cuda
    offcc "$ROOT/docs/examples/hip/scale.hip" -o hip
    run env -i ./cuda
    [[ $status:$output == @(0:ok|1:no GPU) ]]
    run env -i ./hip
    [[ $status:${lines[-1]} == @(0:ok|1:no GPU) ]]
}

@test "templates, math, half precision, atomics, printf and malloc build without a warning" {
    builds() {
        run -0 compile -Wall -O0 -g -c "$TESTS/cuda/features.cu"
        assert_output ""
        run -0 compile -Wall -O2 -c "$TESTS/cuda/features.cu"
        assert_output ""
        run_traced features.o
        assert_contains "binary 0 whole" "variable 0 weights" "launch _Z8featuresIfEvPT_" "launch _Z8featuresIdEvPT_"
    }
    for_both builds
}

@test "-fgpu-rdc joins files and archives into one binary" {
    write_pair
    joins() {
        compile -fgpu-rdc -O2 -c user.cu twice.cu
        llvm-ar rc libtwice.a twice.o
        run_traced -save-temps -Wl,--gc-sections user.o -L. -ltwice
        assert_contains "binary 0 whole" "kernel 0 use" "variable 0 total" "launch use" "unregister 0"
        refute_contains "binary 1"
        # Each name that the host registers is in the code, and the static kernels stay apart.
        local name names
        names=$(sed -n 's/^\(kernel\|variable\) 0 //p' <<<"$output" | sort -u)
        assert_equal "$(wc -l <<<"$names")" 4
        llvm-readelf -s "program-$language-$gpu".[ch][us]* >symbols
        for name in $names; do
            grep -q " $name\$" symbols || fail "no $name"
        done
        rm libtwice.a
    }
    for_both joins
}

@test "one command compiles and links with -fgpu-rdc" {
    write_pair
    offcc --offload-arch=sm_90 -fgpu-rdc user.cu twice.cu -o program
    run -0 offcc --report program
    assert_matches 'sm_90 .* use'
    refute_contains awaits
}

@test "a device symbol of another file is an error that suggests -fgpu-rdc" {
    write_pair
    refuses() {
        local gpus=$gpu
        run compile -c user.cu
        assert_error "undefined device symbol 'twice(int)' for $gpu" -fgpu-rdc
        refute_file user.o
        run compile -fgpu-rdc user.cu -Wl,--defsym=_Z5otherv=0
        assert_error "undefined device symbol 'twice(int)'"
        refute_file a.out
    }
    for_both refuses
}

@test "one profile serves CUDA, HIP and OpenMP in one program" {
    printf 'arch: [sm_90, gfx90a]\nopenmp: true\n' >offcc.yaml
    echo '__global__ void cuda_kernel() {}' >a.cu
    echo '__attribute__((global)) void hip_kernel() {}' >b.hip
    printf 'int main(void) {\n#pragma omp target\n;\n}\n' >c.c
    offcc -c a.cu b.hip c.c
    offcc a.o b.o c.o -o program
    run -0 llvm-readelf -S -d program
    assert_contains .nv_fatbin .hip_fatbin libamdhip64 libomptarget
    offcc --offload-arch=sim -c c.c
    run offcc a.o c.o -o program
    assert_error "mix a simulator with real GPUs"
    run -0 offcc -x cuda -fopenmp -c c.c
    assert_contains "c.c: warning: the target regions of a CUDA source, as in 'main', run on the host"
}

@test "-S, -E, -MD and --offload-device-only work" {
    echo '#include "k.h"' >k.cu
    echo '__attribute__((global)) void kernel(int *x) { *x = 1; }' >k.h
    outputs() {
        rm -f k.{s,d,ll,i} code
        compile -S -MD k.cu
        grep -q _fatbin k.s
        grep -q k.h k.d
        local gpus=$gpu
        compile -S -emit-llvm k.cu -o k.ll
        grep -q _fatbin k.ll
        compile -E k.cu -o k.i
        grep -q 'void kernel' k.i
        compile --offload-device-only -c k.cu -o code
        run -0 llvm-readelf -s code
        assert_contains _Z6kernelPi
    }
    for_both outputs
}

@test "the wrong kind of GPU, and missing parts, are errors that say what to do" {
    echo '__attribute__((global)) void kernel() {}' | tee k.cu >k.hip
    run offcc --offload-arch=sim64 -c k.cu
    assert_error "CUDA cannot be compiled for sim64" "such as sm_90"
    run offcc --offload-arch=sm_90 -c k.hip
    assert_error "HIP cannot be compiled for sm_90" "such as gfx90a"
    run offcc --offload-arch=sm_90 --cuda-path=/nowhere -c k.cu
    assert_error "cannot find the CUDA toolkit's headers" CUDA_HOME
    run offcc --offload-arch=gfx90a --rocm-path=/nowhere -c k.hip
    assert_error "cannot find HIP's headers" libamdhip64-dev
    OFFCC_ROCM_BITCODE=/nowhere run offcc --offload-arch=gfx90a -c "$ROOT/docs/examples/hip/scale.hip"
    assert_error rocm-device-libs
    refute_file k.o scale.o
}

@test "a GPU that ptxas does not know is an error that says what to do" {
    require_ptxas
    printf '#!/bin/bash\nexec ptxas "${@/#sm_90/sm_999}"\n' >old-ptxas
    chmod +x old-ptxas
    echo '__global__ void kernel() {}' >k.cu
    OFFCC_PTXAS=./old-ptxas run offcc --offload-arch=sm_90 -c k.cu
    assert_error "this ptxas does not know sm_90" "install a CUDA toolkit"
}

@test "a link takes the archive members that only device code needs, and no others" {
    write_pair
    local device='__attribute__((device))'
    echo "$device int half(int); $device int total; $device int twice(int x) { return 4 * half(x); }" >outer.cu
    echo "$device int half(int x) { return x / 2; }" >inner.cu
    echo "$device int absent(); $device int total; $device int half(int) { return absent(); }" >unused.cu
    echo 'void other() {}' >other.cpp
    clang -c other.cpp
    takes() {
        local gpus=$gpu
        compile -fgpu-rdc -c user.cu
        compile -fgpu-rdc -nogpuinc -c outer.cu inner.cu unused.cu
        rm -f ./*.a
        llvm-ar rc libdevice.a inner.o outer.o unused.o
        run_traced user.o other.o -L. -ldevice
        assert_contains "kernel 0 use" "launch use"
        llvm-ar rc libclash.a outer.o unused.o
        run offcc user.o other.o libclash.a
        assert_error "device symbol 'total' for $gpu is also defined in outer.cu"
    }
    for_both takes
}

# write_group NAME: NAME.cu launches a kernel, whose helper has the same name in every group.
write_group() {
    printf '%s\n' '#ifdef __HIP__' '#include <hip/hip_runtime.h>' '#endif' '__device__ int helper() { return 1; }' \
        "extern \"C\" __global__ void $1(int *p) { *p = helper(); }" "void run_$1() { $1<<<1, 1>>>(0); }" >"$1.cu"
}

@test "after --offload-device-link, g++ or offcc can link the program" {
    write_pair
    links() {
        compile -fgpu-rdc -O2 -fPIC -c user.cu twice.cu
        rm -f libtwice.a
        llvm-ar rc libtwice.a twice.o
        offcc --offload-device-link user.o -L. -ltwice
        run_traced user.o a_dlink.o libtwice.a
        assert_contains "binary 0 whole" "variable 0 total" "launch use" "unregister 0"
        refute_contains "binary 1"
        local expected=$output
        g++ user.o a_dlink.o libtwice.a runtime.o -Wl,--gc-sections -o program
        assert_equal "$(./program)" "$expected"
        run -0 offcc --report program
        assert_matches "$gpu .* use"
        run -1 g++ user.o libtwice.a runtime.o
        assert_contains link_with_offcc_or_add_a_device_link
        # A shared library keeps no undefined symbol of ours.
        offcc -shared user.o twice.o -o library.so
        run -0 llvm-nm -D library.so
        refute_contains __offcc
    }
    for_both links
}

@test "each device link registers its own sources, and offcc's link the rest" {
    echo 'void run_a(), run_b(), run_c(); int main() { run_a(); run_b(); run_c(); }' >main.cpp
    clang -c main.cpp
    write_group a
    write_group b
    write_group c
    groups() {
        local gpus=$gpu
        compile -fgpu-rdc -c a.cu b.cu c.cu
        offcc --offload-device-link a.o -o a-link.o
        rm -f liba.a
        llvm-ar rc liba.a a-link.o a.o
        offcc --offload-device-link b.o liba.a -o b-link.o
        run_traced main.o c.o b.o b-link.o liba.a
        assert_contains "launch a" "launch b" "launch c"
        assert_equal "$(grep -c ^kernel <<<"$output")" 3
        assert_equal "$(grep ^kernel <<<"$output" | cut -d' ' -f2 | sort | xargs)" "0 1 2"
    }
    for_both groups
}

@test "a device link with nothing to finish gives an empty object, and bad inputs are errors" {
    echo 'int main(void) {}' >main.c
    echo '__attribute__((device)) int one() { return 1; }' >one.cu
    clang -c main.c
    offcc --offload-device-link main.o -lm -o empty.o
    gcc main.o empty.o -Wl,--fatal-warnings
    run offcc --offload-device-link absent.o
    assert_error "cannot read 'absent.o'"
    run offcc --offload-device-link one.cu
    assert_error "one.cu: error: a device link takes objects and archives"
    run offcc --offload-device-link
    assert_error "needs objects or archives"
    run offcc --offload-device-link main.o -o main.o
    assert_error "the output 'main.o' is an input"
    offcc --offload-arch=sm_90 -nogpuinc -fgpu-rdc -flto -c one.cu
    run offcc --offload-device-link one.o
    assert_error "one.o: error:" "without -flto"
    refute_file a_dlink.o
}

@test "the host has nvcc's min, max and isfinite, and a program may have its own" {
    cat >host.cu <<'END'
#include <algorithm>
#include <type_traits>
long max(long, long) { return 7; }
__host__ __device__ unsigned both(int a, unsigned b) { return min(a, b); }
__global__ void kernel(unsigned *p) { *p = both(p[1], p[2]); }
int main() {
    using namespace std;
    static_assert(is_same<decltype(max(1.0f, 2.0)), double>::value && min(2, -3) == -3, "");
    return !(both(-1, 5) == 5 && max(1L, 2L) == 7 && min<long>(-1, 2u) == -1 && min(NAN, 2.0f) == 2 &&
             max(2.0, (double)NAN) == 2 && ullmax(1, 2) == 2 && ::isfinite(1.0f) && !::isfinite(INFINITY));
}
#ifdef __OFFCC_NVCC__
#if __CUDACC_VER_MAJOR__ * 1000 + __CUDACC_VER_MINOR__ * 10 != CUDART_VERSION
#error
#endif
void unincluded() { assert(time(NULL)), puts(""); }
#elif defined __CUDACC_VER_MAJOR__
#error
#endif
END
    offcc --offload-arch=sm_90 -Wall -Werror host.cu
    ./a.out
    offcc --offload-arch=sm_90 -D__OFFCC_NVCC__ -fsyntax-only host.cu
}

@test "the host's const tables take no constant memory, though clang would give them some" {
    cat >table.cu <<'END'
extern const int table[30000] = {1}, few[2] = {3, 4};
__constant__ int scale;
__global__ void use(int *p) { *p = few[*p] * scale; }
END
    offcc --offload-arch=sm_90 -c table.cu -save-temps
    grep -q '^@table = .*addrspace(4)' table-sm_90.clang.ll
    grep -q '\.const .* scale' table-sm_90.ptx
}

@test "every cache hint reaches the PTX at each width, and a hinted load sees an earlier store" {
    cat >hints.cu <<'END'
#include <cuda_fp16.h>
template <class T> __global__ void hints(T *p) {
    __stwb(p, __ldca(p + 1)), __stcg(p, __ldcg(p + 1)), __stcs(p, __ldcs(p + 1)), __stwt(p, __ldlu(p + 1));
    p[2] = __ldcv(p);
}
void *each[] = {(void *)hints<char>, (void *)hints<uchar2>, (void *)hints<float>, (void *)hints<unsigned long>,
               (void *)hints<float4>, (void *)hints<__half>};
END
    offcc --offload-arch=sm_90 -O2 -c hints.cu -save-temps
    local access
    for access in {ld.global.{ca,cg,cs,lu,cv},st.global.{wb,cg,cs,wt}}.{u8,u16,u32,u64,v2.u64}; do
        grep -qF "$access " hints-sm_90.ptx || fail "no $access"
    done
    cat >twice.cu <<'END'
__global__ void twice(int *p) { *p = __ldcg(p) + 1; p[1] = __ldcg(p); }
__managed__ unsigned most;
__global__ void raise(unsigned value) { atomicMax_system(&most, value); }
END
    offcc --offload-arch=sm_90 -O2 -c twice.cu -save-temps
    assert_equal "$(grep -c ld.global.cg twice-sm_90.ptx)" 2
    assert_equal "$(grep -c 'attribute(.managed).* most\|atom.sys.max.u32' twice-sm_90.ptx)" 2
    # As each of these fails, clang's own loads, unsigned atomics and managed variables are right.
    sed -i 's/^__managed__/__device__ &/' twice.cu
    clang -Wno-unknown-cuda-version --offload-arch=sm_90 -O2 --offload-device-only -S twice.cu -o clang.ptx \
        --cuda-path="$(offcc -### --offload-arch=sm_90 -c twice.cu 2>&1 | grep -o '[^" ]*/bin/ptxas' | xargs dirname)/.." \
        -idirafter "$PREFIX/lib/offcc/include/fallback"
    assert_equal "$(grep -c ld.global.cg clang.ptx)" 1
    grep -q atom.sys.max.s32 clang.ptx
    run -1 grep -F .managed clang.ptx
}

@test "a real GPU's code has what the simulator's tests show of broadcasts, statics, templates and constructors" {
    cat >kinds.cu <<'END'
static __constant__ int scale;
template <class T> __device__ T count;
__global__ void take(int *out) {
    int first;
    if (threadIdx.x == 0) first = atomicCAS(&count<int>, 0, scale);
    asm volatile("ld.global.L2::128B.u32 %0, [%1];" : "=r"(out[1]) : "l"(out));
    *out = __shfl_sync(~0U, first, 0);
}
int early = cudaMemcpyToSymbol(scale, "abc", 4) + cudaMemcpyToSymbol(count<int>, "abc", 4);
END
    offcc --offload-arch=sm_80 -O2 -c kinds.cu -save-temps
    run -0 grep -o 'tid\.x\|bra\b\|atom[a-z.]*\|fence\|^\.visible.*count' kinds-sm_80.ptx
    assert_output $'.visible .global .align 4 .u32 _Z5count\ntid.x\nbra\natom.acquire.gpu.global.cas.b'
    grep -aq '\.init_array\.0*101' kinds.o
    # As each of these fails, clang has mended a fault.
    grep -q 'cmpxchg .* seq_cst' kinds-sm_80.clang.ll
    "$LLVM_BINDIR/llvm-dis" kinds-host.clang.bc -o host.ll
    grep -q '_GLOBAL__sub_I.*65535, ptr @__cuda_module_ctor' host.ll
    offcc --offload-arch=sm_80 -fgpu-rdc -c kinds.cu -save-temps
    grep -q '^@_ZL5scale = external' kinds-sm_80.clang.ll
}

@test "__cluster_dims__ and __maxnreg__ reach the PTX, though clang alone drops them" {
    cat >cluster.cu <<'END'
template <int N> __global__ void __cluster_dims__(N, 2) __maxnreg__(10 * N) shaped() {}
template __global__ void shaped<4>();
__global__ void __attribute__((cluster_dims(3))) dropped() {}
END
    offcc --offload-arch=sm_90 -c cluster.cu -save-temps
    assert_equal "$(grep 'reqnctapercluster\|maxnreg' cluster-sm_90.ptx | sort | xargs)" ".maxnreg 40 .reqnctapercluster 4, 2"
}

@test "-fopenacc leaves a CUDA source alone, but for a warning at any directive" {
    printf 'void f() {\n#ifdef WITH\n#pragma acc parallel\n#endif\n;}\n' >mixed.cu
    run -0 offcc --offload-arch=sim -nogpuinc -fopenacc -c mixed.cu
    assert_output ""
    run -0 offcc --offload-arch=sim -nogpuinc -fopenacc -DWITH -c mixed.cu
    assert_contains "mixed.cu:3:" "#pragma acc"
}
