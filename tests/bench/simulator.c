/* The simulator's costs. With the argument `loops` it prints, for 2^24 elements, the time of triad and of dot
   over the serial loops', its peak memory in KiB, and the KiB that it maps. With `twin` it prints the time of
   CUDA's triad over that one's, at its fastest and its slowest count of blocks. With `launch` it prints the
   microseconds of a dot product of 2^10 elements. With a number it prints its peak memory after a launch of
   so many teams. */
#include "answers.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>

void triad(int n, double *a, const double *b, const double *c, double k);
double dot(int n, const double *a, const double *b);

static void serial_triad(int n, double *a, const double *b, const double *c, double k) {
    for (int i = 0; i < n; i++)
        a[i] = b[i] + k * c[i];
}

static double serial_dot(int n, const double *a, const double *b) {
    double sum = 0;
    for (int i = 0; i < n; i++)
        sum += a[i] * b[i];
    return sum;
}

static double elapsed_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static long peak_kibibytes(void) {
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss;
}

#define FASTEST(seconds, statement)                                                                          \
    for (int turn = 0; turn < 5; turn++) {                                                                   \
        double start = elapsed_seconds();                                                                    \
        statement;                                                                                           \
        (seconds) = fmin(seconds, elapsed_seconds() - start);                                                \
    }

static int print_loops(void) {
    struct data d = make_data(24);
    double *a = d.doubles_out, *b = d.b, *c = d.c, seconds[4] = {INFINITY, INFINITY, INFINITY, INFINITY};
    volatile double serial = 0, simulated = 0;
    int n = d.n;
    FASTEST(seconds[0], serial_triad(n, a, b, c, 1));
    FASTEST(seconds[1], serial = serial_dot(n, b, c));
#pragma omp target data map(to : b[0 : n], c[0 : n]) map(from : a[0 : n])
    {
        FASTEST(seconds[2], triad(n, a, b, c, SCALE));
        FASTEST(seconds[3], simulated = dot(n, b, c));
    }
    printf("%.2f %.2f %ld %zu\n", seconds[2] / seconds[0], seconds[3] / seconds[1], peak_kibibytes(),
           3 * (size_t)n * sizeof *a / 1024);
    bool is_good = serial == simulated && is_right(TRIAD, &d, NULL);
    free_data(&d);
    return !is_good;
}

static int print_twin(void) {
    enum { FEWEST_BLOCKS = 64, THREADS = 128 };
    struct data d = make_data(24), on_device = d;
    double *a = d.doubles_out, *b = d.b, *c = d.c, ours = INFINITY, best = INFINITY, worst = 0;
    int n = d.n;
#pragma omp target data map(to : b[0 : n], c[0 : n]) map(from : a[0 : n])
    {
        FASTEST(ours, triad(n, a, b, c, 1));
#pragma omp target data use_device_ptr(a, b, c)
        on_device.doubles_out = a, on_device.b = b, on_device.c = c;
        for (int blocks = FEWEST_BLOCKS; blocks <= n / THREADS; blocks *= 2) {
            double twin = INFINITY;
            FASTEST(twin, run_twin(TRIAD, &on_device, NULL, blocks, THREADS));
            best = fmin(best, twin);
            worst = fmax(worst, twin);
        }
    }
    printf("%.2f %.2f\n", best / ours, worst / ours);
    bool is_good = is_right(TRIAD, &d, NULL);
    free_data(&d);
    return !is_good;
}

enum { LAUNCHES = 200 };

static int print_launch(void) {
    struct data d = make_data(10);
    double *b = d.b, *c = d.c, seconds = INFINITY, serial = serial_dot(d.n, b, c);
    int n = d.n, wrong = 0;
#pragma omp target data map(to : b[0 : n], c[0 : n])
    FASTEST(seconds, for (int i = 0; i < LAUNCHES; i++) wrong += dot(n, b, c) != serial);
    printf("%.0f\n", 1e6 * seconds / LAUNCHES);
    free_data(&d);
    return wrong != 0;
}

static int print_memory(int teams) {
    int arrived = 0;
#pragma omp target teams num_teams(teams) map(tofrom : arrived)
#pragma omp parallel num_threads(64)
    {
#pragma omp barrier
#pragma omp atomic
        arrived++;
    }
    printf("%ld\n", peak_kibibytes());
    return arrived != teams * 64;
}

int main(int count, char **words) {
    if (count != 2) return 2;
    if (!strcmp(words[1], "loops")) return print_loops();
    if (!strcmp(words[1], "twin")) return print_twin();
    if (!strcmp(words[1], "launch")) return print_launch();
    return print_memory((int)strtol(words[1], NULL, 10));
}
