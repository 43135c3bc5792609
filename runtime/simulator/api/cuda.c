/* The calls of CUDA's runtime that differ from HIP's, with the layouts of CUDA 13's structs. */
#include "runtime/simulator/api/runtime/runtime.h"
#include "runtime/simulator/base/memory.h"
#include "runtime/simulator/core/allocations.h"
#include "runtime/simulator/core/devices.h"
#include "runtime/simulator/core/launches.h"
#include "runtime/simulator/entries.h"

#include <stdio.h>

enum { VERSION = 13000, ATTRIBUTES = 148 };

/* cudaDeviceProp */
struct properties {
    char name[256], uuid[DEVICE_UUID_BYTES], luid[12];
    size_t total_bytes, shared_bytes;
    int registers, lanes;
    size_t max_pitch;
    int max_threads, max_threads_along[3], max_teams_along[3];
    size_t constant_bytes;
    int major, minor;
    size_t texture_alignment, pitch_alignment;
    int multiprocessors, is_integrated, maps_host_memory, textures_and_surfaces[39];
    size_t surface_alignment;
    int overlaps_kernels, has_ecc, pci_bus, pci_device, pci_domain, is_tcc, copy_engines, has_one_space;
    int bus_bits, l2_bytes, persisting_l2_bytes, threads_per_unit, has_priorities, l1_caches[2];
    size_t shared_bytes_per_unit;
    int registers_per_unit, has_managed_memory, boards[2], has_host_atomics, reads_pageable_memory;
    int shares_managed_memory, preempts, keeps_registered_addresses, launches_together;
    size_t most_shared_bytes;
    int paging[2], teams_per_unit, access_window_bytes;
    size_t shared_reserve;
    int registers_host_memory, sparse_and_interop[3], has_pools, rest[71];
};

static enum result get_properties(struct properties *out, int device) {
    const struct device_facts *facts = devices_chosen();
    REQUIRE(out, INVALID_VALUE);
    REQUIRE(devices_have(device), INVALID_DEVICE);
    *out = (struct properties){
        .total_bytes = memory_capacity(),
        .shared_bytes = facts->shared_bytes,
        .registers = REGISTERS_OF_A_TEAM,
        .lanes = (int)facts->lanes,
        .max_pitch = INT32_MAX,
        .max_threads = SIM_MAX_THREADS,
        .max_threads_along = {SIM_MAX_THREADS, SIM_MAX_THREADS, (int)facts->max_threads_z},
        .max_teams_along = {INT32_MAX, DEVICE_MAX_TEAMS_YZ, DEVICE_MAX_TEAMS_YZ},
        .constant_bytes = CONSTANT_BYTES,
        .major = (int)facts->major,
        .minor = (int)facts->minor,
        .texture_alignment = PITCH_ALIGNMENT,
        .pitch_alignment = PITCH_ALIGNMENT,
        .multiprocessors = SIM_MULTIPROCESSORS,
        .maps_host_memory = true,
        .pci_bus = device,
        .copy_engines = 1,
        .has_one_space = true,
        .bus_bits = MEMORY_BUS_BITS,
        .l2_bytes = L2_CACHE_BYTES,
        .threads_per_unit = (int)(facts->max_warps * facts->lanes),
        .has_priorities = true,
        .l1_caches = {true, true},
        .shared_bytes_per_unit = facts->shared_bytes_per_unit,
        .registers_per_unit = (int)facts->register_file,
        .has_managed_memory = true,
        .shares_managed_memory = true,
        .keeps_registered_addresses = true,
        .launches_together = true,
        .most_shared_bytes = devices_most_shared_bytes(facts),
        .teams_per_unit = (int)facts->max_blocks,
        .shared_reserve = facts->shared_reserve,
        .registers_host_memory = true,
        .has_pools = true,
    };
    (void)snprintf(out->name, sizeof out->name, "%s", facts->name);
    devices_uuid(device, out->uuid);
    return SUCCESS;
}

static enum result get_attribute(int *value, int attribute, int device) {
    REQUIRE(devices_have(device), INVALID_DEVICE);
    REQUIRE(attribute > 0 && attribute < ATTRIBUTES, INVALID_VALUE);
    return REPLY(value, runtime_attribute(API_CUDA, attribute, device));
}

static enum result get_version(int *version) {
    return REPLY(version, VERSION);
}

static enum result initialize_device(int device, unsigned device_flags, unsigned has_flags) {
    REQUIRE(devices_have(device), INVALID_DEVICE);
    REQUIRE(has_flags <= true, INVALID_VALUE);
    return has_flags ? runtime_set_flags_of(device, device_flags) : SUCCESS;
}

/* CUDA counts these from 1. */
static enum result get_link_attribute(int *value, unsigned attribute, int device, int peer) {
    return runtime_get_link_attribute(value, attribute - 1, device, peer);
}

static const char *get_error_name(int code) {
    return runtime_error_words(code)->cuda_name;
}

static const char *get_error_text(int code) {
    return runtime_error_words(code)->text;
}

/* cudaFuncAttributes */
struct kernel_attributes {
    size_t shared_bytes, constant_bytes, local_bytes;
    int max_threads, registers, ptx_version, binary_version, caches_all, most_dynamic_shared_bytes, carveout;
    int rest[22];
};

static enum result get_kernel_attributes(struct kernel_attributes *out, const void *stub) {
    const struct kernel *kernel = runtime_find_kernel(stub);
    REQUIRE(kernel, INVALID_FUNCTION);
    int version = (int)(devices_chosen()->major * 10 + devices_chosen()->minor);
    const struct kernel_attributes attributes = {
        .shared_bytes = kernel->function->kernel->shared_bytes,
        .max_threads = (int)kernel->function->kernel->max_threads,
        .registers = REGISTERS_OF_A_THREAD,
        .ptx_version = version,
        .binary_version = version,
        .most_dynamic_shared_bytes = (int)kernel->most_dynamic_shared_bytes,
        .carveout = kernel->carveout,
    };
    return REPLY(out, attributes);
}

static enum result get_kernel_name(const char **name, const void *stub) {
    const struct kernel *kernel = runtime_find_kernel(stub);
    REQUIRE(kernel, INVALID_FUNCTION);
    return REPLY(name, kernel->function->kernel->name);
}

static enum result get_parameter(const void *stub, size_t index, size_t *offset, size_t *size) {
    const struct kernel *kernel = runtime_find_kernel(stub);
    REQUIRE(kernel, INVALID_FUNCTION);
    const struct sim_kernel *code = kernel->function->kernel;
    REQUIRE(index < code->parameter_count, INVALID_VALUE);
    if (size) *size = code->parameters[index].size;
    return REPLY(offset, code->parameters[index].offset);
}

static enum result get_spare_shared_bytes(size_t *bytes, const void *stub, int teams, int threads) {
    const struct kernel *kernel = runtime_find_kernel(stub);
    REQUIRE(kernel, INVALID_FUNCTION);
    const struct sim_kernel *code = kernel->function->kernel;
    REQUIRE(teams > 0 && threads > 0 && launches_occupancy(code, (unsigned)threads, 0) >= (unsigned)teams,
            INVALID_VALUE);
    size_t spare = kernel->most_dynamic_shared_bytes;
    while (launches_occupancy(code, (unsigned)threads, spare) < (unsigned)teams)
        spare--;
    return REPLY(bytes, spare);
}

/* cudaLaunchConfig_t */
struct launch_configuration {
    struct dim3 teams, threads;
    size_t shared_bytes;
    const struct stream *stream;
    const struct launch_attribute {
        int id, padding, value[16];
    } *attributes;
    unsigned attribute_count;
};

static enum result launch_configured(const struct launch_configuration *launch, const void *stub,
                                     void **arguments) {
    /* The hints are for caches, priorities, and starting before an earlier kernel has ended. */
    enum {
        COOPERATIVE = 2,
        HINTS = 1 << 0 | 1 << 1 | 1 << 6 | 1 << 8 | 1 << 9 | 1 << 10 | 1 << 14,
        IDS = 17
    };
    REQUIRE(launch && (launch->attributes || !launch->attribute_count), INVALID_VALUE);
    bool is_together = false;
    for (unsigned i = 0; i < launch->attribute_count; i++) {
        const struct launch_attribute *attribute = &launch->attributes[i];
        REQUIRE(attribute->id >= 0 && attribute->id < IDS, INVALID_VALUE);
        if (attribute->id == COOPERATIVE)
            is_together = attribute->value[0];
        else
            REQUIRE(HINTS >> attribute->id & 1, NOT_SUPPORTED);
    }
    return (is_together ? runtime_launch_together : runtime_launch)(
        stub, launch->teams, launch->threads, arguments, launch->shared_bytes, launch->stream);
}

/* cudaPointerAttributes */
struct pointer_attributes {
    enum { UNREGISTERED, OF_HOST, OF_DEVICE, MANAGED } type;
    int device;
    const void *on_device, *on_host;
    long reserved[8];
};

static enum result get_pointer_attributes(struct pointer_attributes *out, const void *memory) {
    enum { NO_DEVICE = -2 };
    const struct region *region = allocations_holding(memory, 1);
    struct pointer_attributes found = {.type = UNREGISTERED, .device = NO_DEVICE, .on_host = memory};
    if (region && region->device != EVERY_DEVICE)
        found = (struct pointer_attributes){.type = OF_DEVICE, .device = region->device, .on_device = memory};
    else if (region)
        found = (struct pointer_attributes){.type = region->use == USE_MANAGED ? MANAGED : OF_HOST,
                                            .device = region->maker,
                                            .on_device = memory,
                                            .on_host = memory};
    return REPLY(out, found);
}

/* cudaMemcpy3DPeerParms */
struct box_between {
    struct box_side from;
    int from_device;
    struct box_side to;
    int to_device;
    struct box box;
};

static enum result copy_box_between_in(const struct box_between *copy, const struct stream *stream) {
    REQUIRE(copy, INVALID_VALUE);
    REQUIRE(devices_have(copy->from_device) && devices_have(copy->to_device), INVALID_DEVICE);
    return runtime_copy_box_in(&(struct box_copy){copy->from, copy->to, copy->box, DEVICE_TO_DEVICE}, stream);
}

static enum result copy_box_between(const struct box_between *copy) {
    return copy_box_between_in(copy, NULL);
}

/* The attributes say where the memory is and when it may be read, which is at once. */
static enum result copy_batch(void *const *to, const void *const *from, const size_t *sizes, size_t count,
                              const void *attributes, const size_t *firsts, size_t attribute_count,
                              const struct stream *stream) {
    REQUIRE(to && from && sizes && attributes && firsts && attribute_count && attribute_count <= count &&
                stream,
            INVALID_VALUE);
    for (size_t i = 0; i < count; i++)
        TRY(runtime_copy_in(to[i], from[i], sizes[i], ANY_DIRECTION, stream));
    return SUCCESS;
}

static int device_at(struct location location) {
    return location.type == ON_DEVICE ? location.id : location.type == NOWHERE ? MAX_DEVICES : THE_HOST;
}

static enum result prefetch(const void *memory, size_t size, struct location location, unsigned flags,
                            const struct stream *stream) {
    REQUIRE(!flags, INVALID_VALUE);
    return runtime_prefetch(memory, size, device_at(location), stream);
}

static enum result advise(const void *memory, size_t size, unsigned advice, struct location location) {
    return runtime_advise(memory, size, advice, device_at(location));
}

static void register_managed(struct binary *binary, void **pointer, const char *address, const char *name,
                             int is_extern, size_t size) {
    (void)address;
    (void)is_extern;
    runtime_register_managed(binary, pointer, name, size);
}

/* Managed variables have their memory as soon as they are registered. */
static bool is_module_ready(void) {
    return true;
}

#pragma GCC visibility push(default)
/* NOLINTNEXTLINE(misc-use-internal-linkage): stubs.c finds it */
const struct sim_entry __offcc_sim_cuda_entries[] = {SIM_CUDA_ENTRIES(SIM_ENTRY_ROW){0}};
#pragma GCC visibility pop
