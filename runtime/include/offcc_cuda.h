/* Included before every CUDA source, after clang's own wrapper of the toolkit's headers. */
#ifndef OFFCC_CUDA_H
#define OFFCC_CUDA_H

/* clang ignores the attribute, which would leave the host and the device with separate copies. */
#undef __managed__
#define __managed__                                                                                          \
    _Pragma("GCC error \"offcc cannot compile __managed__ variables in CUDA; use cudaMallocManaged\"")

#endif
