#include "vector.h"

#include <stdio.h>

enum { COUNT = 100 };

int main(void) {
    long values[COUNT];
    fill(values, COUNT);
#pragma omp target teams distribute parallel for map(values)
    for (int i = 0; i < COUNT; i++)
        values[i] = square(values[i]);
    printf("%ld\n", sum(values, COUNT));
    return 0;
}
