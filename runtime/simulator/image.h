/* What retargeting leaves in an image for the simulator to find. */
#ifndef OFFCC_SIMULATOR_IMAGE_H
#define OFFCC_SIMULATOR_IMAGE_H

#include <stdbool.h>
#include <stdint.h>

/* Each kernel's `struct sim_kernel` is exported under the kernel's name plus this. */
#define SIM_KERNEL_SUFFIX ".kernel"

/* Its `struct sim_about` is under its name plus this, except in the images of offcc 0.1.0. */
#define SIM_ABOUT_SUFFIX ".about"

/* Its `struct sim_outputs` is under its name plus this, if it writes through no other pointers than those. */
#define SIM_OUTPUTS_SUFFIX ".outputs"

/* A managed variable's own name is that of a pointer to it. Its first value is under its name plus this. */
#define SIM_MANAGED_SUFFIX ".managed"

/* Kernels that run the image's constructors and destructors, where it has any. */
#define SIM_CONSTRUCTORS "__offcc_constructors"
#define SIM_DESTRUCTORS "__offcc_destructors"

/* A thread-local array of the simulator's, indexed by `enum sim_id`. */
#define SIM_IDS "__offcc_sim_ids"

/* A thread-local string of the simulator's: the "file:line" of what last made a stack grow. */
#define SIM_STACK_LINE "__offcc_sim_stack_line"

/* A thread-local int32_t of the simulator's. Each quick check takes one from it, and fails below zero. */
#define SIM_TURN_LEFT "__offcc_sim_turn_left"

/* A thread-local pointer of the simulator's, to what each site of a check last found to be allowed. */
#define SIM_BOUNDS "__offcc_sim_bounds"

struct sim_bounds {
    uint64_t start, end;
};

/* An image of OpenCL kernels describes them in this section, as texts that each end in a NUL; numbers are
   decimal. the image     the version, its lanes, the bytes of its global variables, and a count of kernels
     each kernel   its name, its attributes, 1 if it needs whole work-groups, the three sizes that it requires
   or zeros, and a count of parameters each of those its address space (0 private, 1 global, 2 constant, 3
   local), access, type, qualifiers and name */
#define SIM_SIGNATURES_SECTION ".offcc.signatures"
enum { SIM_SIGNATURES_VERSION = 1 };

/* An image exports this if its source requires unified shared memory. */
#define SIM_UNIFIED_MEMORY "__offcc_unified_memory"

enum {
    SIM_MAX_THREADS = 1024,
    /* Few, so that all the teams that a device can hold at once can each have a host thread. */
    SIM_MULTIPROCESSORS = 8,
    SIM_MAX_DYNAMIC_SHARED_BYTES = 64 << 10,
    SIM_STACK_BYTES = 1 << 20,
    /* A large frame touches its stack this often, so that it cannot step over the guard. */
    SIM_PROBE_BYTES = 64 << 10,
};

struct sim_parameter {
    uint32_t offset, size;
};

struct sim_kernel {
    const char *name;
    void (*run)(const void *arguments);
    /* A team stays on one host thread, so its shared memory is thread-local. Null if the image has none. */
    char *(*shared_memory)(void);
    const struct sim_parameter *parameters;
    uint32_t parameter_count;
    uint32_t lanes;
    uint32_t max_threads;
    uint32_t shared_bytes;
    uint32_t dynamic_shared_offset; /* or SIM_NO_DYNAMIC_SHARED */
};

#define SIM_NO_DYNAMIC_SHARED UINT32_MAX

enum sim_check { SIM_CHECK_RACES = 1, SIM_CHECK_STALE = 2 };

struct sim_about {
    const char *title;     /* "function:line", or just the function if that is the kernel */
    uint32_t checks;       /* the optional ones that it was built with */
    uint32_t shared_bytes; /* of the variables that it can reach */
};

struct sim_outputs {
    uint32_t count;
    struct sim_output {
        uint32_t parameter, offset; /* of the pointer in that */
    } pointers[];
};

#endif
