#include "runtime/simulator/checks/races/races.h"

#include "runtime/simulator/base/failure.h"
#include "runtime/simulator/base/places.h"
#include "runtime/simulator/checks/races/order.h"
#include "runtime/simulator/checks/races/report.h"

#include <stdlib.h>
#include <string.h>

_Static_assert((int)PLACES <= RECORD_PLACES && (int)SIM_MAX_THREADS <= RECORD_RANKS, "a record holds both");

enum { AHEAD = 16 }; /* in cells */

static _Thread_local struct race_team *self;

static pthread_mutex_t launches_lock = PTHREAD_MUTEX_INITIALIZER;
static unsigned launches;

/* One access on its way over the cells that it covers. */
struct visit {
    const struct access *access;
    struct shadow *shadow;
    record own;
    record oldest; /* all before it happen before, or were to the shared memory of another team */
};

static inline record load(const _Atomic record *slot) {
    return atomic_load_explicit(slot, memory_order_acquire);
}

static inline void store(_Atomic record *slot, record made) {
    atomic_store_explicit(slot, made, memory_order_release);
}

static inline bool precedes(const struct visit *visit, record earlier) {
    if (earlier < visit->oldest) return true;
    if (record_stamp(earlier) / STAMPS_IN_BLOCK == self->now / STAMPS_IN_BLOCK) {
        if (record_rank(earlier) == running_rank() || record_stamp(earlier) <= self->last_barrier)
            return true;
        if (!self->listed.count) return false;
    }
    return order_precedes(self, record_stamp(earlier), record_rank(earlier));
}

/* Whether a plain write leaves these bytes as they are. */
static bool changes_nothing(const struct access *access, const char *bytes, size_t count) {
    size_t offset = (size_t)(bytes - access->address);
    if (access->manner & SIM_VALUE_IS_BYTES)
        return !memcmp(bytes, (const char *)&access->value + offset, count);
    if (access->manner & SIM_VALUE_IS_SOURCE) return !memcmp(bytes, access_source(access) + offset, count);
    for (size_t i = 0; i < count; i++)
        if (bytes[i] != (char)access->value) return false;
    return access->manner & SIM_VALUE_IS_FILL;
}

/* The write itself follows the event. But a team on another core that sees its record must also see its
   value, to tell whether its own is the same. */
static inline void write_ahead(const struct access *access, char *bytes, size_t count) {
    size_t offset = (size_t)(bytes - access->address);
    if (access->manner & SIM_VALUE_IS_BYTES) {
        uint64_t value = access->value >> 8 * offset;
        if (count == 8)
            memcpy(bytes, &value, 8);
        else if (count == 4)
            memcpy(bytes, &value, 4);
        else
            *bytes = (char)value;
    } else if (access->manner & SIM_VALUE_IS_SOURCE) {
        memmove(bytes, access_source(access) + offset, count);
    } else if (access->manner & SIM_VALUE_IS_FILL) {
        memset(bytes, (int)access->value, count);
    }
}

/* For an access that is not ordered with this one, where one of the two writes. */
static __attribute__((noinline)) void judge(const struct visit *visit, record earlier,
                                            const struct cell *cell) {
    record both = earlier & visit->own, either = earlier | visit->own;
    if (both & RECORD_ATOMIC) {
        if (!(either & RECORD_TEAM_SCOPE) || stamps_owner(record_stamp(earlier))->team == self->owner.team)
            return;
    } else if (both & RECORD_WRITES && !(either & RECORD_ATOMIC)) {
        if (changes_nothing(visit->access, cell->bytes, cell->size)) return;
    }
    report_race(visit->access, visit->own, earlier, cell);
}

/* A record stays until one that comes after it takes its place, since a later access may race with it alone.
 */
static inline __attribute__((always_inline)) void visit_cell(const struct visit *visit,
                                                             _Atomic record *records, size_t pitch,
                                                             record write, char *bytes, size_t size) {
    _Atomic record *other_slot = &records[PLANE_OTHER * pitch];
    record read = load(&records[PLANE_READ * pitch]);
    bool follows_write = precedes(visit, write), follows_read = precedes(visit, read);
#define JUDGE(earlier) judge(visit, earlier, &(struct cell){bytes, size, {write, read, load(other_slot)}})
    if (!follows_write) JUDGE(write);
    if (!(visit->own & RECORD_WRITES)) {
        store(follows_read ? &records[PLANE_READ * pitch] : other_slot, visit->own);
        return;
    }
    if (!follows_read) JUDGE(read);
    if (write >= visit->oldest || read >= visit->oldest) {
        record other = load(other_slot);
        if (!precedes(visit, other)) JUDGE(other);
    }
#undef JUDGE
    write_ahead(visit->access, bytes, size);
    store(follows_write ? &records[PLANE_WRITE] : other_slot, visit->own);
}

static void visit_bytes(const struct visit *visit, struct layer *layer, char *bytes, size_t offset,
                        size_t end) {
    size_t size = (size_t)1 << layer->shift;
    while (offset < end) {
        size_t next = (offset | (size - 1)) + 1, count = (next < end ? next : end) - offset;
        _Atomic record *records = &layer->cells[offset >> layer->shift];
        record write = load(records);
        if (count == size && write != RECORD_SPLIT) {
            visit_cell(visit, records, layer->pitch, write, bytes, size);
        } else {
            if (write != RECORD_SPLIT) shadow_split(visit->shadow, layer, offset);
            visit_bytes(visit, layer + 1, bytes, offset, offset + count);
        }
        bytes += count;
        offset += count;
    }
}

static inline record record_of(const struct access *access, uint64_t stamp, uint32_t place) {
    return stamp << STAMP_SHIFT | (record)running_rank() << RANK_SHIFT | place << PLACE_SHIFT |
           (access_writes(access) ? RECORD_WRITES : 0);
}

static __attribute__((noinline)) void check_any_access(const struct access *access) {
    struct region *region = access->region;
    struct shadow *shadow = region->shadow;
    if (!shadow) shadow = shadow_create(region, (uintptr_t)access->address, access->size);
    bool is_atomic = access->manner & SIM_ATOMIC;
    uint64_t stamp = is_atomic && access_writes(access) ? order_send(self, access) : self->now;
    uint64_t oldest = region->kind == REGION_SHARED ? self->first_stamp : self->launch->first_stamp;
    struct visit visit = {access, shadow, record_of(access, stamp, places_number(access->place)),
                          oldest << STAMP_SHIFT};
    _Atomic record *used = &shadow->used[access_writes(access) ? PLANE_WRITE : PLANE_READ];
    record launch = self->launch->first_stamp << STAMP_SHIFT;
    if (load(used) < launch) store(used, launch);
    if (is_atomic) visit.own |= RECORD_ATOMIC | (access->manner & SIM_TEAM_SCOPE ? RECORD_TEAM_SCOPE : 0);
    size_t offset = (uintptr_t)access->address - shadow_origin(region), end = offset + access->size;
    visit_bytes(&visit, shadow->top, access->address, offset, end < shadow->size ? end : shadow->size);
}

/* Most accesses are plain, cover one cell of an allocation, and are the launch's first to it. Most arrays are
   only read or only written, and then the other plane need not be fetched. */
static inline __attribute__((always_inline)) bool record_first_access(const struct access *access,
                                                                      size_t size, enum plane plane) {
    const struct shadow *shadow = access->region->shadow;
    uint32_t place = access->place->number;
    if (!shadow || !place || (size_t)1 << shadow->top->shift != size) return false;
    size_t offset = (uintptr_t)access->address - shadow_origin(access->region), pitch = shadow->top->pitch;
    enum plane opposite = plane == PLANE_READ ? PLANE_WRITE : PLANE_READ;
    _Atomic record *records = &shadow->top->cells[offset / size], *own = &records[plane * pitch];
    record oldest = self->launch->first_stamp << STAMP_SHIFT;
    /* For the threads that come next. A thread's own stride is too wide for the processor to follow. */
    __builtin_prefetch(own + AHEAD);
    __builtin_prefetch(access->address + AHEAD * size);
    if (offset % size || load(&shadow->used[plane]) < oldest || load(own) >= oldest) return false;
    if ((shadow->is_split || load(&shadow->used[opposite]) >= oldest) &&
        load(&records[opposite * pitch]) >= oldest)
        return false;
    if (plane == PLANE_WRITE) write_ahead(access, access->address, size);
    store(own, record_of(access, self->now, place));
    return true;
}

static void check_access(const struct access *access) {
    uint32_t manner = access->manner & (SIM_ATOMIC | SIM_WRITE | SIM_VALUE_IS_BYTES);
    size_t size = access->size;
    if (manner == SIM_READ) {
        if (size == 8 && record_first_access(access, 8, PLANE_READ)) return;
        if (size == 4 && record_first_access(access, 4, PLANE_READ)) return;
    } else if (manner == (SIM_WRITE | SIM_VALUE_IS_BYTES)) {
        if (size == 8 && record_first_access(access, 8, PLANE_WRITE)) return;
        if (size == 4 && record_first_access(access, 4, PLANE_WRITE)) return;
    }
    if (!(access->manner & SIM_READS_AHEAD)) check_any_access(access);
}

static bool was_built_for_it(const struct sim_about *kernel) {
    return kernel->checks & SIM_CHECK_RACES;
}

static void begin_launch(struct launch *launch) {
    pthread_mutex_lock(&launches_lock);
    if (launches++ == 0 && stamps_start_over()) shadow_free_all();
    pthread_mutex_unlock(&launches_lock);
    launch->races = sim_allocate(sizeof *launch->races);
    launch->races->first_stamp = stamps_draw((struct stamp_owner){0});
    pthread_mutex_init(&launch->races->lock, NULL);
}

static void end_launch(struct launch *launch) {
    signals_clear(&launch->races->signals);
    free(launch->races);
    pthread_mutex_lock(&launches_lock);
    launches--;
    pthread_mutex_unlock(&launches_lock);
}

static void join_launch(struct team *team) {
    if (!team->races) team->races = sim_allocate(sizeof *team->races);
    self = team->races;
    self->launch = team->launch->races;
    const struct shadow *shared = team->shared.shadow;
    if (shared && shared->size < team->shared.span.size) shadow_free(&team->shared);
}

static void begin_team(struct team *team, uint64_t number) {
    order_begin_team(team->races, number);
}

static void end_team(struct team *team) {
    order_end_team(team->races);
}

static void note_atomic_read(const struct access *access) {
    order_receive(self, access);
}

static void note_fence(uint32_t manner) {
    order_fence(self, manner);
}

static void note_barrier(struct team *team) {
    order_barrier(team->races);
}

static void note_warp_barrier(struct team *team, uint32_t first_rank, uint64_t lanes) {
    order_warp_barrier(team->races, first_rank, lanes, lanes == __offcc_sim_launched_lanes());
}

const struct listener races_listener = {
    .hears = was_built_for_it,
    .launch_begins = begin_launch,
    .launch_ends = end_launch,
    .worker_joins = join_launch,
    .team_begins = begin_team,
    .team_ends = end_team,
    .access = check_access,
    .ignores_inputs = true,
    .atomic_done = note_atomic_read,
    .fence = note_fence,
    .barrier = note_barrier,
    .warp_barrier = note_warp_barrier,
    .freed = shadow_free,
};
