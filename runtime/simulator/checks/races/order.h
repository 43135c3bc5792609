/* Which accesses happen before the running thread's next, by the rules of C11 and of the vendors' scopes.

   A team's threads take turns, so the team has one clock, which moves on whenever a thread orders anything. A
   barrier costs a single step: all that the team did up to then is known to all of it. Whatever else a thread
   knows came through a warp barrier, or through an atomic write that follows a release and an atomic read
   that precedes an acquire. */
#ifndef OFFCC_SIMULATOR_RACES_ORDER_H
#define OFFCC_SIMULATOR_RACES_ORDER_H

#include "runtime/simulator/checks/races/signals.h"
#include "runtime/simulator/checks/races/stamps.h"
#include "runtime/simulator/scheduler/team.h"

#include <pthread.h>

enum scope { SCOPE_TEAM, SCOPE_DEVICE, SCOPES };

struct race_launch {
    uint64_t first_stamp;
    pthread_mutex_t lock;
    struct signals signals; /* of the device's scope */
};

/* What one thread has to do with atomic accesses of one scope. */
struct exchanges {
    struct knowledge *released; /* by its last fence, for its atomic writes to send */
    struct knowledge *received; /* by its atomic reads, for its next fence to acquire */
    /* These spare a thread that spins on one address most of the work. */
    const void *sent_to, *sole_source;
};

struct race_thread {
    struct knowledge *known; /* beside what the team knows */
    struct exchanges scopes[SCOPES];
    uint64_t unsent_fence; /* the stamp of its last release, until an atomic write follows */
    bool has_fenced;       /* for the device, since the last barrier */
    bool is_listed;
};

struct race_team {
    struct race_launch *launch;
    struct stamp_owner owner;
    uint64_t first_stamp, now;
    uint64_t last_barrier; /* the latest stamp before it, or zero */
    struct knowledge *known;
    /* What its threads released to the device before a barrier, for any of them to send after it. */
    struct knowledge *released;
    const void *sent_to;
    struct signals signals;
    struct thread_list listed; /* the threads whose state is not all zero */
    struct race_thread threads[SIM_MAX_THREADS];
};

void order_begin_team(struct race_team *team, uint64_t number);
void order_end_team(struct race_team *team);

void order_barrier(struct race_team *team);
void order_warp_barrier(struct race_team *team, uint32_t first_rank, uint64_t lanes, bool is_whole_warp);
void order_fence(struct race_team *team, uint32_t manner);

/* Before an atomic write takes effect. Returns the stamp that the write is to have. */
uint64_t order_send(struct race_team *team, const struct access *access);
/* After an atomic read. */
void order_receive(struct race_team *team, const struct access *access);

/* Whether what a thread did at this stamp happens before. Another launch's accesses count as that. */
bool order_precedes(const struct race_team *team, uint64_t stamp, uint32_t rank);

#endif
