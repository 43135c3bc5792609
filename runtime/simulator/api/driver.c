/* The part of the CUDA driver API that libomptarget's plugin uses. All work is done by the time its call
   returns, so streams and events have nothing to wait for. */
#include "runtime/simulator/base/failure.h"
#include "runtime/simulator/base/memory.h"
#include "runtime/simulator/checks/bounds.h"
#include "runtime/simulator/checks/stacks.h"
#include "runtime/simulator/core/allocations.h"
#include "runtime/simulator/core/devices.h"
#include "runtime/simulator/core/launches.h"
#include "runtime/simulator/core/transfers.h"
#include "runtime/simulator/events/directives.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum { DRIVER_VERSION = 13000, MAX_THREADS_Z = 64 };
enum { ATTRIBUTE_WARP_SIZE = 10, FUNCTION_MAX_THREADS = 0, FUNCTION_SHARED_BYTES = 1 };
enum { EXTRA_END, EXTRA_BUFFER, EXTRA_BUFFER_SIZE };

/* By CUdevice_attribute. Any other reads as 0. */
static const struct {
    int attribute, value;
} device_attributes[] = {
    {1, SIM_MAX_THREADS},              /* threads in a block */
    {2, SIM_MAX_THREADS},              /* ... along x */
    {3, SIM_MAX_THREADS},              /* ... along y */
    {4, MAX_THREADS_Z},                /* ... along z */
    {5, INT32_MAX},                    /* blocks along x */
    {6, DEVICE_MAX_TEAMS_YZ},          /* ... along y */
    {7, DEVICE_MAX_TEAMS_YZ},          /* ... along z */
    {8, SIM_MAX_DYNAMIC_SHARED_BYTES}, /* shared memory of a block */
    {16, 16},                          /* multiprocessors */
    {39, 2 * SIM_MAX_THREADS},         /* threads on a multiprocessor */
    {75, 9},                           /* compute capability, as images are disguised */
};

/* A context is the address of its device's byte. */
static char contexts[MAX_DEVICES];

/* The plugin wants handles that are not null, and never looks behind them. */
static enum result make_handle(void **handle) {
    static char nothing;
    *handle = &nothing;
    return SUCCESS;
}

static enum result answer(int *out, int value) {
    *out = value;
    return SUCCESS;
}

static enum result allocate(void **out, size_t size) {
    return allocations_new(out, size, USE_DEVICE, devices_current);
}

static enum result allocate_pinned(void **out, size_t size) {
    return allocations_new(out, size, USE_PINNED, devices_current);
}

static enum result allocate_managed(void **out, size_t size) {
    return allocations_new(out, size, USE_MANAGED, devices_current);
}

static enum result release(void *memory) {
    return memory ? allocations_end(memory, ALLOCATED_USES) : SUCCESS;
}

static enum result copy(void *to, const void *from, size_t size) {
    transfers_copy(to, from, size);
    return SUCCESS;
}

static enum result accept(void) {
    return SUCCESS;
}

static enum result refuse(void) {
    return NOT_SUPPORTED;
}

static void check_shape(const struct launch *launch) {
    const uint32_t *teams = launch->teams, *threads = launch->threads;
    const struct sim_kernel *kernel = launch->kernel;
    enum misfit misfit = launches_check(launch, SIM_MAX_DYNAMIC_SHARED_BYTES);
    if (misfit == MISFIT_THREADS || misfit == MISFIT_KERNEL_BOUND)
        sim_fail("kernel %s: cannot launch teams of %u x %u x %u threads; it takes 1 to %u", kernel->name,
                 threads[0], threads[1], threads[2], kernel->max_threads);
    if (misfit == MISFIT_TEAMS)
        sim_fail("kernel %s: cannot launch %u x %u x %u teams", kernel->name, teams[0], teams[1], teams[2]);
    if (misfit == MISFIT_SHARED_BYTES)
        sim_fail("kernel %s: cannot give a team %u bytes of dynamic shared memory; the most is %u",
                 kernel->name, launch->dynamic_shared_bytes,
                 MIN((unsigned)SIM_MAX_DYNAMIC_SHARED_BYTES, launches_shared_room(launch)));
}

static const void *find_arguments(const struct sim_kernel *kernel, void *const *extra) {
    const void *buffer = NULL;
    size_t size = 0;
    for (; extra && (uintptr_t)extra[0] != EXTRA_END; extra += 2) {
        if ((uintptr_t)extra[0] == EXTRA_BUFFER) buffer = extra[1];
        if ((uintptr_t)extra[0] == EXTRA_BUFFER_SIZE) size = *(const size_t *)extra[1];
    }
    if (size < kernel_argument_bytes(kernel))
        sim_fail("kernel %s: it takes %zu bytes of arguments, but the launch gives %zu", kernel->name,
                 kernel_argument_bytes(kernel), size);
    return buffer;
}

/* NOLINTBEGIN(misc-use-internal-linkage): dlsym finds these */
#pragma GCC visibility push(default)

void __offcc_sim_attach(unsigned lanes, bool unified_memory) {
    if (!devices_chosen()) {
        devices_start();
        /* libomptarget's pool of small blocks would hide where each ends, and reuse them without garbage. */
        setenv("LIBOMPTARGET_MEMORY_MANAGER_THRESHOLD", "0", false);
    }
    devices_choose(lanes);
    if (unified_memory) bounds_allow_host_memory();
}

enum result cuGetErrorString(enum result result, const char **text) {
    *text = result == OUT_OF_MEMORY   ? "out of memory"
            : result == NOT_FOUND     ? "named symbol not found"
            : result == NOT_SUPPORTED ? "not supported by the offcc simulator"
                                      : "invalid argument";
    return SUCCESS;
}

enum result cuDriverGetVersion(int *version) {
    return answer(version, DRIVER_VERSION);
}

enum result cuDeviceGetCount(int *count) {
    return answer(count, devices_count());
}

enum result cuDeviceGet(int *device, int ordinal) {
    return devices_have(ordinal) ? answer(device, ordinal) : INVALID_DEVICE;
}

enum result cuCtxGetDevice(int *device) {
    return answer(device, devices_current);
}

enum result cuDevicePrimaryCtxRetain(char **context, int device) {
    if (!devices_have(device)) return INVALID_DEVICE;
    *context = &contexts[device];
    return SUCCESS;
}

enum result cuCtxSetCurrent(const char *context) {
    devices_current = context ? (int)(context - contexts) : 0;
    return SUCCESS;
}

enum result cuDeviceCanAccessPeer(int *can) {
    return answer(can, 0);
}

enum result cuDeviceGetName(char *name, int size) {
    (void)snprintf(name, (size_t)size, "%s", devices_chosen()->name);
    return SUCCESS;
}

enum result cuDeviceGetUuid(char *uuid, int device) {
    devices_uuid(device, uuid);
    return SUCCESS;
}

enum result cuDeviceTotalMem_v2(size_t *size) {
    *size = memory_capacity();
    return SUCCESS;
}

enum result cuDeviceGetAttribute(int *value, int attribute) {
    if (attribute == ATTRIBUTE_WARP_SIZE) return answer(value, (int)devices_chosen()->lanes);
    for (size_t i = 0; i < sizeof device_attributes / sizeof *device_attributes; i++)
        if (device_attributes[i].attribute == attribute) return answer(value, device_attributes[i].value);
    return answer(value, 0);
}

enum result cuDevicePrimaryCtxGetState(int device, unsigned *flags, int *active) {
    (void)device;
    *flags = 0;
    return answer(active, 0);
}

enum result cuCtxGetLimit(size_t *limit) {
    *limit = SIM_STACK_BYTES;
    return SUCCESS;
}

enum result cuCtxSetLimit(int limit, size_t value) {
    enum { LIMIT_STACK };
    if (limit == LIMIT_STACK) stacks_allow(value);
    return SUCCESS;
}

enum result cuModuleLoadDataEx(struct module **module, const void *image) {
    *module = module_load(image, devices_current);
    return SUCCESS;
}

enum result cuModuleUnload(struct module *module) {
    module_unload(module);
    return SUCCESS;
}

enum result cuModuleGetFunction(const struct function **function, struct module *module, const char *name) {
    *function = module_function(module, name);
    return *function ? SUCCESS : NOT_FOUND;
}

enum result cuModuleGetGlobal_v2(void **address, size_t *size, struct module *module, const char *name) {
    size_t found_size;
    void *found = module_variable(module, name, &found_size);
    if (!found) return NOT_FOUND;
    if (address) *address = found;
    if (size) *size = found_size;
    return SUCCESS;
}

enum result cuFuncGetAttribute(int *value, int attribute, const struct function *function) {
    const struct sim_kernel *kernel = function->kernel;
    if (attribute == FUNCTION_MAX_THREADS) return answer(value, (int)kernel->max_threads);
    return answer(value, attribute == FUNCTION_SHARED_BYTES ? (int)kernel->shared_bytes : 0);
}

enum result cuFuncGetParamInfo(const struct function *function, size_t index, size_t *offset, size_t *size) {
    const struct sim_kernel *kernel = function->kernel;
    if (index >= kernel->parameter_count) return INVALID_VALUE;
    *offset = kernel->parameters[index].offset;
    if (size) *size = kernel->parameters[index].size;
    return SUCCESS;
}

enum result cuLaunchKernel(const struct function *function, unsigned teams_x, unsigned teams_y,
                           unsigned teams_z, unsigned threads_x, unsigned threads_y, unsigned threads_z,
                           unsigned dynamic_shared_bytes, void *stream, void **parameters, void **extra) {
    (void)stream;
    if (parameters) return NOT_SUPPORTED;
    struct launch launch = launches_prepare(function);
    launch.arguments = find_arguments(function->kernel, extra);
    memcpy(launch.teams, (uint32_t[]){teams_x, teams_y, teams_z}, sizeof launch.teams);
    memcpy(launch.threads, (uint32_t[]){threads_x, threads_y, threads_z}, sizeof launch.threads);
    launch.dynamic_shared_bytes = dynamic_shared_bytes;
    check_shape(&launch);
    directives_announce_mappings();
    launch_run(&launch);
    return SUCCESS;
}

enum result cuLaunchHostFunc(void *stream, void (*function)(void *), void *argument) {
    (void)stream;
    function(argument);
    return SUCCESS;
}

enum result cuMemsetD8Async(void *memory, unsigned char value, size_t count) {
    transfers_fill(memory, count, &value, 1);
    return SUCCESS;
}

/* Arguments beyond those that `function` takes, such as flags and streams, do not matter here. */
#define SERVE(name, function) extern __typeof__(function)(name) __attribute__((alias(#function)))

SERVE(cuEventCreate, make_handle);
SERVE(cuStreamCreate, make_handle);

SERVE(cuMemAlloc_v2, allocate);
SERVE(cuMemAllocAsync, allocate);
SERVE(cuMemAllocHost_v2, allocate_pinned);
SERVE(cuMemAllocManaged, allocate_managed);
SERVE(cuMemFree_v2, release);
SERVE(cuMemFreeAsync, release);
SERVE(cuMemFreeHost, release);

SERVE(cuMemcpyDtoDAsync_v2, copy);
SERVE(cuMemcpyDtoH_v2, copy);
SERVE(cuMemcpyDtoHAsync_v2, copy);
SERVE(cuMemcpyHtoD_v2, copy);
SERVE(cuMemcpyHtoDAsync_v2, copy);

SERVE(cuDevicePrimaryCtxRelease_v2, accept);
SERVE(cuDevicePrimaryCtxSetFlags_v2, accept);
SERVE(cuEventDestroy, accept);
SERVE(cuEventQuery, accept);
SERVE(cuEventRecord, accept);
SERVE(cuEventSynchronize, accept);
SERVE(cuFuncSetAttribute, accept);
SERVE(cuInit, accept);
SERVE(cuStreamDestroy_v2, accept);
SERVE(cuStreamQuery, accept);
SERVE(cuStreamSynchronize, accept);
SERVE(cuStreamWaitEvent, accept);

/* The plugin gives up on a driver that lacks any of these, though OpenMP programs never reach them. */
SERVE(cuCtxEnablePeerAccess, refuse);
SERVE(cuMemAddressFree, refuse);
SERVE(cuMemAddressReserve, refuse);
SERVE(cuMemcpyPeerAsync, refuse);
SERVE(cuMemCreate, refuse);
SERVE(cuMemGetAllocationGranularity, refuse);
SERVE(cuMemGetInfo, refuse);
SERVE(cuMemMap, refuse);
SERVE(cuMemRelease, refuse);
SERVE(cuMemSetAccess, refuse);
SERVE(cuMemsetD16Async, refuse);
SERVE(cuMemsetD2D16Async, refuse);
SERVE(cuMemsetD2D32Async, refuse);
SERVE(cuMemsetD2D8Async, refuse);
SERVE(cuMemsetD32Async, refuse);
SERVE(cuMemUnmap, refuse);
SERVE(cuOccupancyMaxPotentialBlockSize, refuse);
SERVE(cuStreamAddCallback, refuse);

#pragma GCC visibility pop
/* NOLINTEND(misc-use-internal-linkage) */
