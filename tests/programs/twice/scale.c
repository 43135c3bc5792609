/* Compiled twice, with different NAME and FACTOR. The kernel's function and line are the same in both. */
static long scaled_sum(int count) {
    long sum = 0;
#pragma omp target teams distribute parallel for reduction(+ : sum)
    for (int i = 0; i < count; i++)
        sum += (long)i * FACTOR;
    return sum;
}

long NAME(int count) {
    return scaled_sum(count);
}
