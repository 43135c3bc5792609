/* What retargeting leaves in an image for the simulator to find. */
#ifndef OFFCC_SIMULATOR_IMAGE_H
#define OFFCC_SIMULATOR_IMAGE_H

#include <stdint.h>

/* Each kernel's `struct sim_kernel` is exported under the kernel's name plus this. */
#define SIM_KERNEL_SUFFIX ".kernel"

/* Kernels that run the image's constructors and destructors, where it has any. */
#define SIM_CONSTRUCTORS "__offcc_constructors"
#define SIM_DESTRUCTORS "__offcc_destructors"

/* A thread-local array of the simulator's, indexed by `enum sim_id`. */
#define SIM_IDS "__offcc_sim_ids"

enum {
    SIM_MAX_THREADS = 1024,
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

#endif
