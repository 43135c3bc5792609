/* The `sharing` pass. No thread can read another's stack, yet OpenMP shares a local with the parallel
   regions under it. clang moves many locals to the heap that need not go, and in SPMD kernels misses some
   that must. This pass puts them all on the stack, and marks those that a region can see for the `locals`
   pass:

       %x = call ptr @__kmpc_alloc_shared(i64 4)      =>      %x = alloca [4 x i8], align 16, !offcc.shared
       call void @__kmpc_free_shared(ptr %x, i64 4)

   A local whose size is known only at run time keeps clang's calls until that pass.

   In an SPMD kernel every thread runs the code outside regions, on its own copy of each local. Where that
   could show, the effects are guarded (guard.h), and the team has one copy of each local that they or a
   region write. Where they cannot be guarded, the pass declines and notes why for the `slow` pass, and the
   kernel is generic: one thread runs that code. */
#include "passes/openmp/sharing/sharing.h"

#include "config/base/text.h"
#include "passes/ir/environment.h"
#include "passes/ir/explain.h"
#include "passes/ir/graph.h"
#include "passes/openmp/loops/loop.h"
#include "passes/openmp/reductions/reduction.h"
#include "passes/openmp/sharing/copyprivate.h"
#include "passes/openmp/sharing/flow.h"
#include "passes/openmp/sharing/guard.h"
#include "passes/openmp/sharing/move.h"
#include "passes/openmp/sharing/serial_loops.h"

#include <sys/param.h>

/* The team shares one copy of anything larger, even if each thread could have its own. */
enum { LARGEST_COPIED_LOCAL = 1024 };

struct sharing {
    struct unit *device;
    struct graph graph;
    struct map holder_blocks;
    struct map usages; /* of the marked slots */
};

#define SHARED_MARK "offcc.shared"

bool sharing_is_marked(struct unit *device, LLVMValueRef slot) {
    return LLVMIsAAllocaInst(slot) && ir_is_marked(device, slot, SHARED_MARK);
}

unsigned sharing_alignment(LLVMValueRef allocation) {
    LLVMAttributeRef stated = ir_attribute(allocation, LLVMAttributeReturnIndex, "align");
    return MAX(stated ? (unsigned)LLVMGetEnumAttributeValue(stated) : 0, (unsigned)OFFCC_LOCAL_ALIGNMENT);
}

static void return_to_stack(struct unit *device, LLVMValueRef allocation) {
    LLVMValueRef size = LLVMGetOperand(allocation, 0);
    if (!LLVMIsAConstantInt(size)) return;
    ir_build_after_slots(device, ir_function_of(allocation));
    const char *name = arena_string(&device->arena, symbol_name(allocation));
    symbol_rename(allocation, "");
    LLVMValueRef pointer =
        ir_add_bytes(device, LLVMConstIntGetZExtValue(size), sharing_alignment(allocation), name);
    LLVMValueRef slot = ir_strip(pointer);
    ir_build_before(device, allocation);
    ir_call_intrinsic(device, "llvm.lifetime.start", LLVMTypeOf(slot), VALUES(slot));
    value_list users = ir_users(&device->arena, allocation);
    FOR_EACH_ITEM (user, users) {
        if (!text_is(ir_callee_name(user), FREE_SHARED_CALL)) continue;
        ir_build_before(device, user);
        ir_call_intrinsic(device, "llvm.lifetime.end", LLVMTypeOf(slot), VALUES(slot));
        ir_replace(user, NULL);
    }
    ir_replace(allocation, pointer);
}

/* They serve LLVM's own runtime, and would look like second callers of each region. */
static void delete_wrappers(struct unit *device) {
    value_list calls = ir_calls_to(device, REGION_CALL);
    FOR_EACH_ITEM (call, calls) {
        LLVMValueRef wrapper = LLVMGetOperand(call, REGION_WRAPPER);
        LLVMSetOperand(call, REGION_WRAPPER, LLVMConstNull(LLVMTypeOf(wrapper)));
        ir_delete_if_unused(wrapper);
    }
}

bool sharing_is_from_another_file(LLVMValueRef function) {
    const char *name = symbol_name(function);
    return LLVMIsDeclaration(function) && !symbol_is_llvms(function) && !text_after(name, "__kmpc_") &&
           !text_after(name, "omp_");
}

static struct functions may_start_regions(struct sharing *sharing) {
    struct unit *device = sharing->device;
    struct functions functions = {0};
    FOR_EACH_FUNCTION (each, device->module)
        if (text_is(symbol_name(each), REGION_CALL) || sharing_is_from_another_file(each) ||
            LLVMGetLinkage(each) == LLVMWeakAnyLinkage)
            functions_add(&device->arena, &functions, each);
    FOR_EACH_ITEM (caller, sharing->graph.indirect_callers)
        functions_add(&device->arena, &functions, caller);
    graph_add_callers(&sharing->graph, &functions);
    return functions;
}

static bool is_seen_by_region(const struct usage *usage) {
    for (enum runner runner = RUN_BY_REGION; runner < RUNNERS; runner++)
        if (usage->reads[runner] || usage->writes[runner]) return true;
    return usage->escapes;
}

/* A struct that is passed by value lies on the stack with no slot to mark, so it is copied to one. */
static void copy_parameters(struct sharing *sharing, LLVMValueRef function) {
    struct unit *device = sharing->device;
    for (LLVMValueRef each = LLVMGetFirstParam(function); each; each = LLVMGetNextParam(each)) {
        LLVMAttributeRef by_value = ir_parameter_attribute(each, "byval"),
                         stated = ir_parameter_attribute(each, "align");
        if (!by_value) continue;
        struct usage usage = flow_of(&sharing->holder_blocks, each);
        if (!is_seen_by_region(&usage)) continue;
        unsigned alignment = stated ? (unsigned)LLVMGetEnumAttributeValue(stated) : 1;
        LLVMTypeRef type = LLVMGetTypeAttributeValue(by_value);
        ir_build_after_slots(device, function);
        LLVMValueRef copy = ir_add_slot(device, type, alignment, symbol_name(each));
        LLVMReplaceAllUsesWith(each, ir_convert(device, copy, LLVMTypeOf(each)));
        ir_copy_bytes(device, copy, each, LLVMABISizeOfType(device->layout, type), alignment);
    }
}

static void mark_slots(struct sharing *sharing) {
    struct unit *device = sharing->device;
    struct functions functions = may_start_regions(sharing);
    FOR_EACH_ITEM (function, functions.list)
        copy_parameters(sharing, function);
    FOR_EACH_ITEM (function, functions.list)
        FOR_EACH_INSTRUCTION (slot, function) {
            if (!LLVMIsAAllocaInst(slot)) continue;
            struct usage usage = flow_of(&sharing->holder_blocks, slot);
            if (!is_seen_by_region(&usage)) continue;
            ir_mark(device, slot, SHARED_MARK);
            map_set(&device->arena, &sharing->usages, slot,
                    memcpy(arena_alloc(&device->arena, sizeof usage), &usage, sizeof usage));
        }
}

enum treatment { COPY_FOR_EACH_THREAD, ONE_FOR_THE_TEAM, NEEDS_MAIN_THREAD };

/* The first thread's copy is the one that a reduction across teams reads. */
static enum treatment treatment_of(const struct usage *usage, uint64_t size) {
    if (usage->escapes || size == 0 || size > LARGEST_COPIED_LOCAL) return NEEDS_MAIN_THREAD;
    if (usage->writes[RUN_BY_REGION] || usage->writes[RUN_BY_NESTED_REGION])
        return usage->writes[RUN_BY_OWNER] ? NEEDS_MAIN_THREAD : ONE_FOR_THE_TEAM;
    bool others_read = usage->reads[RUN_BY_REGION] || usage->reads[RUN_BY_NESTED_REGION];
    return usage->writes[RUN_BY_HOLDER] && others_read ? NEEDS_MAIN_THREAD : COPY_FOR_EACH_THREAD;
}

/* For a kernel that the front end takes for one construct, with one region. clang overlooks initializers,
   constructors and destructors beside it, so it must also prove to have no store that needs a guard. The
   `mend` pass has done that for flang's. */
static bool is_spmd_as_it_is(struct sharing *sharing, const struct functions *own, value_list *for_the_team) {
    struct arena *arena = &sharing->device->arena;
    value_list loops = functions_calls(arena, own, LOOP_TEAMS_INIT);
    FOR_EACH_ITEM (init, loops)
        if (!loop_inner_region(arena, init)) return false;
    FOR_EACH_ITEM (function, own->list)
        FOR_EACH_INSTRUCTION (slot, function) {
            const struct usage *usage = map_get(&sharing->usages, slot);
            if (!usage) continue;
            enum treatment treatment = treatment_of(usage, ir_slot_size(sharing->device, slot));
            if (treatment == NEEDS_MAIN_THREAD) return false;
            if (treatment == ONE_FOR_THE_TEAM) LIST_PUSH(arena, for_the_team, slot);
        }
    value_list guarded = {0};
    return module_is_flangs(sharing->device) ||
           (!guard_find(sharing->device, &sharing->graph, own, for_the_team, &guarded) && !guarded.count);
}

/* Whether every thread hands it to a library to fill in, or on AMD passes it as a pointer to the stack. */
static bool must_stay_on_stack(struct arena *arena, LLVMValueRef pointer) {
    value_list users = ir_users(arena, pointer);
    FOR_EACH_ITEM (user, users) {
        if (LLVMIsAAddrSpaceCastInst(user) && ir_is_stack_pointer(LLVMTypeOf(user))) return true;
        if ((LLVMIsAGetElementPtrInst(user) || LLVMIsAAddrSpaceCastInst(user)) &&
            must_stay_on_stack(arena, user))
            return true;
        if (ir_is_lifetime_marker(user)) continue;
        if (ir_is_stack_pointer(LLVMTypeOf(pointer)) && (LLVMIsACallInst(user) || flow_written_by(user)))
            return true;
        if (ir_callee(user) && LLVMIsDeclaration(ir_callee(user)) && !LLVMIsAMemIntrinsic(user)) return true;
    }
    return false;
}

static bool has_call_for_pointer(const value_list *guarded) {
    FOR_EACH_ITEM (each, *guarded)
        if (LLVMIsACallInst(each) && LLVMGetFirstUse(each) &&
            LLVMGetTypeKind(LLVMTypeOf(each)) == LLVMPointerTypeKind)
            return true;
    return false;
}

/* Null if guards will do; else why one thread must run the code outside regions. A local that is written
   through a pointer is the team's, so that every such store can be left to the first thread. */
static const char *plan_guards(struct sharing *sharing, const struct functions *own, value_list *for_the_team,
                               value_list *guarded) {
    static const char lost_address[] = "the address of a local variable cannot be followed";
    struct unit *device = sharing->device;
    bool may_return_own = false;
    FOR_EACH_ITEM (function, own->list)
        FOR_EACH_INSTRUCTION (slot, function) {
            if (!LLVMIsAAllocaInst(slot)) continue;
            struct usage usage = flow_of(&sharing->holder_blocks, slot);
            uint64_t size = ir_slot_size(device, slot);
            bool is_shared = usage.writes[RUN_BY_REGION] || usage.writes[RUN_BY_HOLDER] ||
                             usage.writes[RUN_BY_NESTED_REGION] || usage.is_stored_by_address ||
                             size > LARGEST_COPIED_LOCAL;
            if (usage.escapes || (is_shared && must_stay_on_stack(&device->arena, slot))) return lost_address;
            if (size == 0) return "the size of a local variable is not a constant";
            if (is_shared) LIST_PUSH(&device->arena, for_the_team, slot);
            may_return_own |= !is_shared && usage.is_returned;
        }
    const char *reason = guard_find(device, &sharing->graph, own, for_the_team, guarded);
    /* The other threads could be handed the address of the first one's copy. */
    return !reason && may_return_own && has_call_for_pointer(guarded) ? lost_address : reason;
}

/* Only the `locals` pass sees all that competes for shared memory, so it finds room for the large ones. */
static LLVMValueRef place_for_team(struct unit *device, LLVMValueRef slot) {
    uint64_t size = ir_slot_size(device, slot);
    if (size <= LARGEST_COPIED_LOCAL)
        return ir_add_shared(device, size, LLVMGetAlignment(slot), "offcc.local");
    ir_build_after_slots(device, ir_function_of(slot));
    return ir_call_runtime(device, TEAM_LOCAL_CALL, device->ptr,
                           VALUES(ir_i64(device, size), ir_i32(device, LLVMGetAlignment(slot))));
}

static void explain_main_thread(struct unit *device, LLVMValueRef kernel, LLVMValueRef region,
                                const char *reason) {
    ir_set_attribute(device, kernel, GENERIC_REASON_ATTRIBUTE, reason);
    explain_add(device, region,
                arena_format(&device->arena,
                             "kernel: one thread of each team wakes the others for this region, because %s",
                             reason));
}

/* A reduction's combiner is named after the kernel too, but only some threads call it. */
static bool is_body_of(LLVMValueRef kernel, LLVMValueRef function) {
    const char *suffix = text_after(symbol_name(function), symbol_name(kernel));
    return suffix && !strstr(suffix, "reduction_func");
}

static bool choose_mode(struct sharing *sharing, LLVMValueRef kernel, LLVMValueRef environment) {
    struct unit *device = sharing->device;
    struct functions outside = graph_reach(&sharing->graph, kernel, OUTSIDE_REGIONS), own = {0};
    FOR_EACH_ITEM (function, outside.list)
        if (is_body_of(kernel, function)) functions_add(&device->arena, &own, function);
    value_list regions = functions_calls(&device->arena, &own, REGION_CALL), for_the_team = {0},
               guarded = {0};
    bool is_spmd = regions.count && environment_get(environment, ENVIRONMENT_MODE) == MODE_SPMD &&
                   is_spmd_as_it_is(sharing, &own, &for_the_team);
    if (!is_spmd && regions.count) {
        for_the_team = (value_list){0};
        const char *reason = plan_guards(sharing, &own, &for_the_team, &guarded);
        if (reason) explain_main_thread(device, kernel, regions.items[0], reason);
        is_spmd = !reason;
    }
    environment_set(environment, ENVIRONMENT_MODE, is_spmd ? MODE_SPMD : MODE_GENERIC);
    if (!is_spmd) return true;
    FOR_EACH_ITEM (each, guarded)
        if (LLVMValueIsBasicBlock(each))
            serial_loop_guard(device, LLVMValueAsBasicBlock(each), &for_the_team);
        else
            guard_instruction(device, each);
    FOR_EACH_ITEM (slot, for_the_team)
        if (!move_slot_to(device, slot, ir_users(&device->arena, slot), place_for_team(device, slot)))
            return false;
    return true;
}

bool sharing_check(struct unit *device) {
    delete_wrappers(device);
    value_list allocations = ir_calls_to(device, ALLOCATE_SHARED_CALL);
    FOR_EACH_ITEM (allocation, allocations)
        return_to_stack(device, allocation);

    struct sharing sharing = {.device = device,
                              .graph = graph_of(device),
                              .holder_blocks = flow_holder_blocks(device, REDUCE_THREADS_CALL)};
    mark_slots(&sharing);
    FOR_EACH_FUNCTION (each, device->module) {
        LLVMValueRef environment = environment_of(device, each);
        if (environment && !choose_mode(&sharing, each, environment)) return false;
    }
    return copyprivate_lower(device);
}
