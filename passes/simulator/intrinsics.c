/* Replaces each call to a vendor's intrinsic by what its row in the tables says. */
#include "passes/simulator/intrinsics.h"

#include "config/base/text.h"

static const struct sim_intrinsic *find_row(LLVMValueRef function) {
    const struct sim_intrinsic *const tables[] = {sim_thread_intrinsics, sim_math_intrinsics};
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        for (const struct sim_intrinsic *row = tables[i]; row->name; row++)
            if (text_after(symbol_name(function), row->name) &&
                LLVMLookupIntrinsicID(row->name, strlen(row->name)) == LLVMGetIntrinsicID(function))
                return row;
    return NULL;
}

bool sim_depends_on_convergence(LLVMValueRef function) {
    const struct sim_intrinsic *row = LLVMGetIntrinsicID(function) ? find_row(function) : NULL;
    return row && row->converges;
}

static bool lower_calls(struct unit *device, struct sim_shared *shared, LLVMValueRef function,
                        const struct sim_intrinsic *row) {
    value_list calls = ir_users(&device->arena, function);
    for (size_t i = 0; i < calls.count; i++) {
        LLVMValueRef call = calls.items[i];
        struct sim_lowering lowering = {device, device->builder, shared, row, call, LLVMTypeOf(call)};
        ir_build_before(device, call);
        LLVMValueRef result = row ? row->lower(&lowering) : NULL;
        if (!result)
            return sim_refuse(device, call,
                              arena_format(&device->arena, "the intrinsic '%s'", symbol_name(function)));
        ir_replace(call, LLVMGetFirstUse(call) ? result : NULL);
    }
    return true;
}

bool sim_lower_intrinsics(struct unit *device, struct sim_shared *shared) {
    bool lowered = true;
    value_list functions = sim_functions(device);
    for (size_t i = 0; i < functions.count; i++) {
        LLVMValueRef function = functions.items[i];
        const char *name = text_after(symbol_name(function), "llvm.");
        if (!name) continue;
        const struct sim_intrinsic *row = find_row(function);
        if (row || text_after(name, "nvvm.") || text_after(name, "amdgcn.") || text_after(name, "r600."))
            lowered &= lower_calls(device, shared, function, row);
    }

    /* Some declarations are not valid for the host even when unused. */
    functions = sim_functions(device);
    for (size_t i = 0; i < functions.count; i++)
        if (LLVMGetIntrinsicID(functions.items[i]) && !LLVMGetFirstUse(functions.items[i]))
            LLVMDeleteFunction(functions.items[i]);
    return lowered;
}
