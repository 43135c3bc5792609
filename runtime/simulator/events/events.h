/* The stream of what happens on the simulated devices. The scheduler and the driver's entry points announce
   events, and know nothing of the checks that listen. */
#ifndef OFFCC_SIMULATOR_EVENTS_H
#define OFFCC_SIMULATOR_EVENTS_H

#include "runtime/simulator/base/regions.h"
#include "runtime/simulator/calls.h"

struct launch;
struct sim_about;
struct team;

/* The running thread is about to touch memory that it may touch, other than its stack. */
struct access {
    char *address;
    size_t size;
    uint32_t manner; /* a site, and bits of enum sim_manner */
    struct sim_place *place;
    uint64_t value;
    struct region *region; /* which holds the first byte, and unless it is the host's, the rest */
};

static inline bool access_writes(const struct access *access) {
    return access->manner % SIM_ACCESS_KINDS == SIM_WRITE;
}

/* Where a write of SIM_VALUE_IS_SOURCE takes its bytes from. */
static inline const char *access_source(const struct access *access) {
    return span_memory((struct span){.start = access->value});
}

/* The host is about to copy. Its own memory is in a region of REGION_NONE. */
struct copy {
    char *to;
    const char *from;
    size_t size;
    struct region *to_region, *from_region;
};

/* Some of the host's memory has a copy on a device. This is announced at each directive that names it. */
struct mapping {
    char *host, *on_device;
    size_t size;
    const char *name; /* or null */
    bool is_openacc;
    struct region *region;
};

/* Host code that was built for the stale check is about to touch memory. */
struct host_access {
    const char *address;
    size_t size;
    uint32_t manner;
    const char *line; /* "file:line", or null */
};

/* Any hook may be null. Launches overlap, and so do the teams of one launch, each on its own host thread. */
struct listener {
    bool (*hears)(const struct sim_about *kernel); /* whether of its launches; without this, of all */

    /* On the host thread that launches. */
    void (*launch_begins)(struct launch *launch);
    void (*launch_ends)(struct launch *launch);

    /* Around the teams of a launch that one host thread runs, all of them in this `team`. */
    void (*worker_joins)(struct team *team);
    void (*worker_leaves)(struct team *team);
    void (*team_begins)(struct team *team, uint64_t number);
    void (*team_ends)(struct team *team);

    /* Of the running thread. `atomic_done` follows an atomic access that reads, with no other event between.
     */
    void (*access)(const struct access *access);
    bool ignores_inputs; /* it need not hear of reads from an allocation that the launch cannot write */
    void (*atomic)(const struct access *access); /* for a listener that needs no other access */
    void (*atomic_done)(const struct access *access);
    void (*fence)(uint32_t manner);

    /* Once, when the last thread has arrived. A vote counts as a shuffle. */
    void (*barrier)(struct team *team);
    void (*warp_barrier)(struct team *team, uint32_t first_rank, uint64_t lanes);
    void (*shuffle)(struct team *team);

    /* Outside launches, and so to every listener. */
    void (*loaded)(const struct sim_about *kernel);
    void (*allocated)(struct region *region);
    void (*freed)(struct region *region);
    void (*mapped)(const struct mapping *mapping);
    void (*copy)(const struct copy *copy);
    void (*host_access)(const struct host_access *access);
};

enum { MAX_LISTENERS = 12 };

struct audience {
    const struct listener *listeners[MAX_LISTENERS + 1];                  /* a null follows the last */
    void (*access_hooks[MAX_LISTENERS + 1])(const struct access *access); /* likewise */
    bool wants_every_read;
};

extern struct audience events_everyone;
extern _Thread_local const struct audience
    *events_audience; /* of the launch that this host thread works on */

/* Before any event. Listeners hear each one in the order of these calls. */
void events_subscribe(const struct listener *listener);

/* Fills an empty audience, for a launch of this kernel. */
void events_gather(struct audience *audience, const struct sim_about *kernel);

/* start.c passes the host's accesses on to this. */
__attribute__((visibility("default"))) void
__offcc_sim_announce_host_access(const void *address, uint64_t size, uint32_t manner, const char *line);

#define EVENTS_TELL_THESE(audience, hook, ...)                                                               \
    do {                                                                                                     \
        for (const struct listener *const *hearer = (audience)->listeners; *hearer; hearer++)                \
            if ((*hearer)->hook) (*hearer)->hook(__VA_ARGS__);                                               \
    } while (0)
#define EVENTS_TELL(...) EVENTS_TELL_THESE(events_audience, __VA_ARGS__)
#define EVENTS_TELL_ALL(...) EVENTS_TELL_THESE(&events_everyone, __VA_ARGS__)

#endif
