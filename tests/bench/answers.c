#include "answers.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { PERIOD = 23, PEAK = 100 };

static void *zeros(int count, size_t size) {
    void *memory = calloc(count, size);
    if (memory) return memory;
    perror("bench");
    exit(1);
}

struct data make_data(int power_of_two) {
    int n = 1 << power_of_two, rows = n / ROW_LENGTH;
    struct data data = {.n = n,
                        .side = (int)sqrt(n),
                        .edge = (int)cbrt(n),
                        .b = zeros(n, sizeof(double)),
                        .c = zeros(n, sizeof(double)),
                        .doubles_out = zeros(n, sizeof(double)),
                        .x = zeros(n, sizeof(float)),
                        .floats_out = zeros(n, sizeof(float)),
                        .start = zeros(rows + 1, sizeof(int)),
                        .col = zeros(n, sizeof(int))};
    for (int i = 0; i < n; i++) {
        data.b[i] = i % 17 + 1;
        data.c[i] = i % 5 + 1;
        data.x[i] = (float)(i % PERIOD + 1);
        data.col[i] = (i + i % 13 * 7) % n;
    }
    data.x[n / 3] = data.x[n / 2] = PEAK;
    for (int row = 0; row <= rows; row++)
        data.start[row] = row * ROW_LENGTH;
    return data;
}

void free_data(struct data *data) {
    void *arrays[] = {data->b, data->c, data->doubles_out, data->x, data->floats_out, data->start, data->col};
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++)
        free(arrays[i]);
}

static bool is_near(double got, double want) {
    return fabs(got - want) <= 1e-4 * fabs(want);
}

static bool is_inside(int index, int length) {
    return index > 0 && index < length - 1;
}

/* Element `i` of the kernel's output, or 0 where it writes nothing. */
static double element(enum kernel kernel, const struct data *d, int i) {
    const float *x = d->x + i;
    int side = d->side, edge = d->edge, plane = edge * edge;
    double sum = 0;
    if (kernel == TRIAD) return d->b[i] + SCALE * d->c[i];
    if (kernel == STENCIL && is_inside(i / side, side) && is_inside(i % side, side))
        return 0.25 * (x[-side] + x[side] + x[-1] + x[1]);
    if (kernel == STENCIL3 && is_inside(i / plane, edge) && is_inside(i / edge % edge, edge) &&
        is_inside(i % edge, edge))
        return x[-1] + x[1] + x[-edge] + x[edge] + x[-plane] + x[plane];
    for (int k = 0; kernel == MATVEC && i < side && k < side; k++)
        sum += d->x[i * side + k] * d->x[k];
    for (int k = 0; kernel == SPMV && i < d->n / ROW_LENGTH && k < ROW_LENGTH; k++)
        sum += d->b[d->start[i] + k] * d->c[d->col[d->start[i] + k]];
    return sum;
}

bool is_right(enum kernel kernel, const struct data *data, const struct totals *totals) {
    double product = 0, sum = 0;
    unsigned bins[BINS] = {0};
    bool is_good = true;
    for (int i = 0; i < data->n; i++) {
        product += data->b[i] * data->c[i];
        sum += data->x[i];
        bins[data->col[i] % BINS]++;
        is_good &= is_near(data->doubles_out[i] + data->floats_out[i], element(kernel, data, i));
    }
    for (int i = 0; kernel == HISTOGRAM && i < BINS; i++)
        is_good &= totals->bins[i] == bins[i];
    if (kernel == DOT) is_good &= totals->product == product;
    if (kernel == STATS)
        is_good &= totals->summary[0] == 1 && totals->summary[1] == PEAK && is_near(totals->summary[2], sum);
    if (kernel == ARGMAX) is_good &= totals->best.value == PEAK && totals->best.index == data->n / 3;
    return is_good;
}
