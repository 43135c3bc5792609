#!/usr/bin/env bats
# What only a GPU's own code and driver can show: images, stacks, and the faults in passes/compat/gpu.
# A test of a tool's fault fails once the tool is mended, and its file in passes/compat/gpu can then go.

load ../common

MACHINE=$BATS_TEST_DIRNAME

write_empty_region() {
    printf 'int main(void) {\n#pragma omp target\n;\n}\n' >empty.c
}

# code_object_version FILE: of an AMD code object.
code_object_version() {
    echo $(($(od -An -j8 -N1 -tu1 "$1") + 2))
}

@test "directives get code object version 5, which Debian's ROCm loads" {
    write_empty_region
    printf '%s\n' "!\$omp "{,end\ }target end >empty.f90
    local source
    for source in empty.c empty.f90; do
        offcc -fopenmp --offload-arch=gfx90a "$source"
        run -0 "$MACHINE/hsa-trace" ./a.out
        assert_contains 'ELF ABI version 3' 'hsa-trace: launch'
    done
    offcc -fopenmp --offload-arch=gfx90a -mcode-object-version=6 --offload-device-only -c empty.c -o six
    assert_equal "$(code_object_version six)" 6
    run offcc -fopenmp --offload-arch=gfx90a -mcode-object-version=4 -c empty.c
    assert_error 'empty.c: error: libomptarget loads no AMD code object before version 5'
}

@test "sources of different code object versions link as version 5" {
    printf '#pragma omp declare target\nint twice(int n) { return 2 * n; }\n#pragma omp end declare target\n' >twice.c
    printf 'int twice(int);\nint main(int n, char **w) {\n#pragma omp target map(n)\nn = twice(n);\n}\n' >main.c
    offcc -fopenmp --offload-arch=gfx90a -mcode-object-version=6 -c twice.c
    offcc -fopenmp --offload-arch=gfx90a main.c twice.o
    run -0 "$MACHINE/hsa-trace" ./a.out
    assert_contains 'ELF ABI version 3' 'hsa-trace: launch'
}

@test "HIP gets the code object version that its headers' runtime loads" {
    local release major minor version
    echo '__attribute__((global)) void set(int *p) { *p = 1; }' >set.hip
    mkdir -p rocm/include/hip
    touch rocm/include/hip/hip_runtime.h
    for release in '5 2 4' '5 7 4' '6 1 5'; do
        read -r major minor version <<<"$release"
        printf '#define HIP_VERSION_MAJOR %s\n#define HIP_VERSION_MINOR %s\n' "$major" "$minor" \
            >rocm/include/hip/hip_version.h
        offcc --offload-arch=gfx90a --hip-path=rocm -nogpuinc --offload-device-only -c set.hip -o set.co
        assert_equal "$(code_object_version set.co)" "$version"
    done
}

@test "an AMD kernel gets all of its stack, at every level" {
    local level
    for level in -O0 -O2; do
        offcc -fopenmp --offload-arch=gfx90a $level "$TESTS/programs/own_stack.c"
        run -1 "$MACHINE/hsa-trace" ./a.out
        refute_contains 'hsa-trace: fault'
        # Atomics need little; the next two kernels recurse, and the second of them enters a frame of 20,000 bytes.
        mapfile -t stacks < <(sed -n 's/.* launch .* stack=\([0-9]*\) .*/\1/p' <<<"$output")
        ((stacks[0] < 4096 && stacks[1] > 8192 && stacks[2] > 28192)) || fail "$output"
    done
}

@test "AMD code checks a stack that grows, and only that" {
    cat >walk.c <<'END'
static int walk(int n) { return n < 2 ? n : walk(n - 1) * walk(n - 2) + 1; }
void run(int *n) {
#pragma omp target map(n[0:1])
    *n = WALK(*n);
}
END
    run -0 offcc -O2 -fopenmp --offload-arch=gfx90a --offload-device-only -S -DWALK=walk walk.c -o -
    assert_contains s_trap '.amdhsa_user_sgpr_dispatch_ptr 1' '.amdhsa_uses_dynamic_stack 1'
    run -0 offcc -O0 -fopenmp --offload-arch=gfx90a --offload-device-only -S -DWALK=- walk.c -o -
    refute_contains s_trap '.uses_dynamic_stack: true'
}

@test "a call after a trap compiles for gfx1100, where LLVM alone still fails" {
    cat >trap.c <<'END'
__attribute__((noinline)) static int twice(int n) { return 2 * n; }
void run(int *n) {
#pragma omp target map(n[0:1])
    {
        if (*n < 0) __builtin_trap();
        *n = twice(*n);
    }
}
END
    offcc -O0 -fopenmp --offload-arch=gfx1100 -c trap.c
    offcc -O2 -fopenmp --offload-arch=gfx1100 -c trap.c
    cat >trap.ll <<'END'
declare void @other()
define void @run(i32 inreg %n) {
  %bad = icmp eq i32 %n, 0
  br i1 %bad, label %stop, label %go
stop:
  call void @llvm.trap()
  unreachable
go:
  call void @other()
  ret void
}
END
    run ! llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 -filetype=obj trap.ll
    assert_contains 'Unsupported instruction'
}

@test "a frame past a GPU's limit is an error" {
    require_ptxas
    cat >big.c <<'END'
void fill(int at, double *out) {
#pragma omp target teams distribute parallel for map(out[0:2])
    for (int i = 0; i < 2; i++) {
        volatile double big[SIZE];
        big[at] = i;
        out[i] = big[at];
    }
}
END
    run offcc -O2 -fopenmp --offload-arch=sm_90 -DSIZE=80000 -c big.c
    assert_error "big.c:2: error: a kernel in 'fill' needs 640000 bytes of stack"
    run offcc -O2 -fopenmp --offload-arch=sm_90 -DSIZE=80000 --offload-device-only -c big.c
    assert_error '640000 bytes of stack'
    run offcc -O2 -fopenmp --offload-arch=gfx90a -DSIZE=80000 -c big.c
    assert_error 'stack frame size' 'exceeds limit'
    assert_equal "$(ls)" big.c
    offcc -O2 -fopenmp --offload-arch=sm_90 -DSIZE=60000 -c big.c
}

@test "unoptimized cubins move memory, do atomics on the stack and recurse" {
    require_interpreter
    local name
    for name in own_stack overlapping_moves; do
        offcc -fopenmp --offload-arch=sm_90 -O0 "$TESTS/programs/$name.c"
        run -0 "$MACHINE/sass-run" ./a.out
        assert_output ok
    done
}

@test "no memmove reaches the NVPTX back end, and only atomics that may meet a stack are guarded" {
    emit() { offcc -O2 -fopenmp --offload-arch=sm_90 --offload-device-only -S -emit-llvm "$1" -o -; }
    run -0 emit "$TESTS/programs/overlapping_moves.c"
    refute_contains llvm.memmove
    cat >count.c <<'END'
void count(int **bins, int at) {
#pragma omp target teams distribute parallel for is_device_ptr(bins)
    for (int i = 0; i < 99; i++) {
        volatile int own[8];
        own[at] = i;
#pragma omp atomic
        bins[i][own[at]]++;
    }
}
END
    run -0 emit count.c
    assert_contains alloca atomicrmw
    refute_contains isspacep
}

@test "an atomic update that orders memory gets its fences on NVIDIA, which LLVM alone still leaves out" {
    cat >orders.c <<'END'
void update(int *p) {
#pragma omp target is_device_ptr(p)
    {
        __atomic_exchange_n(p, 0, __ATOMIC_RELEASE);
        __atomic_fetch_or(p + 1, 1, __ATOMIC_RELAXED);
        __atomic_fetch_and(p + 2, 2, __ATOMIC_ACQUIRE);
        __atomic_fetch_add(p + 3, 3, __ATOMIC_SEQ_CST);
    }
}
END
    offcc -O2 -fopenmp --offload-arch=sm_90 --offload-device-only -S orders.c -o orders.ptx
    assert_equal "$(grep -oP 'fence[.\w]*|atom[.\w]*\.\K(exch|or|and|add)' orders.ptx | xargs)" \
        "fence.acq_rel.sys exch or and fence.acq_rel.sys fence.sc.sys add fence.acq_rel.sys"
    printf 'define i32 @f(ptr %%p) {\n%%old = atomicrmw add ptr %%p, i32 1 seq_cst\nret i32 %%old\n}\n' >alone.ll
    run -0 llc -mtriple=nvptx64-nvidia-cuda -mcpu=sm_90 alone.ll -o -
    assert_contains atom.add
    refute_contains fence
}

@test "no variable reaches the NVPTX back end before those that it names, so the PTX is always the same" {
    compile() { offcc -O2 -fopenmp --offload-arch=sm_90 --offload-device-only -S "$TESTS/programs/array_pointers.c" "$@"; }
    run -0 compile -emit-llvm -o -
    output=$(grep -oE '^@(names|constant)' <<<"$output" | uniq)
    assert_output $'@constant\n@names'
    compile -o first.ptx
    compile -o second.ptx
    cmp first.ptx second.ptx
}

@test "LLVM still drops a long memmove between address spaces" {
    cat >move.ll <<'END'
define void @move(ptr addrspace(1) %to, ptr addrspace(3) %from) {
  call void @llvm.memmove.p1.p3.i64(ptr addrspace(1) %to, ptr addrspace(3) %from, i64 5000, i1 false)
  ret void
}
END
    run -0 llc -mtriple=nvptx64-nvidia-cuda -mcpu=sm_90 move.ll -o -
    assert_contains '.func move'
    refute_contains st.global
}

@test "LLVM still sends a pointer to the stack into an atomic, and ptxas counts no recursion" {
    require_ptxas
    cat >faults.ll <<'END'
define internal i32 @walk(ptr %p, i32 %n) noinline {
  %own = alloca [100 x i32]
  %old = atomicrmw add ptr %p, i32 %n monotonic
  %ends = icmp eq i32 %old, 0
  br i1 %ends, label %done, label %deeper
deeper:
  %below = call i32 @walk(ptr %own, i32 %old)
  br label %done
done:
  ret i32 %old
}
define ptx_kernel void @start(ptr %p) {
  call i32 @walk(ptr %p, i32 1)
  ret void
}
END
    llc -mtriple=nvptx64-nvidia-cuda -mcpu=sm_90 faults.ll -o faults.ptx
    run -0 cat faults.ptx
    assert_contains atom.
    refute_contains isspacep
    ptxas --gpu-name sm_90 faults.ptx -o faults.cubin
    assert_equal "$(offcc --report=json faults.cubin | jq '.kernels[].stack_bytes')" 0
}

@test "libclc's isinf of a vector still fills a lane with libdevice's 1" {
    llvm-extract --func=_Z5isinfDv2_f -S "${OFFCC_LIBCLC:-/usr/lib/clc/nvptx64--nvidiacl.bc}" -o isinf.ll
    run -0 cat isinf.ll
    assert_matches '%3 = [a-z ]* i32 @__nv_isinff.*insertelement <2 x i32> poison, i32 %3,'
}

@test "ROCm 5.2's vstorea_half3 still stores four halves" {
    local library=/usr/lib/x86_64-linux-gnu/amdgcn/bitcode/opencl.bc
    [[ $(dpkg-query -W -f='${Version}' rocm-device-libs) == 5.2.* ]] || return 0
    run -0 llvm-extract --func=_Z13vstorea_half3Dv3_fmPU3AS1Dh -S $library -o -
    assert_contains 'store <4 x half>'
}

@test "LLVM still cannot link code that flushes subnormals with code that does not" {
    for flushes in 0 1; do
        printf '!llvm.module.flags = !{!0}\n!0 = !{i32 4, !"nvvm-reflect-ftz", i32 %s}\n' $flushes >$flushes.ll
    done
    run -1 llvm-link -S 0.ll 1.ll
    assert_contains "conflicting override values"
}

@test "LLVM still aligns a parameter further than PTX allows" {
    echo 'define void @take(ptr byval([64 x i32]) align 256 %own) { ret void }' >take.ll
    run -0 llc -mtriple=nvptx64-nvidia-cuda -mcpu=sm_90 take.ll -o -
    assert_contains '.param .align 256'
}

@test "a loop may carry a pointer that it aligns, on which LLVM alone still crashes" {
    require_interpreter
    cat >records.c <<'END'
int main(int count, char **words) {
    long values[9] = {1, 0, 9, 0, 0, 4}, sum = 0;
#pragma omp target map(values, sum)
    for (char *at = (char *)values; count++ < 4; at += 8 + (sum & 3)) {
        at = __builtin_align_up(at, 8);
        sum += *(long *)at;
    }
    return sum;
}
END
    run -0 --separate-stderr offcc -O2 -fopenmp --offload-arch=sm_90 --print-after=barriers records.c
    # shellcheck disable=SC2154 # bats sets it
    echo "$stderr" >records.ll
    run -10 "$MACHINE/sass-run" ./a.out
    run -139 llc -mcpu=sm_90 records.ll
}

@test "the best cubin for the GPU is the one that loads" {
    require_ptxas
    write_empty_region
    offcc -fopenmp --offload-arch=sm_80,sm_87,sm_100a,sm_103 empty.c
    local pair
    for pair in 80:80 86:80 87:87 100:100 103:103; do
        CUDA_SM=${pair%:*} run -0 "$MACHINE/cuda-trace" ./a.out
        assert_contains "load image for sm_${pair#*:}"
    done
}

@test "a launch's small variables take one copy each way, and what it only reads stays behind" {
    require_ptxas
    cat >sums.c <<'END'
float table[1000] = {1};
int main(void) {
    float sum = 0, most = 0, weights[2] = {1, 2}, own[2] = {3, 4};
#pragma omp target parallel for reduction(+ : sum) reduction(max : most) firstprivate(own)
    for (int i = 0; i < 1000; i++)
        sum += most = table[i] * weights[i % 2] + own[i % 2];
}
END
    offcc -fopenmp -O2 --offload-arch=sm_90,gfx90a sums.c
    run -0 "$MACHINE/cuda-trace" ./a.out
    output=$(grep -B2 -A9 'cuda-trace: launch' <<<"$output")
    assert_contains 'copy in 4000'
    assert_equal "$(grep -c 'copy out' <<<"$output")" 1
    refute_contains 'copy out 4000'
}

@test "under unified_shared_memory small variables stay where the host's pointers find them" {
    require_interpreter
    cat >alias.c <<'END'
#pragma omp requires unified_shared_memory
int main(void) {
    int value = 1;
    struct { int *to; } link = {&value};
#pragma omp target map(value)
    value++, *link.to *= 3;
    return value;
}
END
    offcc -fopenmp -O1 --offload-arch=sm_90 alias.c
    SASS_HOST_MEMORY=1 run -6 "$MACHINE/sass-run" ./a.out
}

@test "a generic AMD image loads on a chip of its family, unless that has its own" {
    write_empty_region
    offcc -fopenmp --offload-arch=gfx11-generic,gfx1100 empty.c
    HSA_ISA=gfx1102 HSA_GENERIC_ISA=gfx11-generic run -0 "$MACHINE/hsa-trace" ./a.out
    assert_contains 'ELF ABI version 4' 'hsa-trace: launch'
    HSA_ISA=gfx1100 HSA_GENERIC_ISA=gfx11-generic run -0 "$MACHINE/hsa-trace" ./a.out
    assert_contains 'ELF ABI version 3' 'hsa-trace: launch'
}

@test "gfx1250 and the generic targets get math, printf and reductions" {
    cat >sum.c <<'END'
#include <math.h>
#include <stdio.h>
double sum(int count) {
    double total = 0;
#pragma omp target teams distribute parallel for reduction(+ : total)
    for (int i = 0; i < count; i++)
        total += i ? sin(i) + sqrtf((float)i) : (printf("first\n"), 0);
    return total;
}
END
    local gpu gpus=(gfx1250 gfx{9,9-4,10-1,10-3,11,12}-generic)
    offcc -O1 -fopenmp "${gpus[@]/#/--offload-arch=}" -c sum.c -save-temps
    for gpu in "${gpus[@]}"; do
        run -0 llvm-readelf --notes "sum-$gpu.hsaco"
        assert_contains "amdgcn-amd-amdhsa--$gpu"
    done
}

@test "Volta is built with a ptxas that knows it, and is otherwise an error that says so" {
    require_ptxas
    write_empty_region
    if [[ $(ptxas --help) == *"'sm_70'"* ]]; then
        offcc -fopenmp --offload-arch=sm_70,sm_72 -c empty.c
    else
        run offcc -fopenmp --offload-arch=sm_70,sm_72 -c empty.c
        assert_error "this ptxas does not know sm_7"
    fi
    run -0 offcc -fopenmp --offload-arch=sm_70 --offload-device-only -S empty.c -o -
    assert_contains '.target sm_70'
}

@test "a program finds drivers that have only their versioned names" {
    require_ptxas
    write_empty_region
    offcc -fopenmp --offload-arch=sm_90 empty.c
    cp "$PREFIX/machine/cuda-trace/libcuda.so" libcuda.so.1
    LD_LIBRARY_PATH=$PWD run -0 ./a.out
    assert_contains 'cuda-trace: launch'
}

@test "a program that falls back to the host says so once, with what it found" {
    require_ptxas
    printf 'int main(void) {\nfor (int i = 0; i < 3; i++)\n#pragma omp target\n;\n}\n' >thrice.c
    offcc -fopenmp --offload-arch=sm_100,gfx1201 thrice.c
    export LD_LIBRARY_PATH=$PREFIX/machine/cuda-trace:$PREFIX/machine/hsa-trace CUDA_SM=80
    run -0 --separate-stderr env -u OMP_TARGET_OFFLOAD ./a.out
    assert_output ''
    # shellcheck disable=SC2154 # bats sets it
    assert_equal "$(grep '^offcc: warning' <<<"$stderr")" \
        "offcc: warning: this program's GPU code runs on the host. It was built for sm_100, gfx1201, and found sm_80 and gfx90a."
    local setting
    for setting in default disabled; do
        OMP_TARGET_OFFLOAD=$setting run -0 ./a.out
        refute_contains offcc:
    done
}

@test "the sine of a half is right on AMD" {
    cat >sine.cl <<'END'
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
kernel void sine(global half *out) {
    out[0] = sin((half)0.5f);
    out[2] = sin((half2)(-1.0f, 2.0f)).x;
    out[4] = isnan(sin((half)INFINITY));
}
END
    run -0 offcc -O2 --offload-arch=gfx90a -S -emit-llvm sine.cl -o -
    assert_contains 'store half 0xH37AC' 'store half 0xHBABB' 'store half 0xH3C00'
}

@test "a user's function with a builtin's name is its own on AMD" {
    cat >own.cpp <<'END'
float mad(float a, float b, float c) { return a + b + c; }
void fill(float *out) {
#pragma omp target is_device_ptr(out)
    *out = mad(3, 3, 3);
}
END
    run -0 "$LLVM_BINDIR/clang" -O2 --target=amdgcn-amd-amdhsa -nogpulib -S -emit-llvm own.cpp -o -
    assert_contains 'store float 1.2' # once this fails, library_folds.c can shrink
    run -0 offcc -O2 -fopenmp --offload-arch=gfx90a -c --print-after=optimize own.cpp
    assert_contains 'store float 9.0'
}

@test "a work-item's linear id follows the size of its own group on AMD" {
    echo 'kernel void number(global int *out) { *out = get_local_linear_id(); }' >number.cl
    run -0 offcc -cl-std=CL2.0 -fno-offload-uniform-block --offload-arch=gfx90a -S -emit-llvm number.cl -o -
    # Only the group's number tells whether it is the last, and so partial.
    assert_contains 'call i32 @llvm.amdgcn.workgroup.id.x' 'call i32 @llvm.amdgcn.workgroup.id.y'
}

@test "a barrier for the whole grid is refused where the old library's would hang" {
    echo 'void __ockl_grid_sync(void); kernel void wait(void) { __ockl_grid_sync(); }' >wait.cl
    offcc --offload-arch=gfx90a -c wait.cl
    run offcc --offload-arch=gfx942 -S wait.cl -o -
    if [[ $status == 0 ]]; then
        assert_contains s_endpgm
        refute_contains ds_gws_barrier # a newer library has another way
    else
        assert_error 'cannot synchronize a whole grid on gfx942'
    fi
}

@test "the kit's script runs its programs, and names those that fail" {
    require_interpreter
    TWINS=no "$MACHINE/pack-kit" kit sm_90 '@(@(programs-memory|opencl-library|fortran-arrays)-O2|timing)'
    run -0 "$MACHINE/sass-run" kit/run '*' 6
    assert_matches $'\nstencil3 +64 +[0-9.]+ '
    assert_matches $'\nprograms-memory-O2 +[0-9]+  ok\n'
    assert_contains opencl-library fortran-arrays '3 passed, 0 failed'
    CUDA_SM=90 run -1 "$MACHINE/cuda-trace" kit/run 'programs-*'
    assert_matches 'programs-memory-O2 +[0-9]+  FAILED'
    assert_contains '0 passed, 1 failed'
}
