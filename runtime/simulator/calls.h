/* What device code calls in the simulator. */
#ifndef OFFCC_SIMULATOR_CALLS_H
#define OFFCC_SIMULATOR_CALLS_H

#include <stdint.h>

/* What a thread knows of its place in the launch. Each of the first four has an x, a y and a z. */
enum sim_id {
    SIM_THREAD = 0,
    SIM_THREADS = 3,
    SIM_TEAM = 6,
    SIM_TEAMS = 9,
    SIM_RANK = 12, /* the thread's number in its team, counted over all three dimensions */
    SIM_DYNAMIC_SHARED_BYTES,
    SIM_ID_COUNT
};

/* How a shuffle names the lane to read from. */
enum sim_shuffle { SIM_SHUFFLE_INDEX, SIM_SHUFFLE_UP, SIM_SHUFFLE_DOWN, SIM_SHUFFLE_XOR };

/* Checks are numbered below SIM_SITES, and a number's remainder by SIM_ACCESS_KINDS tells its kind. */
enum sim_access { SIM_READ, SIM_WRITE, SIM_ACCESS_KINDS };
enum { SIM_SITES = 256 };

#pragma GCC visibility push(default)

/* Retargeting turns this into a load. */
uint32_t __offcc_sim_id(uint32_t id) __attribute__((const));

/* Retargeting gives each call its own `site`. A barrier returns how many threads voted for it. */
uint32_t __offcc_sim_barrier(uint32_t site, uint32_t vote);
/* Waits until the rest of the warp has stopped too, and returns the lanes that stopped at this call. */
uint64_t __offcc_sim_converge(uint32_t site);
void __offcc_sim_rendezvous(void);

uint64_t __offcc_sim_ballot(uint64_t mask, uint32_t vote);
uint32_t __offcc_sim_shuffle_down(uint64_t mask, uint32_t value, uint32_t distance);
/* PTX's shfl.sync, whose `bounds` holds a segment mask above a clamp. */
uint32_t __offcc_sim_shuffle_ptx(uint64_t mask, uint32_t value, uint32_t operand, uint32_t bounds,
                                 uint32_t mode);
uint32_t __offcc_sim_shuffle(uint64_t mask, uint32_t value, uint32_t lane);
/* The lanes of the caller's warp that were launched at all. */
uint64_t __offcc_sim_launched_lanes(void);

void __offcc_sim_wait_for_change(const uint32_t *word, uint32_t old);
void __offcc_sim_pause(void);
/* Follows each read that a spin loop could be waiting on, and now and then lets another thread run. */
void __offcc_sim_poll(void);

/* Retargeting puts one of these before an access to memory. `line` is "file:line", or null. */
void __offcc_sim_check(const void *address, uint64_t size, uint32_t site, const char *line);
void __offcc_sim_check_variable(const void *address, uint64_t size, uint32_t site, const char *line,
                                const void *variable, uint64_t variable_size);

const void *__offcc_sim_stack_top(void);
const void *__offcc_sim_dispatch_packet(void);
const void *__offcc_sim_hidden_arguments(void);

/* As the CUDA driver's vprintf, for formats with no `*`. */
int __offcc_sim_print(const char *format, const char *arguments);

uint64_t __offcc_sim_nanoseconds(void);
_Noreturn void __offcc_sim_fail(const char *message);

#pragma GCC visibility pop

#endif
