/* An instruction's modifiers and operands. */
#include "passes/ptx/instruction.h"

#include <ctype.h>
#include <stdlib.h>

enum { MOST_INPUTS = 4 };

bool ptx_has(struct ptx *at, const char *modifier) {
    return ptx_choose(at, modifier, -1) == 0;
}

int ptx_choose(struct ptx *at, const char *names, int otherwise) {
    for (int place = 0; *names; place++) {
        size_t length = strcspn(names, " ");
        for (size_t i = 0; i < at->modifiers.count; i++) {
            struct ptx_modifier *modifier = &at->modifiers.items[i];
            if (strlen(modifier->name) != length || strncmp(modifier->name, names, length) != 0) continue;
            modifier->is_understood = true;
            return place;
        }
        names += length + (names[length] != '\0');
    }
    return otherwise;
}

LLVMValueRef ptx_fail(struct ptx *at, LLVMTypeRef type) {
    at->has_failed = true;
    return LLVMConstNull(type);
}

static const char *trimmed(struct arena *arena, const char *start, const char *end) {
    while (start < end && isspace((unsigned char)*start))
        start++;
    while (start < end && isspace((unsigned char)end[-1]))
        end--;
    return arena_copy(arena, start, (size_t)(end - start));
}

string_list ptx_split(struct arena *arena, const char *text, char separator) {
    string_list pieces = {0};
    int depth = 0;
    for (const char *end = text;; end++) {
        depth += *end ? (strchr("{[(", *end) != NULL) - (strchr("}])", *end) != NULL) : 0;
        if (*end && (*end != separator || depth)) continue;
        const char *piece = trimmed(arena, text, end);
        if (*piece || *end || pieces.count) LIST_PUSH(arena, &pieces, piece);
        if (!*end) return pieces;
        text = end + 1;
    }
}

string_list ptx_elements(struct ptx *at, const char *operand) {
    struct arena *arena = &at->device->arena;
    string_list elements = {0};
    if (operand[0] == '{' && text_ends_with(operand, "}"))
        elements = ptx_split(arena, arena_copy(arena, operand + 1, strlen(operand) - 2), ',');
    if (!elements.count) LIST_PUSH(arena, &elements, operand[0] == '{' ? "" : operand);
    return elements;
}

const char *ptx_operand(struct ptx *at, size_t index) {
    return index < at->operands.count ? at->operands.items[index] : "";
}

void ptx_expect_operands(struct ptx *at, size_t count) {
    at->has_failed |= at->operands.count != count;
}

LLVMTypeRef ptx_integer(const struct ptx *at, unsigned bits) {
    return LLVMIntTypeInContext(at->device->context, bits);
}

LLVMTypeRef ptx_bits_of(const struct ptx *at, struct ptx_type type) {
    return ptx_integer(at, type.bits << type.is_pair);
}

void ptx_declare(struct ptx *at, const char *name, LLVMValueRef value) {
    LLVMValueRef slot = ir_add_slot(at->device, LLVMTypeOf(value), 1, "");
    LLVMBuildStore(at->builder, value, slot);
    LIST_PUSH(&at->device->arena, &at->registers, (struct ptx_register){name, slot});
}

static LLVMValueRef find_slot(const struct ptx *at, const char *name) {
    for (size_t i = at->registers.count; i-- > 0;)
        if (text_is(at->registers.items[i].name, name)) return at->registers.items[i].slot;
    return NULL;
}

bool ptx_is_predicate(const struct ptx *at, const char *operand) {
    LLVMValueRef slot = find_slot(at, operand + (operand[0] == '!'));
    return slot && LLVMGetAllocatedType(slot) == ptx_integer(at, 1);
}

static LLVMValueRef refuse_operand(struct ptx *at, const char *operand, LLVMTypeRef type) {
    if (!at->has_failed) at->bad_operand = operand;
    return ptx_fail(at, type);
}

/* 0f and 0d start the bits of a float and of a double. */
static LLVMValueRef read_number(struct ptx *at, const char *text, struct ptx_type type) {
    char *end = NULL;
    LLVMTypeRef bits = ptx_bits_of(at, type);
    int prefix = text[0] == '0' ? tolower((unsigned char)text[1]) : 0;
    LLVMValueRef real = NULL;
    uint64_t value = 0;
    if (prefix == 'f' || prefix == 'd') {
        const struct ptx_type written = {'f', prefix == 'f' ? 32 : 64, false};
        value = strtoull(text + 2, &end, 16);
        if (type.kind == 'f' && type.bits != written.bits)
            real = LLVMConstBitCast(LLVMConstInt(ptx_bits_of(at, written), value, false),
                                    ptx_real_type(at, written));
    } else if (strchr(PTX_REALS, type.kind) && prefix != 'x') {
        real = LLVMConstReal(LLVMDoubleTypeInContext(at->device->context), strtod(text, &end));
    } else if (!ptx_evaluate(text, &value)) {
        return refuse_operand(at, text, bits);
    }
    if ((end && *end) || (real && type.is_pair)) return refuse_operand(at, text, bits);
    if (!real) return LLVMBuildIntCast2(at->builder, ir_i64(at->device, value), bits, false, "");
    return LLVMBuildBitCast(at->builder, LLVMBuildFPCast(at->builder, real, ptx_real_type(at, type), ""),
                            bits, "");
}

static LLVMValueRef read_vector(struct ptx *at, const char *operand, LLVMTypeRef bits) {
    string_list elements = ptx_elements(at, operand);
    unsigned whole = LLVMGetIntTypeWidth(bits), width = whole / (unsigned)elements.count;
    if (width * elements.count != whole) return ptx_fail(at, bits);
    LLVMValueRef value = ptx_read(at, elements.items[0], (struct ptx_type){'b', width, false});
    for (size_t i = 1; i < elements.count; i++)
        value = ptx_join(at, value, ptx_read(at, elements.items[i], (struct ptx_type){'b', width, false}));
    return value;
}

LLVMValueRef ptx_read(struct ptx *at, const char *operand, struct ptx_type type) {
    LLVMTypeRef bits = ptx_bits_of(at, type);
    if (operand[0] == '{') return read_vector(at, operand, bits);
    if (operand[0] == '!' && type.kind == 'p')
        return LLVMBuildNot(at->builder, ptx_read(at, operand + 1, type), "");
    if (isdigit((unsigned char)operand[strspn(operand, "+-~( ")])) return read_number(at, operand, type);
    if (text_is(operand, "WARP_SZ")) return read_number(at, "32", type);
    LLVMValueRef slot = find_slot(at, operand);
    LLVMValueRef value = slot ? LLVMBuildLoad2(at->builder, LLVMGetAllocatedType(slot), slot, "")
                              : ptx_special_register(at, operand);
    if (!value) return refuse_operand(at, operand, bits);
    if (type.kind == 'p') return LLVMBuildIsNotNull(at->builder, value, "");
    /* Only an immediate can be narrower than its instruction, and LLVM prints that with its sign. */
    return LLVMBuildIntCast2(at->builder, value, bits, slot != NULL, "");
}

LLVMValueRef ptx_input(struct ptx *at, size_t index, struct ptx_type type) {
    return ptx_read(at, ptx_operand(at, index), type);
}

void ptx_write(struct ptx *at, const char *operand, LLVMValueRef bits, bool is_signed) {
    if (operand[0] == '{') {
        string_list elements = ptx_elements(at, operand);
        unsigned whole = LLVMGetIntTypeWidth(LLVMTypeOf(bits)), width = whole / (unsigned)elements.count;
        at->has_failed |= width * elements.count != whole;
        for (size_t i = 0; i < elements.count && !at->has_failed; i++)
            ptx_write(at, elements.items[i],
                      ptx_resize(at, BINARY(LShr, bits, ptx_like(bits, i * width)), width, false), is_signed);
        return;
    }
    LLVMValueRef slot = find_slot(at, operand);
    at->has_failed |= !slot && !text_is(operand, "_");
    if (slot)
        LLVMBuildStore(at->builder,
                       LLVMBuildIntCast2(at->builder, bits, LLVMGetAllocatedType(slot), is_signed, ""), slot);
}

void ptx_write_both(struct ptx *at, LLVMValueRef first, LLVMValueRef second) {
    string_list targets = ptx_split(&at->device->arena, ptx_operand(at, 0), '|');
    at->has_failed |= targets.count < 1 || targets.count > 2;
    if (targets.count > 0) ptx_write(at, targets.items[0], first, false);
    if (targets.count > 1) ptx_write(at, targets.items[1], second, false);
}

LLVMValueRef ptx_unpack(struct ptx *at, LLVMValueRef bits, struct ptx_type type, unsigned half) {
    if (type.is_pair)
        bits =
            ptx_resize(at, BINARY(LShr, bits, ptx_like(bits, (uint64_t)half * type.bits)), type.bits, false);
    return strchr(PTX_REALS, type.kind) ? ptx_real_from(at, bits, type) : bits;
}

LLVMValueRef ptx_join(struct ptx *at, LLVMValueRef low, LLVMValueRef high) {
    unsigned below = LLVMGetIntTypeWidth(LLVMTypeOf(low)),
             whole = below + LLVMGetIntTypeWidth(LLVMTypeOf(high));
    high = ptx_resize(at, high, whole, false);
    return BINARY(Or, ptx_resize(at, low, whole, false), BINARY(Shl, high, ptx_like(high, below)));
}

static struct ptx_type type_of_input(struct ptx *at, char letter) {
    if (letter == 'W' && ptx_has(at, "wide"))
        return (struct ptx_type){at->type.kind, 2 * at->type.bits, false};
    if (letter == 'w') return PTX_WORD;
    if (letter == 'p' || letter == 'P') return PTX_PREDICATE;
    return letter == 'd' ? at->types.items[0] : at->type;
}

static LLVMValueRef compute_half(struct ptx *at, unsigned half) {
    LLVMValueRef in[MOST_INPUTS] = {0};
    for (size_t i = 0; i + 1 < at->operands.count; i++) {
        struct ptx_type type = type_of_input(at, at->opcode->inputs[i]);
        in[i] = ptx_unpack(at, ptx_input(at, i + 1, type), type, half);
    }
    LLVMValueRef result = at->opcode->compute(at, in);
    if (LLVMGetTypeKind(LLVMTypeOf(result)) == LLVMIntegerTypeKind) return result;
    return ptx_real_to(at, result, at->types.items[0], SIM_TO_NEAREST);
}

void ptx_compute(struct ptx *at) {
    const char *inputs = at->opcode->inputs;
    bool lacks_predicate = text_ends_with(inputs, "P") && at->operands.count == strlen(inputs);
    ptx_expect_operands(at, 1 + strlen(inputs) - lacks_predicate);
    if (at->has_failed) return;
    LLVMValueRef result = compute_half(at, 0);
    if (at->type.is_pair) result = ptx_join(at, result, compute_half(at, 1));
    ptx_write(at, ptx_operand(at, 0), result, at->types.items[0].kind == 's');
}

LLVMValueRef ptx_apply(struct ptx *at, const char *name, LLVMValueRef *arguments, size_t count) {
    return ir_call_intrinsic(at->device, name, LLVMTypeOf(arguments[0]), arguments, count);
}

LLVMValueRef ptx_ask_simulator(struct ptx *at, const char *name, LLVMTypeRef result, LLVMValueRef *arguments,
                               size_t count) {
    LLVMValueRef call = ir_call_runtime(at->device, name, result, arguments, count), callee = ir_callee(call);
    ir_remove_kind(callee, FUNCTION_INDEX, "convergent");
    ir_add_flag(at->device, callee, "willreturn");
    ir_add_kind(at->device, callee, FUNCTION_INDEX, "memory", 0);
    return call;
}
