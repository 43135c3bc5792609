/* The `annotate` pass. It weighs what the source and the settings say about each kernel, and leaves the
   outcome in the vendor's own attributes. An OpenMP kernel also gets it in its environment, which caps each
   launch, and in THREADS_ATTRIBUTE. */
#include "passes/ir/annotate.h"

#include "passes/ir/build.h"
#include "passes/ir/demand.h"
#include "passes/ir/environment.h"
#include "passes/ir/launch.h"
#include "passes/ir/passes.h"

#include <string.h>
#include <sys/param.h>

/* What holds for a kernel of any language. */
struct bounds {
    unsigned threads;    /* the most in a block */
    unsigned min_blocks; /* 0 for no wish */
};

static void remove_attribute(LLVMValueRef kernel, const char *key) {
    LLVMRemoveStringAttributeAtIndex(kernel, FUNCTION_INDEX, key, (unsigned)strlen(key));
}

static unsigned blocks_that_fit(const struct gpu *gpu, unsigned threads) {
    return MIN(gpu->max_blocks, gpu->max_warps / howmany(threads, gpu->lanes));
}

static bool check_rule(const struct gpu *gpu, const struct kernel_settings *rule) {
    unsigned threads = rule->max_threads.value, blocks = rule->min_blocks.value;
    if (threads > gpu->max_threads)
        return diag_error(rule->max_threads.origin,
                          "max-threads is %u, but a block on %s has at most %u threads", threads, gpu->name,
                          gpu->max_threads);
    if (blocks > gpu->max_blocks)
        return diag_error(rule->min_blocks.origin,
                          "min-blocks is %u, but a multiprocessor of %s holds at most %u blocks", blocks,
                          gpu->name, gpu->max_blocks);
    if (threads && blocks > blocks_that_fit(gpu, threads))
        return diag_error(rule->min_blocks.origin,
                          "min-blocks is %u, but a multiprocessor of %s holds at most %u blocks of %u "
                          "threads; lower it or max-threads",
                          blocks, gpu->name, blocks_that_fit(gpu, threads), threads);
    return true;
}

/* The source may have made the block larger than the rule's author expects. */
static unsigned blocks_by_rule(const struct gpu *gpu, const char *name, const struct kernel_settings *rule,
                               unsigned threads) {
    unsigned fit = blocks_that_fit(gpu, threads);
    if (rule->min_blocks.value <= fit) return rule->min_blocks.value;
    diag_warning(rule->min_blocks.origin,
                 "min-blocks is lowered to %u for a kernel in '%s', as a multiprocessor of %s holds no more "
                 "blocks of %u threads",
                 fit, name, gpu->name, threads);
    return fit;
}

static void write_bounds(struct unit *device, LLVMValueRef kernel, struct bounds bounds) {
    const struct gpu *gpu = device->gpu;
    if (gpu->vendor == VENDOR_NVIDIA) {
        ir_set_number(device, kernel, "nvvm.maxntid", bounds.threads);
        if (bounds.min_blocks) ir_set_number(device, kernel, "nvvm.minctasm", bounds.min_blocks);
        return;
    }
    ir_set_attribute(device, kernel, "amdgpu-flat-work-group-size",
                     arena_format(&device->arena, "1,%u", bounds.threads));
    /* AMD counts the waves on one SIMD. An attribute that is already there comes from the source. */
    unsigned waves = bounds.min_blocks * howmany(bounds.threads, gpu->lanes);
    if (waves && !symbol_attribute(&device->arena, kernel, "amdgpu-waves-per-eu"))
        ir_set_number(device, kernel, "amdgpu-waves-per-eu", howmany(waves, gpu->schedulers));
}

static void write_openmp_bounds(struct unit *device, LLVMValueRef kernel, struct bounds bounds,
                                unsigned unasked) {
    LLVMValueRef environment = environment_of(device, kernel);
    write_bounds(device, kernel, bounds);
    environment_set(environment, ENVIRONMENT_MIN_THREADS, 1);
    environment_set(environment, ENVIRONMENT_MAX_THREADS, bounds.threads);
    ir_set_number(device, kernel, "omp_target_thread_limit", bounds.threads);
    ir_set_number(device, kernel, THREADS_ATTRIBUTE, unasked);
}

void annotate_as_serial(struct unit *device, LLVMValueRef kernel) {
    write_openmp_bounds(device, kernel, (struct bounds){.threads = 1}, 1);
    environment_set(environment_of(device, kernel), ENVIRONMENT_MODE, MODE_SPMD);
}

static void annotate_openmp(struct unit *device, const struct graph *graph, LLVMValueRef kernel,
                            const char *name, const struct kernel_settings *rule) {
    const struct gpu *gpu = device->gpu;
    LLVMValueRef environment = environment_of(device, kernel);
    struct demand demand = demand_of_kernel(device, graph, kernel);
    unsigned ceiling = rule->max_threads.value ? rule->max_threads.value : gpu->max_threads;
    unsigned unasked = rule->max_threads.value ? rule->max_threads.value : gpu->default_threads;

    /* A region inside the kernel can only have threads that the launch has brought. */
    unasked = MAX(unasked, demand.regions.most);
    if (demand.regions.varies) unasked = MAX(unasked, ceiling);
    unsigned most = MAX(demand.launch.most, demand.launch.may_be_absent ? unasked : 0);
    if (demand.launch.varies) most = MAX(most, ceiling);
    if (demand.written_bound) most = demand.written_bound;

    /* libomptarget adds the main thread's warp to what a launch asks for, and then applies the bound. */
    unsigned main_warp = environment_get(environment, ENVIRONMENT_MODE) == MODE_GENERIC ? gpu->lanes : 0;
    most = MIN(most, gpu->max_threads - main_warp);
    struct bounds bounds = {.threads = most + main_warp};
    bounds.min_blocks = demand.written_blocks
                            ? MIN(demand.written_blocks, blocks_that_fit(gpu, bounds.threads))
                            : blocks_by_rule(gpu, name, rule, bounds.threads);
    write_openmp_bounds(device, kernel, bounds, demand.launch.varies ? MIN(unasked, most) : most);

    /* clang fills the first with num_teams, which is no cluster's size, and the second with the lower bound
       of launch_bounds, which is no limit on the grid. */
    remove_attribute(kernel, "nvvm.maxclusterrank");
    remove_attribute(kernel, "amdgpu-max-num-workgroups");
}

bool annotate_kernels(struct unit *device) {
    struct graph graph = graph_of(device);
    FOR_EACH_FUNCTION (each, device->module) {
        if (!environment_of(device, each)) continue;
        const char *name = launch_kernel_source(&device->arena, symbol_name(each)).function;
        struct kernel_settings rule = settings_for_kernel(device->settings, name);
        if (!check_rule(device->gpu, &rule)) return false;
        if (rule.uniform_block.is_set)
            ir_set_attribute(device, each, "uniform-work-group-size",
                             rule.uniform_block.value ? "true" : "false");
        annotate_openmp(device, &graph, each, name, &rule);
    }
    return true;
}
