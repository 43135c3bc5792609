/* AFTER: reductions
   The scalars travel as one value of 16 bytes and the array by itself. clang's calls, callbacks and buffer
   go. */

// CHECK: _kernel_environment = {{.*}} i32 0, i32 0 }
// CHECK-NOT: {{__kmpc_nvptx|__kmpc_shuffle|_omp_reduction_}}
// CHECK-LABEL: define internal i32 @{{.*}}_omp_outlined_omp_outlined_reduce(
// CHECK: @__offcc_fold_threads({{.*}}, i64 4, i64 5, ptr @{{.*}}_element"
// CHECK: @__offcc_fold_threads({{.*}}, i64 16, i64 1, ptr @{{.*}}_pack"
// CHECK: @__offcc_holds_result()
// CHECK-NOT: {{__kmpc_nvptx|__kmpc_shuffle|_omp_reduction_}}
// CHECK: @__offcc_finishes_last()
// CHECK-NOT: {{__kmpc_nvptx|__kmpc_shuffle|_omp_reduction_}}
double several(int n, const float *x) {
    float top = 0;
    double sum = 0;
    int bins[5] = {0};
#pragma omp target teams distribute parallel for reduction(max : top) reduction(+ : sum, bins)
    for (int i = 0; i < n; i++) {
        top = x[i] > top ? x[i] : top;
        sum += x[i];
        bins[i % 5]++;
    }
    return top + sum + bins[0];
}
