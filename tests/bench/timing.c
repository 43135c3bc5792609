/* Times each kernel, with its data resident, and checks what it computes.
   usage: bench-gpu [POWER...]    (arrays have 2^POWER elements; default 16 and 26)
   kernels_acc.c is built with `acc_` before its names. Without the twins their columns stay empty. */
#include "answers.h"

#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#pragma weak run_twin

enum { WARM_UPS = 3, RUNS = 21, FEWEST_TWIN_BLOCKS = 64 };
enum form { OPENMP, OPENACC, TWIN };

static const char *const names[KERNELS] = {"triad", "dot",       "stencil", "stats",   "matvec",
                                           "spmv",  "histogram", "argmax",  "stencil3"};

void triad(int n, double *a, const double *b, const double *c, double k);
double dot(int n, const double *a, const double *b);
void stencil(int rows, int cols, float *out, const float *in);
void stats(int n, const float *x, float *result);
void matvec(int rows, int cols, float *y, const float *m, const float *x);
void spmv(int rows, double *y, const int *start, const int *col, const double *val, const double *x);
__typeof__(triad) acc_triad;
__typeof__(dot) acc_dot;
__typeof__(stencil) acc_stencil;
__typeof__(stats) acc_stats;
__typeof__(matvec) acc_matvec;
__typeof__(spmv) acc_spmv;

struct trial {
    enum kernel kernel;
    enum form form;
    int blocks, threads; /* of a twin */
    const struct data *data, *on_device;
};

static void run(const struct trial *trial, struct totals *totals) {
    const struct data *d = trial->data;
    if (trial->form == TWIN) {
        run_twin(trial->kernel, trial->on_device, totals, trial->blocks, trial->threads);
        return;
    }
#define FORM(name) (trial->form == OPENACC ? acc_##name : (name))
    switch (trial->kernel) {
    case TRIAD:
        FORM(triad)(d->n, d->doubles_out, d->b, d->c, SCALE);
        break;
    case DOT:
        totals->product = FORM(dot)(d->n, d->b, d->c);
        break;
    case STENCIL:
        FORM(stencil)(d->side, d->side, d->floats_out, d->x);
        break;
    case STATS:
        FORM(stats)(d->n, d->x, totals->summary);
        break;
    case MATVEC:
        FORM(matvec)(d->side, d->side, d->floats_out, d->x, d->x);
        break;
    case SPMV:
        FORM(spmv)(d->n / ROW_LENGTH, d->doubles_out, d->start, d->col, d->b, d->c);
        break;
    case HISTOGRAM:
        histogram(d->n, d->col, totals->bins);
        break;
    case ARGMAX:
        totals->best = argmax(d->n, d->x);
        break;
    default:
        stencil3(d->edge, d->floats_out, d->x);
    }
}

static int compare(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median_seconds(const struct trial *trial) {
    double seconds[WARM_UPS + RUNS];
    struct totals totals;
    for (int i = 0; i < WARM_UPS + RUNS; i++) {
        double start = omp_get_wtime();
        run(trial, &totals);
        seconds[i] = omp_get_wtime() - start;
    }
    qsort(seconds + WARM_UPS, RUNS, sizeof *seconds, compare);
    return seconds[WARM_UPS + RUNS / 2];
}

static void check(const struct trial *trial) {
    static const char *const forms[] = {"OpenMP", "OpenACC", "hand-written"};
    double *doubles = trial->data->doubles_out;
    float *floats = trial->data->floats_out;
    int n = trial->data->n;
    struct totals totals = {0};
    memset(doubles, 0, n * sizeof *doubles);
    memset(floats, 0, n * sizeof *floats);
#pragma omp target update to(doubles[0 : n], floats[0 : n])
    run(trial, &totals);
#pragma omp target update from(doubles[0 : n], floats[0 : n])
    if (is_right(trial->kernel, trial->data, &totals)) return;
    fprintf(stderr, "the %s %s is wrong for %d elements\n", forms[trial->form], names[trial->kernel], n);
    exit(1);
}

/* Leaves the fastest shape in `trial`. */
static double tune_twin(struct trial *trial) {
    struct trial next = *trial;
    double best = __DBL_MAX__;
    for (next.threads = 64; next.threads <= 1024; next.threads *= 2)
        for (next.blocks = FEWEST_TWIN_BLOCKS; next.blocks <= MOST_TWIN_BLOCKS; next.blocks *= 2) {
            double seconds = median_seconds(&next);
            if (seconds < best) best = seconds, *trial = next;
            if ((long)next.blocks * next.threads >= trial->data->n) break;
        }
    return median_seconds(trial);
}

static void print_row(struct trial trial) {
    double seconds[TWIN + 1] = {0};
    printf("%-10s %9d", names[trial.kernel], trial.data->n);
    for (trial.form = OPENMP; trial.form <= TWIN; trial.form++) {
        if ((trial.form == OPENACC && trial.kernel > SPMV) || (trial.form == TWIN && !run_twin)) {
            printf(" %11s", "-");
            continue;
        }
        seconds[trial.form] = trial.form == TWIN ? tune_twin(&trial) : median_seconds(&trial);
        check(&trial);
        printf(" %11.1f", seconds[trial.form] * 1e6);
    }
    if (run_twin) printf(" %7d x %4d %11.2f", trial.blocks, trial.threads, seconds[TWIN] / seconds[OPENMP]);
    putchar('\n');
}

static void *on_device(const void *address) {
    return omp_get_mapped_ptr(address, omp_get_default_device());
}

static void print_rows(int power_of_two) {
    struct data d = make_data(power_of_two);
    double *b = d.b, *c = d.c, *doubles = d.doubles_out;
    float *x = d.x, *floats = d.floats_out;
    int *start = d.start, *col = d.col, n = d.n;
#pragma omp target data map(to : b[0 : n], c[0 : n], x[0 : n], start[0 : n / ROW_LENGTH + 1], col[0 : n])    \
    map(alloc : doubles[0 : n], floats[0 : n])
    {
        struct data there = {n,
                             d.side,
                             d.edge,
                             on_device(b),
                             on_device(c),
                             on_device(doubles),
                             on_device(x),
                             on_device(floats),
                             on_device(start),
                             on_device(col)};
        for (enum kernel kernel = TRIAD; kernel < KERNELS; kernel++)
            print_row((struct trial){.kernel = kernel, .data = &d, .on_device = &there});
    }
    free_data(&d);
}

static bool has_device(void) {
    int is_host = 1;
#pragma omp target map(from : is_host)
    is_host = omp_is_initial_device();
    return !is_host;
}

int main(int count, char **words) {
    if (!has_device()) {
        fputs("there is no GPU that this program was built for\n", stderr);
        return 1;
    }
    printf("%-10s %9s %11s %11s %11s %14s %11s\n", "kernel", "elements", "OpenMP/us", "OpenACC/us", "twin/us",
           "twin's shape", "twin/OpenMP");
    for (int i = 1; i < count; i++) {
        long power = strtol(words[i], NULL, 10);
        if (power < 6 || power > 30) {
            fprintf(stderr, "'%s' is not a power from 6 to 30\n", words[i]);
            return 1;
        }
        print_rows((int)power);
    }
    if (count == 1) print_rows(16), print_rows(26);
}
