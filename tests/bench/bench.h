/* What the timing program, the directive kernels and their twins agree on. */
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

enum kernel { TRIAD, DOT, STENCIL, STATS, MATVEC, SPMV, HISTOGRAM, ARGMAX, STENCIL3, KERNELS };
enum { BINS = 16, ROW_LENGTH = 16, SCALE = 3 };

struct best {
    float value;
    int index;
};

/* Arrays have `n` elements, which the stencils and matvec see as a square of `side` or a cube of `edge`. */
struct data {
    int n, side, edge;
    double *b, *c, *doubles_out;
    float *x, *floats_out;
    int *start, *col;
};

struct totals {
    double product;
    float summary[3];
    unsigned bins[BINS];
    struct best best;
};

void histogram(int n, const int *keys, unsigned *result);
struct best argmax(int n, const float *x);
void stencil3(int edge, float *out, const float *in);

/* `data` holds the device's addresses. Like a directive, this waits, and brings back what was reduced. */
void run_twin(enum kernel kernel, const struct data *data, struct totals *totals, int blocks, int threads);
enum { MOST_TWIN_BLOCKS = 1 << 20 };

#ifdef __cplusplus
}
#endif
