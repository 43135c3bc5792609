/* The last error, and the words for each. */
#include "runtime/simulator/api/runtime/runtime.h"

_Thread_local enum result runtime_last_error;

enum result runtime_peek_at_error(void) {
    return runtime_last_error;
}

enum result runtime_take_error(void) {
    enum result error = runtime_last_error;
    runtime_last_error = SUCCESS;
    return error;
}

/* No work is ever pending, and no profiler attached. */
enum result runtime_has_nothing_to_do(void) {
    return SUCCESS;
}

#define ALIKE(name, text) {"cudaError" name, "hipError" name, text}

/* Those that the simulator returns, and the numbered ones that libraries return in its name. Programs compare
   the texts, so they are the ones that CUDA gives. */
static const struct {
    int code;
    struct error_words words;
} errors[] = {
    {SUCCESS, {"cudaSuccess", "hipSuccess", "no error"}},
    {INVALID_VALUE, ALIKE("InvalidValue", "invalid argument")},
    {OUT_OF_MEMORY, {"cudaErrorMemoryAllocation", "hipErrorOutOfMemory", "out of memory"}},
    {3, {"cudaErrorInitializationError", "hipErrorNotInitialized", "initialization error"}},
    {4, {"cudaErrorCudartUnloading", "hipErrorDeinitialized", "driver shutting down"}},
    {INVALID_CONFIGURATION, ALIKE("InvalidConfiguration", "invalid configuration argument")},
    {INVALID_PITCH, ALIKE("InvalidPitchValue", "invalid pitch argument")},
    {INVALID_SYMBOL, ALIKE("InvalidSymbol", "invalid device symbol")},
    {INVALID_DEVICE_POINTER, ALIKE("InvalidDevicePointer", "invalid device pointer")},
    {INVALID_DIRECTION, ALIKE("InvalidMemcpyDirection", "invalid copy direction for memcpy")},
    {35, ALIKE("InsufficientDriver", "CUDA driver version is insufficient for CUDA runtime version")},
    {MISSING_CONFIGURATION, ALIKE("MissingConfiguration", "__global__ function call is not configured")},
    {INVALID_FUNCTION, ALIKE("InvalidDeviceFunction", "invalid device function")},
    {100, ALIKE("NoDevice", "no CUDA-capable device is detected")},
    {INVALID_DEVICE, ALIKE("InvalidDevice", "invalid device ordinal")},
    {209,
     {"cudaErrorNoKernelImageForDevice", "hipErrorNoBinaryForGpu",
      "no kernel image is available for execution on the device"}},
    {UNSUPPORTED_LIMIT, ALIKE("UnsupportedLimit", "limit is not supported on this architecture")},
    {INVALID_HANDLE, {"cudaErrorInvalidResourceHandle", "hipErrorInvalidHandle", "invalid resource handle"}},
    {NOT_FOUND, {"cudaErrorSymbolNotFound", "hipErrorNotFound", "named symbol not found"}},
    {NOT_READY, ALIKE("NotReady", "device not ready")},
    {700, ALIKE("IllegalAddress", "an illegal memory access was encountered")},
    {OUT_OF_RESOURCES, ALIKE("LaunchOutOfResources", "too many resources requested for launch")},
    {PEER_ALREADY_ENABLED, ALIKE("PeerAccessAlreadyEnabled", "peer access is already enabled")},
    {PEER_NOT_ENABLED, ALIKE("PeerAccessNotEnabled", "peer access has not been enabled")},
    {710, ALIKE("Assert", "device-side assert triggered")},
    {ALREADY_REGISTERED,
     ALIKE("HostMemoryAlreadyRegistered", "part or all of the requested memory range is already mapped")},
    {NOT_REGISTERED,
     ALIKE("HostMemoryNotRegistered", "pointer does not correspond to a registered memory region")},
    {719, ALIKE("LaunchFailure", "unspecified launch failure")},
    {COOPERATIVE_LAUNCH_TOO_LARGE,
     ALIKE("CooperativeLaunchTooLarge", "too many blocks in cooperative launch")},
    {NOT_SUPPORTED, ALIKE("NotSupported", "operation not supported")},
    {999, ALIKE("Unknown", "unknown error")},
};

const struct error_words *runtime_error_words(int code) {
    static const struct error_words other = {"unrecognized error code", "hipErrorUnknown",
                                             "unrecognized error code"};
    for (size_t i = 0; i < sizeof errors / sizeof *errors; i++)
        if (errors[i].code == code) return &errors[i].words;
    return &other;
}
