/* Copies and fills, in up to three dimensions. */
#include "runtime/simulator/api/runtime/runtime.h"
#include "runtime/simulator/core/allocations.h"
#include "runtime/simulator/core/devices.h"

/* What is said to be the host's may be a device's, since the address tells. Memory that the host has
   registered goes on beyond what it has registered. */
static bool is_reachable(const void *memory, size_t size, bool must_be_devices, bool writes) {
    if (allocations_holding(memory, size)) return true;
    const struct region *region = regions_find((uintptr_t)memory);
    bool is_hosts = region->kind == REGION_NONE || region->use == USE_REGISTERED;
    return is_hosts && !must_be_devices && allocations_host_allows(memory, size, writes);
}

static enum result copy(struct strided to, struct strided from, struct box box, enum direction direction) {
    REQUIRE((unsigned)direction <= ANY_DIRECTION, INVALID_DIRECTION);
    size_t written = transfers_reach(to, box), read = transfers_reach(from, box);
    if (!written) return SUCCESS;
    REQUIRE(box.width <= to.row_pitch && box.width <= from.row_pitch, INVALID_PITCH);
    bool to_device = direction == HOST_TO_DEVICE || direction == DEVICE_TO_DEVICE,
         from_device = direction == DEVICE_TO_HOST || direction == DEVICE_TO_DEVICE;
    REQUIRE(is_reachable(to.start, written, to_device, true) &&
                is_reachable(from.start, read, from_device, false),
            INVALID_VALUE);
    transfers_copy_box(to, from, box);
    return SUCCESS;
}

enum result runtime_copy_rows(void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width,
                              size_t height, enum direction direction) {
    return copy((struct strided){to, to_pitch, 0}, (struct strided){(char *)from, from_pitch, 0},
                (struct box){width, height, 1}, direction);
}

enum result runtime_copy(void *to, const void *from, size_t size, enum direction direction) {
    return runtime_copy_rows(to, size, from, size, size, 1, direction);
}

static struct strided strided_of(const struct box_side *side) {
    size_t row = side->memory.pitch, slice = row * side->memory.height;
    return (struct strided){side->memory.start + side->z * slice + side->y * row + side->x, row, slice};
}

static bool holds_box(const struct box_side *side, struct box box) {
    bool leaves_row = box.width <= side->memory.pitch && side->x > side->memory.pitch - box.width;
    return !side->array && side->memory.start && !leaves_row &&
           (box.depth <= 1 || side->y + box.height <= side->memory.height);
}

enum result runtime_copy_box(const struct box_copy *box_copy) {
    REQUIRE(box_copy && holds_box(&box_copy->to, box_copy->box) && holds_box(&box_copy->from, box_copy->box),
            INVALID_VALUE);
    return copy(strided_of(&box_copy->to), strided_of(&box_copy->from), box_copy->box, box_copy->direction);
}

enum result runtime_copy_between(void *to, int to_device, const void *from, int from_device, size_t size) {
    REQUIRE(devices_have(to_device) && devices_have(from_device), INVALID_DEVICE);
    return runtime_copy(to, from, size, DEVICE_TO_DEVICE);
}

static enum result find_part(char **part, const void *symbol, size_t size, size_t offset) {
    size_t whole;
    TRY(runtime_get_symbol_address((void **)part, symbol));
    TRY(runtime_get_symbol_size(&whole, symbol));
    REQUIRE(offset <= whole && size <= whole - offset, INVALID_VALUE);
    *part += offset;
    return SUCCESS;
}

enum result runtime_copy_to_symbol(const void *symbol, const void *from, size_t size, size_t offset,
                                   enum direction direction) {
    char *to;
    TRY(find_part(&to, symbol, size, offset));
    REQUIRE(direction != HOST_TO_HOST && direction != DEVICE_TO_HOST, INVALID_DIRECTION);
    return runtime_copy(to, from, size, direction);
}

enum result runtime_copy_from_symbol(void *to, const void *symbol, size_t size, size_t offset,
                                     enum direction direction) {
    char *from;
    TRY(find_part(&from, symbol, size, offset));
    REQUIRE(direction != HOST_TO_HOST && direction != HOST_TO_DEVICE, INVALID_DIRECTION);
    return runtime_copy(to, from, size, direction);
}

enum result runtime_fill(void *to, size_t count, const void *pattern, size_t pattern_size) {
    size_t size;
    REQUIRE(!__builtin_mul_overflow(count, pattern_size, &size) && (!size || allocations_holding(to, size)),
            INVALID_VALUE);
    transfers_fill(to, size, pattern, pattern_size);
    return SUCCESS;
}

enum result runtime_set(void *to, int byte, size_t size) {
    return runtime_fill(to, size, &(unsigned char){(unsigned char)byte}, 1);
}

enum result runtime_set_box(struct pitched to, int byte, struct box box) {
    const struct box_side side = {.memory = to};
    size_t reach = transfers_reach(strided_of(&side), box);
    if (!reach) return SUCCESS;
    REQUIRE(holds_box(&side, box) && box.width <= to.pitch && allocations_holding(to.start, reach),
            INVALID_VALUE);
    transfers_fill_box(strided_of(&side), box, (unsigned char)byte);
    return SUCCESS;
}

enum result runtime_set_rows(void *to, size_t pitch, int byte, size_t width, size_t height) {
    return runtime_set_box((struct pitched){to, pitch, width, height}, byte, (struct box){width, height, 1});
}

#define IN_STREAM(call) (runtime_check_stream(stream) == SUCCESS ? (call) : INVALID_HANDLE)

enum result runtime_copy_in(void *to, const void *from, size_t size, enum direction direction,
                            const struct stream *stream) {
    return IN_STREAM(runtime_copy(to, from, size, direction));
}

enum result runtime_copy_rows_in(void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width,
                                 size_t height, enum direction direction, const struct stream *stream) {
    return IN_STREAM(runtime_copy_rows(to, to_pitch, from, from_pitch, width, height, direction));
}

enum result runtime_copy_box_in(const struct box_copy *box_copy, const struct stream *stream) {
    return IN_STREAM(runtime_copy_box(box_copy));
}

enum result runtime_copy_between_in(void *to, int to_device, const void *from, int from_device, size_t size,
                                    const struct stream *stream) {
    return IN_STREAM(runtime_copy_between(to, to_device, from, from_device, size));
}

enum result runtime_copy_to_symbol_in(const void *symbol, const void *from, size_t size, size_t offset,
                                      enum direction direction, const struct stream *stream) {
    return IN_STREAM(runtime_copy_to_symbol(symbol, from, size, offset, direction));
}

enum result runtime_copy_from_symbol_in(void *to, const void *symbol, size_t size, size_t offset,
                                        enum direction direction, const struct stream *stream) {
    return IN_STREAM(runtime_copy_from_symbol(to, symbol, size, offset, direction));
}

enum result runtime_set_in(void *to, int byte, size_t size, const struct stream *stream) {
    return IN_STREAM(runtime_set(to, byte, size));
}

enum result runtime_set_rows_in(void *to, size_t pitch, int byte, size_t width, size_t height,
                                const struct stream *stream) {
    return IN_STREAM(runtime_set_rows(to, pitch, byte, width, height));
}

enum result runtime_set_box_in(struct pitched to, int byte, struct box box, const struct stream *stream) {
    return IN_STREAM(runtime_set_box(to, byte, box));
}
