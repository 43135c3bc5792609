#include "runtime/simulator/api/opencl/devices.h"

#include "runtime/simulator/base/failure.h"
#include "runtime/simulator/base/memory.h"

#include <stdlib.h>

#define EXTENSIONS                                                                                           \
    "cl_khr_byte_addressable_store cl_khr_fp16 cl_khr_fp64 cl_khr_global_int32_base_atomics "                \
    "cl_khr_global_int32_extended_atomics cl_khr_local_int32_base_atomics "                                  \
    "cl_khr_local_int32_extended_atomics cl_khr_int64_base_atomics cl_khr_int64_extended_atomics "           \
    "cl_khr_subgroups"
#define FEATURES                                                                                             \
    "__opencl_c_atomic_order_acq_rel __opencl_c_atomic_order_seq_cst __opencl_c_atomic_scope_device "        \
    "__opencl_c_fp64 __opencl_c_generic_address_space __opencl_c_int64 "                                     \
    "__opencl_c_program_scope_global_variables __opencl_c_subgroups "                                        \
    "__opencl_c_work_group_collective_functions"

/* Each has the limits of the GPU whose code it runs. */
static struct _cl_device_id all[DEVICES] = {
    {&opencl_dispatch, 0, "sim", .lanes = 32, .most_work_items = 1024, .extensions = EXTENSIONS,
     .features = FEATURES},
    {&opencl_dispatch, 1, "sim64", .lanes = 64, .most_work_items = 256, .extensions = EXTENSIONS,
     .features = FEATURES " __opencl_c_atomic_scope_all_devices", .has_scope_of_all_devices = true},
};

static struct device_list chosen;

bool device_list_has(const struct device_list *list, cl_device_id device) {
    for (cl_uint i = 0; i < list->count; i++)
        if (list->items[i] == device) return true;
    return false;
}

static void add_once(struct device_list *list, cl_device_id device) {
    if (!device_list_has(list, device)) list->items[list->count++] = device;
}

static cl_device_id device_named(const char *arch) {
    for (int i = 0; i < DEVICES; i++)
        if (strcmp(arch, all[i].arch) == 0) return &all[i];
    sim_fail("OFFCC_OPENCL_DEVICES names the unknown device '%s'; the devices are: sim, sim64", arch);
}

void opencl_choose_devices(void) {
    const char *value = getenv("OFFCC_OPENCL_DEVICES");
    char *names = sim_format("%s", value ? value : ""), *rest = names;
    for (const char *name; (name = strsep(&rest, ", "));)
        if (*name) add_once(&chosen, device_named(name));
    free(names);
    if (chosen.count) return;
    for (int i = 0; i < DEVICES; i++)
        add_once(&chosen, &all[i]);
}

const struct device_list *opencl_devices(void) {
    return &chosen;
}

cl_int device_list_take(struct device_list *list, const struct device_list *allowed, cl_uint count,
                        const cl_device_id *given) {
    if (!count || !given) return CL_INVALID_VALUE;
    for (cl_uint i = 0; i < count; i++) {
        if (!device_list_has(allowed, given[i])) return CL_INVALID_DEVICE;
        add_once(list, given[i]);
    }
    return CL_SUCCESS;
}

cl_int device_list_of_type(struct device_list *list, cl_device_type type) {
    const cl_device_type known = CL_DEVICE_TYPE_DEFAULT | CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_GPU |
                                 CL_DEVICE_TYPE_ACCELERATOR | CL_DEVICE_TYPE_CUSTOM;
    if (type != CL_DEVICE_TYPE_ALL && (!type || type & ~known)) return CL_INVALID_DEVICE_TYPE;
    if (!(type & (CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_DEFAULT))) return CL_DEVICE_NOT_FOUND;
    *list = chosen;
    if (!(type & CL_DEVICE_TYPE_GPU)) list->count = 1;
    return CL_SUCCESS;
}

cl_ulong opencl_largest_buffer(void) {
    return memory_capacity() / 2;
}

cl_int answer_versioned_names(struct answer answer, const char *names, cl_version version) {
    cl_name_version *rows = NULL;
    size_t count = 0;
    for (size_t length; (length = strcspn(names, " ")); names += length + (names[length] != '\0')) {
        rows = sim_resize(rows, (count + 1) * sizeof *rows);
        rows[count] = (cl_name_version){.version = version};
        memcpy(rows[count++].name, names, length);
    }
    cl_int result = answer_bytes(answer, rows, count * sizeof *rows);
    free(rows);
    return result;
}

cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type device_type, cl_uint num_entries,
                      cl_device_id *devices, cl_uint *num_devices) {
    if (platform && platform != &opencl_platform) return CL_INVALID_PLATFORM;
    if (devices ? !num_entries : !num_devices) return CL_INVALID_VALUE;
    struct device_list found = {0};
    cl_int result = device_list_of_type(&found, device_type);
    for (cl_uint i = 0; devices && i < found.count && i < num_entries; i++)
        devices[i] = found.items[i];
    if (num_devices) *num_devices = found.count;
    return result;
}

/* Only a sub-device has references to count (section 4.3). */
cl_int clRetainDevice(cl_device_id device) {
    return device_list_has(&chosen, device) ? CL_SUCCESS : CL_INVALID_DEVICE;
}

cl_int clReleaseDevice(cl_device_id device) {
    return clRetainDevice(device);
}
