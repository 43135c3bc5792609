/* AFTER: sharing
   The third number of an environment is 2 for an SPMD kernel, and 1 for a generic one. */

// CHECK: _only_read_l{{[0-9]+}}_kernel_environment = {{.*}} { i8 {{.}}, i8 {{.}}, i8 2,
void only_read(int n, int *x) {
#pragma omp target parallel for
    for (int i = 0; i < n; i++)
        x[i] = n;
}

// CHECK: _written_by_threads_l{{[0-9]+}}_kernel_environment = {{.*}} { i8 {{.}}, i8 {{.}}, i8 2,
void written_by_threads(int n, int *x) {
#pragma omp target
#pragma omp parallel
    {
#pragma omp single
        n++;
        x[0] = n;
    }
}

// CHECK: _side_effects_l{{[0-9]+}}_kernel_environment = {{.*}} { i8 {{.}}, i8 {{.}}, i8 1,
void side_effects(int *x) {
#pragma omp target teams
    {
        __atomic_fetch_add(x, 1, __ATOMIC_RELAXED);
#pragma omp parallel
        x[1] = 1;
    }
}

// CHECK: _no_threads_l{{[0-9]+}}_kernel_environment = {{.*}} { i8 {{.}}, i8 {{.}}, i8 1,
void no_threads(int n, int *x) {
#pragma omp target teams distribute simd
    for (int i = 0; i < n; i++)
        x[i]++;
}

// CHECK-NOT: call {{.*}}@__kmpc_alloc_shared
// CHECK-DAG: %handed{{[0-9]*}} = alloca {{.*}}!offcc.shared
// CHECK-DAG: %kept{{[0-9]*}} = alloca {{[^!]*$}}
// CHECK-NOT: call {{.*}}@__kmpc_alloc_shared
static void set(int *place) {
    *place = 1;
}

void locals(int *x) {
#pragma omp target
    {
        int kept, handed;
        set(&kept);
        handed = kept;
#pragma omp parallel
        x[0] = handed;
    }
}
