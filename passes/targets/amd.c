/* AMD's GPUs. LLVM makes an object, and the driver has ld.lld link it. */
#include "config/base/text.h"
#include "passes/compat/gpu/amd/faults.h"
#include "passes/compat/llvm/constructor_arrays.h"
#include "passes/embed/embed.h"
#include "passes/formats/opencl_options.h"
#include "passes/image/annotate.h"
#include "passes/image/dialect.h"
#include "passes/image/libraries.h"
#include "passes/image/machine.h"
#include "passes/ir/build.h"
#include "passes/targets/targets.h"

#include <stdlib.h>
#include <sys/param.h>

#define THREADS_BOUND "amdgpu-flat-work-group-size" /* the least and the most, as in "1,256" */
#define WAVES_BOUND "amdgpu-waves-per-eu"

static void start_llvm(void) {
    MACHINE_START_LLVM(AMDGPU);
    LLVMInitializeAMDGPUAsmParser();
}

static unsigned read_threads(struct unit *device, LLVMValueRef kernel) {
    const char *range = symbol_attribute(&device->arena, kernel, THREADS_BOUND);
    const char *comma = range ? strchr(range, ',') : NULL;
    return comma ? annotate_product(comma + 1) : 0;
}

static void write_threads(struct unit *device, LLVMValueRef kernel, unsigned threads) {
    ir_set_attribute(device, kernel, THREADS_BOUND, arena_format(&device->arena, "1,%u", threads));
}

/* AMD counts the waves on one SIMD. An attribute that is already there comes from the source. */
static void write_blocks(struct unit *device, LLVMValueRef kernel, unsigned blocks, unsigned threads) {
    unsigned waves = blocks * howmany(threads, device->gpu->lanes);
    if (!symbol_attribute(&device->arena, kernel, WAVES_BOUND))
        ir_set_number(device, kernel, WAVES_BOUND, howmany(waves, device->gpu->schedulers));
}

/* Its code runs on each chip of a family. */
static bool is_generic(const struct gpu *gpu) {
    return text_ends_with(gpu->processor, "-generic");
}

/* gfx90a is 9010 and gfx1201 is 12001: the last two characters are one hexadecimal digit each.
   gfx10-3-generic is 10300, as the first of its family. */
static unsigned long isa_version(struct arena *arena, const struct gpu *gpu) {
    const char *digits = gpu->processor + strlen("gfx");
    if (is_generic(gpu)) {
        char *rest;
        unsigned long major = strtoul(digits, &rest, 10);
        return major * 1000 + strtoul(rest + 1, NULL, 10) * 100;
    }
    size_t length = strlen(digits);
    if (length < 3) return 0;
    unsigned long tail = strtoul(digits + length - 2, NULL, 16);
    return strtoul(arena_copy(arena, digits, length - 2), NULL, 10) * 1000 + tail / 16 * 100 + tail % 16;
}

/* ROCm's libraries ask about the chip and the math options through these. Returns whether any had. */
static bool define_rocm_constants(struct unit *device) {
    bool finite = libraries_may_assume(device, "no-nans-fp-math", "true") &&
                  libraries_may_assume(device, "no-infs-fp-math", "true");
    const char *attribute = device->dialect->unsafe_math_attribute;
    bool unsafe = attribute ? libraries_may_assume(device, attribute, "true")
                            : finite && libraries_may_assume(device, "no-signed-zeros-fp-math", "true");
    const struct {
        const char *name;
        uint64_t value;
    } constants[] = {
        {"__oclc_ISA_version", isa_version(&device->arena, device->gpu)},
        {"__oclc_ABI_version", gpu_code_object_version(device->module)},
        {"__oclc_wavefrontsize64", device->gpu->lanes == 64},
        {"__oclc_wavefrontsize_log2", device->gpu->lanes == 64 ? 6 : 5},
        {"__oclc_daz_opt", libraries_may_assume(device, "denormal-fp-math-f32", "preserve-sign")},
        {"__oclc_finite_only_opt", finite},
        {"__oclc_unsafe_math_opt", unsafe},
        {"__oclc_correctly_rounded_sqrt32", !libraries_may_assume(device, OPENCL_ROUGH_SQRT, "true")},
    };
    bool any = false;
    for (size_t i = 0; i < COUNT_OF(constants); i++) {
        LLVMValueRef global = LLVMGetNamedGlobal(device->module, constants[i].name);
        if (!global || !LLVMIsDeclaration(global)) continue;
        LLVMSetInitializer(global, LLVMConstInt(LLVMGlobalGetValueType(global), constants[i].value, false));
        LLVMSetGlobalConstant(global, true);
        symbol_make_local(global);
        any = true;
    }
    return any;
}

/* Even at -O0, the back end must not meet the branches that are for other chips. */
static bool configure_libraries(struct job *job) {
    if (is_generic(job->unit.gpu)) gpu_use_generic_code_object(job);
    return !define_rocm_constants(&job->unit) || job->unit.optimization != '0' ||
           machine_run_passes(job, "function(instsimplify,simplifycfg),globaldce");
}

const struct target_ir amd_ir = {
    .triple = "amdgcn",
    .attribute_prefix = "amdgpu-",
    .start_llvm = start_llvm,
    .barrier = "llvm.amdgcn.s.barrier",
    .thread_number = "llvm.amdgcn.workitem.id.x",
    .constants_are_global = true,
    .marks_atomics = true,
    .lanes_in_lockstep = true,
    .variadic_alignment = 4,
    .read_threads = read_threads,
    .write_threads = write_threads,
    .write_blocks = write_blocks,
    .blocks_attribute = WAVES_BOUND,
    .bounds_every_kernel = true,
    .openmp_threads = 256,
    .print_function = "printf",
    .log_printers = "printf __kmpc_error",
    .prints_need_launch = true,
    .library_prefixes = {"__ocml_", "__ockl_", "__atomic_work_item_fence"},
    .math_library = "ROCm's device libraries; install rocm-device-libs",
    .opencl_library = "ROCm's opencl.bc; install rocm-device-libs, or set OFFCC_ROCM_BITCODE to its folder",
    .configure_libraries = configure_libraries,
    .apply_opencl_options = gpu_limit_builtin_folds,
    .library_remedies = TARGET_STEPS(gpu_check_code_object, gpu_mend_clocks, gpu_mend_half_sine,
                                     gpu_mend_half_triples, gpu_mend_linear_id, gpu_forbid_builtin_folds),
    .prepare_join = gpu_agree_on_code_object,
};

static bool has_operation(const char *name, bool is_narrow, bool may_be_rough) {
    if (text_is(name, "ldexp")) return true;
    return is_narrow && (text_is_among(name, "exp exp10 exp2 log log10 log2") ||
                         (may_be_rough && text_is_among(name, "cos pow sin")));
}

static const char *opencl_features(const struct gpu *gpu) {
    if (!gpu->has_images) return "pipes";
    return gpu->has_mipmaps ? "pipes images mipmaps" : "pipes images";
}

static bool emit(struct job *job, bool as_assembly, struct bytes *code) {
    llvm_spell_out_device_constructors(&job->unit);
    if (!machine_generate(job, as_assembly, code)) return false;
    if (!as_assembly) gpu_keep_large_stacks(&job->unit, (char *)code->start, code->size);
    return true;
}

/* libomptarget loads the first image that fits, and a chip's own is the better. */
static unsigned rank_image(struct config *config, const gpu_list *all, const struct gpu *gpu) {
    (void)config;
    (void)all;
    return !is_generic(gpu);
}

static bool stays_in_warp(LLVMValueRef instruction) {
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(instruction));
    if (!LLVMIsAFenceInst(instruction))
        return text_is(ir_callee_name(instruction), "llvm.amdgcn.wave.barrier");
    return LLVMGetAtomicSyncScopeID(instruction) ==
           LLVMGetSyncScopeID(context, "wavefront", strlen("wavefront"));
}

static const struct target_back_end back_end = {
    .has_operation = has_operation,
    .stays_in_warp = stays_in_warp,
    .opencl_features = opencl_features,
    .lower_opencl_prints = gpu_bind_amd_prints,
    .code_remedies = TARGET_STEPS(gpu_check_grid_barrier, gpu_give_amd_stacks, gpu_follow_traps),
    .emit = emit,
    .rank_image = rank_image,
    .announce = embed_expect_gpu,
};

const struct target amd_target = {
    .name = "amd",
    .vendor = VENDOR_AMD,
    .ir = &amd_ir,
    .back_end = &back_end,
};
