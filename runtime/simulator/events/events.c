#include "runtime/simulator/events/events.h"

#include <assert.h>

struct audience events_everyone;
_Thread_local const struct audience *events_audience;

void events_subscribe(const struct listener *listener) {
    static size_t count;
    assert(count < MAX_LISTENERS);
    events_everyone.listeners[count++] = listener;
}

void events_gather(struct audience *audience, const struct sim_about *kernel) {
    size_t count = 0, hooks = 0;
    for (const struct listener *const *each = events_everyone.listeners; *each; each++) {
        if ((*each)->hears && !(*each)->hears(kernel)) continue;
        audience->listeners[count++] = *each;
        if (!(*each)->access) continue;
        audience->access_hooks[hooks++] = (*each)->access;
        audience->wants_every_read |= !(*each)->ignores_inputs;
    }
}

void __offcc_sim_announce_host_access(const void *address, uint64_t size, uint32_t manner, const char *line) {
    const struct host_access access = {address, size, manner, line};
    EVENTS_TELL_ALL(host_access, &access);
}
