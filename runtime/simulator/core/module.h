/* A loaded image. */
#ifndef OFFCC_SIMULATOR_MODULE_H
#define OFFCC_SIMULATOR_MODULE_H

#include "runtime/simulator/image.h"

#include <stddef.h>

/* One kernel of a module, which owns this. */
struct function {
    const struct sim_kernel *kernel;
    int device;
    struct sim_about about;
    const struct sim_outputs *outputs; /* or null */
    struct function *next;
};

/* Loads an image, disguised or not, and runs its constructors. Each load has its own copy of the variables.
 */
struct module *module_load(const void *image, int device);
void module_unload(struct module *module);

/* Null where the image has none of that name. */
const struct function *module_function(struct module *module, const char *name);
void *module_variable(const struct module *module, const char *name, size_t *size);

#endif
