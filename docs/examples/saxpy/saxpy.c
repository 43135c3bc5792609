/* Two kernels on whichever GPU offcc.yaml names: y = a x + y, and then the dot product of x and y. */
#include <omp.h>
#include <stdio.h>

enum { COUNT = 100000 };

static void saxpy(float a, const float *x, float *y) {
#pragma omp target teams distribute parallel for map(to : x[0 : COUNT]) map(tofrom : y[0 : COUNT])
    for (int i = 0; i < COUNT; i++)
        y[i] += a * x[i];
}

static double dot(const float *x, const float *y) {
    double sum = 0;
#pragma omp target teams distribute parallel for map(to : x[0 : COUNT], y[0 : COUNT]) reduction(+ : sum)
    for (int i = 0; i < COUNT; i++)
        sum += x[i] * y[i];
    return sum;
}

int main(void) {
    static float x[COUNT], y[COUNT];
    double expected = 0;
    for (int i = 0; i < COUNT; i++) {
        x[i] = (float)(i % 10);
        y[i] = 1;
        expected += x[i] * (2 * x[i] + 1);
    }

    int is_on_host = 1;
#pragma omp target map(from : is_on_host)
    is_on_host = omp_is_initial_device();

    saxpy(2, x, y);
    double sum = dot(x, y);
    printf("dot product %.0f on the %s: %s\n", sum, is_on_host ? "host" : "device",
           sum == expected ? "ok" : "wrong");
    return sum != expected;
}
