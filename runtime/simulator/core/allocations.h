/* Memory that kernels may use. These announce what they do to the checks. */
#ifndef OFFCC_SIMULATOR_CORE_ALLOCATIONS_H
#define OFFCC_SIMULATOR_CORE_ALLOCATIONS_H

#include "runtime/simulator/base/regions.h"
#include "runtime/simulator/core/result.h"

enum { ALLOCATED_USES = USE_DEVICE | USE_PINNED | USE_MANAGED };

/* It starts out as garbage. Only with USE_DEVICE is it closed to the other devices. */
enum result allocations_new(void **out, size_t size, enum region_use use, int device);

/* Opens some of the host's own memory to every device, as USE_REGISTERED. */
enum result allocations_register(void *memory, size_t size, int device);

/* Adds the allocation's bytes to the tally until it ends, and returns the sum. */
size_t allocations_count_in(const void *memory, _Atomic size_t *tally);

/* Ends either. It is an invalid value unless one starts here, with one of the `uses`. */
enum result allocations_end(void *memory, unsigned uses);
void allocations_end_all(int device);

/* The allocation or part of an image that holds all these bytes, or null. */
struct region *allocations_holding(const void *memory, size_t size);

/* Whether the host could touch these bytes of its own without a crash. */
bool allocations_host_has(const void *memory, size_t size);

/* The same, but it also heeds the pages' protection, and brings them in. */
bool allocations_host_allows(const void *memory, size_t size, bool writes);

size_t allocations_free_bytes(int device);

#endif
