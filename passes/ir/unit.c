#include "passes/ir/unit.h"

void unit_open(struct unit *unit, LLVMModuleRef module) {
    LLVMContextRef context = LLVMGetModuleContext(module);
    *unit = (struct unit){
        .context = context,
        .module = module,
        .builder = LLVMCreateBuilderInContext(context),
        .layout = LLVMGetModuleDataLayout(module),
        .void_type = LLVMVoidTypeInContext(context),
        .i1 = LLVMInt1TypeInContext(context),
        .i8 = LLVMInt8TypeInContext(context),
        .i32 = LLVMInt32TypeInContext(context),
        .i64 = LLVMInt64TypeInContext(context),
        .ptr = LLVMPointerTypeInContext(context, 0),
        .optimization = '0',
    };
}

void unit_close(struct unit *unit) {
    LLVMDisposeBuilder(unit->builder);
    LLVMDisposeModule(unit->module);
    LLVMContextDispose(unit->context);
    arena_free(&unit->arena);
}
