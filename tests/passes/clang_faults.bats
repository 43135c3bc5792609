#!/usr/bin/env bats
# Shows faults of passes/compat in clang's own code. A failure here means that clang is mended, and that the file
# of that name can go.

load ../common

# emits GPU OPTION...: compiles standard input, and leaves the unoptimized device code in $output.
emits() {
    cat >source.cpp
    run -0 clang -fopenmp --offload-arch="$1" --cuda-feature=+ptx78 -nogpulib --offload-device-only -S -emit-llvm \
        -Xclang -disable-llvm-passes -fno-discard-value-names -w "${@:2}" source.cpp -o -
}

is_invalid() {
    run ! llvm-as -o /dev/null <<<"$output"
    assert_contains "$@"
}

@test "allocated_locals.c: a local with a predefined allocator is static" {
    emits sm_90 <<'END'
#include <omp.h>
void f() {
#pragma omp target parallel
    {
        int own = 1;
#pragma omp allocate(own) allocator(omp_default_mem_alloc)
    }
}
END
    assert_contains "@own = internal global i32 poison"
}

@test "section_alignments.c: a section is taken to be aligned as its array is" {
    emits sm_90 <<'END'
void f() {
    alignas(16) float cells[64];
#pragma omp target map(cells[1:40])
    cells[4] = 1;
}
END
    assert_matches 'store float 1[^\n]*, align 16'
}

@test "combiner_lengths.c: a combiner uses its parent's length" {
    emits gfx90a <<'END'
void f(int n, double *x) {
    x[0] = n + 1;
#pragma omp target parallel reduction(+ : x[:n])
    x[0]++;
}
END
    output=$(sed -n '/^define.*reduction_func/,/^}/p' <<<"$output")
    assert_matches 'getelementptr double, ptr %[0-9]+, i64 %'
    refute_contains ptrtoint
}

@test "combiner_temporaries.c: a combiner uses its parent's slots" {
    emits gfx90a <<'END'
void f(float _Complex z) {
#pragma omp target parallel reduction(* : z)
    z *= 2;
}
END
    is_invalid "use of undefined value"
}

@test "failed_allocations.c: the nothrow new calls one that never gives null" {
    emits gfx90a <<'END'
#include <new>
void f(char **p) {
#pragma omp target
    *p = new (std::nothrow) char[9];
}
END
    assert_matches 'call [a-z ]*nonnull ptr @_Znwm'
}

@test "conditional_values.c: the latest value is in a global" {
    emits sm_90 <<'END'
void f(int x) {
#pragma omp target parallel for lastprivate(conditional : x)
    for (int i = 0; i < 9; i++)
        if (i == 3) x = i;
}
END
    assert_matches '@pl_cond_x_[0-9]+ = common global'
}

@test "debug_arguments.c: a complex number's bits are passed for its address" {
    emits sm_90 -g <<'END'
void f(float _Complex z, float *x) {
#pragma omp target firstprivate(z)
    *x = __real__ z;
}
END
    assert_contains "%z.addr = alloca i64" "= load ptr, ptr %z.addr"
}

@test "lost_alignments.c: a local loses its alignment" {
    emits sm_90 <<'END'
#include <omp.h>
void use(int *);
void f() {
#pragma omp target
    {
        alignas(128) int escaping;
        int allocated;
#pragma omp allocate(allocated) align(128) allocator(omp_default_mem_alloc)
        use(&escaping), use(&allocated);
    }
}
END
    assert_contains "%escaping = call align 16 ptr @__kmpc_alloc_shared"
    refute_contains "align 128"
}

@test "reduced_objects.c: an object is shuffled as bytes" {
    emits sm_90 <<'END'
struct Box { int *p; Box(); Box(const Box &); ~Box(); };
#pragma omp declare reduction(merge : Box : *omp_out.p += *omp_in.p)
void f(Box &box) {
#pragma omp target parallel reduction(merge : box)
    ++*box.p;
}
END
    assert_contains "@__kmpc_shuffle_int64"
    refute_contains _ZN3BoxC1ERKS_
}

@test "restricted_captures.c: a restrict pointer is said to be apart from one that is made from it" {
    emits sm_90 <<'END'
void f(int *__restrict cells) {
    int *next = cells + 1;
#pragma omp target
    cells[1] += *next;
}
END
    assert_contains "ptr noalias noundef %cells, ptr noundef %next"
}

@test "simd_accesses.c: the updates of one copy are said to be independent" {
    emits gfx90a -O2 <<'END'
void f(short *pairs) {
#pragma omp target simd reduction(+ : pairs[0:40])
    for (int i = 0; i < 80; i++)
        pairs[i / 2]++;
}
END
    assert_matches 'store i16 %inc, [^!]*!tbaa ![0-9]+, !llvm.access.group'
}

@test "distribute_hints.c: the host is asked to vectorize a loop of parallel regions" {
    cat >a.c <<'END'
void f(int n, int *x) {
#pragma omp target teams distribute parallel for simd map(x[:n])
    for (int i = 0; i < n; i++) x[i] = 0;
}
END
    run -1 clang -fopenmp -O2 -Werror -c a.c
    assert_contains 'loop not vectorized'
    offcc -fopenmp --offload-arch=sim -O2 -Werror -c a.c
}

@test "team_shares.c: distribute with no schedule asks for even shares" {
    local clause
    for clause in '' 'dist_schedule(static)'; do
        emits sm_90 <<END
void f(int *x) {
#pragma omp target teams distribute $clause
    for (int i = 0; i < 9; i++) x[i] = 0;
}
END
        assert_matches '@__kmpc_distribute_static_init_4\(ptr @[0-9]+, i32 %[0-9]+, i32 92,'
    done
}

@test "varying_sections.c: a section's length must be a constant" {
    printf 'void f(int n, int *x) {\n#pragma omp target parallel reduction(+ : x[:n])\n    x[0]++;\n}\n' >a.c
    run -1 clang -fopenmp --offload-arch=sm_90 -nogpulib --offload-device-only -S a.c
    assert_contains "variable length"
}

@test "warp_copier.c: the copier branches into its parent" {
    emits sm_90 <<'END'
void f(int sum) {
#pragma omp target
#pragma omp parallel reduction(+ : sum)
    {
        sum++;
#pragma omp cancel parallel
    }
}
END
    is_invalid "use of undefined value"
}

# on_host [!]: the same for the host's code. With the !, clang must fail.
on_host() {
    cat >source.cpp
    run "${1:--0}" clang -fopenmp --offload-arch=sm_90 -nogpulib --offload-host-only -S -emit-llvm -w \
        -fno-crash-diagnostics source.cpp -o -
}

@test "allocator_traits.c: clang crashes" {
    LLVM_DISABLE_SYMBOLIZATION=1 on_host ! <<'END'
#include <omp.h>
void f(omp_allocator_handle_t mine) {
    const omp_alloctrait_t traits[] = {{omp_atk_alignment, 64}};
#pragma omp target teams uses_allocators(mine(traits))
    omp_alloc(8, mine);
}
END
    assert_contains "Stack dump"
    run offc++ -fopenmp --offload-arch=sim -c source.cpp
    assert_error "source.cpp:4:" "an allocator with traits needs a plain 'target'"
}

@test "early_counts.c: the host evaluates the device's num_threads" {
    on_host <<'END'
int count();
void f() {
#pragma omp target
#pragma omp parallel num_threads(count())
    ;
}
END
    output=$(sed -n '/^define.*@_Z1fv/,/^}/p' <<<"$output")
    assert_contains @_Z5countv
}

@test "empty_ends.c: target data around a loop of tasks costs the file its debug information" {
    cat >steps.c <<'END'
void f(int n, int *a) {
#pragma omp target data map(a[:n])
#pragma omp target data map(n)
    while (n--)
#pragma omp target nowait
        a[0]++;
}
END
    run -0 clang -fopenmp --offload-arch=sm_90 -nogpulib --offload-host-only -g -S -emit-llvm -Xclang -disable-llvm-passes steps.c -o -
    run -0 llvm-as -o /dev/null <<<"$output"
    assert_contains "wrong subprogram"
    run -0 offcc -fopenmp --offload-arch=sim -g -c steps.c
    assert_output ""
    grep -aq '\.debug_info' steps.o
}

@test "lone_constructs.c: a parallel region around simd is launched with one thread" {
    on_host <<'END'
void f(int *x) {
#pragma omp target
#pragma omp parallel num_threads(64)
#pragma omp for simd
    for (int i = 0; i < 64; i++)
        x[i] = i;
}
END
    assert_matches '@__tgt_target_kernel\(ptr @[0-9]+, i64 -1, i32 -?1, i32 1,'
}

@test "reduced_sections.c: a task reduces into a static variable" {
    on_host <<'END'
void f(int *items) {
#pragma omp task in_reduction(+ : items[0 : 2])
    items[1]++;
}
END
    assert_matches 'items = internal global ptr null'
}

@test "retyped_variables.c: a partly filled array has no address" {
    on_host ! <<'END'
#pragma omp declare target
int table[100] = {1, 2};
#pragma omp end declare target
END
    assert_contains "the address is invalid"
}
