/* The steps for an OpenMP source with device code. */
#ifndef OFFCC_OFFLOAD_H
#define OFFCC_OFFLOAD_H

#include "driver/clang.h"

/* What to add to clang's command line so that it plans one front-end job for each GPU. */
void offload_add_flags(const struct driver *driver, const struct source *source, string_list *flags);

/* Adds the steps that stand for clang's `jobs`, which hold no link. Returns the one that writes the result,
   or null after an error. */
struct step *offload_plan(struct driver *driver, struct source *source, const job_list *jobs,
                          struct plan *plan);

#endif
