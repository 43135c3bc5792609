/* Each different asm statement becomes a function that will be inlined. Registers are slots on its stack, and
   a guard is a branch:

       %sum = call i32 asm "@$2 add.s32 $0, $1, 1;", "=r,r,b"(i32 %x, i1 %p)
     =>
       %sum = call i32 @caller_ptx(i32 %x, i1 %p)

       define internal i32 @caller_ptx(i32 %x, i1 %p) alwaysinline {
           br i1 %p, label %then, label %after      ; then: store (add i32 %x, 1) to the slot of $0

   So do the intrinsics that stand for one instruction. It declines a statement with an instruction, modifier
   or operand that the tables lack, and one that uses the registers or the carry flag of another statement. */
#include "passes/ptx/instruction.h"
#include "passes/ptx/ptx.h"

#include <ctype.h>
#include <stdlib.h>

#define SPACES " \t\r\n"

struct label {
    const char *name;
    LLVMBasicBlockRef block;
};

struct translation {
    struct ptx at;
    LLVMValueRef function;
    LIST(struct label) labels;
    LIST(size_t) scopes; /* how many registers there were as each opened */
    const char *culprit;
};

static const struct {
    const char *name;
    struct ptx_type type;
} type_names[] = {
    {"pred", {'p', 1, false}},   {"b8", {'b', 8, false}},    {"b16", {'b', 16, false}},
    {"b32", {'b', 32, false}},   {"b64", {'b', 64, false}},  {"b128", {'b', 128, false}},
    {"u8", {'u', 8, false}},     {"u16", {'u', 16, false}},  {"u32", {'u', 32, false}},
    {"u64", {'u', 64, false}},   {"u16x2", {'u', 16, true}}, {"s8", {'s', 8, false}},
    {"s16", {'s', 16, false}},   {"s32", {'s', 32, false}},  {"s64", {'s', 64, false}},
    {"s16x2", {'s', 16, true}},  {"f32", {'f', 32, false}},  {"f64", {'f', 64, false}},
    {"f16", {'h', 16, false}},   {"f16x2", {'h', 16, true}}, {"bf16", {'g', 16, false}},
    {"bf16x2", {'g', 16, true}},
};

static const struct ptx_type *find_type(const char *name) {
    for (size_t i = 0; i < COUNT_OF(type_names); i++)
        if (text_is(type_names[i].name, name)) return &type_names[i].type;
    return NULL;
}

static const struct ptx_opcode *find_opcode(const char *name, char kind) {
    const struct ptx_opcode *const tables[] = {ptx_integer_opcodes, ptx_bit_opcodes,    ptx_real_opcodes,
                                               ptx_choice_opcodes,  ptx_memory_opcodes, ptx_thread_opcodes,
                                               ptx_barrier_opcodes};
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        for (const struct ptx_opcode *row = tables[i]; row->name; row++)
            if (text_is(row->name, name) && (!row->kinds || (kind && strchr(row->kinds, kind)))) return row;
    return NULL;
}

static const char *take_word(struct arena *arena, const char **text, const char *ends) {
    *text += strspn(*text, SPACES);
    size_t length = strcspn(*text, ends);
    *text += length;
    return arena_copy(arena, *text - length, length);
}

static LLVMBasicBlockRef block_named(struct translation *translation, const char *name) {
    FOR_EACH_ITEM (label, translation->labels)
        if (text_is(label.name, name)) return label.block;
    LLVMBasicBlockRef block = ir_add_block(translation->at.device, translation->function, "");
    LIST_PUSH(&translation->at.device->arena, &translation->labels, (struct label){name, block});
    return block;
}

static void go_on_in(struct ptx *at, LLVMBasicBlockRef block) {
    LLVMBuildBr(at->builder, block);
    ir_build_at_end(at->device, block);
}

/* What follows ".reg", as in ".b32 low, high, spare<4>". */
static void declare(struct ptx *at, const char *text) {
    struct arena *arena = &at->device->arena;
    const char *word = take_word(arena, &text, SPACES);
    const struct ptx_type *type = word[0] == '.' ? find_type(word + 1) : NULL;
    at->has_failed |= !type;
    if (!type) return;
    LLVMValueRef zero = LLVMConstNull(ptx_bits_of(at, *type));
    string_list names = ptx_split(arena, text, ',');
    FOR_EACH_ITEM (name, names) {
        enum { MOST_NUMBERED = 1024 };
        const char *count = strchr(name, '<');
        if (!count) ptx_declare(at, name, zero);
        for (long i = 0; count && i < MOST_NUMBERED && i < strtol(count + 1, NULL, 10); i++)
            ptx_declare(at, arena_format(arena, "%.*s%ld", (int)(count - name), name, i), zero);
    }
}

static void translate_operation(struct translation *translation, const char *word, const char *operands) {
    struct ptx *at = &translation->at;
    struct arena *arena = &at->device->arena;
    string_list parts = ptx_split(arena, word, '.');
    at->operands = ptx_split(arena, operands, ',');
    at->modifiers.count = at->types.count = 0;
    at->type = (struct ptx_type){0};
    for (size_t i = 1; i < parts.count; i++) {
        const struct ptx_type *type = find_type(parts.items[i]);
        if (type)
            LIST_PUSH(arena, &at->types, at->type = *type);
        else
            LIST_PUSH(arena, &at->modifiers, {.name = parts.items[i]});
    }
    if (text_is_among(word, "bra bra.uni")) {
        LLVMBuildBr(at->builder, block_named(translation, ptx_operand(at, 0)));
        ir_build_at_end(at->device, ir_add_block(at->device, translation->function, ""));
        return;
    }
    at->opcode = parts.count ? find_opcode(parts.items[0], at->type.kind) : NULL;
    if (at->opcode)
        (at->opcode->run ? at->opcode->run : ptx_compute)(at);
    else
        at->has_failed = true;
    FOR_EACH_ITEM (modifier, at->modifiers)
        at->has_failed |= !modifier.is_understood;
}

static void translate_instruction(struct translation *translation, const char *text) {
    struct ptx *at = &translation->at;
    struct arena *arena = &at->device->arena;
    const char *guard = text[0] == '@' ? take_word(arena, &text, SPACES) + 1 : NULL;
    const char *declared = text_after(text, ".reg"), *word = take_word(arena, &text, SPACES "{[$");
    LLVMBasicBlockRef after = guard ? ir_add_block(at->device, translation->function, "") : NULL;
    if (guard) {
        LLVMBasicBlockRef then = ir_add_block(at->device, translation->function, "");
        LLVMBuildCondBr(at->builder, ptx_read(at, guard, PTX_PREDICATE), then, after);
        ir_build_at_end(at->device, then);
    }
    if (declared)
        declare(at, declared);
    else if (!text_is(word, ".pragma"))
        translate_operation(translation, word, text);
    if (guard) go_on_in(at, after);
    if (!at->has_failed) return;
    translation->culprit = arena_format(arena, "the PTX instruction '%s'", word);
    if (at->bad_operand)
        translation->culprit =
            arena_format(arena, "%s with the operand '%s'", translation->culprit, at->bad_operand);
}

/* Drops the comments, and spells LLVM's operands in one way. */
static const char *clean(struct arena *arena, const char *text) {
    char *cleaned = arena_string(arena, text), *to = cleaned;
    while (*text) {
        const char *end = text_after(text, "/*") ? strstr(text + 2, "*/") : NULL;
        if (end) {
            text = end + 2;
            *to++ = ' ';
        } else if (text_after(text, "//")) {
            text += strcspn(text, "\n");
        } else if (text_after(text, "${") && strchr(text, '}')) {
            for (*to++ = '$', text += 2; isdigit((unsigned char)*text);)
                *to++ = *text++;
            text = strchr(text, '}') + 1;
        } else {
            *to++ = *text++;
        }
    }
    *to = '\0';
    return cleaned;
}

static void translate_text(struct translation *translation, const char *text) {
    struct ptx *at = &translation->at;
    struct arena *arena = &at->device->arena;
    while (*(text += strspn(text, SPACES ";")) && !at->has_failed) {
        size_t name_length = strcspn(text, SPACES ":;.");
        if (*text == '{') {
            LIST_PUSH(arena, &translation->scopes, at->registers.count);
            text++;
        } else if (*text == '}') {
            if (translation->scopes.count)
                at->registers.count = translation->scopes.items[--translation->scopes.count];
            text++;
        } else if (text[name_length] == ':') {
            LLVMBasicBlockRef block = block_named(translation, arena_copy(arena, text, name_length));
            at->has_failed = LLVMGetFirstInstruction(block) || block == LLVMGetInsertBlock(at->builder);
            if (!at->has_failed) go_on_in(at, block);
            text += name_length + 1;
        } else {
            translate_instruction(translation, take_word(arena, &text, ";"));
        }
    }
}

static bool is_struct(LLVMTypeRef type) {
    return LLVMGetTypeKind(type) == LLVMStructTypeKind;
}

static unsigned count_results(LLVMTypeRef result) {
    return is_struct(result) ? LLVMCountStructElementTypes(result)
                             : LLVMGetTypeKind(result) != LLVMVoidTypeKind;
}

static LLVMTypeRef result_at(LLVMTypeRef result, unsigned index) {
    return is_struct(result) ? LLVMStructGetTypeAtIndex(result, index) : result;
}

static LLVMTypeRef bits_like(const struct ptx *at, LLVMTypeRef type) {
    return ptx_integer(at, (unsigned)LLVMSizeOfTypeInBits(at->device->layout, type));
}

static LLVMValueRef reinterpret(struct ptx *at, LLVMValueRef value, LLVMTypeRef type) {
    if (LLVMGetTypeKind(type) == LLVMPointerTypeKind ||
        LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMPointerTypeKind)
        return ir_convert(at->device, value, type);
    return LLVMBuildBitCast(at->builder, value, type, "");
}

/* The operands are numbered from the results on. A constraint that is a number ties an input to a result. */
static void declare_operands(struct translation *translation, LLVMTypeRef result, const char *constraints) {
    struct ptx *at = &translation->at;
    struct arena *arena = &at->device->arena;
    string_list kinds = ptx_split(arena, constraints, ',');
    unsigned results = count_results(result);
    for (unsigned i = 0; i < results; i++)
        ptx_declare(at, arena_format(arena, "$%u", i), LLVMConstNull(bits_like(at, result_at(result, i))));
    for (unsigned i = 0; i < LLVMCountParams(translation->function); i++) {
        LLVMValueRef input = LLVMGetParam(translation->function, i);
        input = reinterpret(at, input, bits_like(at, LLVMTypeOf(input)));
        ptx_declare(at, arena_format(arena, "$%u", results + i), input);
        const char *kind = results + i < kinds.count ? kinds.items[results + i] : "";
        if (isdigit((unsigned char)kind[0])) ptx_write(at, arena_format(arena, "$%s", kind), input, false);
    }
}

static void return_results(struct ptx *at, LLVMTypeRef result) {
    LLVMValueRef whole = is_struct(result) ? LLVMGetPoison(result) : NULL;
    for (unsigned i = 0; i < count_results(result) && i < at->registers.count; i++) {
        LLVMValueRef slot = at->registers.items[i].slot;
        LLVMValueRef part = reinterpret(at, LLVMBuildLoad2(at->builder, LLVMGetAllocatedType(slot), slot, ""),
                                        result_at(result, i));
        whole = is_struct(result) ? LLVMBuildInsertValue(at->builder, whole, part, i, "") : part;
    }
    LLVMBuildRet(at->builder, whole);
}

static bool takes_registers(LLVMValueRef call, const char *constraints) {
    for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++) {
        LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(call, i));
        if (is_struct(type) || LLVMGetTypeKind(type) == LLVMArrayTypeKind) return false;
    }
    return !strchr(constraints, '*');
}

/* Returns the function, or null after setting `*culprit` to what it cannot translate, or to null. */
static LLVMValueRef build_function(struct unit *device, LLVMValueRef call, const char *text,
                                   const char *constraints, const char **culprit) {
    *culprit = NULL;
    if (!takes_registers(call, constraints)) return NULL;
    LLVMTypeRef type = LLVMGetCalledFunctionType(call), result = LLVMGetReturnType(type);
    unsigned count = LLVMCountParamTypes(type);
    LLVMTypeRef *parameters = (LLVMTypeRef *)arena_alloc(&device->arena, (count + 1) * sizeof(LLVMTypeRef));
    LLVMGetParamTypes(type, parameters);
    struct translation translation = {
        .at = {.device = device, .builder = device->builder},
        .function = ir_add_function(device, ir_function_of(call), "ptx", result, parameters, count)};
    declare_operands(&translation, result, constraints);
    /* Such a statement also keeps the compiler from moving accesses across it. */
    bool is_fence = strstr(constraints, "~{memory}") != NULL;
    if (is_fence) LLVMBuildFence(device->builder, LLVMAtomicOrderingAcquireRelease, true, "");
    translate_text(&translation, clean(&device->arena, text));
    if (is_fence) LLVMBuildFence(device->builder, LLVMAtomicOrderingAcquireRelease, true, "");
    return_results(&translation.at, result);

    FOR_EACH_ITEM (label, translation.labels)
        translation.at.has_failed |= !LLVMGetBasicBlockTerminator(label.block);
    if (!translation.at.has_failed) return translation.function;
    LLVMClearInsertionPosition(device->builder);
    LLVMDeleteFunction(translation.function);
    *culprit = translation.culprit;
    return NULL;
}

static LLVMValueRef build_for_assembly(struct unit *device, LLVMValueRef call, const char **culprit) {
    size_t text_length, constraints_length;
    const char *text = LLVMGetInlineAsmAsmString(LLVMGetCalledValue(call), &text_length),
               *constraints = LLVMGetInlineAsmConstraintString(LLVMGetCalledValue(call), &constraints_length);
    return build_function(device, call, arena_copy(&device->arena, text, text_length),
                          arena_copy(&device->arena, constraints, constraints_length), culprit);
}

static LLVMValueRef build_for(struct unit *device, LLVMValueRef call) {
    const char *culprit;
    LLVMValueRef callee = LLVMGetCalledValue(call);
    if (LLVMIsAInlineAsm(callee)) return build_for_assembly(device, call, &culprit);
    const char *text = ptx_of_intrinsic(device, callee);
    return text ? build_function(device, call, text, "", &culprit) : NULL;
}

static bool is_candidate(LLVMValueRef instruction) {
    return LLVMIsACallInst(instruction) && (LLVMIsAInlineAsm(LLVMGetCalledValue(instruction)) ||
                                            text_after(ir_callee_name(instruction), "llvm.nvvm."));
}

void ptx_translate(struct unit *device) {
    value_list calls = {0};
    FOR_EACH_FUNCTION (function, device->module)
        FOR_EACH_INSTRUCTION (each, function)
            if (is_candidate(each)) LIST_PUSH(&device->arena, &calls, each);

    struct map functions = {0}; /* by callee; one that cannot be translated stands for itself */
    FOR_EACH_ITEM (call, calls) {
        LLVMValueRef callee = LLVMGetCalledValue(call), function = map_get(&functions, callee);
        if (!function) function = build_for(device, call);
        map_set(&device->arena, &functions, callee, function ? function : callee);
        if (!function || function == callee) continue;
        value_list arguments = {0};
        for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++)
            LIST_PUSH(&device->arena, &arguments, LLVMGetOperand(call, i));
        ir_build_before(device, call);
        LLVMValueRef result = ir_call(device, function, arguments.items, arguments.count);
        ir_replace(call, LLVMGetFirstUse(call) ? result : NULL);
    }
}

const char *ptx_explain(struct unit *device, LLVMValueRef call) {
    const char *culprit;
    build_for_assembly(device, call, &culprit);
    return culprit ? culprit : "this inline assembly";
}
