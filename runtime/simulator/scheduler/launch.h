/* A kernel launch, whose teams the launching thread and a pool of workers share out. */
#ifndef OFFCC_SIMULATOR_LAUNCH_H
#define OFFCC_SIMULATOR_LAUNCH_H

#include "runtime/simulator/events/events.h"
#include "runtime/simulator/image.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

struct launch {
    const struct sim_kernel *kernel;
    const void *arguments;
    int device;
    uint32_t teams[3], threads[3];
    uint32_t dynamic_shared_bytes;
    struct sim_about about;
    const struct sim_outputs *listed_outputs; /* or null */
    /* As in CUDA and HIP, barriers, shuffles and votes do not wait for threads that have left the kernel. */
    bool forgives_exits;
    bool has_no_directives; /* its reports must not advise OpenMP's clauses */
    void *grid_workspace;   /* of a cooperative launch: zeroed memory for its barrier */

    /* OpenCL's range. Other launches leave it zeroed. */
    uint32_t axes;          /* how many the program has given */
    uint32_t remainders[3]; /* the threads of the last team along each, if it has fewer than the others */
    uint64_t offsets[3];    /* of the global ids */

    /* The rest starts zeroed. */
    struct audience audience;
    struct race_launch *races; /* the race check's */
    struct outputs *outputs;   /* the bounds check's */
    uint64_t team_count;
    _Atomic uint64_t teams_taken;
    bool shuffled;
    uint64_t seed, first_team, team_stride;

    /* Under the pool's lock. */
    struct launch *next;
    unsigned workers_wanted, workers_busy;
};

static inline size_t kernel_argument_bytes(const struct sim_kernel *kernel) {
    if (!kernel->parameter_count) return 0;
    const struct sim_parameter *last = &kernel->parameters[kernel->parameter_count - 1];
    return (size_t)last->offset + last->size;
}

/* Reads OFFCC_SIM_SEED. Call it once, before any launch. */
void launch_set_up(void);

/* Returns when every team has finished. */
void launch_run(struct launch *launch);

/* The next number of a SplitMix64 sequence. */
static inline uint64_t random_next(uint64_t *state) {
    uint64_t bits = *state += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}

#endif
