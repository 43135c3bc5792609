#ifndef VECTOR_H
#define VECTOR_H

/* The static library. Kernels in other files may call `square`. */
#pragma omp declare target
long square(long value);
#pragma omp end declare target
void fill(long *values, int count);

/* The shared library. Gives -1 if it did not run on a device. */
long sum(const long *values, int count);

#endif
