#include "runtime/simulator/core/allocations.h"

#include "runtime/simulator/base/memory.h"
#include "runtime/simulator/core/handles.h"
#include "runtime/simulator/events/events.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static struct handles starts;
static _Atomic size_t used_bytes[MAX_DEVICES];

static void announce(struct region *region, enum region_use use, int device) {
    region->use = use;
    region->maker = device;
    if (use == USE_DEVICE) used_bytes[device] += region->span.size;
    handles_add(&starts, span_memory(region->span), device);
    EVENTS_TELL_ALL(allocated, region);
}

enum result allocations_new(void **out, size_t size, enum region_use use, int device) {
    struct region *region = memory_allocate(size, use == USE_DEVICE ? device : EVERY_DEVICE);
    if (!region) return OUT_OF_MEMORY;
    announce(region, use, device);
    *out = span_memory(region->span);
    return SUCCESS;
}

enum result allocations_register(void *memory, size_t size, int device) {
    struct span span = {(uintptr_t)memory, size};
    if (!size || !allocations_host_has(memory, size)) return INVALID_VALUE;
    const struct region *earlier = regions_overlapping(span);
    if (earlier) return earlier->use == USE_REGISTERED ? ALREADY_REGISTERED : INVALID_VALUE;
    announce(regions_add((struct region){.kind = REGION_ALLOCATION, .device = EVERY_DEVICE, .span = span}),
             USE_REGISTERED, device);
    return SUCCESS;
}

size_t allocations_count_in(const void *memory, _Atomic size_t *tally) {
    struct region *region = regions_find((uintptr_t)memory);
    region->tally = tally;
    return *tally += region->span.size;
}

enum result allocations_end(void *memory, unsigned uses) {
    if (!(regions_find((uintptr_t)memory)->use & uses) || !handles_remove(&starts, memory))
        return INVALID_VALUE;
    struct region *region = regions_take_allocation((uintptr_t)memory);
    EVENTS_TELL_ALL(freed, region);
    if (region->use == USE_DEVICE) used_bytes[region->maker] -= region->span.size;
    if (region->tally) *region->tally -= region->span.size;
    if (region->use == USE_REGISTERED)
        free(region);
    else
        memory_free(region);
    return SUCCESS;
}

static void end_any(void *memory) {
    allocations_end(memory, ALLOCATED_USES | USE_REGISTERED);
}

void allocations_end_all(int device) {
    handles_destroy_all(&starts, device, end_any);
}

struct region *allocations_holding(const void *memory, size_t size) {
    struct region *region = regions_find((uintptr_t)memory);
    bool is_open = region->kind == REGION_ALLOCATION || region->kind == REGION_IMAGE;
    return is_open && span_holds(region->span, (uintptr_t)memory, size) ? region : NULL;
}

/* With this flag msync does nothing but fail on a page that is not mapped. */
bool allocations_host_has(const void *memory, size_t size) {
    size_t lead = (uintptr_t)memory % (size_t)sysconf(_SC_PAGESIZE);
    return size <= PTRDIFF_MAX && msync((char *)memory - lead, lead + size, MS_ASYNC) == 0;
}

bool allocations_host_allows(const void *memory, size_t size, bool writes) {
    if (!allocations_host_has(memory, size)) return false;
    size_t lead = (uintptr_t)memory % (size_t)sysconf(_SC_PAGESIZE);
    char *page = (char *)memory - lead;
    int advice = writes ? MADV_POPULATE_WRITE : MADV_POPULATE_READ;
    /* Linux before 5.14 refuses this advice, even for no bytes. */
    return madvise(page, lead + size, advice) == 0 || madvise(page, 0, advice) != 0;
}

size_t allocations_free_bytes(int device) {
    size_t used = used_bytes[device], all = memory_capacity();
    return used < all ? all - used : 0;
}
