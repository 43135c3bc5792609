/* The dialects, a file for each. To add one, number it in formats/dialect.h, declare it here and list it in
 * dialects.c. */
#ifndef OFFCC_DIALECTS_DIALECTS_H
#define OFFCC_DIALECTS_DIALECTS_H

#include "passes/image/dialect.h"

extern const struct dialect_row openmp_dialect, opencl_dialect, cuda_dialect, hip_dialect;

const struct dialect_row *dialects_find(enum dialect id);

/* HIP takes this from CUDA. */
const char *cuda_advise_on_undefined(struct job *job, const char *symbol);
bool cuda_embed_source(struct assembly *assembly);

#endif
