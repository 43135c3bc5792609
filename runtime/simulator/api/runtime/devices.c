/* Choosing a device, and its settings. */
#include "runtime/simulator/core/devices.h"
#include "runtime/simulator/api/runtime/runtime.h"
#include "runtime/simulator/base/memory.h"
#include "runtime/simulator/checks/heap.h"
#include "runtime/simulator/checks/stacks.h"
#include "runtime/simulator/core/allocations.h"

#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

enum {
    LIMIT_STACK,
    LIMIT_PRINTED,
    LIMIT_HEAP,
    LIMIT_DEPTH,
    LIMIT_LAUNCHES,
    LIMIT_FETCH,
    LIMIT_KEPT_IN_CACHE,
    LIMITS
};
enum { DEVICE_FLAGS = 0xff, MAPS_HOST_MEMORY = 8, CACHE_WISHES = 4, BANK_SIZES = 3, FOUR_BYTE_BANKS = 1 };

/* What a device starts with, and the most that it can give. */
static const struct {
    size_t usual, most;
} limits[LIMITS] = {
    [LIMIT_STACK] = {1024, SIM_STACK_BYTES},
    [LIMIT_PRINTED] = {1 << 20, SIZE_MAX},
    [LIMIT_HEAP] = {HEAP_USUAL_BYTES, SIZE_MAX},
    /* The simulator has no use for these. */
    [LIMIT_LAUNCHES] = {2048, SIZE_MAX},
    [LIMIT_FETCH] = {64, 128},
    [LIMIT_KEPT_IN_CACHE] = {0, SIZE_MAX},
};

static struct settings {
    _Atomic unsigned flags, cache_wish;
    _Atomic size_t limits[LIMITS]; /* 0 until it is set */
} settings[MAX_DEVICES];

enum result runtime_count_devices(int *count) {
    return REPLY(count, devices_count());
}

enum result runtime_get_device(int *device) {
    return REPLY(device, devices_current);
}

enum result runtime_set_device(int device) {
    REQUIRE(devices_have(device), INVALID_DEVICE);
    devices_current = device;
    return SUCCESS;
}

/* They all fit equally well. */
enum result runtime_choose_device(int *device, const void *properties) {
    REQUIRE(properties, INVALID_VALUE);
    return REPLY(device, 0);
}

enum result runtime_reset_device(void) {
    runtime_unload_binaries(devices_current);
    runtime_destroy_streams_and_events(devices_current);
    allocations_end_all(devices_current);
    runtime_reset_pools(devices_current);
    heap_allow(devices_current, HEAP_USUAL_BYTES);
    settings[devices_current] = (struct settings){0};
    regions_peers[devices_current] = 0;
    return SUCCESS;
}

enum result runtime_get_device_flags(unsigned *flags) {
    return REPLY(flags, settings[devices_current].flags | MAPS_HOST_MEMORY);
}

enum result runtime_set_flags_of(int device, unsigned flags) {
    REQUIRE(devices_have(device), INVALID_DEVICE);
    REQUIRE(flags <= DEVICE_FLAGS, INVALID_VALUE);
    settings[device].flags = flags;
    return SUCCESS;
}

enum result runtime_set_device_flags(unsigned flags) {
    return runtime_set_flags_of(devices_current, flags);
}

enum result runtime_get_limit(size_t *value, unsigned limit) {
    REQUIRE(limit < LIMITS && limits[limit].most, UNSUPPORTED_LIMIT);
    size_t set = settings[devices_current].limits[limit];
    return REPLY(value, set ? set : limits[limit].usual);
}

enum result runtime_set_limit(unsigned limit, size_t value) {
    REQUIRE(limit < LIMITS && limits[limit].most, UNSUPPORTED_LIMIT);
    REQUIRE(limit != LIMIT_FETCH || value <= limits[limit].most, INVALID_VALUE);
    REQUIRE(value <= limits[limit].most && value <= memory_capacity(), OUT_OF_MEMORY);
    settings[devices_current].limits[limit] = value;
    if (limit == LIMIT_STACK) stacks_allow(value);
    if (limit == LIMIT_HEAP) heap_allow(devices_current, value);
    return SUCCESS;
}

enum result runtime_get_cache_wish(unsigned *wish) {
    return REPLY(wish, settings[devices_current].cache_wish);
}

enum result runtime_set_cache_wish(unsigned wish) {
    REQUIRE(wish < CACHE_WISHES, INVALID_VALUE);
    settings[devices_current].cache_wish = wish;
    return SUCCESS;
}

enum result runtime_get_bank_size(unsigned *size) {
    return REPLY(size, FOUR_BYTE_BANKS);
}

/* Both real chips have banks of one size, and ignore this. */
enum result runtime_set_bank_size(unsigned size) {
    REQUIRE(size < BANK_SIZES, INVALID_VALUE);
    return SUCCESS;
}

enum result runtime_get_bus_id(char *text, int size, int device) {
    REQUIRE(devices_have(device), INVALID_DEVICE);
    REQUIRE(text && size > 0, INVALID_VALUE);
    REQUIRE(snprintf(text, (size_t)size, "0000:%02x:00.0", (unsigned)device) < size, INVALID_VALUE);
    return SUCCESS;
}

enum result runtime_find_by_bus_id(int *device, const char *text) {
    REQUIRE(text, INVALID_VALUE);
    for (int each = 0; each < devices_count(); each++) {
        char id[sizeof "0000:00:00.0"];
        runtime_get_bus_id(id, sizeof id, each);
        /* The domain or the function may be left out. */
        if (!strcasecmp(text, id) || !strcasecmp(text, strchr(id, ':') + 1)) return REPLY(device, each);
        *strchr(id, '.') = '\0';
        if (!strcasecmp(text, id)) return REPLY(device, each);
    }
    return runtime_note(INVALID_DEVICE);
}

enum result runtime_get_link_attribute(int *value, unsigned attribute, int device, int peer) {
    enum { RANK, HAS_ACCESS, HAS_ATOMICS, HAS_ARRAYS, HAS_ONLY_SOME_ATOMICS };
    REQUIRE(devices_have(device) && devices_have(peer) && device != peer, INVALID_DEVICE);
    REQUIRE(attribute <= HAS_ONLY_SOME_ATOMICS, INVALID_VALUE);
    return REPLY(value, attribute == HAS_ACCESS || attribute == HAS_ATOMICS);
}

enum result runtime_can_access_peer(int *can, int device, int peer) {
    REQUIRE(devices_have(device) && devices_have(peer), INVALID_DEVICE);
    return REPLY(can, device != peer);
}

enum result runtime_enable_peer(int peer, unsigned flags) {
    REQUIRE(devices_have(peer) && peer != devices_current, INVALID_DEVICE);
    REQUIRE(!flags, INVALID_VALUE);
    REQUIRE(!(atomic_fetch_or(&regions_peers[devices_current], 1U << peer) >> peer & 1),
            PEER_ALREADY_ENABLED);
    return SUCCESS;
}

enum result runtime_disable_peer(int peer) {
    REQUIRE(devices_have(peer), INVALID_DEVICE);
    REQUIRE(atomic_fetch_and(&regions_peers[devices_current], ~(1U << peer)) >> peer & 1, PEER_NOT_ENABLED);
    return SUCCESS;
}
