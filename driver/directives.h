/* Runs the directive stage for the front ends that turn out to need it. A front end first runs as it is. Only
   if it fails, warns that it has dropped part of a directive, or has read text in which such a need can hide,
   is the source preprocessed; and only if the stage then changes that text is it compiled again. */
#ifndef OFFCC_DIRECTIVES_H
#define OFFCC_DIRECTIVES_H

#include "driver/driver.h"

/* `step` is a cc1 job that reads the source. A step for a GPU must follow the host's, if there is one. */
void directives_watch(struct driver *driver, struct source *source, struct plan *plan, struct step *step,
                      const struct gpu *gpu);

/* For --explain: adds the step that prints it, after all that are in the plan. `notes` is the file in which
   the passes say how they have lowered things, or null. */
void directives_plan_explanation(struct driver *driver, const struct source *source, struct plan *plan,
                                 const char *notes);

#endif
