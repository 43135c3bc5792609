/* The work-item queries that libclc lacks. A CUDA launch has whole blocks, no offset and always three axes.
 */
#include "runtime/opencl/opencl.h"

/* A launch does not say how many axes it meant, so this leaves out the last ones that have one work-item. */
BUILTIN unsigned get_work_dim(void) {
    if (get_global_size(2) > 1) return 3;
    return get_global_size(1) > 1 ? 2 : 1;
}

BUILTIN size_t get_global_offset(unsigned axis) {
    return 0;
}

BUILTIN size_t get_global_linear_id(void) {
    return (get_global_id(2) * get_global_size(1) + get_global_id(1)) * get_global_size(0) + get_global_id(0);
}

BUILTIN size_t get_enqueued_local_size(unsigned axis) {
    return get_local_size(axis);
}

BUILTIN unsigned get_enqueued_num_sub_groups(void) {
    return get_num_sub_groups();
}
