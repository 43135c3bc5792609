/* The device's heap: the CUDA driver's on NVIDIA, and heap.c's elsewhere. */
#ifndef OFFCC_HEAP_H
#define OFFCC_HEAP_H

#include <stddef.h>

enum { HEAP_ALIGNMENT = 16 };

void *malloc(size_t size);
void free(void *memory);

#endif
