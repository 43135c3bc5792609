/* The name by which profiles, diagnostics and reports know a kernel. */
#ifndef OFFCC_KERNEL_SOURCE_H
#define OFFCC_KERNEL_SOURCE_H

#include "config/base/arena.h"

struct kernel_source {
    const char *function; /* as the source spells it: with its scopes, without its parameters */
    unsigned line;        /* of the target construct; 0 for a kernel that is a function of its own */
};

/* Leaves a name that is not mangled as it is. The caller brings one, as the driver links no C++ library. */
typedef const char *demangler(struct arena *arena, const char *name);

struct kernel_source kernel_source_of(struct arena *arena, const char *kernel, demangler *demangle);

#endif
