/* Allocating and freeing. */
#include "runtime/simulator/base/memory.h"
#include "runtime/simulator/api/runtime/runtime.h"
#include "runtime/simulator/core/allocations.h"
#include "runtime/simulator/core/devices.h"

#include <sys/param.h>

enum { ATTACH_GLOBAL = 1, ATTACH_HOST = 2, ATTACH_SINGLE = 4, REGISTER_FLAGS = 0xf };

/* HIP has flags for coherence in the three highest bits. */
#define PINNED_FLAGS 0xe0000007U

static enum result allocate(void **out, size_t size, enum region_use use) {
    REQUIRE(out, INVALID_VALUE);
    *out = NULL;
    return size ? runtime_note(allocations_new(out, size, use, devices_current)) : SUCCESS;
}

enum result runtime_allocate(void **out, size_t size) {
    return allocate(out, size, USE_DEVICE);
}

enum result runtime_allocate_rows(void **out, size_t *pitch, size_t width, size_t height) {
    size_t size;
    REQUIRE(pitch, INVALID_VALUE);
    *pitch = howmany(width, PITCH_ALIGNMENT) * PITCH_ALIGNMENT;
    REQUIRE(*pitch >= width && !__builtin_mul_overflow(*pitch, height, &size), OUT_OF_MEMORY);
    return runtime_allocate(out, size);
}

enum result runtime_allocate_box(struct pitched *out, struct box box) {
    size_t rows;
    REQUIRE(out, INVALID_VALUE);
    REQUIRE(!__builtin_mul_overflow(box.height, box.depth, &rows), OUT_OF_MEMORY);
    *out = (struct pitched){.width = box.width, .height = box.height};
    return runtime_allocate_rows((void **)&out->start, &out->pitch, box.width, rows);
}

enum result runtime_allocate_pinned(void **out, size_t size) {
    return allocate(out, size, USE_PINNED);
}

enum result runtime_allocate_pinned_with(void **out, size_t size, unsigned flags) {
    REQUIRE(!(flags & ~PINNED_FLAGS), INVALID_VALUE);
    TRY(allocate(out, size, USE_PINNED));
    if (size) allocations_holding(*out, size)->flags = flags;
    return SUCCESS;
}

enum result runtime_allocate_managed(void **out, size_t size, unsigned flags) {
    REQUIRE(size && (flags == ATTACH_GLOBAL || flags == ATTACH_HOST), INVALID_VALUE);
    return allocate(out, size, USE_MANAGED);
}

enum result runtime_free(void *memory) {
    return memory ? runtime_note(allocations_end(memory, USE_DEVICE | USE_MANAGED)) : SUCCESS;
}

enum result runtime_free_in(void *memory, const struct stream *stream) {
    TRY(runtime_check_stream(stream));
    return runtime_free(memory);
}

enum result runtime_free_pinned(void *memory) {
    return memory ? runtime_note(allocations_end(memory, USE_PINNED)) : SUCCESS;
}

enum result runtime_register_memory(void *memory, size_t size, unsigned flags) {
    REQUIRE(flags <= REGISTER_FLAGS, INVALID_VALUE);
    TRY(allocations_register(memory, size, devices_current));
    allocations_holding(memory, size)->flags = flags;
    return SUCCESS;
}

enum result runtime_unregister_memory(void *memory) {
    REQUIRE(memory, INVALID_VALUE);
    REQUIRE(allocations_end(memory, USE_REGISTERED) == SUCCESS, NOT_REGISTERED);
    return SUCCESS;
}

static bool is_used_as(const void *memory, size_t size, unsigned uses) {
    const struct region *region = allocations_holding(memory, size);
    return region && region->use & uses;
}

enum result runtime_get_device_pointer(void **out, void *memory, unsigned flags) {
    REQUIRE(!flags && is_used_as(memory, 1, USE_PINNED | USE_REGISTERED), INVALID_VALUE);
    return REPLY(out, memory);
}

enum result runtime_get_pinned_flags(unsigned *flags, const void *memory) {
    REQUIRE(is_used_as(memory, 1, USE_PINNED | USE_REGISTERED), INVALID_VALUE);
    return REPLY(flags, allocations_holding(memory, 1)->flags);
}

enum result runtime_get_memory_sizes(size_t *free_bytes, size_t *total) {
    if (free_bytes) *free_bytes = allocations_free_bytes(devices_current);
    if (total) *total = memory_capacity();
    return SUCCESS;
}

/* Managed memory is always near to everyone, so these three have only their arguments to check. */
enum result runtime_prefetch(const void *memory, size_t size, int device, const struct stream *stream) {
    TRY(runtime_check_stream(stream));
    REQUIRE(device == THE_HOST || devices_have(device), INVALID_DEVICE);
    REQUIRE(size && is_used_as(memory, size, USE_MANAGED), INVALID_VALUE);
    return SUCCESS;
}

enum result runtime_advise(const void *memory, size_t size, unsigned advice, int device) {
    enum { SET_READ_MOSTLY = 1, SET_PLACE = 3, SET_USER = 5, UNSET_USER, SET_COARSE = 100, UNSET_COARSE };
    REQUIRE((advice >= SET_READ_MOSTLY && advice <= UNSET_USER) || advice == SET_COARSE ||
                advice == UNSET_COARSE,
            INVALID_VALUE);
    bool takes_device = advice == SET_PLACE || advice == SET_USER || advice == UNSET_USER;
    return runtime_prefetch(memory, size, takes_device ? device : THE_HOST, NULL);
}

enum result runtime_attach_memory(const struct stream *stream, const void *memory, size_t size,
                                  unsigned flags) {
    REQUIRE(flags == ATTACH_GLOBAL || flags == ATTACH_HOST || flags == ATTACH_SINGLE, INVALID_VALUE);
    return runtime_prefetch(memory, size ? size : 1, THE_HOST, stream);
}
