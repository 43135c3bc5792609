#!/usr/bin/env bats
# OpenCL C: its builtins on the simulators, and its code objects for real GPUs.
# shellcheck disable=SC2154 # common.bash and bats set these variables

load ../common

SOURCES=$TESTS/opencl

setup_file() {
    "$LLVM_BINDIR/clang" -D_GNU_SOURCE -I"$ROOT" "$SOURCES/launch.c" "$PREFIX/lib/offcc/liboffcc.a" \
        -o "$BATS_FILE_TMPDIR/launch"
}

launch() {
    "$BATS_FILE_TMPDIR/launch" image.o "$@"
}

# build ARCH SOURCE OPTION...
build() {
    offcc -c -Werror --offload-arch="$1" "$SOURCES/$2" "${@:3}" -o image.o
}

# write_kernel STATEMENTS
write_kernel() {
    echo "kernel void mine(global float *out) { $1 }" >k.cl
}

# assert_changes ARCH OPTION PATTERN: only the code that is built with OPTION matches PATTERN.
assert_changes() {
    run -0 offcc -S --offload-arch="$1" k.cl -o -
    [[ ! $output =~ $3 ]] || fail "'$3' is there without $2" || return
    run -0 offcc -S -Werror --offload-arch="$1" "$2" k.cl -o -
    assert_matches "$3"
}

@test "collectives are right in whole and partial warps, in any order of threads" {
    for target in "sim -O2" "sim64 -O0"; do
        build "${target% *}" collectives.cl -cl-std=CL2.0 "${target#* }"
        for kernel in sub_groups work_groups barriers; do
            for size in 1 33 7,5,3 128; do
                launch $kernel 2 $size
            done
            OFFCC_SIM_SEED=1 launch $kernel 2 150
        done
        [[ $target == sim64* ]] || launch work_groups 1 1024
    done
}

@test "work-item queries, address spaces and atomics are right" {
    for target in "sim -O0" "sim -O2" "sim64 -O2"; do
        build "${target% *}" memory.cl -cl-std=CL3.0 "${target#* }"
        launch places 2,3 5,2
        launch spaces 3 40
        launch atomic_values 1 1
        launch lock 32 1
        [[ $target == sim64* ]] || launch lock 4 8
    done
    # The optimizer moves the lock's body out of its loop, so on AMD two lanes of a wave must not contend.
    run -1 launch lock 4 8
    assert_contains "deadlock on AMD"
}

@test "math and printf are right, and a failed check is noticed" {
    for target in "sim -O0" "sim -cl-fast-relaxed-math" "sim64 -O2"; do
        build "${target% *}" library.cl "${target#* }"
        launch math 1 1
        launch half_triples 1 1
        launch halves 1 1
        launch idle_assembly 1 1
        run -0 launch print 1 1
        assert_output "plain 100%
-9| 2.25|text|c|900000000|9|1  |
1.0,2.0,3.0,9.0 -1,9 0x1,0x2,0xffff 18446744073709551615,0
1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1;2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2;9."
    done
    run -1 launch wrong 1 4
    assert_contains "the check on line"
}

@test "AMD code objects have no undefined symbol" {
    for target in "gfx90a -O0 -g -cl-std=CL2.0" "gfx1100 -O2 -cl-std=CL3.0"; do
        read -ra words <<<"$target"
        for source in memory.cl vendor.cl library.cl; do
            build "${words[0]}" $source "${words[@]:1}"
            assert_equal "$(llvm-nm -u image.o)" ""
        done
        run -0 llvm-readelf --notes image.o
        assert_contains "amdhsa.printf" "plain 100" hidden_printf_buffer
    done
}

@test "cubins leave only vprintf to the driver" {
    require_ptxas
    for level in -O0 -O2; do
        build sm_90 memory.cl -cl-std=CL2.0 -g $level
        assert_equal "$(llvm-nm -uj image.o | sed '/^\.nv\./d')" ""
        build sm_75 library.cl $level
        assert_equal "$(llvm-nm -uj image.o | sed '/^\.nv\./d')" vprintf
    done
}

@test "on NVIDIA, local and constant parameters suit a CUDA launch, and atomics keep their order" {
    run -0 offcc -S --offload-arch=sm_90 -cl-std=CL2.0 "$SOURCES/memory.cl" -o -
    assert_contains ".param .u32 spaces_param_2" ".extern .shared"
    refute_contains ld.const ".ptr .shared" ".ptr .const"
    write_kernel 'atomic_fetch_add((global atomic_int *)out, 1);'
    run -0 offcc -S --offload-arch=sm_90 -cl-std=CL2.0 k.cl -o -
    assert_matches 'membar\.gl.*atom\..*membar\.gl'
}

@test "the example builds, with one copy of its kernel" {
    require_ptxas
    for arch in gfx90a gfx1100 sm_90; do
        offcc -c --offload-arch=$arch "$ROOT/docs/examples/opencl/norm.cl"
        run -0 llvm-nm norm.o
        assert_contains " T norm"
        refute_contains __clang_ocl_kern_imp
    done
}

@test "the math options reach the libraries" {
    write_kernel 'out[0] = sin(out[0]) + rsqrt(out[1]);'
    assert_changes sm_90 -cl-fast-relaxed-math 'sin\.approx'
    assert_changes sm_90 -cl-denorms-are-zero 'rsqrt\.approx\.ftz'
    write_kernel 'out[0] = hypot(out[0], out[1]) + sqrt(out[2]) + exp10(out[3]);'
    set -- -cl-denorms-are-zero daz_opt -cl-finite-math-only finite_only_opt \
        -cl-unsafe-math-optimizations unsafe_math_opt -cl-fp32-correctly-rounded-divide-sqrt correctly_rounded_sqrt32
    while (($#)); do
        run -0 offcc -S --offload-arch=gfx90a --print-after=libraries "$1" k.cl
        assert_equal "$(sed -n 's/^@__oclc_\(.*_opt\|.*sqrt32\) = .* i8 1.*/\1/p' <<<"$output")" "$2"
        shift 2
    done
}

@test "what a GPU lacks is refused by the names of the builtin and the kernel" {
    for arch in sm_90 sim64 gfx942; do
        run build $arch vendor.cl -cl-std=CL2.0
        assert_error "kernel 'copy' calls 'read_imagef', which needs images" "on $arch"
        [[ $arch == gfx942 ]] || assert_contains "kernel 'drain' calls 'read_pipe', which needs pipes"
        refute_contains "kernel 'drain' calls 'read_imagef'"
    done
    write_kernel 'enqueue_kernel(get_default_queue(), 0, ndrange_1D(1), ^{ out[0] = 1; });'
    for arch in sm_90 gfx90a; do
        run offcc -c --offload-arch=$arch -cl-std=CL2.0 k.cl
        assert_error "kernel 'mine' calls 'enqueue_kernel', which needs device-side enqueue"
    done
    echo 'kernel void mine(image2d_t in, sampler_t s, global float4 *out) {
        *out = read_imagef(in, s, out->xy, 1.0f); }' >k.cl
    run offcc -c --offload-arch=gfx90a -cl-std=CL2.0 k.cl
    assert_error "kernel 'mine' calls 'read_imagef', which needs mipmaps"
    refute_file image.o k.o
}

@test "a bad printf, an undefined function and an unknown version are errors" {
    write_kernel 'printf("%v4hlf", out[0]);'
    run offcc -c -w --offload-arch=sm_90 k.cl
    assert_error "printf's '%v4hlf' has no argument of a type that it takes"
    write_kernel 'printf(out[0] > 0 ? "a" : "b");'
    run offcc -c -w --offload-arch=gfx90a k.cl
    assert_error "the format of printf must be a string literal"
    write_kernel '__attribute__((overloadable)) float absent(float); out[0] = absent(1);'
    run offcc -c --offload-arch=gfx90a k.cl
    assert_error "kernel 'mine' calls 'absent(float)', which neither this file nor the libraries"
    run offcc -c --offload-arch=gfx90a -cl-std=CL2.5 k.cl
    assert_error "unknown OpenCL version 'CL2.5'"
}

@test "a missing library names its package" {
    write_kernel 'out[get_global_id(0)] = log(out[0]);'
    OFFCC_ROCM_BITCODE=$PWD run offcc -c --offload-arch=gfx90a k.cl
    assert_error "install rocm-device-libs"
    OFFCC_LIBCLC=absent run offcc -c --offload-arch=sm_90 k.cl
    assert_error "install libclc-22"
    OFFCC_LIBDEVICE=absent run offcc -c --offload-arch=sm_90 k.cl
    assert_error "needs libdevice" cuda-nvvm-impl
}
