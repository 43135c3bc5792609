#include "runtime/simulator/checks/races/order.h"

#include "runtime/simulator/scheduler/exchange.h"

/* A key of knowledge is a team and a part of it: a thread's rank, a warp, or all. */
enum { FIRST_WARP = SIM_MAX_THREADS, WHOLE_TEAM = FIRST_WARP + MAX_WARPS, PARTS = 2 * SIM_MAX_THREADS };

static uint64_t key_of(uint32_t team, uint32_t part) {
    return (uint64_t)team * PARTS + part;
}

static uint32_t warp_part(uint32_t rank) {
    return FIRST_WARP + (rank >> lowest(running_team->lanes));
}

/* Returns the stamp that has ended. */
static uint64_t tick(struct race_team *team) {
    uint64_t ended = team->now++;
    if (team->now % STAMPS_IN_BLOCK == 0) team->now = stamps_draw(team->owner);
    return ended;
}

static struct race_thread *thread_to_change(struct race_team *team, uint32_t rank) {
    struct race_thread *thread = &team->threads[rank];
    if (!thread->is_listed) list_add(&team->listed, rank);
    thread->is_listed = true;
    return thread;
}

void order_begin_team(struct race_team *team, uint64_t number) {
    team->owner = (struct stamp_owner){(uint32_t)(team->launch->first_stamp / STAMPS_IN_BLOCK), 0, number};
    team->first_stamp = team->now = stamps_draw(team->owner);
    team->owner = *stamps_owner(team->now);
    team->last_barrier = 0;
}

void order_end_team(struct race_team *team) {
    for (uint32_t i = 0; i < team->listed.count; i++) {
        struct race_thread *thread = &team->threads[team->listed.ranks[i]];
        knowledge_set(&thread->known, NULL);
        for (enum scope scope = 0; scope < SCOPES; scope++) {
            knowledge_set(&thread->scopes[scope].released, NULL);
            knowledge_set(&thread->scopes[scope].received, NULL);
        }
        *thread = (struct race_thread){0};
    }
    team->listed.count = 0;
    knowledge_set(&team->known, NULL);
    knowledge_set(&team->released, NULL);
    signals_clear(&team->signals);
}

/* In CUDA, every thread writes and fences, and after a barrier one of them signals. The writes are out by
   then, though no rule says that its signal is a release of them. */
static void pool_releases(struct race_team *team) {
    for (uint32_t i = 0; i < team->listed.count; i++) {
        struct race_thread *thread = &team->threads[team->listed.ranks[i]];
        if (!thread->has_fenced) continue;
        thread->has_fenced = false;
        knowledge_join(&team->released, thread->scopes[SCOPE_DEVICE].released);
        team->sent_to = NULL;
    }
}

void order_barrier(struct race_team *team) {
    if (running_team->launch->has_no_directives) pool_releases(team);
    const struct knowledge *last = NULL;
    for (uint32_t i = 0; i < team->listed.count; i++) {
        struct knowledge *known = team->threads[team->listed.ranks[i]].known;
        if (known != last) knowledge_join(&team->known, known);
        last = known;
    }
    for (uint32_t i = 0; i < team->listed.count; i++)
        knowledge_set(&team->threads[team->listed.ranks[i]].known, NULL);
    team->last_barrier = tick(team);
}

void order_warp_barrier(struct race_team *team, uint32_t first_rank, uint64_t lanes, bool is_whole_warp) {
    if (!(lanes & (lanes - 1))) return;
    struct knowledge *all = NULL;
    const struct knowledge *last = NULL;
    for (uint64_t rest = lanes; rest; rest &= rest - 1) {
        struct knowledge *known = team->threads[first_rank + lowest(rest)].known;
        if (known != last) knowledge_join(&all, known);
        last = known;
    }
    uint64_t stamp = tick(team);
    if (is_whole_warp) knowledge_learn(&all, key_of(team->owner.team, warp_part(first_rank)), stamp);
    for (uint64_t rest = is_whole_warp ? 0 : lanes; rest; rest &= rest - 1)
        knowledge_learn(&all, key_of(team->owner.team, first_rank + lowest(rest)), stamp);
    for (uint64_t rest = lanes; rest; rest &= rest - 1)
        knowledge_set(&thread_to_change(team, first_rank + lowest(rest))->known, all);
    knowledge_set(&all, NULL);
}

/* Adds all that has happened before the running thread's next step. Returns the stamp that this ends. */
static uint64_t gather_past(struct race_team *team, struct knowledge **past) {
    uint64_t stamp = tick(team);
    knowledge_join(past, team->threads[running_rank()].known);
    knowledge_join(past, team->known);
    if (team->last_barrier) knowledge_learn(past, key_of(team->owner.team, WHOLE_TEAM), team->last_barrier);
    knowledge_learn(past, key_of(team->owner.team, running_rank()), stamp);
    return stamp;
}

static enum scope widest_scope(uint32_t manner) {
    return manner & SIM_TEAM_SCOPE ? SCOPE_TEAM : SCOPE_DEVICE;
}

void order_fence(struct race_team *team, uint32_t manner) {
    struct race_thread *self = thread_to_change(team, running_rank());
    for (enum scope scope = 0; manner & SIM_ACQUIRES && scope <= widest_scope(manner); scope++) {
        knowledge_join(&self->known, self->scopes[scope].received);
        knowledge_set(&self->scopes[scope].received, NULL);
    }
    if (!(manner & SIM_RELEASES)) return;
    struct knowledge *past = NULL;
    self->unsent_fence = gather_past(team, &past);
    self->has_fenced |= widest_scope(manner) == SCOPE_DEVICE;
    for (enum scope scope = 0; scope <= widest_scope(manner); scope++) {
        knowledge_set(&self->scopes[scope].released, past);
        self->scopes[scope].sent_to = NULL;
    }
    knowledge_set(&past, NULL);
}

static enum scope widest_scope_of(const struct access *access) {
    return access->region->kind == REGION_SHARED ? SCOPE_TEAM : widest_scope(access->manner);
}

/* A signal keeps all that was ever sent to its address, though a store would end the sequence of releases.
   That can hide a race, but never makes one up. */
static void send(struct race_team *team, enum scope scope, const void *address, struct knowledge *released) {
    if (scope == SCOPE_TEAM) {
        signals_send(&team->signals, address, released);
        return;
    }
    pthread_mutex_lock(&team->launch->lock);
    signals_send(&team->launch->signals, address, released);
    pthread_mutex_unlock(&team->launch->lock);
}

/* The write that carries a release is itself before what acquires that, so it takes the release's stamp. */
uint64_t order_send(struct race_team *team, const struct access *access) {
    struct race_thread *self = &team->threads[running_rank()];
    if (access->manner & SIM_RELEASES) {
        struct knowledge *past = NULL;
        uint64_t stamp = gather_past(team, &past);
        for (enum scope scope = 0; scope <= widest_scope_of(access); scope++)
            send(team, scope, access->address, past);
        knowledge_set(&past, NULL);
        return stamp;
    }
    for (enum scope scope = 0; scope <= widest_scope_of(access); scope++) {
        struct exchanges *own = &self->scopes[scope];
        if (!own->released || own->sent_to == access->address) continue;
        send(team, scope, access->address, own->released);
        own->sent_to = access->address;
    }
    if (team->released && team->sent_to != access->address && widest_scope_of(access) == SCOPE_DEVICE) {
        send(team, SCOPE_DEVICE, access->address, team->released);
        team->sent_to = access->address;
    }
    uint64_t fence = self->unsent_fence;
    self->unsent_fence = 0;
    return fence > team->last_barrier ? fence : team->now;
}

static void receive(struct race_team *team, enum scope scope, const struct access *access,
                    struct knowledge *signal) {
    if (!signal) return;
    struct race_thread *self = thread_to_change(team, running_rank());
    struct exchanges *own = &self->scopes[scope];
    if (access->manner & SIM_ACQUIRES) {
        knowledge_join(&self->known, signal);
    } else if (!own->received || own->sole_source == access->address) {
        knowledge_set(&own->received, signal);
        own->sole_source = access->address;
    } else {
        knowledge_join(&own->received, signal);
        own->sole_source = NULL;
    }
}

void order_receive(struct race_team *team, const struct access *access) {
    receive(team, SCOPE_TEAM, access, signals_at(&team->signals, access->address));
    struct race_launch *launch = team->launch;
    if (widest_scope_of(access) == SCOPE_TEAM || !launch->signals.count) return;
    pthread_mutex_lock(&launch->lock);
    receive(team, SCOPE_DEVICE, access, signals_at(&launch->signals, access->address));
    pthread_mutex_unlock(&launch->lock);
}

static bool knows(const struct knowledge *known, uint32_t team, uint32_t rank, uint64_t stamp) {
    return known && (knowledge_of(known, key_of(team, rank)) >= stamp ||
                     knowledge_of(known, key_of(team, WHOLE_TEAM)) >= stamp ||
                     knowledge_of(known, key_of(team, warp_part(rank))) >= stamp);
}

bool order_precedes(const struct race_team *team, uint64_t stamp, uint32_t rank) {
    const struct stamp_owner *owner = stamps_owner(stamp);
    if (owner->launch != team->owner.launch) return true;
    if (owner->team == team->owner.team && (rank == running_rank() || stamp <= team->last_barrier))
        return true;
    return knows(team->threads[running_rank()].known, owner->team, rank, stamp) ||
           knows(team->known, owner->team, rank, stamp);
}
