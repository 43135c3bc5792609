/* The tables of vendor intrinsics that the simulator can run. */
#ifndef OFFCC_PASSES_SIMULATOR_INTRINSICS_H
#define OFFCC_PASSES_SIMULATOR_INTRINSICS_H

#include "passes/simulator/rewrite.h"

/* One call to be replaced. The builder stands before it. */
struct sim_lowering {
    struct unit *device;
    LLVMBuilderRef builder;
    struct sim_shared *shared;
    const struct sim_intrinsic *intrinsic;
    LLVMValueRef call;
    LLVMTypeRef type; /* of its result */
};

struct sim_intrinsic {
    const char *name;
    /* Returns the call's result; if it has none, anything but null; null if this form cannot be run. */
    LLVMValueRef (*lower)(const struct sim_lowering *lowering);
    const char *text; /* what these two mean is up to `lower` */
    int number;
    bool converges; /* see sim_depends_on_convergence */
};

#define ROW(name, function, ...) {name, .lower = (function), __VA_ARGS__}

/* Each ends with a row that has no name. */
extern const struct sim_intrinsic sim_thread_intrinsics[], sim_math_intrinsics[];

static inline LLVMValueRef sim_argument(const struct sim_lowering *lowering, unsigned index) {
    return LLVMGetOperand(lowering->call, index);
}

#endif
