/* OpenCL has no host side: each GPU's front end -> passes -> ptxas or ld.lld. */
#include "driver/offload_parts.h"
#include "driver/words.h"

void opencl_add_flags(struct driver *driver, const struct gpu *gpu, string_list *flags) {
    struct arena *arena = driver->arena;
    WORDS_ADD(arena, flags, arena_format(arena, "--target=%s", device_triple(gpu)), "-nogpulib");
    if (gpu->vendor == VENDOR_AMD)
        WORDS_ADD(arena, flags, arena_format(arena, "-mcpu=%s", gpu->processor), DEVICE_CODE_OBJECT_VERSION);
    else
        WORDS_ADD(arena, flags, arena_format(arena, "-march=%s", gpu->processor),
                  arena_format(arena, "--cuda-path=%s", driver->tools.own_folder));
}

struct step *opencl_plan(struct offload *offload) {
    /* OpenCL is optimized unless something says otherwise. */
    for (size_t i = 0; i < offload->gpu_count; i++)
        offload->builds[i].optimization =
            words_contain(&offload->device_jobs[i], "-cl-opt-disable") ? '0' : '2';
    return offload_plan_device_only(offload);
}
