#include "vector.h"

long square(long value) {
    return value * value;
}

void fill(long *values, int count) {
#pragma omp target teams distribute parallel for map(from : values[0 : count])
    for (int i = 0; i < count; i++)
        values[i] = i + 1;
}
