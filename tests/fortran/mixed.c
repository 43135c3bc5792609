/* Has a kernel of its own, and a function for mixed.f90's. */
void print_sum(int count);

#pragma omp declare target
int doubled(int x) {
    return 2 * x;
}
#pragma omp end declare target

int main(void) {
    int count = 0;
#pragma omp target map(from : count)
    count = doubled(50);
    print_sum(count);
    return 0;
}
