/* The `internalize` pass. With all of an image's code in sight, what the host cannot look up becomes
   local, and goes if nothing uses it. The dialect says what the host looks up, which always includes the
   kernels:

       define hidden i32 @twice(i32 %x)      =>      define internal i32 @twice(i32 %x)
       define hidden i32 @unused()

   It never declines. The symbols that are still undefined are refused later, after the optimizer. */
#include "passes/image/symbols.h"

#include "config/base/text.h"
#include "passes/image/dialect.h"
#include "passes/image/job.h"
#include "passes/image/libraries.h"
#include "passes/image/machine.h"
#include "passes/ir/inspect.h"

void symbols_show(LLVMValueRef symbol) {
    if (!symbol || LLVMIsDeclaration(symbol)) return;
    LLVMSetLinkage(symbol, LLVMExternalLinkage);
    LLVMSetVisibility(symbol, LLVMProtectedVisibility);
}

void symbols_internalize_functions(struct job *job) {
    struct unit *device = &job->unit;
    symbol_list symbols = module_symbols(&device->arena, device->module);
    for (size_t i = 0; i < symbols.count; i++) {
        LLVMValueRef symbol = symbols.items[i];
        if (LLVMIsDeclaration(symbol)) continue;
        /* Left linkonce, an inline variable or a template's instance would pass for a library's, and be
         * hidden. */
        bool is_inline = LLVMIsAGlobalVariable(symbol) && LLVMIsExternallyInitialized(symbol) &&
                         LLVMGetLinkage(symbol) == LLVMLinkOnceODRLinkage;
        if (symbol_is_kernel(symbol) || is_inline)
            symbols_show(symbol);
        else if (!LLVMIsAGlobalVariable(symbol))
            symbol_make_local(symbol);
    }
}

bool symbols_internalize(struct job *job) {
    job->unit.dialect->internalize(job);
    return machine_run_passes(job, "globaldce");
}

/* Where debug information places a use of the symbol, or else the first source that imports it. */
static struct origin place_of_use(struct job *job, LLVMValueRef symbol, const char *name) {
    for (LLVMUseRef use = LLVMGetFirstUse(symbol); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsAInstruction(user) && LLVMGetDebugLocLine(user)) return ir_origin(&job->unit, user);
    }
    for (size_t i = 0; i < job->imports.count; i++)
        if (text_is(job->imports.items[i].symbol, name))
            return (struct origin){.file = job->imports.items[i].source};
    return (struct origin){.file = module_source(job->unit.module)};
}

static void report_undefined(struct job *job, LLVMValueRef symbol) {
    const char *name = symbol_name(symbol);
    if (text_is(name, "__printf_alloc")) name = "printf"; /* the AMD optimizer has rewritten the call */
    struct origin origin = place_of_use(job, symbol, name);
    if (text_is(name, "__kmpc_task_allow_completion_event")) {
        diag_error(origin, "a task on %s cannot have a detach clause, because it runs to its end at once",
                   job->unit.gpu->name);
        return;
    }
    const char *shown = symbol_demangle(&job->unit.arena, name);
    diag_error(origin, "undefined device symbol '%s' for %s", shown, job->unit.gpu->name);
    for (size_t i = 0; i < job->imports.count; i++) {
        const struct import *import = &job->imports.items[i];
        if (text_is(import->symbol, name) && !text_is(import->source, origin.file))
            diag_note((struct origin){.file = import->source}, "this file refers to '%s' too", shown);
    }
    diag_note(origin, "%s", job->unit.dialect->advise_on_undefined(job, name));
}

bool symbols_check_defined(struct job *job) {
    struct unit *device = &job->unit;
    symbol_list symbols = module_symbols(&device->arena, device->module);
    bool ok = true;
    for (size_t i = 0; i < symbols.count; i++) {
        LLVMValueRef symbol = symbols.items[i];
        if (!LLVMIsDeclaration(symbol) || !LLVMGetFirstUse(symbol) || symbol_is_llvms(symbol)) continue;
        if (symbol_is_shared_memory(symbol) || libraries_loader_provides(job, symbol_name(symbol))) continue;
        if (LLVMGetLinkage(symbol) == LLVMExternalWeakLinkage) {
            LLVMReplaceAllUsesWith(symbol, LLVMConstNull(LLVMTypeOf(symbol)));
        } else {
            report_undefined(job, symbol);
            ok = false;
        }
    }
    return ok;
}
