/* The steps of retargeting, and the helpers that they share. All run under the GPU's data layout. */
#ifndef OFFCC_PASSES_SIMULATOR_REWRITE_H
#define OFFCC_PASSES_SIMULATOR_REWRITE_H

#include "passes/ir/build.h"
#include "runtime/simulator/calls.h"

#define SIM_ATOMIC_DONE "__offcc_sim_atomic_done"

struct sim_shared_use {
    LLVMValueRef kernel;
    uint64_t bytes;
    uint64_t reached_bytes; /* without the common variables that only other kernels use */
};

/* An image's shared memory: what several functions use, then what each kernel has to itself, laid over one
   another, then the dynamic part. */
struct sim_shared {
    LLVMValueRef memory; /* a thread-local array; null if nothing needs it */
    uint64_t common_bytes, dynamic_offset, total_bytes;
    bool has_dynamic;
    LIST(struct sim_shared_use) kernels;
};

/* What an address was derived from. */
struct sim_root {
    LLVMValueRef pointer;
    uint64_t offset;
    bool is_offset_known;
};

/* A step that returns false has reported an error. */
void sim_count_stacks(struct unit *device);
void sim_mark_spins(struct unit *device);
void sim_export_outputs(struct unit *device);
void sim_check_accesses(struct unit *device);
void sim_gather_constructors(struct unit *device);
void sim_lower_variadics(struct unit *device);
void sim_flush_subnormals(struct unit *device);
void sim_clamp_operations(struct unit *device);
bool sim_flatten_narrow_globals(struct unit *device);
bool sim_place_shared(struct unit *device, struct sim_shared *shared);
bool sim_lower_narrow_pointers(struct unit *device, struct sim_shared *shared);
bool sim_lower_intrinsics(struct unit *device, struct sim_shared *shared);
void sim_export_kernels(struct unit *device, const struct sim_shared *shared);
bool sim_flatten_debug_locations(struct unit *device); /* may replace the module */

/* The one step on host code. */
void sim_announce_host_accesses(struct unit *host);

/* With debug information, leaves word of which line to blame for a stack overflow. */
void sim_note_stack_growth(struct unit *device);

/* The set of values that a compare-and-swap may expect. */
struct map sim_find_guesses(struct unit *device);

/* Where the builder is. `manner` has bits of enum sim_manner. */
void sim_announce_fence(struct unit *device, uint32_t manner);

/* A string "file:line" for an instruction or a function, or a null pointer if that has no line. */
LLVMValueRef sim_source_line(struct unit *unit, LLVMValueRef value);
/* An access that the optimizer has moved or merged has no line, but an instruction near it may. */
LLVMValueRef sim_nearest_with_line(LLVMValueRef access);
/* The `struct sim_place` of an access whose address was derived from `root`. */
LLVMValueRef sim_place(struct unit *unit, LLVMValueRef access, LLVMValueRef root);

/* Whether any kernel has been marked, which those in the objects of offcc 0.1.0 have not. */
bool sim_has_marked_kernels(struct unit *device);
/* The bits of enum sim_check that a kernel has been marked with. */
uint32_t sim_checks_of(struct unit *device, LLVMValueRef kernel);

/* Whether this is an intrinsic that involves whichever lanes happen to be running it together. */
bool sim_depends_on_convergence(LLVMValueRef function);

/* The start of shared memory, which this creates if the image had none. */
LLVMValueRef sim_shared_memory(struct unit *device, struct sim_shared *shared);

/* Snapshots, so that the module may change while they are walked. */
value_list sim_instructions(struct unit *device);
value_list sim_functions(struct unit *device);

uint64_t sim_align(uint64_t offset, uint64_t alignment);

/* Reports that the simulator cannot run `what`, found at this instruction. Returns false. */
bool sim_refuse(struct unit *device, LLVMValueRef instruction, const char *what);

/* Has the builder fill a new function. */
LLVMValueRef sim_build_function(struct unit *device, const char *name, LLVMTypeRef type);

/* A constant that the simulator finds under the kernel's name plus `suffix`. */
void sim_export_struct(struct unit *device, LLVMValueRef kernel, const char *suffix, LLVMValueRef *fields,
                       size_t count);

/* How many bytes a getelementptr adds to its pointer. Constant indices give a constant. */
LLVMValueRef sim_element_offset(struct unit *device, LLVMValueRef element);
struct sim_root sim_find_root(struct unit *device, LLVMValueRef address);
/* Declares one of the simulator's thread-local variables. */
LLVMValueRef sim_thread_local(struct unit *device, const char *name, LLVMTypeRef type);
LLVMValueRef sim_read_id(struct unit *device, LLVMValueRef id);
/* A generic pointer to new room in the frame of the function that the builder is in. */
LLVMValueRef sim_new_local(struct unit *device, uint64_t bytes);
/* Some address in the running thread's stack. */
LLVMValueRef sim_stack_address(struct unit *device);

/* Calls a function by name, declaring it if need be. The arguments end with null. */
LLVMValueRef sim_call(struct unit *device, LLVMTypeRef result, const char *name, ...)
    __attribute__((sentinel));

#endif
