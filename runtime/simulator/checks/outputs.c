#include "runtime/simulator/checks/outputs.h"

#include "runtime/simulator/base/failure.h"

#include <stdlib.h>
#include <string.h>

struct outputs {
    _Atomic bool are_known;
    uint32_t count;
    const struct region *regions[];
};

void outputs_find(struct launch *launch) {
    const struct sim_outputs *listed = launch->listed_outputs;
    if (!listed || !launch->audience.access_hooks[0] || launch->audience.wants_every_read) return;
    struct outputs *found = sim_allocate(sizeof *found + listed->count * sizeof *found->regions);
    launch->outputs = found;
    for (const struct sim_output *each = listed->pointers; each < listed->pointers + listed->count; each++) {
        const struct sim_parameter *parameter = &launch->kernel->parameters[each->parameter];
        uintptr_t pointer;
        if (each->offset + sizeof pointer > parameter->size) return;
        memcpy(&pointer, (const char *)launch->arguments + parameter->offset + each->offset, sizeof pointer);
        if (!pointer) continue;
        const struct region *region = regions_find(pointer);
        if (region->kind == REGION_NONE || region->kind == REGION_FREED) return;
        found->regions[found->count++] = region;
    }
    found->are_known = true;
}

void outputs_forget(struct launch *launch) {
    free(launch->outputs);
}

bool outputs_are_known(const struct launch *launch) {
    return launch->outputs && launch->outputs->are_known;
}

bool outputs_leave_out(const struct launch *launch, const struct region *region) {
    if (!outputs_are_known(launch) || region->kind != REGION_ALLOCATION) return false;
    for (uint32_t i = 0; i < launch->outputs->count; i++)
        if (launch->outputs->regions[i] == region) return false;
    return true;
}

void outputs_give_up(struct launch *launch) {
    launch->outputs->are_known = false;
}
