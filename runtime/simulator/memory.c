#include "runtime/simulator/memory.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
#include <wchar.h>

enum {
    ALIGNMENT = 256, /* what CUDA promises */
    HUGE_PAGE_BYTES = 2 << 20,
};

void memory_spoil(void *memory, size_t size) {
    const wchar_t garbage = MEMORY_GARBAGE;
    size_t rest = size % sizeof garbage;
    wmemset(memory, garbage, size / sizeof garbage);
    memcpy((char *)memory + size - rest, &garbage, rest);
}

size_t memory_capacity(void) {
    return (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE);
}

void *memory_allocate(size_t size) {
    /* Neighbouring threads stride through whole arrays, which small pages make slow. */
    size_t alignment = size < HUGE_PAGE_BYTES ? ALIGNMENT : HUGE_PAGE_BYTES;
    if (alignment == HUGE_PAGE_BYTES && size > memory_capacity()) return NULL;
    void *memory;
    if (posix_memalign(&memory, alignment, size) != 0) return NULL;
    if (alignment == HUGE_PAGE_BYTES) (void)madvise(memory, size, MADV_HUGEPAGE);
    memory_spoil(memory, size);
    return memory;
}

void memory_free(void *memory) {
    free(memory);
}
