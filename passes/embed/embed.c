#include "passes/embed/embed.h"

#include "passes/image/target.h"
#include "passes/ir/inspect.h"

#define DEFERRED_SECTION "offcc_entries"

enum { ROW_ALIGNMENT = 8 };

LLVMValueRef embed_constant(struct unit *host, const char *name, LLVMValueRef contents) {
    LLVMValueRef global = LLVMAddGlobal(host->module, LLVMTypeOf(contents), name);
    LLVMSetInitializer(global, contents);
    LLVMSetGlobalConstant(global, true);
    LLVMSetLinkage(global, LLVMPrivateLinkage);
    return global;
}

/* Being in llvm.used marks the section as one that --gc-sections must retain. */
static void place_for_linker(struct unit *host, LLVMValueRef global, const char *section,
                             unsigned alignment) {
    LLVMSetSection(global, section);
    LLVMSetAlignment(global, alignment);
    module_append(host, "llvm.used", global);
}

static LLVMValueRef byte_at(struct unit *host, LLVMValueRef global, uint64_t offset) {
    LLVMValueRef index = LLVMConstInt(host->i64, offset, false);
    return LLVMConstInBoundsGEP2(host->i8, global, &index, 1);
}

static void define_marker(struct unit *host) {
    if (LLVMGetNamedGlobal(host->module, CONTAINER_SYMBOL)) return;
    LLVMValueRef marker =
        embed_constant(host, CONTAINER_SYMBOL, LLVMConstInt(host->i8, CONTAINER_VERSION, false));
    LLVMSetLinkage(marker, LLVMWeakAnyLinkage);
    LLVMSetVisibility(marker, LLVMHiddenVisibility);
}

struct extent embed_record(struct unit *host, const struct record *record) {
    size_t offset;
    struct bytes stored = container_encode(&host->arena, record, &offset);
    LLVMValueRef global = embed_constant(
        host, ".offcc.record", LLVMConstStringInContext2(host->context, stored.start, stored.size, true));
    place_for_linker(host, global, CONTAINER_SECTION, CONTAINER_ALIGNMENT);
    define_marker(host);
    return (struct extent){byte_at(host, global, offset), byte_at(host, global, offset + record->code.size)};
}

/* libomptarget tells tables apart by their addresses, so an empty one gets a row that stands for nothing. */
static LLVMValueRef add_table(struct unit *host, const entry_list *entries) {
    symbol_list rows = {0};
    for (size_t i = 0; i < entries->count; i++)
        LIST_PUSH(&host->arena, &rows, entries_build_row(host, &entries->items[i]));
    if (!rows.count)
        LIST_PUSH(&host->arena, &rows,
                  entries_build_row(
                      host, &(struct offload_entry){.name = "", .address = LLVMConstNull(host->ptr)}));
    return embed_constant(host, ".offcc.entries",
                          LLVMConstArray2(LLVMTypeOf(rows.items[0]), rows.items, rows.count));
}

struct extent embed_private_entries(struct unit *host, const entry_list *entries) {
    LLVMValueRef table = add_table(host, entries);
    return (struct extent){
        table, byte_at(host, table, LLVMABISizeOfType(host->layout, LLVMGlobalGetValueType(table)))};
}

void embed_in_section(struct unit *host, LLVMValueRef table, const char *section) {
    LLVMSetGlobalConstant(table, false); /* so that the section's flags do not depend on -fPIC */
    place_for_linker(host, table, section, ROW_ALIGNMENT);
}

void embed_deferred_entries(struct unit *host, const entry_list *entries) {
    embed_in_section(host, add_table(host, entries), DEFERRED_SECTION);
}

static LLVMValueRef linker_symbol(struct unit *host, const char *name) {
    LLVMValueRef symbol = LLVMAddGlobal(host->module, LLVMArrayType2(host->i8, 0), name);
    LLVMSetVisibility(symbol, LLVMHiddenVisibility);
    return symbol;
}

struct extent embed_section(struct unit *host, const char *section) {
    return (struct extent){linker_symbol(host, arena_format(&host->arena, "__start_%s", section)),
                           linker_symbol(host, arena_format(&host->arena, "__stop_%s", section))};
}

struct extent embed_all_deferred_entries(struct unit *host) {
    return embed_section(host, DEFERRED_SECTION);
}

/* libomptarget's __tgt_bin_desc, over an array of its __tgt_device_image. */
static LLVMValueRef add_descriptor(struct unit *host, const image_list *images, struct extent entries) {
    LLVMValueRef *rows = (LLVMValueRef *)arena_alloc(&host->arena, images->count * sizeof(LLVMValueRef));
    for (size_t i = 0; i < images->count; i++) {
        LLVMValueRef fields[] = {images->items[i].code.begin, images->items[i].code.end, entries.begin,
                                 entries.end};
        rows[i] = LLVMConstStructInContext(host->context, fields, COUNT_OF(fields), false);
    }
    LLVMValueRef fields[] = {
        LLVMConstInt(host->i32, images->count, false),
        embed_constant(host, ".offcc.images", LLVMConstArray2(LLVMTypeOf(rows[0]), rows, images->count)),
        entries.begin,
        entries.end,
    };
    return embed_constant(host, ".offcc.descriptor",
                          LLVMConstStructInContext(host->context, fields, COUNT_OF(fields), false));
}

LLVMValueRef embed_function(struct unit *host, const char *name) {
    LLVMValueRef function =
        LLVMAddFunction(host->module, name, LLVMFunctionType(host->void_type, NULL, 0, false));
    LLVMSetLinkage(function, LLVMInternalLinkage);
    LLVMPositionBuilderAtEnd(host->builder, LLVMAppendBasicBlockInContext(host->context, function, ""));
    LLVMSetCurrentDebugLocation2(host->builder, NULL);
    return function;
}

LLVMValueRef embed_call(struct unit *host, LLVMTypeRef result, const char *name, LLVMValueRef argument) {
    LLVMTypeRef parameter = LLVMTypeOf(argument), type = LLVMFunctionType(result, &parameter, 1, false);
    LLVMValueRef function = LLVMGetNamedFunction(host->module, name);
    if (!function) function = LLVMAddFunction(host->module, name, type);
    return LLVMBuildCall2(host->builder, type, function, &argument, 1, "");
}

void embed_finish_constructor(struct unit *host, LLVMValueRef constructor, LLVMValueRef unregister) {
    /* A destructor would run too late: the GPU's driver has by now arranged its own shutdown with atexit. */
    embed_call(host, host->i32, "atexit", unregister);
    LLVMBuildRetVoid(host->builder);

    LLVMValueRef fields[] = {LLVMConstInt(host->i32, REGISTRATION_PRIORITY, false), constructor,
                             LLVMConstNull(host->ptr)};
    module_append(host, "llvm.global_ctors",
                  LLVMConstStructInContext(host->context, fields, COUNT_OF(fields), false));
}

void embed_expect_gpu(struct unit *host, const struct gpu *gpu) {
    embed_call(host, host->void_type, "__offcc_expect_gpu",
               LLVMBuildGlobalString(host->builder, gpu->name, ".offcc.gpu"));
}

void embed_registration(struct unit *host, const image_list *images, struct extent entries) {
    LLVMValueRef descriptor = add_descriptor(host, images, entries);
    LLVMValueRef unregister = embed_function(host, ".offcc.unregister");
    embed_call(host, host->void_type, "__tgt_unregister_lib", descriptor);
    LLVMBuildRetVoid(host->builder);

    LLVMValueRef constructor = embed_function(host, ".offcc.register");
    FOR_EACH_ITEM (image, *images)
        image.target->back_end->announce(host, image.gpu);
    embed_call(host, host->void_type, "__offcc_register_images", descriptor);
    embed_finish_constructor(host, constructor, unregister);
}
