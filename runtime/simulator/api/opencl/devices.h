/* The platform's devices, which are the two simulators. */
#ifndef OFFCC_SIMULATOR_OPENCL_DEVICES_H
#define OFFCC_SIMULATOR_OPENCL_DEVICES_H

#include "runtime/simulator/api/opencl/answers.h"

enum { DEVICES = 2 };

/* The core's number for both, since a context's buffers are open to all of its devices. */
enum { CORE_DEVICE = 0 };

/* In bytes: that of the largest type, long16. */
enum { LARGEST_ALIGNMENT = 128 };

#define QUEUE_PROPERTIES (CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE)

struct _cl_device_id {
    const cl_icd_dispatch *dispatch;
    unsigned index; /* below DEVICES */
    const char *arch;
    cl_uint lanes;
    size_t most_work_items;            /* in a group, for a kernel that requires no size */
    const char *extensions, *features; /* between spaces; the compiler is given just these */
    bool has_scope_of_all_devices;
};

/* A set of them, in the order that the program gave. */
struct device_list {
    cl_device_id items[DEVICES];
    cl_uint count;
};

extern struct _cl_platform_id {
    const cl_icd_dispatch *dispatch;
} opencl_platform;

/* Those that OFFCC_OPENCL_DEVICES leaves, or all. Call it once, before the others. */
void opencl_choose_devices(void);
const struct device_list *opencl_devices(void);

bool device_list_has(const struct device_list *list, cl_device_id device);

/* Fills an empty `list` from an entry point's array, whose devices must all be in `allowed`. */
cl_int device_list_take(struct device_list *list, const struct device_list *allowed, cl_uint count,
                        const cl_device_id *given);

cl_int device_list_of_type(struct device_list *list, cl_device_type type);

/* The most that one buffer may have. */
cl_ulong opencl_largest_buffer(void);

static inline cl_int answer_devices(struct answer answer, const struct device_list *list) {
    return answer_bytes(answer, (const void *)list->items, list->count * sizeof(cl_device_id));
}

/* The names between spaces, as an array of cl_name_version. */
cl_int answer_versioned_names(struct answer answer, const char *names, cl_version version);

#endif
