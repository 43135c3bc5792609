/* The one platform, and what it and its devices say of themselves (sections 4.1 and 4.2). */
#include "runtime/simulator/api/opencl/devices.h"
#include "runtime/simulator/base/memory.h"
#include "runtime/simulator/core/devices.h"

#include <pthread.h>

#define VERSION_TEXT "OpenCL 3.0 offcc"
#define PLATFORM_EXTENSIONS "cl_khr_icd"

enum {
    VERSION = CL_MAKE_VERSION(3, 0, 0),
    FIRST_VERSION = CL_MAKE_VERSION(1, 0, 0),
    ARITHMETIC = CL_FP_DENORM | CL_FP_INF_NAN | CL_FP_ROUND_TO_NEAREST | CL_FP_ROUND_TO_ZERO |
                 CL_FP_ROUND_TO_INF | CL_FP_FMA,
    ORDERS = CL_DEVICE_ATOMIC_ORDER_RELAXED | CL_DEVICE_ATOMIC_ORDER_ACQ_REL | CL_DEVICE_ATOMIC_ORDER_SEQ_CST,
};

struct _cl_platform_id opencl_platform = {&opencl_dispatch};

/* A number is the first `size` bytes of `value`, as x86-64 has it. */
struct fact {
    cl_device_info name;
    size_t size;
    cl_ulong value;
    const char *text;
};

#define NUMBER(name, type, number) {CL_DEVICE_##name, sizeof(type), .value = (number)}
#define TEXT(name, string) {CL_DEVICE_##name, .text = (string)}
#define EMPTY_LIST(name) {CL_DEVICE_##name, .size = 0}
#define SCALAR(type)                                                                                         \
    NUMBER(PREFERRED_VECTOR_WIDTH_##type, cl_uint, 1), NUMBER(NATIVE_VECTOR_WIDTH_##type, cl_uint, 1)

static const struct fact common_facts[] = {
    NUMBER(TYPE, cl_device_type, CL_DEVICE_TYPE_GPU),
    TEXT(VENDOR, "offcc"),
    NUMBER(VENDOR_ID, cl_uint, 0),
    TEXT(PROFILE, "FULL_PROFILE"),
    TEXT(VERSION, VERSION_TEXT),
    NUMBER(NUMERIC_VERSION, cl_version, VERSION),
    {CL_DRIVER_VERSION, .text = "1.0"},
    TEXT(OPENCL_C_VERSION, "OpenCL C 1.2 offcc"),
    TEXT(LATEST_CONFORMANCE_VERSION_PASSED, "v0000-01-01-00"), /* none */
    NUMBER(AVAILABLE, cl_bool, CL_TRUE),
    NUMBER(COMPILER_AVAILABLE, cl_bool, CL_TRUE),
    NUMBER(LINKER_AVAILABLE, cl_bool, CL_TRUE),
    NUMBER(REFERENCE_COUNT, cl_uint, 1),

    NUMBER(MAX_COMPUTE_UNITS, cl_uint, SIM_MULTIPROCESSORS),
    NUMBER(MAX_CLOCK_FREQUENCY, cl_uint, 1000),
    NUMBER(MAX_WORK_ITEM_DIMENSIONS, cl_uint, 3),
    NUMBER(EXECUTION_CAPABILITIES, cl_bitfield, CL_EXEC_KERNEL),
    NUMBER(NON_UNIFORM_WORK_GROUP_SUPPORT, cl_bool, CL_TRUE),
    NUMBER(WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT, cl_bool, CL_TRUE),
    NUMBER(SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS, cl_bool, CL_TRUE),
    NUMBER(QUEUE_ON_HOST_PROPERTIES, cl_bitfield, QUEUE_PROPERTIES),
    NUMBER(PROFILING_TIMER_RESOLUTION, size_t, 1),
    NUMBER(PRINTF_BUFFER_SIZE, size_t, 1 << 20),
    NUMBER(PREFERRED_INTEROP_USER_SYNC, cl_bool, CL_TRUE),

    SCALAR(CHAR),
    SCALAR(SHORT),
    SCALAR(INT),
    SCALAR(LONG),
    SCALAR(FLOAT),
    SCALAR(DOUBLE),
    NUMBER(SINGLE_FP_CONFIG, cl_bitfield, ARITHMETIC | CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT),
    NUMBER(DOUBLE_FP_CONFIG, cl_bitfield, ARITHMETIC),

    NUMBER(ADDRESS_BITS, cl_uint, 64),
    NUMBER(ENDIAN_LITTLE, cl_bool, CL_TRUE),
    NUMBER(ERROR_CORRECTION_SUPPORT, cl_bool, CL_FALSE),
    NUMBER(HOST_UNIFIED_MEMORY, cl_bool, CL_FALSE),
    NUMBER(GENERIC_ADDRESS_SPACE_SUPPORT, cl_bool, CL_TRUE),
    NUMBER(MEM_BASE_ADDR_ALIGN, cl_uint, (cl_ulong)LARGEST_ALIGNMENT * 8),
    NUMBER(MIN_DATA_TYPE_ALIGN_SIZE, cl_uint, LARGEST_ALIGNMENT),
    NUMBER(GLOBAL_MEM_CACHE_TYPE, cl_uint, CL_READ_WRITE_CACHE),
    NUMBER(GLOBAL_MEM_CACHELINE_SIZE, cl_uint, 128),
    NUMBER(GLOBAL_MEM_CACHE_SIZE, cl_ulong, 1 << 20),
    NUMBER(LOCAL_MEM_TYPE, cl_uint, CL_LOCAL),
    NUMBER(MAX_CONSTANT_BUFFER_SIZE, cl_ulong, 64 << 10),
    NUMBER(MAX_CONSTANT_ARGS, cl_uint, 8),
    NUMBER(MAX_PARAMETER_SIZE, size_t, 4096),
    NUMBER(MAX_GLOBAL_VARIABLE_SIZE, size_t, 1 << 30),
    NUMBER(GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE, size_t, 1 << 30),
    NUMBER(PREFERRED_PLATFORM_ATOMIC_ALIGNMENT, cl_uint, 0),
    NUMBER(PREFERRED_GLOBAL_ATOMIC_ALIGNMENT, cl_uint, 0),
    NUMBER(PREFERRED_LOCAL_ATOMIC_ALIGNMENT, cl_uint, 0),

    /* What is not simulated; unsupported.c has its entry points. */
    NUMBER(IMAGE_SUPPORT, cl_bool, CL_FALSE),
    NUMBER(MAX_READ_IMAGE_ARGS, cl_uint, 0),
    NUMBER(MAX_WRITE_IMAGE_ARGS, cl_uint, 0),
    NUMBER(MAX_READ_WRITE_IMAGE_ARGS, cl_uint, 0),
    NUMBER(MAX_SAMPLERS, cl_uint, 0),
    NUMBER(IMAGE2D_MAX_WIDTH, size_t, 0),
    NUMBER(IMAGE2D_MAX_HEIGHT, size_t, 0),
    NUMBER(IMAGE3D_MAX_WIDTH, size_t, 0),
    NUMBER(IMAGE3D_MAX_HEIGHT, size_t, 0),
    NUMBER(IMAGE3D_MAX_DEPTH, size_t, 0),
    NUMBER(IMAGE_MAX_BUFFER_SIZE, size_t, 0),
    NUMBER(IMAGE_MAX_ARRAY_SIZE, size_t, 0),
    NUMBER(IMAGE_PITCH_ALIGNMENT, cl_uint, 0),
    NUMBER(IMAGE_BASE_ADDRESS_ALIGNMENT, cl_uint, 0),
    NUMBER(PIPE_SUPPORT, cl_bool, CL_FALSE),
    NUMBER(MAX_PIPE_ARGS, cl_uint, 0),
    NUMBER(PIPE_MAX_ACTIVE_RESERVATIONS, cl_uint, 0),
    NUMBER(PIPE_MAX_PACKET_SIZE, cl_uint, 0),
    NUMBER(DEVICE_ENQUEUE_CAPABILITIES, cl_bitfield, 0),
    NUMBER(QUEUE_ON_DEVICE_PROPERTIES, cl_bitfield, 0),
    NUMBER(QUEUE_ON_DEVICE_PREFERRED_SIZE, cl_uint, 0),
    NUMBER(QUEUE_ON_DEVICE_MAX_SIZE, cl_uint, 0),
    NUMBER(MAX_ON_DEVICE_QUEUES, cl_uint, 0),
    NUMBER(MAX_ON_DEVICE_EVENTS, cl_uint, 0),
    NUMBER(SVM_CAPABILITIES, cl_bitfield, 0),
    TEXT(IL_VERSION, ""),
    EMPTY_LIST(ILS_WITH_VERSION),
    TEXT(BUILT_IN_KERNELS, ""),
    EMPTY_LIST(BUILT_IN_KERNELS_WITH_VERSION),
    NUMBER(PARENT_DEVICE, cl_device_id, 0),
    NUMBER(PARTITION_MAX_SUB_DEVICES, cl_uint, 0),
    NUMBER(PARTITION_PROPERTIES, cl_device_partition_property, 0),
    NUMBER(PARTITION_AFFINITY_DOMAIN, cl_bitfield, 0),
    EMPTY_LIST(PARTITION_TYPE),
};

static cl_int answer_common_fact(struct answer answer, cl_device_info name) {
    for (size_t i = 0; i < sizeof common_facts / sizeof *common_facts; i++) {
        const struct fact *fact = &common_facts[i];
        if (fact->name == name)
            return fact->text ? answer_text(answer, fact->text)
                              : answer_bytes(answer, &fact->value, fact->size);
    }
    return CL_INVALID_VALUE;
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info name, size_t room, void *value, size_t *size) {
    if (!device_list_has(opencl_devices(), device)) return CL_INVALID_DEVICE;
    const struct answer answer = {room, value, size};
    const size_t most = device->most_work_items;
    const cl_bitfield scopes = CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP | CL_DEVICE_ATOMIC_SCOPE_DEVICE |
                               (device->has_scope_of_all_devices ? CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES : 0);
    switch (name) {
    case CL_DEVICE_PLATFORM:
        return ANSWER_AS(answer, cl_platform_id, &opencl_platform);
    case CL_DEVICE_NAME:
        return answer_text(answer, devices_facts(device->lanes)->name);
    case CL_DEVICE_EXTENSIONS:
        return answer_text(answer, device->extensions);
    case CL_DEVICE_EXTENSIONS_WITH_VERSION:
        return answer_versioned_names(answer, device->extensions, FIRST_VERSION);
    case CL_DEVICE_OPENCL_C_FEATURES:
        return answer_versioned_names(answer, device->features, VERSION);
    case CL_DEVICE_OPENCL_C_ALL_VERSIONS: /* 2.0 builds too, but to list it would claim images and pipes */
        return ANSWER_AS(answer, cl_name_version, {FIRST_VERSION, "OpenCL C"},
                         {CL_MAKE_VERSION(1, 1, 0), "OpenCL C"}, {CL_MAKE_VERSION(1, 2, 0), "OpenCL C"},
                         {VERSION, "OpenCL C"});
    case CL_DEVICE_MAX_WORK_GROUP_SIZE:
        return ANSWER_AS(answer, size_t, most);
    case CL_DEVICE_MAX_WORK_ITEM_SIZES:
        return ANSWER_AS(answer, size_t, most, most, most);
    case CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE:
        return ANSWER_AS(answer, size_t, device->lanes);
    case CL_DEVICE_MAX_NUM_SUB_GROUPS:
        return ANSWER_AS(answer, cl_uint, (cl_uint)most / device->lanes);
    case CL_DEVICE_GLOBAL_MEM_SIZE:
        return ANSWER_AS(answer, cl_ulong, memory_capacity());
    case CL_DEVICE_MAX_MEM_ALLOC_SIZE:
        return ANSWER_AS(answer, cl_ulong, opencl_largest_buffer());
    case CL_DEVICE_LOCAL_MEM_SIZE:
        return ANSWER_AS(answer, cl_ulong, devices_facts(device->lanes)->shared_bytes);
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF:
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF:
        return ANSWER_AS(answer, cl_uint, 1);
    case CL_DEVICE_HALF_FP_CONFIG:
        return ANSWER_AS(answer, cl_bitfield, ARITHMETIC);
    case CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES:
        return ANSWER_AS(answer, cl_bitfield, ORDERS | scopes);
    case CL_DEVICE_ATOMIC_FENCE_CAPABILITIES:
        return ANSWER_AS(answer, cl_bitfield, ORDERS | scopes | CL_DEVICE_ATOMIC_SCOPE_WORK_ITEM);
    default:
        return answer_common_fact(answer, name);
    }
}

cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info name, size_t room, void *value,
                         size_t *size) {
    if (platform && platform != &opencl_platform) return CL_INVALID_PLATFORM;
    const struct answer answer = {room, value, size};
    switch (name) {
    case CL_PLATFORM_NAME:
        return answer_text(answer, "offcc simulator");
    case CL_PLATFORM_VENDOR:
        return answer_common_fact(answer, CL_DEVICE_VENDOR);
    case CL_PLATFORM_PROFILE:
        return answer_common_fact(answer, CL_DEVICE_PROFILE);
    case CL_PLATFORM_VERSION:
        return answer_text(answer, VERSION_TEXT);
    case CL_PLATFORM_NUMERIC_VERSION:
        return ANSWER_AS(answer, cl_version, VERSION);
    case CL_PLATFORM_EXTENSIONS:
        return answer_text(answer, PLATFORM_EXTENSIONS);
    case CL_PLATFORM_EXTENSIONS_WITH_VERSION:
        return answer_versioned_names(answer, PLATFORM_EXTENSIONS, FIRST_VERSION);
    case CL_PLATFORM_HOST_TIMER_RESOLUTION:
        return ANSWER_AS(answer, cl_ulong, 0); /* there is none */
    case CL_PLATFORM_ICD_SUFFIX_KHR:
        return answer_text(answer, "OFFCC");
    default:
        return CL_INVALID_VALUE;
    }
}

static void set_up(void) {
    devices_start();
    opencl_choose_devices();
}

cl_int clGetPlatformIDs(cl_uint num_entries, cl_platform_id *platforms, cl_uint *num_platforms) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (platforms ? !num_entries : !num_platforms) return CL_INVALID_VALUE;
    pthread_once(&once, set_up);
    if (platforms) *platforms = &opencl_platform;
    if (num_platforms) *num_platforms = 1;
    return CL_SUCCESS;
}

void *clGetExtensionFunctionAddress(const char *name) {
    static const struct {
        const char *name;
        void *function;
    } functions[] = {
        {"clIcdGetPlatformIDsKHR", (void *)clGetPlatformIDs},
        {"clGetPlatformInfo", (void *)clGetPlatformInfo}, /* which ocl-icd asks for too */
        {"clGetKernelSubGroupInfoKHR", (void *)clGetKernelSubGroupInfo},
    };
    for (size_t i = 0; name && i < sizeof functions / sizeof *functions; i++)
        if (strcmp(name, functions[i].name) == 0) return functions[i].function;
    return NULL;
}

void *clGetExtensionFunctionAddressForPlatform(cl_platform_id platform, const char *name) {
    return platform == &opencl_platform ? clGetExtensionFunctionAddress(name) : NULL;
}

/* The compiler is a process of its own for each build, so nothing of it is ever loaded. */
cl_int clUnloadPlatformCompiler(cl_platform_id platform) {
    return platform == &opencl_platform ? CL_SUCCESS : CL_INVALID_PLATFORM;
}

cl_int clUnloadCompiler(void) {
    return clUnloadPlatformCompiler(&opencl_platform);
}
