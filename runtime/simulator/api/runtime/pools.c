/* Memory pools, from which cudaMallocAsync takes. Freed memory is never used again soon, so that the checks
   can find a late access. A pool thus holds nothing back: it has reserved what is in use, and its settings
   are only kept for the program to read. */
#include "runtime/simulator/api/runtime/runtime.h"
#include "runtime/simulator/base/failure.h"
#include "runtime/simulator/core/allocations.h"
#include "runtime/simulator/core/devices.h"
#include "runtime/simulator/core/handles.h"

#include <stdatomic.h>

enum { FIRST_REUSE_POLICY = 1, RELEASE_THRESHOLD = 4, RESERVED, MOST_RESERVED, USED, MOST_USED };

struct pool {
    int device;
    _Atomic bool forbids_reuse[RELEASE_THRESHOLD];
    size_t limit; /* or 0 */
    _Atomic uint64_t release_threshold, most_reserved, most_used;
    _Atomic size_t used;
};

static struct pool defaults[MAX_DEVICES];
static struct pool *_Atomic chosen[MAX_DEVICES]; /* null for the default */
static struct handles created;

/* -1 if it is no pool. */
static int device_of(const struct pool *pool) {
    for (int device = 0; device < devices_count(); device++)
        if (pool == &defaults[device]) return device;
    return handles_have(&created, pool) ? pool->device : -1;
}

enum result runtime_get_default_pool(struct pool **out, int device) {
    REQUIRE(devices_have(device), INVALID_DEVICE);
    return REPLY(out, &defaults[device]);
}

enum result runtime_get_pool(struct pool **out, int device) {
    REQUIRE(devices_have(device), INVALID_DEVICE);
    struct pool *pool = chosen[device];
    return REPLY(out, pool ? pool : &defaults[device]);
}

enum result runtime_choose_pool(int device, struct pool *pool) {
    REQUIRE(devices_have(device), INVALID_DEVICE);
    REQUIRE(device_of(pool) == device, INVALID_VALUE);
    chosen[device] = pool;
    return SUCCESS;
}

enum result runtime_create_pool(struct pool **out, const struct pool_properties *properties) {
    enum { PINNED = 1 };
    REQUIRE(out && properties && properties->kind && properties->location.type != NOWHERE, INVALID_VALUE);
    REQUIRE(properties->kind == PINNED && properties->location.type == ON_DEVICE && !properties->exports,
            NOT_SUPPORTED);
    REQUIRE(devices_have(properties->location.id), INVALID_VALUE);
    *out = sim_allocate(sizeof **out);
    **out = (struct pool){.device = properties->location.id, .limit = properties->limit};
    handles_add(&created, *out, (*out)->device);
    return SUCCESS;
}

/* Its memory may outlive it, and still counts in it. So the struct stays. */
enum result runtime_destroy_pool(struct pool *pool) {
    REQUIRE(handles_remove(&created, pool), INVALID_VALUE);
    if (chosen[pool->device] == pool) chosen[pool->device] = NULL;
    return SUCCESS;
}

static void raise_to(_Atomic uint64_t *most, uint64_t value) {
    for (uint64_t seen = *most; seen < value && !atomic_compare_exchange_weak(most, &seen, value);) {
    }
}

enum result runtime_allocate_from(void **out, size_t size, struct pool *pool, const struct stream *stream) {
    TRY(runtime_check_stream(stream));
    int device = device_of(pool);
    REQUIRE(out && device >= 0, INVALID_VALUE);
    *out = NULL;
    if (!size) return SUCCESS;
    REQUIRE(!pool->limit || (size <= pool->limit && pool->used <= pool->limit - size), OUT_OF_MEMORY);
    TRY(allocations_new(out, size, USE_DEVICE, device));
    uint64_t used = allocations_count_in(*out, &pool->used);
    raise_to(&pool->most_reserved, used);
    raise_to(&pool->most_used, used);
    return SUCCESS;
}

enum result runtime_allocate_in(void **out, size_t size, const struct stream *stream) {
    int device;
    struct pool *pool;
    TRY(runtime_get_stream_device(stream, &device));
    TRY(runtime_get_pool(&pool, device));
    return runtime_allocate_from(out, size, pool, stream);
}

enum result runtime_trim_pool(const struct pool *pool) {
    REQUIRE(device_of(pool) >= 0, INVALID_VALUE);
    return SUCCESS;
}

static enum result check_attribute(const struct pool *pool, int attribute, const void *value) {
    REQUIRE(device_of(pool) >= 0 && value && attribute >= FIRST_REUSE_POLICY && attribute <= MOST_USED,
            INVALID_VALUE);
    return SUCCESS;
}

enum result runtime_set_pool_attribute(struct pool *pool, int attribute, const void *value) {
    TRY(check_attribute(pool, attribute, value));
    if (attribute < RELEASE_THRESHOLD) {
        pool->forbids_reuse[attribute] = !*(const int *)value;
    } else if (attribute == RELEASE_THRESHOLD) {
        pool->release_threshold = *(const uint64_t *)value;
    } else {
        REQUIRE((attribute == MOST_RESERVED || attribute == MOST_USED) && !*(const uint64_t *)value,
                INVALID_VALUE);
        *(attribute == MOST_USED ? &pool->most_used : &pool->most_reserved) = pool->used;
    }
    return SUCCESS;
}

enum result runtime_get_pool_attribute(const struct pool *pool, int attribute, void *value) {
    TRY(check_attribute(pool, attribute, value));
    const uint64_t sizes[] = {[RELEASE_THRESHOLD] = pool->release_threshold,
                              [RESERVED] = pool->used,
                              [MOST_RESERVED] = pool->most_reserved,
                              [USED] = pool->used,
                              [MOST_USED] = pool->most_used};
    if (attribute < RELEASE_THRESHOLD)
        *(int *)value = !pool->forbids_reuse[attribute];
    else
        *(uint64_t *)value = sizes[attribute];
    return SUCCESS;
}

static void drop_pool(void *pool) {
    runtime_destroy_pool(pool);
}

void runtime_reset_pools(int device) {
    handles_destroy_all(&created, device, drop_pool);
    defaults[device] = (struct pool){0};
}
