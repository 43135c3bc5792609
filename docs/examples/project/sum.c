#include "vector.h"

#include <omp.h>

long sum(const long *values, int count) {
    long total = 0, on_host = 0;
#pragma omp target teams distribute parallel for map(to : values[0 : count]) reduction(+ : total, on_host)
    for (int i = 0; i < count; i++) {
        total += values[i];
        on_host += omp_is_initial_device();
    }
    return on_host ? -1 : total;
}
