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
    /* Only OpenCL tells the rest from the above; `struct launch` explains them. The first three have an x, a
       y and a z too, and an offset is two words, the low one first. */
    SIM_WHOLE_THREADS,
    SIM_REMAINDERS = SIM_WHOLE_THREADS + 3,
    SIM_OFFSETS = SIM_REMAINDERS + 3,
    SIM_AXES = SIM_OFFSETS + 6,
    SIM_ID_COUNT
};

/* How a shuffle names the lane to read from. */
enum sim_shuffle { SIM_SHUFFLE_INDEX, SIM_SHUFFLE_UP, SIM_SHUFFLE_DOWN, SIM_SHUFFLE_XOR };

/* How a warp's values are folded into one. */
enum sim_fold {
    SIM_FOLD_ADD,
    SIM_FOLD_AND,
    SIM_FOLD_OR,
    SIM_FOLD_XOR,
    SIM_FOLD_MIN,
    SIM_FOLD_MAX,
    SIM_FOLD_UNSIGNED_MIN,
    SIM_FOLD_UNSIGNED_MAX,
};

enum sim_rounding { SIM_TO_NEAREST, SIM_TO_ZERO, SIM_DOWNWARDS, SIM_UPWARDS };
enum sim_format { SIM_HALF, SIM_BRAIN_HALF, SIM_FLOAT, SIM_DOUBLE };
enum sim_operation { SIM_ADD, SIM_SUBTRACT, SIM_MULTIPLY, SIM_DIVIDE, SIM_FUSED, SIM_ROOT };

/* Checks are numbered below SIM_SITES, and a number's remainder by SIM_ACCESS_KINDS tells its kind. */
enum { SIM_SITES = 256, SIM_ACCESS_KINDS = 2 };

/* What an access or a fence does, as bits above the number of its site, or for its kind the lowest. */
enum sim_manner {
    SIM_READ,
    SIM_WRITE,
    SIM_ATOMIC = SIM_SITES, /* or volatile, which both vendors take for a relaxed atomic access */
    SIM_TEAM_SCOPE = SIM_ATOMIC << 1,
    SIM_ACQUIRES = SIM_ATOMIC << 2,
    SIM_RELEASES = SIM_ATOMIC << 3,
    SIM_ALSO_READS = SIM_ATOMIC << 4, /* an update, atomic or not */
    /* A plain write says what it writes, by one of these. */
    SIM_VALUE_IS_BYTES = SIM_ATOMIC << 5,
    SIM_VALUE_IS_SOURCE = SIM_ATOMIC << 6, /* the address of bytes that the write does not change */
    SIM_VALUE_IS_FILL = SIM_ATOMIC << 7,
    SIM_ONLY_MOVES = SIM_ATOMIC << 8,   /* what it reads is only stored again, and so may be padding */
    SIM_GIVES_UP = SIM_ATOMIC << 9,     /* the host frees the object at this address */
    SIM_READS_AHEAD = SIM_ATOMIC << 10, /* of what the thread will use, and so is no race */
    /* Three bits count the low bits of the address that the GPU needs to be zero. */
    SIM_ALIGNMENT = SIM_ATOMIC << 11,
};

enum { SIM_MOST_ALIGNMENT = 16 };

static inline uint32_t sim_alignment_of(uint32_t manner) {
    return 1U << manner / SIM_ALIGNMENT % 8;
}

/* Where an access is in the source. Either text may be null. */
struct sim_place {
    const char *line; /* "file:line" */
    const char *variable;
    uint32_t number; /* zero until the simulator numbers it */
};

#pragma GCC visibility push(default)

/* Retargeting turns this into a load. */
uint32_t __offcc_sim_id(uint32_t id) __attribute__((const));

/* Retargeting gives each call its own `site`. A barrier returns how many threads voted for it. */
uint32_t __offcc_sim_barrier(uint32_t site, uint32_t vote);
/* Waits until the rest of the warp has stopped too, and returns the lanes that stopped at this call. */
uint64_t __offcc_sim_converge(uint32_t site);
/* Comes before a volatile access. If that is to shared memory, it waits in the same way. */
void __offcc_sim_keep_step(uint32_t site, const void *address);
void __offcc_sim_rendezvous(void);

uint64_t __offcc_sim_ballot(uint64_t mask, uint32_t vote);
/* Unlike a vote, this orders the lanes' accesses to memory. */
void __offcc_sim_sync_lanes(uint64_t mask);
uint32_t __offcc_sim_shuffle_down(uint64_t mask, uint32_t value, uint32_t distance);
/* PTX's shfl.sync, whose `bounds` holds a segment mask above a clamp. The first tells whether the lane that
   it names is within them. */
uint32_t __offcc_sim_shuffle_is_within(uint32_t operand, uint32_t bounds, uint32_t mode);
uint32_t __offcc_sim_shuffle_ptx(uint64_t mask, uint32_t value, uint32_t operand, uint32_t bounds,
                                 uint32_t mode);
uint32_t __offcc_sim_shuffle(uint64_t mask, uint32_t value, uint32_t lane);
/* The lanes that have the caller's value. */
uint64_t __offcc_sim_match(uint64_t mask, uint32_t value);
uint32_t __offcc_sim_fold(uint64_t mask, uint32_t value, uint32_t operation);
/* The lanes of the caller's warp that were launched at all. */
uint64_t __offcc_sim_launched_lanes(void);

void __offcc_sim_wait_for_change(const uint32_t *word, uint32_t old);
void __offcc_sim_pause(void);
/* Follows each read that a spin loop could be waiting on, and now and then lets another thread run. */
void __offcc_sim_poll(void);

/* Retargeting puts this before an access to memory. `site` also has the bits of enum sim_manner. */
void __offcc_sim_access(void *address, uint64_t size, uint32_t site, struct sim_place *place, uint64_t value);
/* Follows each atomic access that reads. */
void __offcc_sim_atomic_done(void);
void __offcc_sim_fence(uint32_t manner);

/* These check bounds alone. `line` is "file:line", or null. */
void __offcc_sim_check(const void *address, uint64_t size, uint32_t site, const char *line);
void __offcc_sim_check_variable(const void *address, uint64_t size, uint32_t site, const char *line,
                                const void *variable, uint64_t variable_size);

/* At the head of a loop that could wait for another thread, and at its exits. Loops count from 1. */
void __offcc_sim_spin(uint32_t loop, const char *line);
void __offcc_sim_leave_spin(uint32_t loop);
/* On the way to such a loop. Lanes that have taken the same steps come to it together. */
void __offcc_sim_step(uint64_t step);

/* Counts what a thread's stack would hold on a GPU, which plans for so many bytes and can have `most`. The
   first returns the count before, for the second to put back. */
uint64_t __offcc_sim_grow_stack(uint64_t bytes, uint64_t planned, uint64_t most, const char *line);
void __offcc_sim_shrink_stack(uint64_t used);

/* Memory that stands in for a block of the device's heap, and back. With a null block it comes from what
   the program has added to the heap's size, and is null if that is used up. */
void *__offcc_sim_allocate(void *block, uint64_t size);
void *__offcc_sim_release(void *memory);

const void *__offcc_sim_stack_top(void);
const void *__offcc_sim_dispatch_packet(void);
const void *__offcc_sim_hidden_arguments(void);

/* As the CUDA driver's vprintf, for formats with no `*`. */
int __offcc_sim_print(const char *format, const char *arguments);

/* HIP's printf sends a format and then each value, all padded to whole words. The last part prints them. */
uint64_t __offcc_sim_begin_message(uint32_t is_error);
uint64_t __offcc_sim_add_to_message(uint64_t handle, const void *bytes, uint64_t size, uint32_t is_last);

/* Null unless the launch is cooperative. */
void *__offcc_sim_grid_workspace(void);
/* PTX may keep only the low bits of an address in shared memory. */
void *__offcc_sim_shared_pointer(uint32_t low_bits);

/* The first three give the bits of a number in the format. */
uint64_t __offcc_sim_round_real(double value, uint32_t format, uint32_t rounding);
uint64_t __offcc_sim_round_signed(int64_t value, uint32_t format, uint32_t rounding);
uint64_t __offcc_sim_round_unsigned(uint64_t value, uint32_t format, uint32_t rounding);
double __offcc_sim_operate(double a, double b, double c, uint32_t operation, uint32_t format,
                           uint32_t rounding);
/* PTX's fns. */
uint32_t __offcc_sim_find_bit(uint32_t mask, uint32_t base, int32_t offset);

uint64_t __offcc_sim_nanoseconds(void);
_Noreturn void __offcc_sim_exit(void); /* ends the calling thread */
_Noreturn void __offcc_sim_fail(const char *message);

#pragma GCC visibility pop

#endif
