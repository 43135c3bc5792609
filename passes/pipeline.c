#include "passes/pipeline.h"

#include "config/base/text.h"
#include "passes/compat/clang/faults.h"
#include "passes/image/annotate.h"
#include "passes/image/dialect.h"
#include "passes/image/libraries.h"
#include "passes/image/optimize.h"
#include "passes/image/precision.h"
#include "passes/image/symbols.h"
#include "passes/image/target.h"
#include "passes/opencl/arguments.h"
#include "passes/opencl/builtins.h"
#include "passes/opencl/prepare.h"
#include "passes/opencl/printf.h"
#include "passes/opencl/signatures.h"
#include "passes/openmp/barriers.h"
#include "passes/openmp/context.h"
#include "passes/openmp/indirect.h"
#include "passes/openmp/lanes/groups.h"
#include "passes/openmp/lanes/lanes.h"
#include "passes/openmp/launch/kernels.h"
#include "passes/openmp/launch/names.h"
#include "passes/openmp/launch/slow.h"
#include "passes/openmp/launch/threads.h"
#include "passes/openmp/launch/variables.h"
#include "passes/openmp/locks.h"
#include "passes/openmp/loops/worksharing.h"
#include "passes/openmp/prints.h"
#include "passes/openmp/reductions/lengths.h"
#include "passes/openmp/reductions/reductions.h"
#include "passes/openmp/reductions/tallies.h"
#include "passes/openmp/sharing/locals.h"
#include "passes/openmp/sharing/sharing.h"
#include "passes/openmp/tasks.h"
#include "passes/openmp/tuning/atomics.h"
#include "passes/openmp/tuning/blocks.h"
#include "passes/openmp/tuning/divisions.h"
#include "passes/openmp/tuning/objects.h"
#include "passes/openmp/tuning/pointers.h"
#include "passes/openmp/tuning/readonly.h"
#include "passes/openmp/tuning/scopes.h"

#include <llvm-c/Analysis.h>
#include <stdio.h>

static bool match_kernels(struct unit *device) {
    return launch_match_kernels(device) && clang_check_unnamed_types(device);
}

enum {
    OPENMP = 1 << DIALECT_OPENMP,
    OPENCL = 1 << DIALECT_OPENCL,
    CUDA = 1 << DIALECT_CUDA,
    HIP = 1 << DIALECT_HIP,
    ALL = (1 << DIALECTS) - 1
};

/* In running order. A pass takes either the unit alone or the whole job. */
static const struct pass {
    const char *name;
    enum stage stage;
    unsigned dialects;
    bool (*on_unit)(struct unit *device);
    bool (*on_job)(struct job *job);
    const char *purpose;
} passes[] = {
    {"mend", STAGE_SOURCE, OPENMP, clang_mend, NULL, "Correct known faults in clang's code"},
    {"launch", STAGE_SOURCE, OPENMP, match_kernels, NULL,
     "Name each kernel alike on the host and the device"},
    {"variables", STAGE_SOURCE, OPENMP, NULL, variables_match, "Do the same for declare target variables"},
    {"objects", STAGE_SOURCE, OPENMP, objects_trace, NULL,
     "Find the parameters that are restrict on the host"},
    {"allocate", STAGE_SOURCE, OPENMP, clang_place_allocated, NULL,
     "Give each thread its own allocated locals"},
    {"tasks", STAGE_SOURCE, OPENMP, tasks_place, NULL, "Put each task's data on the stack"},
    {"lengths", STAGE_SOURCE, OPENMP, lengths_restore, NULL, "Give reduced sections their run-time lengths"},
    {"tallies", STAGE_SOURCE, OPENMP, tallies_replace_copies, NULL,
     "Give a team one copy of a reduced array"},
    {"atomics", STAGE_SOURCE, OPENMP, NULL, atomics_prefer_native, "Let each atomic be one instruction"},
    {"sharing", STAGE_SOURCE, OPENMP, sharing_check, NULL, "Find what a team's threads share"},
    {"slow", STAGE_SOURCE, OPENMP, NULL, slow_warn, "Warn of kernels that leave threads idle"},
    {"worksharing", STAGE_SOURCE, OPENMP, worksharing_lower, NULL,
     "Outline loop bodies and share out iterations"},
    {"reductions", STAGE_SOURCE, OPENMP, reductions_lower, NULL, "Fold values across lanes, warps and teams"},
    {"attributes", STAGE_SOURCE, CUDA, clang_restore_attributes, NULL,
     "Apply __cluster_dims__ and __maxnreg__"},
    {"statics", STAGE_SOURCE, CUDA | HIP, clang_join_statics, NULL, "Give each static variable one name"},
    {"managed", STAGE_SOURCE, CUDA, clang_manage_device_variables, NULL,
     "Share __managed__ variables with the host"},
    {"precision", STAGE_SOURCE, CUDA, precision_relax, NULL,
     "Apply nvcc's switches for division and square roots"},
    {"annotate", STAGE_SOURCE, ALL, annotate_kernels, NULL, "Apply the resolved settings to each kernel"},
    {"internalize", STAGE_FINISH, ALL, NULL, symbols_internalize, "Drop what the host cannot reach"},
    {"indirect", STAGE_FINISH, OPENMP, indirect_translate_calls, NULL,
     "Translate the host's function pointers"},
    {"prints", STAGE_FINISH, OPENMP, prints_check, NULL, "Refuse what printf cannot do on a GPU"},
    {"locks", STAGE_FINISH, OPENMP, locks_order, NULL, "Have lanes in lockstep take turns at a lock"},
    {"groups", STAGE_FINISH, OPENMP, groups_mark, NULL, "Mark the inner loops that lanes might share"},
    {"locals", STAGE_FINISH, OPENMP, locals_place, NULL, "Give memory to the locals that threads share"},
    {"threads", STAGE_FINISH, OPENMP, threads_settle, NULL, "Make room for the threads that clauses ask for"},
    {"kernels", STAGE_FINISH, OPENMP, kernels_finish, NULL, "Settle how each kernel is launched"},
    {"signatures", STAGE_FINISH, OPENCL, opencl_record_signatures, NULL,
     "Describe the kernels to the simulators' OpenCL platform"},
    {"opencl", STAGE_FINISH, OPENCL, opencl_prepare, NULL, "Refuse the builtins that the GPU lacks"},
    {"printf", STAGE_FINISH, OPENCL, NULL, opencl_lower_printf, "Turn OpenCL's printf into the vendor's"},
    {"builtins", STAGE_FINISH, OPENCL, NULL, opencl_link_builtins, "Link the needed OpenCL builtins"},
    {"arguments", STAGE_FINISH, OPENCL, opencl_adapt_arguments, NULL,
     "Let CUDA's launches pass local and constant pointers"},
    {"runtime", STAGE_FINISH, ALL, NULL, libraries_link_runtime,
     "Link the device runtime's needed functions"},
    {"context", STAGE_FINISH, OPENMP, context_hand_down, NULL,
     "Hand each thread's state to the functions that use it"},
    {"lanes", STAGE_FINISH, OPENMP, NULL, lanes_share_loops, "Share inner loops among a warp's lanes"},
    {"libraries", STAGE_FINISH, ALL, NULL, libraries_link_vendor, "Link the vendor's needed math functions"},
    {"vendor", STAGE_FINISH, ALL, NULL, target_mend_libraries,
     "Correct known faults in the vendor's libraries"},
    {"inline", STAGE_FINISH, ALL, NULL, optimize_inline_runtime, "Inline the runtime into the kernels"},
    {"blocks", STAGE_FINISH, OPENMP, NULL, blocks_follow_parameters,
     "Have the host size a block by num_threads"},
    {"scopes", STAGE_FINISH, OPENMP, NULL, scopes_mark_accesses,
     "Tell the optimizer what restrict keeps apart"},
    {"optimize", STAGE_FINISH, ALL, NULL, optimize_image, "Run LLVM's optimizer"},
    {"divisions", STAGE_FINISH, OPENMP, NULL, divisions_narrow, "Multiply where a loop divides 64 bits"},
    {"readonly", STAGE_FINISH, OPENMP, readonly_mark_parameters, NULL,
     "Find the memory that no thread changes"},
    {"barriers", STAGE_FINISH, OPENMP, barriers_remove_idle, NULL, "Remove the barriers that order nothing"},
    {"pointers", STAGE_FINISH, OPENMP, pointers_make_global, NULL,
     "Find the loaded pointers that are global"},
    {"backend", STAGE_FINISH, ALL, NULL, target_mend_code, "Keep from the back end what it gets wrong"},
    {"simulate", STAGE_FINISH, ALL, NULL, target_simulate, "Turn a simulator's code into host code"},
};

static const struct pass *find_pass(const char *name) {
    for (size_t i = 0; i < COUNT_OF(passes); i++)
        if (text_is(passes[i].name, name)) return &passes[i];
    return NULL;
}

bool pipeline_check_name(const char *name) {
    if (find_pass(name)) return true;
    diag_error(COMMAND_LINE, "unknown pass '%s'; the passes, in order, are:", name);
    for (size_t i = 0; i < COUNT_OF(passes); i++)
        fprintf(stderr, "  %-12s %s\n", passes[i].name, passes[i].purpose);
    return false;
}

static void print_if_asked(const struct request *request, struct unit *unit, const char *name) {
    for (size_t i = 0; i < request->print_after.count; i++) {
        if (!text_is(request->print_after.items[i], name)) continue;
        char *text = LLVMPrintModuleToString(unit->module);
        fprintf(stderr, "; IR after %s, for %s\n%s", name, unit->gpu ? unit->gpu->name : "the host", text);
        LLVMDisposeMessage(text);
        return;
    }
}

bool pipeline_after_pass(const struct request *request, struct unit *unit, const char *name) {
    if (module_llvm_complained()) return false;
    print_if_asked(request, unit, name);
    char *message;
    bool broken = LLVMVerifyModule(unit->module, LLVMReturnStatusAction, &message);
    if (broken)
        diag_error((struct origin){.file = module_source(unit->module)},
                   "the '%s' pass left invalid IR, which is a fault in offcc:\n%s", name, message);
    LLVMDisposeMessage(message);
    return !broken;
}

static bool run(struct job *job, const struct pass *pass) {
    return (pass->on_unit ? pass->on_unit(&job->unit) : pass->on_job(job)) &&
           pipeline_after_pass(job->request, &job->unit, pass->name);
}

bool pipeline_run_stage(struct job *job, enum stage stage) {
    for (size_t i = 0; i < COUNT_OF(passes); i++)
        if (passes[i].stage == stage && (passes[i].dialects & 1U << job->unit.dialect->id) &&
            !run(job, &passes[i]))
            return false;
    return true;
}

bool pipeline_run_pass(struct job *job, const char *name) {
    return run(job, find_pass(name));
}
