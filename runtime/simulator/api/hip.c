/* The calls of HIP that differ from CUDA's, with the layouts of HIP 5's structs. */
#include "runtime/simulator/api/runtime/runtime.h"
#include "runtime/simulator/base/memory.h"
#include "runtime/simulator/core/allocations.h"
#include "runtime/simulator/core/devices.h"
#include "runtime/simulator/core/launches.h"
#include "runtime/simulator/entries.h"

#include <stdio.h>

enum { VERSION = 50200000, COMMON_ATTRIBUTES = 89, FIRST_AMD_ATTRIBUTE = 10000, AMD_ATTRIBUTES = 17 };

/* hipDeviceProp_t */
struct properties {
    char name[256];
    size_t total_bytes, shared_bytes;
    int registers, lanes, max_threads, max_threads_along[3], max_teams_along[3];
    int kilohertz, memory_kilohertz, bus_bits;
    size_t constant_bytes;
    int major, minor, multiprocessors, l2_bytes, threads_per_unit, compute_mode, clock_kilohertz;
    unsigned features;
    int overlaps_kernels, pci_domain, pci_bus, pci_device;
    size_t shared_bytes_per_unit;
    int is_on_shared_board, maps_host_memory, processor_number;
    char processor[256];
    int is_integrated, launches_together, launches_across_devices, textures[7];
    void *flush_registers[2];
    size_t max_pitch, texture_alignment, pitch_alignment;
    int others[9], has_managed_memory, reads_managed_directly, shares_managed_memory, paging[2];
};

static enum result get_properties(struct properties *out, int device) {
    /* hipDeviceArch_t: all kinds of atomics, votes, shuffles, fences and grids, but no surfaces. */
    enum { FEATURES = 0xbfff };
    const struct device_facts *facts = devices_chosen();
    REQUIRE(out, INVALID_VALUE);
    REQUIRE(devices_have(device), INVALID_DEVICE);
    *out = (struct properties){
        .total_bytes = memory_capacity(),
        .shared_bytes = facts->shared_bytes,
        .registers = REGISTERS_OF_A_TEAM,
        .lanes = (int)facts->lanes,
        .max_threads = SIM_MAX_THREADS,
        .max_threads_along = {SIM_MAX_THREADS, SIM_MAX_THREADS, (int)facts->max_threads_z},
        .max_teams_along = {INT32_MAX, DEVICE_MAX_TEAMS_YZ, DEVICE_MAX_TEAMS_YZ},
        .kilohertz = CLOCK_KILOHERTZ,
        .memory_kilohertz = CLOCK_KILOHERTZ,
        .bus_bits = MEMORY_BUS_BITS,
        .constant_bytes = CONSTANT_BYTES,
        .major = (int)facts->major,
        .minor = (int)facts->minor,
        .multiprocessors = SIM_MULTIPROCESSORS,
        .l2_bytes = L2_CACHE_BYTES,
        .threads_per_unit = (int)(facts->max_warps * facts->lanes),
        .clock_kilohertz = CLOCK_KILOHERTZ,
        .features = FEATURES,
        .pci_bus = device,
        .shared_bytes_per_unit = facts->shared_bytes_per_unit,
        .maps_host_memory = true,
        .launches_together = true,
        .max_pitch = INT32_MAX,
        .texture_alignment = PITCH_ALIGNMENT,
        .pitch_alignment = PITCH_ALIGNMENT,
        .has_managed_memory = true,
        .shares_managed_memory = true,
    };
    (void)snprintf(out->name, sizeof out->name, "%s", facts->name);
    (void)snprintf(out->processor, sizeof out->processor, "%s", facts->processor);
    return SUCCESS;
}

static enum result get_attribute(int *value, unsigned attribute, int device) {
    REQUIRE(devices_have(device), INVALID_DEVICE);
    REQUIRE(attribute < COMMON_ATTRIBUTES || attribute - FIRST_AMD_ATTRIBUTE < AMD_ATTRIBUTES, INVALID_VALUE);
    return REPLY(value, runtime_attribute(API_HIP, (int)attribute, device));
}

static enum result initialize(unsigned flags) {
    REQUIRE(!flags, INVALID_VALUE);
    return SUCCESS;
}

static enum result get_version(int *version) {
    return REPLY(version, VERSION);
}

static enum result get_device(int *device, int ordinal) {
    REQUIRE(devices_have(ordinal), INVALID_DEVICE);
    return REPLY(device, ordinal);
}

static enum result get_capability(int *major, int *minor, int device) {
    REQUIRE(devices_have(device), INVALID_DEVICE);
    TRY(ANSWER(major, (int)devices_chosen()->major));
    return REPLY(minor, (int)devices_chosen()->minor);
}

static enum result get_name(char *name, int size, int device) {
    REQUIRE(devices_have(device), INVALID_DEVICE);
    REQUIRE(name && size > 0, INVALID_VALUE);
    (void)snprintf(name, (size_t)size, "%s", devices_chosen()->name);
    return SUCCESS;
}

static enum result get_total_memory(size_t *bytes, int device) {
    REQUIRE(devices_have(device), INVALID_DEVICE);
    return REPLY(bytes, memory_capacity());
}

static enum result get_uuid(char *uuid, int device) {
    REQUIRE(devices_have(device), INVALID_DEVICE);
    REQUIRE(uuid, INVALID_VALUE);
    devices_uuid(device, uuid);
    return SUCCESS;
}

/* HIP 5.2 gives this as the error's text too. */
static const char *get_error_name(int code) {
    return runtime_error_words(code)->hip_name;
}

/* hipFuncAttributes */
struct kernel_attributes {
    int binary_version, caches_all;
    size_t constant_bytes, local_bytes;
    int most_dynamic_shared_bytes, max_threads, registers, carveout, ptx_version;
    size_t shared_bytes;
};

static enum result get_kernel_attributes(struct kernel_attributes *out, const void *stub) {
    const struct kernel *kernel = runtime_find_kernel(stub);
    REQUIRE(kernel, INVALID_FUNCTION);
    const struct kernel_attributes attributes = {
        .binary_version = (int)(devices_chosen()->major * 10 + devices_chosen()->minor),
        .most_dynamic_shared_bytes = (int)kernel->most_dynamic_shared_bytes,
        .max_threads = (int)kernel->function->kernel->max_threads,
        .registers = REGISTERS_OF_A_THREAD,
        .carveout = kernel->carveout,
        .shared_bytes = kernel->function->kernel->shared_bytes,
    };
    return REPLY(out, attributes);
}

/* The largest of the sizes that keep most threads resident. */
static enum result get_best_block_size(int *teams, int *threads, const void *stub, size_t shared_bytes,
                                       int limit) {
    const struct kernel *kernel = runtime_find_kernel(stub);
    REQUIRE(kernel, INVALID_FUNCTION);
    REQUIRE(teams && threads && limit >= 0, INVALID_VALUE);
    const struct sim_kernel *code = kernel->function->kernel;
    unsigned size = limit && (unsigned)limit < code->max_threads ? (unsigned)limit : code->max_threads,
             most = 0;
    *teams = *threads = 0;
    for (; size; size = (size - 1) / code->lanes * code->lanes) {
        unsigned resident = launches_occupancy(code, size, shared_bytes);
        if (resident * size <= most) continue;
        most = resident * size;
        *teams = (int)resident * SIM_MULTIPROCESSORS;
        *threads = (int)size;
    }
    return SUCCESS;
}

static enum result launch_together(const void *stub, struct dim3 teams, struct dim3 threads, void **arguments,
                                   unsigned shared_bytes, const struct stream *stream) {
    return runtime_launch_together(stub, teams, threads, arguments, shared_bytes, stream);
}

static enum result launch_between(const void *stub, struct dim3 teams, struct dim3 threads, void **arguments,
                                  size_t shared_bytes, const struct stream *stream, struct event *start,
                                  struct event *end) {
    if (start) TRY(runtime_record_event(start, stream));
    TRY(runtime_launch(stub, teams, threads, arguments, shared_bytes, stream));
    return end ? runtime_record_event(end, stream) : SUCCESS;
}

/* All of a simulator's memory is coherent. */
static enum result allocate_with(void **out, size_t size, unsigned flags) {
    enum { FINE_GRAINED = 1 };
    REQUIRE(flags <= FINE_GRAINED, INVALID_VALUE);
    return runtime_allocate(out, size);
}

/* hipPointerAttribute_t */
struct pointer_attributes {
    enum { OF_HOST, OF_DEVICE } type;
    int device;
    const void *on_device, *on_host;
    int is_managed;
    unsigned flags;
};

static enum result get_pointer_attributes(struct pointer_attributes *out, const void *memory) {
    const struct region *region = allocations_holding(memory, 1);
    REQUIRE(region, INVALID_VALUE);
    struct pointer_attributes found = {OF_HOST, region->maker, memory, memory, region->use == USE_MANAGED, 0};
    if (region->device != EVERY_DEVICE)
        found = (struct pointer_attributes){.type = OF_DEVICE, .device = region->device, .on_device = memory};
    return REPLY(out, found);
}

static enum result get_address_range(void **start, size_t *size, const void *memory) {
    const struct region *region = allocations_holding(memory, 1);
    REQUIRE(region && region->kind == REGION_ALLOCATION, NOT_FOUND);
    if (start) *start = span_memory(region->span);
    if (size) *size = region->span.size;
    return SUCCESS;
}

/* Unlike cudaFree, it takes pinned memory too. */
static enum result free_any(void *memory) {
    return memory ? runtime_note(allocations_end(memory, ALLOCATED_USES)) : SUCCESS;
}

#define DIRECTED_COPIES(name, direction)                                                                     \
    static enum result name##_in(void *to, const void *from, size_t size, const struct stream *stream) {     \
        return runtime_copy_in(to, from, size, direction, stream);                                           \
    }                                                                                                        \
    static enum result name(void *to, const void *from, size_t size) {                                       \
        return runtime_copy(to, from, size, direction);                                                      \
    }

DIRECTED_COPIES(copy_into, HOST_TO_DEVICE)
DIRECTED_COPIES(copy_out, DEVICE_TO_HOST)
DIRECTED_COPIES(copy_within, DEVICE_TO_DEVICE)

static enum result set_shorts(void *to, uint16_t value, size_t count) {
    return runtime_fill(to, count, &value, sizeof value);
}

static enum result set_shorts_in(void *to, uint16_t value, size_t count, const struct stream *stream) {
    TRY(runtime_check_stream(stream));
    return set_shorts(to, value, count);
}

static enum result set_words(void *to, uint32_t value, size_t count) {
    return runtime_fill(to, count, &value, sizeof value);
}

static enum result set_words_in(void *to, uint32_t value, size_t count, const struct stream *stream) {
    TRY(runtime_check_stream(stream));
    return set_words(to, value, count);
}

static void register_managed(struct binary *binary, void **pointer, const void *first_value, const char *name,
                             size_t size) {
    (void)first_value;
    runtime_register_managed(binary, pointer, name, size);
}

#pragma GCC visibility push(default)
/* NOLINTNEXTLINE(misc-use-internal-linkage): stubs.c finds it */
const struct sim_entry __offcc_sim_hip_entries[] = {SIM_HIP_ENTRIES(SIM_ENTRY_ROW){0}};
#pragma GCC visibility pop
