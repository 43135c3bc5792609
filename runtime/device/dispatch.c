/* Loops whose threads ask for one chunk at a time: dynamic, guided, auto and runtime schedules, and
 * `ordered`. */
#include "runtime/device/thread.h"

/* Iterations of the team's current dynamic or guided loop that have been handed out. */
static GPU_SHARED GPU_UNINITIALIZED uint64_t handed_out;

struct chunk {
    uint64_t start, length;
};

GPU_INLINE void choose_schedule(struct dispatched_loop *loop, const struct thread *self, int32_t schedule,
                                int64_t chunk) {
    switch (schedule & OFFCC_SCHEDULE_KIND) {
    case OFFCC_SCHEDULE_STATIC_EVEN:
        chunk = 0;
        loop->schedule = SCHEDULE_STATIC;
        break;
    case OFFCC_SCHEDULE_DYNAMIC:
        loop->schedule = SCHEDULE_DYNAMIC;
        break;
    case OFFCC_SCHEDULE_GUIDED:
        loop->schedule = SCHEDULE_GUIDED;
        break;
    case OFFCC_SCHEDULE_RUNTIME:
        loop->schedule = (uint8_t)self->controls.schedule;
        chunk = self->controls.chunk;
        break;
    default:
        loop->schedule = SCHEDULE_STATIC;
    }
    bool is_static = loop->schedule != SCHEDULE_DYNAMIC && loop->schedule != SCHEDULE_GUIDED;
    loop->chunk = chunk > 0 ? (uint64_t)chunk : is_static ? (loop->trips - 1) / team_size(self) + 1 : 1;
    /* One thread taking every chunk is a schedule that dynamic and guided allow, and needs no waiting. */
    if (team_size(self) == 1 || self->doacross || (loop->ordered && !is_static)) {
        loop->chunk = loop->trips;
        is_static = true;
    }
    loop->chunk = MIN(loop->chunk, loop->trips);
    if (is_static) loop->schedule = SCHEDULE_STATIC;
}

GPU_INLINE void begin_loop(int32_t schedule, uint64_t first, uint64_t trips, int64_t chunk) {
    struct thread *self = __offcc_thread();
    struct dispatched_loop *loop = &self->loop;
    *loop = (struct dispatched_loop){
        .first = first, .trips = trips, .ordered = schedule & OFFCC_SCHEDULE_ORDERED};
    choose_schedule(loop, self, schedule, chunk);
    if (loop->schedule == SCHEDULE_STATIC) {
        loop->next = loop->ordered ? 0 : thread_number(self);
        return;
    }
    /* Keeps the count from being reset under a thread that is still in an earlier `nowait` loop. */
    __offcc_barrier();
    if (thread_number(self) == 0) handed_out = 0;
    /* Keeps a thread from taking a chunk by the old count. */
    __offcc_barrier();
}

GPU_INLINE bool take_static_chunk(struct thread *self, struct chunk *chunk) {
    struct dispatched_loop *loop = &self->loop;
    if (__builtin_mul_overflow(loop->next, loop->chunk, &chunk->start) || chunk->start >= loop->trips)
        return false;
    chunk->length = MIN(loop->chunk, loop->trips - chunk->start);
    if (!loop->ordered) {
        loop->next += team_size(self);
        return true;
    }
    /* Lanes in lockstep cannot wait for each other inside `ordered`. So all threads go round once for each
       chunk, and all but its owner find it empty. The barrier keeps a chunk from overtaking the one before.
     */
    __offcc_barrier();
    if (loop->next++ % team_size(self) != thread_number(self)) chunk->length = 0;
    return true;
}

GPU_INLINE bool take_shared_chunk(const struct thread *self, struct chunk *chunk) {
    const struct dispatched_loop *loop = &self->loop;
    if (loop->schedule == SCHEDULE_DYNAMIC && loop->trips <= UINT64_MAX / (OFFCC_MAX_THREADS + 2)) {
        chunk->start =
            __scoped_atomic_fetch_add(&handed_out, loop->chunk, __ATOMIC_RELAXED, __MEMORY_SCOPE_WRKGRP);
        chunk->length = MIN(loop->chunk, loop->trips - chunk->start);
        return chunk->start < loop->trips;
    }
    chunk->start = __scoped_atomic_load_n(&handed_out, __ATOMIC_RELAXED, __MEMORY_SCOPE_WRKGRP);
    do {
        if (chunk->start >= loop->trips) return false;
        uint64_t left = loop->trips - chunk->start;
        uint64_t share = loop->schedule == SCHEDULE_GUIDED ? left / (2 * (uint64_t)team_size(self)) : 0;
        chunk->length = MIN(share > loop->chunk ? share : loop->chunk, left);
    } while (!__scoped_atomic_compare_exchange_n(&handed_out, &chunk->start, chunk->start + chunk->length,
                                                 false, __ATOMIC_RELAXED, __ATOMIC_RELAXED,
                                                 __MEMORY_SCOPE_WRKGRP));
    return true;
}

/* A thread's chunks only ever rise, so `is_last` stays set once the last one was its own. */
GPU_INLINE bool next_chunk(int32_t *is_last, uint64_t *lower, uint64_t *upper) {
    struct thread *self = __offcc_thread();
    struct chunk chunk;
    if (self->loop.trips == 0) return false;
    if (!(self->loop.schedule == SCHEDULE_STATIC ? take_static_chunk(self, &chunk)
                                                 : take_shared_chunk(self, &chunk)))
        return false;
    *lower = chunk.length ? self->loop.first + chunk.start : 1;
    *upper = *lower + chunk.length - 1;
    if (chunk.length) *is_last = chunk.start + chunk.length == self->loop.trips;
    return true;
}

/* clang's loops count up by one from a bound that is not negative. An unsigned loop is empty when its upper
   bound has wrapped round, and a signed one when that bound is negative. */
#define DISPATCH_ENTRIES(suffix, type, unsigned_type, signed_type)                                           \
    void __kmpc_dispatch_init_##suffix(struct source_location *location, int32_t thread, int32_t schedule,   \
                                       type lower, type upper, signed_type step, signed_type chunk) {        \
        unsigned_type trips = upper < lower ? 0 : (unsigned_type)upper - (unsigned_type)lower + 1;           \
        begin_loop(schedule, (uint64_t)lower, trips, chunk);                                                 \
    }                                                                                                        \
    int32_t __kmpc_dispatch_next_##suffix(struct source_location *location, int32_t thread,                  \
                                          int32_t *is_last, unsigned_type lower[], unsigned_type upper[],    \
                                          signed_type stride[]) {                                            \
        uint64_t first, last;                                                                                \
        if (!next_chunk(is_last, &first, &last)) return 0;                                                   \
        *lower = (unsigned_type)first;                                                                       \
        *upper = (unsigned_type)last;                                                                        \
        *stride = 1;                                                                                         \
        return 1;                                                                                            \
    }                                                                                                        \
    void __kmpc_dispatch_fini_##suffix(struct source_location *location, int32_t thread) {}

DISPATCH_ENTRIES(4, int32_t, uint32_t, int32_t)
DISPATCH_ENTRIES(4u, uint32_t, uint32_t, int32_t)
DISPATCH_ENTRIES(8, int64_t, uint64_t, int64_t)
DISPATCH_ENTRIES(8u, uint64_t, uint64_t, int64_t)

void __kmpc_dispatch_deinit(struct source_location *location, int32_t thread) {}

/* The chunks of an ordered loop run one after another already. */
void __kmpc_ordered(struct source_location *location, int32_t thread) {}
void __kmpc_end_ordered(struct source_location *location, int32_t thread) {}
