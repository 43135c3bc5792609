/* The host's half of runtime/printed.h. */
#ifndef OFFCC_PRINT_H
#define OFFCC_PRINT_H

#include "runtime/host/scratch.h"

/* Prints what the kernel that borrowed this block has logged, and empties the log. */
void __offcc_print_log(const struct scratch *block);

#endif
