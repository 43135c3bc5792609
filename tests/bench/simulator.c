/* Prints the simulator's time over the serial loop's for triad and for dot, at 2^24 elements. Given a number
   of teams instead, it launches them and prints its own peak memory in KiB. */
#include "answers.h"

#include <math.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>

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

#define FASTEST(seconds, statement)                                                                          \
    for (int i = 0; i < 5; i++) {                                                                            \
        double start = omp_get_wtime();                                                                      \
        statement;                                                                                           \
        (seconds) = fmin(seconds, omp_get_wtime() - start);                                                  \
    }

static int print_ratios(void) {
    struct data d = make_data(24);
    double *a = d.doubles_out, *b = d.b, *c = d.c, seconds[4] = {INFINITY, INFINITY, INFINITY, INFINITY};
    volatile double serial = 0, simulated = 0;
    int n = d.n;
    FASTEST(seconds[0], serial_triad(n, a, b, c, 1))
    FASTEST(seconds[1], serial = serial_dot(n, b, c))
#pragma omp target data map(to : b[0 : n], c[0 : n]) map(from : a[0 : n])
        {FASTEST(seconds[2], triad(n, a, b, c, SCALE)) FASTEST(seconds[3], simulated = dot(n, b, c))} printf(
            "%.2f %.2f\n", seconds[2] / seconds[0], seconds[3] / seconds[1]);
    bool is_good = serial == simulated && is_right(TRIAD, &d, NULL);
    free_data(&d);
    return !is_good;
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
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    printf("%ld\n", usage.ru_maxrss);
    return arrived != teams * 64;
}

int main(int count, char **words) {
    return count > 1 ? print_memory((int)strtol(words[1], NULL, 10)) : print_ratios();
}
