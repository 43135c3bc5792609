/* Three more shapes: an array reduction, a user-defined reduction, and a deeper nest. */
#include "bench.h"

void histogram(int n, const int *keys, unsigned *result) {
    unsigned bins[BINS] = {0};
#pragma omp target teams distribute parallel for reduction(+ : bins)
    for (int i = 0; i < n; i++)
        bins[(unsigned)keys[i] % BINS]++;
    for (int i = 0; i < BINS; i++)
        result[i] = bins[i];
}

static struct best better(struct best a, struct best b) {
    return b.value > a.value || (b.value == a.value && b.index < a.index) ? b : a;
}
#pragma omp declare reduction(better : struct best : omp_out = better(omp_out, omp_in))                      \
    initializer(omp_priv = {-__FLT_MAX__, __INT_MAX__})

struct best argmax(int n, const float *x) {
    struct best best = {-__FLT_MAX__, __INT_MAX__};
#pragma omp target teams distribute parallel for reduction(better : best)
    for (int i = 0; i < n; i++)
        best = better(best, (struct best){x[i], i});
    return best;
}

void stencil3(int edge, float *out, const float *in) {
    int plane = edge * edge;
#pragma omp target teams distribute parallel for collapse(3)
    for (int z = 1; z < edge - 1; z++)
        for (int y = 1; y < edge - 1; y++)
            for (int x = 1; x < edge - 1; x++) {
                int at = z * plane + y * edge + x;
                out[at] =
                    in[at - 1] + in[at + 1] + in[at - edge] + in[at + edge] + in[at - plane] + in[at + plane];
            }
}
