/* Every stretch of memory that belongs to a device. Any host thread may call these. */
#ifndef OFFCC_SIMULATOR_REGIONS_H
#define OFFCC_SIMULATOR_REGIONS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct span {
    uintptr_t start;
    size_t size;
};

static inline bool span_holds(struct span span, uintptr_t address, size_t size) {
    return address - span.start < span.size && size <= span.size - (address - span.start);
}

static inline char *span_memory(struct span span) {
    return (char *)span.start; /* NOLINT(performance-no-int-to-ptr): it was a pointer */
}

enum region_kind {
    REGION_NONE,
    REGION_ALLOCATION,
    REGION_IMAGE,
    REGION_STACK,
    REGION_FREED, /* and not yet used again */
    /* These two are not in the table. */
    REGION_SHARED,
    REGION_HOST,
};
enum { EVERY_DEVICE = -1, MAX_DEVICES = 16 };

/* What an allocation was asked for as. */
enum region_use { USE_DEVICE = 1, USE_PINNED = 2, USE_MANAGED = 4, USE_REGISTERED = 8 };

struct region {
    enum region_kind kind;
    int device;
    struct span span;
    size_t margin; /* so many bytes on either side belong to nothing else */
    enum region_use use;
    int maker;             /* the device that was current then */
    unsigned flags;        /* that the program gave for pinned or registered memory */
    _Atomic size_t *tally; /* of its pool's bytes, or null */
    void *heap_block;      /* that it stands in for, if a kernel has allocated it */

    char *_Atomic name;              /* of the variable, if that is known */
    struct shadow *_Atomic shadow;   /* the race check's */
    struct history *_Atomic history; /* the stale check's */
};

/* The table keeps a copy, which it returns. */
struct region *regions_add(struct region region);

/* The region whose span or margins hold the address, or one of REGION_NONE. */
struct region *regions_find(uintptr_t address);

/* Any one whose span or margins meet this span, or null. */
struct region *regions_overlapping(struct span span);

/* For each device, a bit for each other one whose memory its kernels may touch. */
extern _Atomic uint32_t regions_peers[MAX_DEVICES];

static inline bool region_is_open_to(const struct region *region, int device) {
    return region->device == EVERY_DEVICE || region->device == device ||
           regions_peers[device] >> region->device & 1;
}

/* Removes the allocation that starts here, for the caller to free. Null if there is none. */
struct region *regions_take_allocation(uintptr_t start);

/* Likewise for any region of the table. */
void regions_remove(const struct region *region);

/* The host's objects have no known bounds, so its memory counts as a row of equal regions. */
struct region *regions_of_host(uintptr_t address);

#endif
