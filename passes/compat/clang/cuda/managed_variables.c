/* clang 22 ignores __managed__ in CUDA, which would leave the host and the device with separate copies:

       __managed__ int total;
       int main() { add<<<1, 1>>>(); cudaDeviceSynchronize(); return total; }

   offcc_cuda.h makes such a variable a __device__ one in a section of our own. The host then asks the runtime
   where it lies, as nvcc's code does:

       load i32, ptr @total                      =>    %total = call ptr @total.address()
                                                       load i32, ptr %total
       call @__cudaRegisterVar(..., @total, ...) =>    call @__cudaRegisterManagedVar(..., @total.pointer,
   ...)

   For a GPU it is enough to mark the variable. A simulator's devices each load their own copy of an image, so
   there the code goes through a pointer, as clang's does for HIP. It refuses an address in an initializer,
   which CUDA does not allow either. */
#include "config/base/text.h"
#include "passes/compat/clang/faults.h"
#include "passes/ir/build.h"
#include "runtime/simulator/image.h"

#define SECTION ".offcc.managed"
#define REGISTER "__cudaRegisterManagedVar"

enum { REGISTERED_HANDLE, REGISTERED_SHADOW };

/* Takes them out of the section. */
static symbol_list find_variables(struct unit *unit) {
    symbol_list variables = {0};
    for (LLVMValueRef each = LLVMGetFirstGlobal(unit->module); each; each = LLVMGetNextGlobal(each)) {
        if (!LLVMGetSection(each) || !text_is(LLVMGetSection(each), SECTION)) continue;
        LLVMSetSection(each, "");
        LIST_PUSH(&unit->arena, &variables, each);
    }
    return variables;
}

static bool only_keeps(LLVMValueRef list) {
    return symbol_is_llvms(list) || text_after(symbol_name(list), "__clang_gpu_used_external");
}

/* Lists the instructions that use the value, by itself or in a constant. False if an initializer does. */
static bool find_users(struct unit *unit, LLVMValueRef value, value_list *users) {
    FOR_EACH_USE (use, value) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsAInstruction(user))
            LIST_PUSH(&unit->arena, users, user);
        else if (LLVMIsAGlobalValue(user) ? !only_keeps(user) : !find_users(unit, user, users))
            return false;
    }
    return true;
}

static bool list_users(struct unit *unit, LLVMValueRef variable, value_list *users) {
    return find_users(unit, variable, users) ||
           diag_error(
               (struct origin){.file = module_source(unit->module)},
               "the address of the managed variable '%s' is not a constant, so it cannot be part of an "
               "initializer; assign it in a statement",
               symbol_demangle(&unit->arena, symbol_name(variable)));
}

/* Builds what a constant would be if the variable lay at `address`. */
static LLVMValueRef rebuild(struct unit *unit, LLVMValueRef value, LLVMValueRef variable,
                            LLVMValueRef address) {
    if (value == variable) return address;
    bool is_aggregate = LLVMIsAConstantStruct(value) || LLVMIsAConstantArray(value);
    if (!LLVMIsAConstantExpr(value) && !is_aggregate) return value;
    value_list parts = {0};
    for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(value); i++)
        LIST_PUSH(&unit->arena, &parts, rebuild(unit, LLVMGetOperand(value, i), variable, address));
    for (unsigned i = 0; is_aggregate && i < parts.count; i++)
        value = LLVMBuildInsertValue(unit->builder, i ? value : LLVMGetPoison(LLVMTypeOf(value)),
                                     parts.items[i], i, "");
    if (is_aggregate || !parts.count) return value;
    if (ir_opcode(value) == LLVMGetElementPtr)
        return LLVMBuildGEP2(unit->builder, LLVMGetGEPSourceElementType(value), parts.items[0],
                             parts.items + 1, (unsigned)parts.count - 1, "");
    if (parts.count == 1)
        return LLVMBuildCast(unit->builder, ir_opcode(value), parts.items[0], LLVMTypeOf(value), "");
    return LLVMBuildBinOp(unit->builder, ir_opcode(value), parts.items[0], parts.items[1], "");
}

static bool mentions(LLVMValueRef value, LLVMValueRef variable) {
    if (!LLVMIsAConstant(value) || LLVMIsAGlobalValue(value)) return value == variable;
    for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(value); i++)
        if (mentions(LLVMGetOperand(value, i), variable)) return true;
    return false;
}

/* `source` is a function that gives the address, or a variable that holds it. */
static void redirect(struct unit *unit, const value_list *users, LLVMValueRef variable, LLVMValueRef source) {
    FOR_EACH_ITEM (user, *users)
        for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(user); i++) {
            if (!mentions(LLVMGetOperand(user, i), variable)) continue;
            ir_build_before(unit, LLVMIsAPHINode(user)
                                      ? LLVMGetBasicBlockTerminator(LLVMGetIncomingBlock(user, i))
                                      : user);
            LLVMValueRef address = LLVMIsAFunction(source)
                                       ? ir_call(unit, source, NULL, 0)
                                       : LLVMBuildLoad2(unit->builder, LLVMTypeOf(variable), source, "");
            LLVMSetOperand(user, i, rebuild(unit, LLVMGetOperand(user, i), variable, address));
        }
}

static void take_linkage(LLVMValueRef symbol, LLVMValueRef variable) {
    LLVMSetLinkage(symbol, LLVMGetLinkage(variable));
    LLVMSetVisibility(symbol, LLVMGetVisibility(variable));
}

/* The pointer takes the variable's name. It stays at the image's own copy if the host never registers it. */
static bool add_device_pointer(struct unit *device, LLVMValueRef variable) {
    value_list users = {0};
    if (!list_users(device, variable, &users)) return false;
    const char *name = arena_string(&device->arena, symbol_name(variable));
    symbol_rename(variable, arena_format(&device->arena, "%s" SIM_MANAGED_SUFFIX, name));
    LLVMValueRef pointer =
        LLVMAddGlobalInAddressSpace(device->module, LLVMTypeOf(variable), name, GLOBAL_SPACE);
    take_linkage(pointer, variable);
    LLVMSetExternallyInitialized(pointer, true);
    if (!LLVMIsDeclaration(variable)) LLVMSetInitializer(pointer, variable);
    redirect(device, &users, variable, pointer);
    return true;
}

static void annotate(struct unit *device, LLVMValueRef variable) {
    LLVMMetadataRef parts[] = {LLVMValueAsMetadata(variable),
                               LLVMMDStringInContext2(device->context, "managed", strlen("managed")),
                               LLVMValueAsMetadata(ir_i32(device, 1))};
    LLVMAddNamedMetadataOperand(
        device->module, "nvvm.annotations",
        LLVMMetadataAsValue(device->context, LLVMMDNodeInContext2(device->context, parts, COUNT_OF(parts))));
}

bool clang_manage_device_variables(struct unit *device) {
    symbol_list variables = find_variables(device);
    FOR_EACH_ITEM (variable, variables) {
        if (!device->gpu->simulated)
            annotate(device, variable);
        else if (!add_device_pointer(device, variable))
            return false;
    }
    return true;
}

static LLVMValueRef add_host_pointer(struct unit *host, LLVMValueRef shadow, const char *suffix) {
    LLVMValueRef pointer = LLVMAddGlobal(host->module, host->ptr,
                                         arena_format(&host->arena, "%s.%s", symbol_name(shadow), suffix));
    LLVMSetInitializer(pointer, LLVMConstNull(host->ptr));
    take_linkage(pointer, shadow);
    return pointer;
}

/* CUDA's runtime sets the pointer when it first loads the code. */
static void define_finder(struct unit *host, LLVMValueRef finder, LLVMValueRef shadow,
                          LLVMValueRef registration) {
    LLVMValueRef pointer = add_host_pointer(host, shadow, "pointer"),
                 handle = add_host_pointer(host, shadow, "handle");
    value_list arguments = {0};
    for (unsigned i = 0; i < LLVMGetNumArgOperands(registration); i++)
        LIST_PUSH(&host->arena, &arguments,
                  i == REGISTERED_SHADOW ? pointer : LLVMGetOperand(registration, i));
    ir_build_before(host, registration);
    LLVMBuildStore(host->builder, LLVMGetOperand(registration, REGISTERED_HANDLE), handle);
    /* clang has declared it with the parameters of HIP's. It takes those of __cudaRegisterVar. */
    LLVMTypeRef type = LLVMGetCalledFunctionType(registration);
    LLVMValueRef callee = LLVMGetNamedFunction(host->module, REGISTER);
    LLVMBuildCall2(host->builder, type, callee ? callee : LLVMAddFunction(host->module, REGISTER, type),
                   arguments.items, (unsigned)arguments.count, "");

    ir_build_at_end(host, ir_add_block(host, finder, ""));
    LLVMBasicBlockRef load = ir_add_block(host, finder, ""), done = ir_add_block(host, finder, "");
    LLVMBuildCondBr(host->builder,
                    LLVMBuildIsNull(host->builder, LLVMBuildLoad2(host->builder, host->ptr, pointer, ""), ""),
                    load, done);
    ir_build_at_end(host, load);
    ir_call_runtime(host, "__cudaInitModule", host->i8,
                    VALUES(LLVMBuildLoad2(host->builder, host->ptr, handle, "")));
    LLVMBuildBr(host->builder, done);
    ir_build_at_end(host, done);
    LLVMBuildRet(host->builder, LLVMBuildLoad2(host->builder, host->ptr, pointer, ""));
}

/* A variable that no host code can name is not registered, since the image may have dropped it. */
static bool manage_shadow(struct unit *host, LLVMValueRef shadow) {
    value_list all = {0}, users = {0};
    LLVMValueRef registration = NULL;
    if (!list_users(host, shadow, &all)) return false;
    FOR_EACH_ITEM (user, all) {
        if (text_is(ir_callee_name(user), "__cudaRegisterVar"))
            registration = user;
        else
            LIST_PUSH(&host->arena, &users, user);
    }
    if (users.count || !symbol_is_local(shadow)) {
        LLVMValueRef finder =
            LLVMAddFunction(host->module, arena_format(&host->arena, "%s.address", symbol_name(shadow)),
                            LLVMFunctionType(host->ptr, NULL, 0, false));
        if (registration) {
            take_linkage(finder, shadow);
            define_finder(host, finder, shadow, registration);
        }
        redirect(host, &users, shadow, finder);
    }
    if (registration) ir_replace(registration, NULL);
    return true;
}

bool clang_manage_host_variables(struct unit *host) {
    symbol_list shadows = find_variables(host);
    FOR_EACH_ITEM (shadow, shadows)
        if (!manage_shadow(host, shadow)) return false;
    return true;
}
