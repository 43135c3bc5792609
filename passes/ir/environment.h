/* The constant that clang gives each OpenMP kernel, and from which libomptarget learns how to launch it. */
#ifndef OFFCC_ENVIRONMENT_H
#define OFFCC_ENVIRONMENT_H

#include "passes/ir/unit.h"

/* In the order of libomptarget's ConfigurationEnvironmentTy. */
enum environment_field {
    ENVIRONMENT_USES_STATE_MACHINE,
    ENVIRONMENT_MAY_NEST,
    ENVIRONMENT_MODE,
    ENVIRONMENT_MIN_THREADS,
    ENVIRONMENT_MAX_THREADS, /* of the block, a generic kernel's main warp included */
    ENVIRONMENT_MIN_TEAMS,
    ENVIRONMENT_MAX_TEAMS,
    ENVIRONMENT_REDUCTION_SIZE,
    ENVIRONMENT_REDUCTION_LENGTH,
    ENVIRONMENT_FIELDS,
};

enum execution_mode { MODE_GENERIC = 1, MODE_SPMD = 2 };

/* Null unless `function` is an OpenMP kernel. */
LLVMValueRef environment_of(struct unit *device, LLVMValueRef function);

int64_t environment_get(LLVMValueRef environment, enum environment_field field);
void environment_set(LLVMValueRef environment, enum environment_field field, int64_t value);

#endif
