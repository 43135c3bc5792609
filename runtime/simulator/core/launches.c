#include "runtime/simulator/core/launches.h"

#include "runtime/simulator/base/failure.h"
#include "runtime/simulator/core/devices.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

/* No type that a kernel takes is aligned to more. */
enum { ARGUMENT_ALIGNMENT = 256 };

struct launch launches_prepare(const struct function *function) {
    return (struct launch){.kernel = function->kernel,
                           .device = function->device,
                           .about = function->about,
                           .listed_outputs = function->outputs,
                           .teams = {1, 1, 1},
                           .threads = {1, 1, 1}};
}

unsigned launches_shared_room(const struct launch *launch) {
    unsigned all = devices_facts(launch->kernel->lanes)->shared_bytes_per_unit;
    return all - MIN(all, launch->about.shared_bytes);
}

enum misfit launches_check(const struct launch *launch, size_t most_dynamic_shared_bytes) {
    const uint32_t *teams = launch->teams, *threads = launch->threads;
    double size = (double)threads[0] * threads[1] * threads[2];
    if (size < 1 || size > (double)SIM_MAX_THREADS ||
        threads[2] > devices_facts(launch->kernel->lanes)->max_threads_z)
        return MISFIT_THREADS;
    if (!teams[0] || !teams[1] || !teams[2] || teams[0] > INT32_MAX || teams[1] > DEVICE_MAX_TEAMS_YZ ||
        teams[2] > DEVICE_MAX_TEAMS_YZ)
        return MISFIT_TEAMS;
    if (size > launch->kernel->max_threads) return MISFIT_KERNEL_BOUND;
    size_t room = MIN(most_dynamic_shared_bytes, launches_shared_room(launch));
    return launch->dynamic_shared_bytes > room ? MISFIT_SHARED_BYTES : FITS;
}

void *launches_pack(const struct sim_kernel *kernel, void *const *arguments) {
    for (uint32_t i = 0; i < kernel->parameter_count; i++)
        if (!arguments || !arguments[i]) return NULL;
    char *buffer =
        aligned_alloc(ARGUMENT_ALIGNMENT, (kernel_argument_bytes(kernel) | (ARGUMENT_ALIGNMENT - 1)) + 1);
    if (!buffer) sim_fail("out of memory");
    for (uint32_t i = 0; i < kernel->parameter_count; i++)
        memcpy(buffer + kernel->parameters[i].offset, arguments[i], kernel->parameters[i].size);
    return buffer;
}

unsigned launches_occupancy(const struct sim_kernel *kernel, unsigned threads, size_t dynamic_shared_bytes) {
    const struct device_facts *facts = devices_facts(kernel->lanes);
    if (!threads || threads > kernel->max_threads || dynamic_shared_bytes > facts->shared_bytes_per_unit)
        return 0;
    size_t shared =
        howmany(kernel->shared_bytes + dynamic_shared_bytes + facts->shared_reserve, facts->shared_granule) *
        facts->shared_granule;
    unsigned teams = MIN(facts->max_blocks, facts->max_warps / howmany(threads, facts->lanes));
    return shared ? (unsigned)MIN(teams, facts->shared_bytes_per_unit / shared) : teams;
}
