/* Where in the source an access is, as constants for the simulator's reports. */
#include "config/base/text.h"
#include "passes/simulator/rewrite.h"

#include <fnmatch.h>
#include <llvm-c/DebugInfo.h>
#include <string.h>

static LLVMValueRef text_constant(struct unit *unit, const char *text) {
    if (!text) return LLVMConstNull(unit->ptr);
    const char *name = arena_format(&unit->arena, "line.%s", text);
    LLVMValueRef string = LLVMGetNamedGlobal(unit->module, name);
    if (!string) string = LLVMBuildGlobalString(unit->builder, text, name);
    return ir_convert(unit, string, unit->ptr);
}

static const char *file_at(struct unit *unit, LLVMMetadataRef location) {
    unsigned length;
    LLVMMetadataRef file = LLVMDIScopeGetFile(LLVMDILocationGetScope(location));
    const char *name = file ? LLVMDIFileGetFilename(file, &length) : NULL;
    return name ? arena_copy(&unit->arena, name, length) : "";
}

/* These headers hold what a program takes for part of CUDA or HIP, such as atomicAdd and float4. */
static bool is_languages(const char *file) {
    static const char *const headers[] = {
        "*/__clang_cuda_*",       "*/__clang_hip_*",       "*/offcc_cuda*.h",   "*/cuda_??16.h*",
        "*_atomic_functions.hpp", "*/sm_*_intrinsics.hpp", "*/hip/amd_detail/*"};
    for (size_t i = 0; i < COUNT_OF(headers); i++)
        if (fnmatch(headers[i], file, 0) == 0) return true;
    return false;
}

static const char *line_of(struct unit *unit, LLVMValueRef value) {
    unsigned length, line = LLVMGetDebugLocLine(value);
    if (!line) return NULL;
    for (LLVMMetadataRef location = LLVMIsAInstruction(value) ? LLVMInstructionGetDebugLoc(value) : NULL;
         location; location = LLVMDILocationGetInlinedAt(location))
        if (LLVMDILocationGetLine(location) && !is_languages(file_at(unit, location)))
            return arena_format(&unit->arena, "%s:%u", file_at(unit, location),
                                LLVMDILocationGetLine(location));
    const char *file = LLVMGetDebugLocFilename(value, &length);
    return arena_format(&unit->arena, "%.*s:%u", (int)length, file, line);
}

LLVMValueRef sim_source_line(struct unit *unit, LLVMValueRef value) {
    return text_constant(unit, line_of(unit, value));
}

LLVMValueRef sim_nearest_with_line(LLVMValueRef access) {
    LLVMValueRef function = ir_function_of(access);
    if (LLVMGetDebugLocLine(access) || !LLVMGetDebugLocLine(function)) return access;
    FOR_EACH_USE (use, access)
        if (LLVMGetDebugLocLine(LLVMGetUser(use))) return LLVMGetUser(use);
    LLVMValueRef stored = LLVMIsAStoreInst(access) ? LLVMGetOperand(access, 0) : NULL;
    if (stored && LLVMIsAInstruction(stored) && LLVMGetDebugLocLine(stored)) return stored;
    for (LLVMValueRef each = access; each; each = LLVMGetNextInstruction(each))
        if (LLVMGetDebugLocLine(each)) return each;
    return function;
}

/* Null for a variable that the source does not name. A local that a team shares keeps its name after ours,
   though LLVM may have added to it. */
static const char *variable_name(struct unit *unit, LLVMValueRef root) {
    if (!LLVMIsAGlobalVariable(root)) return NULL;
    const char *name = symbol_name(root), *local = text_after(name, "offcc.local.");
    if (local) name = arena_copy(&unit->arena, local, strcspn(local, "."));
    if (!*name || strchr(".0123456789", *name) || text_after(name, "offcc.") || text_after(name, "__"))
        return NULL;
    return symbol_demangle(&unit->arena, name);
}

LLVMValueRef sim_place(struct unit *unit, LLVMValueRef access, LLVMValueRef root) {
    LLVMValueRef located = sim_nearest_with_line(access);
    const char *line = line_of(unit, located), *variable = variable_name(unit, root);
    /* The copies that unrolling makes of an access are one place. */
    const char *name =
        !line ? "place"
              : arena_format(&unit->arena, "place.%s:%u.%s.%s", line,
                             LLVMIsAInstruction(located) ? LLVMGetDebugLocColumn(located) : 0,
                             LLVMIsALoadInst(access) ? "read" : "write", variable ? variable : "");
    LLVMValueRef place = line ? LLVMGetNamedGlobal(unit->module, name) : NULL;
    if (place) return ir_convert(unit, place, unit->ptr);
    LLVMValueRef fields[] = {text_constant(unit, line), text_constant(unit, variable), ir_i32(unit, 0)};
    LLVMValueRef contents = LLVMConstStructInContext(unit->context, fields, COUNT_OF(fields), false);
    place = LLVMAddGlobal(unit->module, LLVMTypeOf(contents), name);
    LLVMSetInitializer(place, contents);
    LLVMSetLinkage(place, LLVMPrivateLinkage);
    return ir_convert(unit, place, unit->ptr);
}
