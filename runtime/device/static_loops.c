/* Loops with a static schedule, for counters of 32 and 64 bits. */
#include "runtime/device/thread.h"

#define COUNTER uint32_t
#define SIGNED_COUNTER int32_t
#define SIZED(name, suffix) name##4##suffix
#include "runtime/device/static_loops.inc"
#undef COUNTER
#undef SIGNED_COUNTER
#undef SIZED

#define COUNTER uint64_t
#define SIGNED_COUNTER int64_t
#define SIZED(name, suffix) name##8##suffix
#include "runtime/device/static_loops.inc"

void __kmpc_for_static_fini(struct source_location *location, int32_t thread) {}
void __kmpc_distribute_static_fini(struct source_location *location, int32_t thread) {}

/* Lanes in lockstep cannot wait for each other's iterations, so one thread runs them all, in order. */
void __kmpc_doacross_init(struct source_location *location, int32_t thread, int32_t depth, void *bounds) {
    __offcc_thread()->doacross = true;
}
void __kmpc_doacross_fini(struct source_location *location, int32_t thread) {
    __offcc_thread()->doacross = false;
}
void __kmpc_doacross_wait(struct source_location *location, int32_t thread, int64_t *iteration) {}
void __kmpc_doacross_post(struct source_location *location, int32_t thread, int64_t *iteration) {}
