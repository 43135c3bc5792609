/* The allocations that a launch may write. What it reads of any other cannot race. */
#ifndef OFFCC_SIMULATOR_OUTPUTS_H
#define OFFCC_SIMULATOR_OUTPUTS_H

#include "runtime/simulator/scheduler/launch.h"

/* Around the launch. They stay unknown if a listener wants every read. */
void outputs_find(struct launch *launch);
void outputs_forget(struct launch *launch);

bool outputs_are_known(const struct launch *launch);
bool outputs_leave_out(const struct launch *launch, const struct region *region);

/* For a launch that turns out to write what they leave out. An OpenMP section's pointer is that of its whole
   array, and so can lie in another allocation than the section. */
void outputs_give_up(struct launch *launch);

#endif
