/* The kinds of device code. Objects store these numbers. */
#ifndef OFFCC_DIALECT_H
#define OFFCC_DIALECT_H

enum dialect { DIALECT_OPENMP, DIALECT_OPENCL, DIALECT_CUDA, DIALECT_HIP, DIALECTS };

/* As offcc-passes takes it. */
static inline const char *dialect_name(enum dialect dialect) {
    static const char *const names[DIALECTS] = {"openmp", "opencl", "cuda", "hip"};
    return names[dialect];
}

#endif
