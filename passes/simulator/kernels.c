/* Exports a `struct sim_kernel` for each kernel, with a function that unpacks its buffer of arguments. The
   buffer is laid out as on the GPU; a pointer to shared memory is there an offset into its dynamic part. */
#include "passes/embed/embed.h"
#include "passes/simulator/rewrite.h"
#include "runtime/simulator/image.h"

#include <stdlib.h>
#include <string.h>

static LLVMAttributeRef parameter_attribute(LLVMValueRef kernel, unsigned index, const char *name) {
    return ir_attribute(kernel, index + 1, name);
}

/* The type of a parameter that is a pointer to its bytes in the buffer, or null. */
static LLVMTypeRef pointed_type(LLVMValueRef kernel, unsigned index) {
    LLVMAttributeRef attribute = parameter_attribute(kernel, index, "byval");
    if (!attribute) attribute = parameter_attribute(kernel, index, "byref");
    return attribute ? LLVMGetTypeAttributeValue(attribute) : NULL;
}

static struct sim_parameter place_parameter(struct unit *device, LLVMValueRef kernel, unsigned index,
                                            uint64_t after) {
    LLVMTypeRef pointed = pointed_type(kernel, index);
    LLVMTypeRef type = pointed ? pointed : LLVMTypeOf(LLVMGetParam(kernel, index));
    LLVMAttributeRef stated = pointed ? parameter_attribute(kernel, index, "align") : NULL;
    uint64_t alignment =
        stated ? LLVMGetEnumAttributeValue(stated) : LLVMABIAlignmentOfType(device->layout, type);
    return (struct sim_parameter){(uint32_t)sim_align(after, alignment),
                                  (uint32_t)LLVMABISizeOfType(device->layout, type)};
}

static LLVMValueRef load_unaligned(struct unit *device, LLVMTypeRef type, LLVMValueRef address) {
    LLVMValueRef value = LLVMBuildLoad2(device->builder, type, address, "");
    LLVMSetAlignment(value, 1);
    return value;
}

static LLVMValueRef unpack(struct unit *device, const struct sim_shared *shared, LLVMValueRef kernel,
                           unsigned index, LLVMValueRef address) {
    LLVMTypeRef type = LLVMTypeOf(LLVMGetParam(kernel, index));
    if (pointed_type(kernel, index)) return LLVMBuildPointerCast(device->builder, address, type, "");
    if (type != LLVMPointerTypeInContext(device->context, SHARED_SPACE))
        return load_unaligned(device, type, address);
    LLVMValueRef offset = load_unaligned(device, device->i32, address);
    LLVMValueRef dynamic = ir_offset(device, shared->memory, shared->dynamic_offset);
    return LLVMBuildGEP2(device->builder, device->i8, dynamic, &offset, 1, "");
}

/* Also lists each parameter's offset and size in `layout`. */
static LLVMValueRef build_runner(struct unit *device, const struct sim_shared *shared, LLVMValueRef kernel,
                                 value_list *layout) {
    LLVMValueRef runner =
        sim_build_function(device, arena_format(&device->arena, "%s.run", symbol_name(kernel)),
                           LLVMFunctionType(device->void_type, &device->ptr, 1, false));
    value_list arguments = {0};
    struct sim_parameter place = {0};
    for (unsigned i = 0; i < LLVMCountParams(kernel); i++) {
        place = place_parameter(device, kernel, i, (uint64_t)place.offset + place.size);
        LIST_PUSH(&device->arena, layout, ir_i32(device, place.offset));
        LIST_PUSH(&device->arena, layout, ir_i32(device, place.size));
        LLVMValueRef address = ir_offset(device, LLVMGetParam(runner, 0), place.offset);
        LIST_PUSH(&device->arena, &arguments, unpack(device, shared, kernel, i, address));
    }

    LLVMValueRef call = LLVMBuildCall2(device->builder, LLVMGlobalGetValueType(kernel), kernel,
                                       arguments.items, (unsigned)arguments.count, "");
    LLVMSetTailCall(call, true);
    for (unsigned i = 0; i < arguments.count; i++) {
        LLVMAttributeRef copied = parameter_attribute(kernel, i, "byval");
        LLVMAttributeRef alignment = parameter_attribute(kernel, i, "align");
        if (copied) LLVMAddCallSiteAttribute(call, i + 1, copied);
        if (copied && alignment) LLVMAddCallSiteAttribute(call, i + 1, alignment);
    }
    LLVMBuildRetVoid(device->builder);
    return runner;
}

/* The bound that the code was optimized for: AMD's is "least,most", and NVIDIA's "x,y,z". */
static uint64_t max_threads(struct unit *device, LLVMValueRef kernel) {
    const char *range = symbol_attribute(&device->arena, kernel, "amdgpu-flat-work-group-size");
    const char *extents =
        range ? strchr(range, ',') : symbol_attribute(&device->arena, kernel, "nvvm.maxntid");
    uint64_t bound = extents ? 1 : SIM_MAX_THREADS;
    for (; extents; extents = strchr(extents, ',')) {
        if (*extents == ',') extents++;
        bound *= strtoul(extents, NULL, 10);
    }
    return bound && bound < SIM_MAX_THREADS ? bound : SIM_MAX_THREADS;
}

static struct sim_shared_use use_of(const struct sim_shared *shared, LLVMValueRef kernel) {
    for (size_t i = 0; i < shared->kernels.count; i++)
        if (shared->kernels.items[i].kernel == kernel) return shared->kernels.items[i];
    return (struct sim_shared_use){kernel, shared->common_bytes, 0};
}

void sim_export_struct(struct unit *device, LLVMValueRef kernel, const char *suffix, LLVMValueRef *fields,
                       size_t count) {
    LLVMValueRef exported =
        embed_constant(device, arena_format(&device->arena, "%s%s", symbol_name(kernel), suffix),
                       LLVMConstStructInContext(device->context, fields, (unsigned)count, false));
    LLVMSetLinkage(exported, LLVMExternalLinkage);
}

static void export_about(struct unit *device, const struct sim_shared *shared, LLVMValueRef kernel) {
    struct kernel_source source = symbol_source(&device->arena, symbol_name(kernel));
    const char *title =
        source.line ? arena_format(&device->arena, "%s:%u", source.function, source.line) : source.function;
    LLVMValueRef text = LLVMConstStringInContext2(device->context, title, strlen(title), false);
    sim_export_struct(device, kernel, SIM_ABOUT_SUFFIX,
                      VALUES(embed_constant(device, "title", text),
                             ir_i32(device, sim_checks_of(device, kernel)),
                             ir_i32(device, use_of(shared, kernel).reached_bytes)));
}

static void export_kernel(struct unit *device, const struct sim_shared *shared, LLVMValueRef kernel,
                          LLVMValueRef find_shared) {
    const char *name = symbol_name(kernel);
    value_list layout = {0};
    LLVMValueRef runner = build_runner(device, shared, kernel, &layout);
    LLVMValueRef fields[] = {
        embed_constant(device, "name", LLVMConstStringInContext2(device->context, name, strlen(name), false)),
        runner,
        find_shared,
        embed_constant(device, "parameters", LLVMConstArray2(device->i32, layout.items, layout.count)),
        ir_i32(device, LLVMCountParams(kernel)),
        ir_i32(device, device->gpu->lanes),
        ir_i32(device, max_threads(device, kernel)),
        ir_i32(device, use_of(shared, kernel).bytes),
        ir_i32(device, shared->has_dynamic ? shared->dynamic_offset : SIM_NO_DYNAMIC_SHARED),
    };
    sim_export_struct(device, kernel, SIM_KERNEL_SUFFIX, fields, COUNT_OF(fields));
    export_about(device, shared, kernel);
}

static LLVMValueRef build_shared_finder(struct unit *device, const struct sim_shared *shared) {
    if (!shared->memory) return LLVMConstNull(device->ptr);
    LLVMValueRef finder = sim_build_function(device, "shared.find",
                                             LLVMFunctionType(LLVMTypeOf(shared->memory), NULL, 0, false));
    LLVMBuildRet(device->builder, shared->memory);
    return finder;
}

void sim_export_kernels(struct unit *device, const struct sim_shared *shared) {
    LLVMValueRef find_shared = build_shared_finder(device, shared);
    value_list functions = sim_functions(device);
    for (size_t i = 0; i < functions.count; i++)
        if (symbol_is_kernel(functions.items[i]))
            export_kernel(device, shared, functions.items[i], find_shared);
}

struct hook {
    uint64_t priority;
    unsigned position;
    LLVMValueRef function;
};

static int compare_hooks(const void *left, const void *right) {
    const struct hook *a = left, *b = right;
    if (a->priority != b->priority) return a->priority < b->priority ? -1 : 1;
    return a->position < b->position ? -1 : 1;
}

/* Left in their list, these would run when the image is loaded, on a thread that belongs to no team. */
static void gather_hooks(struct unit *device, const char *list_name, const char *kernel_name, bool reversed) {
    LLVMValueRef list = LLVMGetNamedGlobal(device->module, list_name);
    if (!list) return;
    unsigned count = (unsigned)LLVMGetArrayLength2(LLVMGlobalGetValueType(list));
    struct hook *hooks = arena_alloc(&device->arena, count * sizeof *hooks);
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef entry = LLVMGetAggregateElement(LLVMGetInitializer(list), i);
        hooks[i] = (struct hook){LLVMConstIntGetZExtValue(LLVMGetAggregateElement(entry, 0)), i,
                                 LLVMGetAggregateElement(entry, 1)};
    }
    qsort(hooks, count, sizeof *hooks, compare_hooks);

    LLVMTypeRef type = LLVMFunctionType(device->void_type, NULL, 0, false);
    LLVMSetFunctionCallConv(sim_build_function(device, kernel_name, type), LLVMPTXKernelCallConv);
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef function = hooks[reversed ? count - 1 - i : i].function;
        if (!LLVMIsNull(function)) LLVMBuildCall2(device->builder, type, function, NULL, 0, "");
    }
    LLVMBuildRetVoid(device->builder);
    LLVMDeleteGlobal(list);
}

void sim_gather_constructors(struct unit *device) {
    gather_hooks(device, "llvm.global_ctors", SIM_CONSTRUCTORS, false);
    gather_hooks(device, "llvm.global_dtors", SIM_DESTRUCTORS, true);
}
