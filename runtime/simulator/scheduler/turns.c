#include "runtime/simulator/scheduler/turns.h"

#include "runtime/simulator/base/memory.h"
#include "runtime/simulator/scheduler/exchange.h"
#include "runtime/simulator/scheduler/fiber.h"
#include "runtime/simulator/scheduler/waits.h"

#include <assert.h>
#include <sched.h>
#include <string.h>
#include <time.h>

enum {
    /* One that a listener hears of counts twice. From 128 to 512 a triad of 2^24 elements is as fast, and
       with no limit it takes 1.7 times as long. */
    ACCESSES_PER_TURN = 256,
    POLLS_PER_TURN = 64,
    SHUFFLED_POLLS_PER_TURN = 3, /* on average */
    /* A round gives one turn to each thread that polls. */
    ROUNDS_PER_HOST_YIELD = 16,
    /* Lanes that poll hold the rest of their warp back for at most so long. */
    ROUNDS_BEFORE_DIVERGING = 1024,
    /* So many turns spent polling, with no thread ending, suggest a wait for a team that has not started. */
    TURNS_BEFORE_WIDENING = 1 << 16,
};

enum { NEW_THREAD = SIM_MAX_THREADS };

_Thread_local int32_t __offcc_sim_turn_left;

static void split(uint64_t number, const uint32_t *extent, uint32_t *id) {
    id[0] = (uint32_t)(number % extent[0]);
    id[1] = (uint32_t)(number / extent[0] % extent[1]);
    id[2] = (uint32_t)(number / extent[0] / extent[1]);
}

static inline void become(const struct team *team, uint32_t rank) {
    __offcc_sim_turn_left = ACCESSES_PER_TURN;
    __offcc_sim_ids[SIM_RANK] = rank;
    __offcc_sim_ids[SIM_THREAD] = rank;
    if (!team->flat) split(rank, &__offcc_sim_ids[SIM_THREADS], &__offcc_sim_ids[SIM_THREAD]);
}

static uint32_t random_below(struct team *team, uint32_t limit) {
    return (uint32_t)((random_next(&team->random) >> 32) * limit >> 32);
}

static void wake_watchers(struct team *team) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < team->watching.count; i++) {
        uint16_t rank = team->watching.ranks[i];
        if (*team->threads[rank].word == team->threads[rank].old)
            team->watching.ranks[kept++] = rank;
        else
            list_add(&team->ready, rank);
    }
    team->watching.count = kept;
}

static uint32_t polling_warps(const struct team *team) {
    uint32_t warps = 0;
    for (uint32_t i = 0; i < team->yielded.count; i++)
        warps |= 1U << team->yielded.ranks[i] / team->lanes;
    return warps;
}

/* Backwards, since the ready list is taken from its end. */
static void wake_in_order(struct team *team, struct thread_list *list) {
    assert(list->count <= SIM_MAX_THREADS);
    while (list->count)
        list_add(&team->ready, list->ranks[--list->count]);
}

static void start_round(struct team *team) {
    team->rounds++;
    if (team->rounds % ROUNDS_PER_HOST_YIELD == 0) sched_yield();
    if (team->converging.count)
        waits_release_converged(team, team->rounds % ROUNDS_BEFORE_DIVERGING ? polling_warps(team) : 0);
    if (team->live != team->live_last_round) team->idle_turns = 0;
    team->live_last_round = team->live;
    team->idle_turns += team->yielded.count;
    if (team->idle_turns >= TURNS_BEFORE_WIDENING) {
        team->idle_turns = 0;
        team->widen(team->launch);
    }
    wake_in_order(team, &team->yielded);
}

static __attribute__((noinline)) void find_ready_threads(struct team *team) {
    wake_in_order(team, &team->resting);
    wake_watchers(team);
    if (team->ready.count) return;
    if (team->yielded.count)
        start_round(team);
    else
        waits_release_converged(team, 0);
    if (!team->ready.count) waits_fail_deadlock(team);
}

static __attribute__((noinline)) uint32_t choose_at_random(struct team *team) {
    uint32_t unstarted = team->size - team->started;
    /* A woken watcher may overtake the thread that woke it. Looking every time would take too long. */
    if (team->watching.count && random_below(team, team->watching.count) < 8) wake_watchers(team);
    if (!unstarted && !team->ready.count) find_ready_threads(team);
    uint32_t choice = random_below(team, team->ready.count + unstarted);
    if (choice >= team->ready.count) return NEW_THREAD;
    uint32_t rank = team->ready.ranks[choice];
    team->ready.ranks[choice] = team->ready.ranks[--team->ready.count];
    return rank;
}

/* The rank of the waiting thread that goes next, or NEW_THREAD. */
static inline uint32_t choose(struct team *team) {
    if (team->shuffled) return choose_at_random(team);
    if (team->started < team->size) return NEW_THREAD;
    if (!team->ready.count) find_ready_threads(team);
    return team->ready.ranks[--team->ready.count];
}

/* Ends the running thread, and chooses the next unless that was the last. */
static inline uint32_t leave(struct team *team) {
    team->live--;
    if (team->launch->forgives_exits) {
        team->gone[running_rank() >> lowest(team->lanes)] |= bit(lane_of(team, running_rank()));
        if (team->open_exchanges) exchanges_note_exit(team);
    }
    if (team->at_barrier.count | team->at_rendezvous.count) waits_note_exit(team);
    return team->live ? choose(team) : 0;
}

static inline void abandon_fiber(struct team *team, uint32_t next) {
    void *abandoned;
    team->spare_stacks[team->spare_stack_count++] = team->stack;
    fiber_switch(&abandoned, team->live ? team->threads[next].context : team->home);
}

static void run_threads(void *argument) {
    struct team *team = argument;
    void (*kernel)(const void *) = team->launch->kernel->run;
    const void *arguments = team->launch->arguments;
    uint32_t next;
    do {
        become(team, team->shuffled ? team->order[team->started] : team->started);
        team->started++;
        kernel(arguments);
        next = leave(team);
    } while (next == NEW_THREAD);
    abandon_fiber(team, next);
}

static inline void start_fiber(struct team *team, void **from) {
    team->stack = team->spare_stack_count ? team->spare_stacks[--team->spare_stack_count] : fiber_new_stack();
    fiber_start(from, team->stack, run_threads, team);
}

/* A new thread starts afresh on the stack that this one has no more use for. */
void __offcc_sim_exit(void) {
    struct team *team = running_team;
    uint32_t next = leave(team);
    void *abandoned;
    if (next == NEW_THREAD)
        fiber_start(&abandoned, team->stack, run_threads, team);
    else
        abandon_fiber(team, next);
    __builtin_unreachable();
}

void turns_wait(struct team *team, enum wait wait) {
    uint32_t rank = running_rank();
    struct thread *self = &team->threads[rank];
    char *stack = team->stack;
    self->wait = wait;
    uint32_t next = choose(team);
    if (next == NEW_THREAD)
        start_fiber(team, &self->context);
    else if (next != rank)
        fiber_switch(&self->context, team->threads[next].context);
    self->wait = WAIT_NONE;
    team->stack = stack;
    become(team, rank);
}

static void shuffle_threads(struct team *team, uint64_t number) {
    team->random = team->launch->seed ^ random_next(&number);
    for (uint32_t rank = 0; rank < team->size; rank++) {
        uint32_t other = random_below(team, rank + 1);
        team->order[rank] = team->order[other];
        team->order[other] = (uint16_t)rank;
    }
}

static void spoil_shared_memory(const struct launch *launch) {
    const struct sim_kernel *kernel = launch->kernel;
    if (!kernel->shared_memory) return;
    char *shared = kernel->shared_memory();
    memory_spoil(shared, kernel->shared_bytes);
    if (kernel->dynamic_shared_offset != SIM_NO_DYNAMIC_SHARED)
        memory_spoil(shared + kernel->dynamic_shared_offset, launch->dynamic_shared_bytes);
}

/* A launch that does not say leaves out the last axes that have one thread. */
static uint32_t count_axes(const struct launch *launch) {
    if (launch->axes) return launch->axes;
    if (launch->teams[2] > 1 || launch->threads[2] > 1) return 3;
    return launch->teams[1] > 1 || launch->threads[1] > 1 ? 2 : 1;
}

static void set_ids(const struct launch *launch, uint64_t number) {
    uint32_t *ids = __offcc_sim_ids;
    memset(ids, 0, sizeof __offcc_sim_ids);
    split(number, launch->teams, &ids[SIM_TEAM]);
    for (int axis = 0; axis < 3; axis++) {
        bool is_partial = launch->remainders[axis] && ids[SIM_TEAM + axis] == launch->teams[axis] - 1;
        ids[SIM_THREADS + axis] = is_partial ? launch->remainders[axis] : launch->threads[axis];
    }
    memcpy(&ids[SIM_TEAMS], launch->teams, sizeof launch->teams);
    memcpy(&ids[SIM_WHOLE_THREADS], launch->threads, sizeof launch->threads);
    memcpy(&ids[SIM_REMAINDERS], launch->remainders, sizeof launch->remainders);
    memcpy(&ids[SIM_OFFSETS], launch->offsets, sizeof launch->offsets);
    ids[SIM_AXES] = count_axes(launch);
    ids[SIM_DYNAMIC_SHARED_BYTES] = launch->dynamic_shared_bytes;
}

void turns_run_team(struct team *team, uint64_t number) {
    const struct launch *launch = team->launch;
    set_ids(launch, number);
    const uint32_t *threads = &__offcc_sim_ids[SIM_THREADS];
    team->size = team->live = threads[0] * threads[1] * threads[2];
    team->started = team->polls = team->rounds = team->idle_turns = 0;
    team->lanes = launch->kernel->lanes;
    team->flat = team->size == threads[0];
    team->shuffled = launch->shuffled;
    memset(team->gone, 0, sizeof team->gone);
    if (team->shuffled) shuffle_threads(team, number);
    spoil_shared_memory(launch);

    running_kernel_name = launch->has_no_directives ? launch->about.title : launch->kernel->name;
    running_team = team;
    EVENTS_TELL(team_begins, team, number);
    start_fiber(team, &team->home);
    if (team->open_exchanges) waits_check_exchanges(team, "left the kernel");
    EVENTS_TELL(team_ends, team);
    running_team = NULL;
}

void turns_rest(struct team *team) {
    const char *line = __offcc_sim_stack_line;
    list_add(&team->resting, running_rank());
    turns_wait(team, WAIT_TURN);
    __offcc_sim_stack_line = line;
}

void __offcc_sim_pause(void) {
    struct team *team = running_team;
    /* Under a seed, half of the pauses may end at once, so that pollers also overtake other threads. */
    list_add(team->shuffled && random_below(team, 2) ? &team->ready : &team->yielded, running_rank());
    turns_wait(team, WAIT_TURN);
}

void __offcc_sim_poll(void) {
    struct team *team = running_team;
    if (team->shuffled ? random_below(team, SHUFFLED_POLLS_PER_TURN) == 0
                       : ++team->polls % POLLS_PER_TURN == 0)
        __offcc_sim_pause();
}

void __offcc_sim_wait_for_change(const uint32_t *word, uint32_t old) {
    struct team *team = running_team;
    struct thread *self = &team->threads[running_rank()];
    while (*(const volatile uint32_t *)word == old) {
        self->word = word;
        self->old = old;
        list_add(&team->watching, running_rank());
        turns_wait(team, WAIT_CHANGE);
    }
}

const void *__offcc_sim_stack_top(void) {
    return running_team->stack;
}

uint64_t __offcc_sim_nanoseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}
