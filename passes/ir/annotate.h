/* What later passes take from the `annotate` pass. */
#ifndef OFFCC_ANNOTATE_H
#define OFFCC_ANNOTATE_H

#include "passes/ir/unit.h"

/* On an OpenMP kernel: the threads to ask for when no clause does. */
#define THREADS_ATTRIBUTE "offcc-threads"

/* Gives each team of an OpenMP kernel one thread and no more. */
void annotate_as_serial(struct unit *device, LLVMValueRef kernel);

#endif
