/* Shuffles and votes. The lanes that share a mask are a group, and each call that they all make is an
   exchange. A shuffle orders no memory, so a lane waits only for the lane that it reads, and may run several
   exchanges ahead of the rest: a whole shuffle tree then costs about one switch for each lane. That every
   lane comes is checked later, at the next barrier or when the team ends. */
#include "runtime/simulator/base/failure.h"
#include "runtime/simulator/base/memory.h"
#include "runtime/simulator/scheduler/exchange.h"
#include "runtime/simulator/scheduler/turns.h"

#include <inttypes.h>
#include <string.h>

uint64_t __offcc_sim_launched_lanes(void) {
    const struct team *team = running_team;
    uint32_t onwards = team->size - (running_rank() - lane_of(team, running_rank()));
    return UINT64_MAX >> (MAX_LANES - (onwards < team->lanes ? onwards : team->lanes));
}

static __attribute__((noinline)) struct group *find_group(struct group **groups, uint64_t mask) {
    struct group *idle = NULL;
    for (struct group *group = *groups; group; group = group->next) {
        if (group->mask == mask) return group;
        if (!idle && group->opened == group->closed) idle = group;
    }
    if (!idle) {
        idle = sim_allocate(sizeof *idle);
        idle->next = *groups;
        *groups = idle;
    }
    idle->mask = mask;
    memset(idle->calls, idle->opened, sizeof idle->calls);
    return idle;
}

static uint32_t fold(uint32_t a, uint32_t b, enum sim_fold operation) {
    const uint32_t results[] = {
        [SIM_FOLD_ADD] = a + b,
        [SIM_FOLD_AND] = a & b,
        [SIM_FOLD_OR] = a | b,
        [SIM_FOLD_XOR] = a ^ b,
        [SIM_FOLD_MIN] = (int32_t)a<(int32_t)b ? a : b, [SIM_FOLD_MAX] = (int32_t)a>(int32_t) b ? a : b,
        [SIM_FOLD_UNSIGNED_MIN] = a < b ? a : b,
        [SIM_FOLD_UNSIGNED_MAX] = a > b ? a : b,
    };
    return results[operation];
}

static __attribute__((noinline)) uint64_t combine(const struct exchange *exchange, uint32_t source,
                                                  uint32_t lane) {
    uint32_t own = exchange->values[lane];
    uint64_t result = source == EQUAL_LANES ? bit(lane) : own;
    for (uint64_t others = exchange->arrived & ~exchange->gone & ~bit(lane); others; others &= others - 1) {
        uint32_t value = exchange->values[lowest(others)];
        if (source != EQUAL_LANES)
            result = fold((uint32_t)result, value, source - FOLDED_LANES);
        else if (value == own)
            result |= bit(lowest(others));
    }
    return result;
}

static inline uint64_t outcome(const struct exchange *exchange, uint32_t source, uint32_t lane) {
    if (source < MAX_LANES && !(exchange->gone & bit(source))) return exchange->values[source % MAX_LANES];
    if (source > ALL_LANES) return combine(exchange, source, lane);
    return source == ALL_LANES ? exchange->votes : MEMORY_GARBAGE;
}

static inline void deliver(struct team *team, uint32_t rank) {
    struct thread *thread = &team->threads[rank];
    thread->received = outcome(thread->exchange, thread->source, lane_of(team, rank));
    list_add(&team->ready, rank);
}

static inline void serve_readers(struct team *team, uint32_t rank, const struct exchange *exchange) {
    struct thread *self = &team->threads[rank];
    for (uint64_t readers = self->readers; readers; readers &= readers - 1) {
        uint32_t reader = rank - lane_of(team, rank) + lowest(readers);
        if (team->threads[reader].exchange != exchange) continue;
        self->readers &= ~bit(lowest(readers));
        deliver(team, reader);
    }
}

static inline void close_exchange(struct team *team, uint32_t first_rank, struct group *group) {
    const struct exchange *exchange = &group->exchanges[group->closed++ % DEPTH];
    team->open_exchanges--;
    if (exchange->orders_memory)
        EVENTS_TELL(warp_barrier, team, first_rank, group->mask);
    else
        EVENTS_TELL(shuffle, team);
    for (uint64_t waiting = exchange->waiting; waiting; waiting &= waiting - 1)
        deliver(team, first_rank + lowest(waiting));
}

/* Offers `value`, and returns that of `source`: a lane of the mask, NO_LANE, or from ALL_LANES on what
   takes them all. */
static inline __attribute__((always_inline)) uint64_t take_part(struct team *team, uint64_t mask,
                                                                uint32_t value, uint32_t source,
                                                                bool orders_memory) {
    uint32_t rank = running_rank(), lane = lane_of(team, rank);
    bool is_vote = source >= ALL_LANES;
    if (!(mask & bit(lane)))
        sim_fail_thread("the mask %#" PRIx64 " of a shuffle, vote or warp barrier leaves out its caller, "
                        "lane %u",
                        mask, lane);

    struct group **groups = &team->groups[rank >> lowest(team->lanes)];
    struct group *group = *groups && (*groups)->mask == mask ? *groups : find_group(groups, mask);
    uint8_t call = group->calls[lane]++;
    struct exchange *exchange = &group->exchanges[call % DEPTH];
    if (call == group->opened) {
        group->opened++;
        team->open_exchanges++;
        exchange->arrived = exchange->gone = mask & team->gone[rank >> lowest(team->lanes)];
        exchange->waiting = exchange->votes = 0;
        exchange->is_vote = is_vote;
        exchange->orders_memory = orders_memory;
    } else if (exchange->is_vote != is_vote) {
        sim_fail_thread("some lanes of mask %#" PRIx64 " are at a shuffle, others at a vote or warp barrier",
                        mask);
    }
    exchange->arrived |= bit(lane);
    exchange->values[lane] = value;
    if (is_vote && value) exchange->votes |= bit(lane);
    serve_readers(team, rank, exchange);

    if (exchange->arrived == mask) {
        close_exchange(team, rank - lane, group);
        return outcome(exchange, source, lane);
    }
    if (is_vote || (uint8_t)(call - group->closed) == DEPTH - 1)
        exchange->waiting |= bit(lane);
    else if (source != NO_LANE && !(exchange->arrived & bit(source)))
        team->threads[rank - lane + source].readers |= bit(lane);
    else
        return outcome(exchange, source, lane);

    struct thread *self = &team->threads[rank];
    self->exchange = exchange;
    self->source = source;
    turns_wait(team, WAIT_EXCHANGE);
    return self->received;
}

void exchanges_note_exit(struct team *team) {
    uint32_t rank = running_rank(), lane = lane_of(team, rank), warp = rank >> lowest(team->lanes);
    for (struct group *group = team->groups[warp]; group; group = group->next) {
        if (!(group->mask & bit(lane))) continue;
        for (uint8_t call = group->calls[lane]; call != group->opened; call++) {
            struct exchange *exchange = &group->exchanges[call % DEPTH];
            exchange->arrived |= bit(lane);
            exchange->gone |= bit(lane);
            serve_readers(team, rank, exchange);
            if (exchange->arrived == group->mask) close_exchange(team, rank - lane, group);
        }
    }
}

static uint32_t shuffle(struct team *team, uint64_t mask, uint32_t value, uint64_t source) {
    bool present = source < team->lanes && (mask & bit((uint32_t)source));
    return (uint32_t)take_part(team, mask, value, present ? (uint32_t)source : NO_LANE, false);
}

uint64_t __offcc_sim_ballot(uint64_t mask, uint32_t vote) {
    return take_part(running_team, mask, vote, ALL_LANES, false);
}

void __offcc_sim_sync_lanes(uint64_t mask) {
    take_part(running_team, mask, 0, ALL_LANES, true);
}

uint64_t __offcc_sim_match(uint64_t mask, uint32_t value) {
    return take_part(running_team, mask, value, EQUAL_LANES, false);
}

uint32_t __offcc_sim_fold(uint64_t mask, uint32_t value, uint32_t operation) {
    return (uint32_t)take_part(running_team, mask, value, FOLDED_LANES + operation, false);
}

uint32_t __offcc_sim_shuffle(uint64_t mask, uint32_t value, uint32_t lane) {
    return shuffle(running_team, mask, value, lane_of(running_team, lane));
}

uint32_t __offcc_sim_shuffle_down(uint64_t mask, uint32_t value, uint32_t distance) {
    return shuffle(running_team, mask, value, (uint64_t)lane_of(running_team, running_rank()) + distance);
}

/* PTX ISA, "shfl.sync": the lane to read, or -1 if that lies beyond its segment's bound. */
static int source_in_segment(uint32_t operand, uint32_t bounds, uint32_t mode) {
    int lane = (int)(running_rank() & 31), step = (int)(operand & 31), segment = (int)(bounds >> 8 & 31);
    int bound = (lane & segment) | ((int)(bounds & 31) & ~segment);
    const int sources[] = {
        [SIM_SHUFFLE_INDEX] = (lane & segment) | (step & ~segment),
        [SIM_SHUFFLE_UP] = lane - step,
        [SIM_SHUFFLE_DOWN] = lane + step,
        [SIM_SHUFFLE_XOR] = lane ^ step,
    };
    bool within = mode == SIM_SHUFFLE_UP ? sources[mode] >= bound : sources[mode] <= bound;
    return within ? sources[mode] : -1;
}

uint32_t __offcc_sim_shuffle_is_within(uint32_t operand, uint32_t bounds, uint32_t mode) {
    return source_in_segment(operand, bounds, mode) >= 0;
}

uint32_t __offcc_sim_shuffle_ptx(uint64_t mask, uint32_t value, uint32_t operand, uint32_t bounds,
                                 uint32_t mode) {
    int source = source_in_segment(operand, bounds, mode);
    return shuffle(running_team, mask, value, source >= 0 ? (uint32_t)source : running_rank() & 31);
}

static uint64_t converge(uint32_t site, bool keeps_step) {
    struct team *team = running_team;
    struct thread *self = &team->threads[running_rank()];
    self->site = site;
    self->keeps_step = keeps_step;
    self->passed_over = 0;
    list_add(&team->converging, running_rank());
    turns_wait(team, WAIT_CONVERGE);
    return self->received;
}

uint64_t __offcc_sim_converge(uint32_t site) {
    return converge(site, false);
}

void __offcc_sim_keep_step(uint32_t site, const void *address) {
    if (span_holds(running_team->shared.span, (uintptr_t)address, 1)) converge(site, true);
}
