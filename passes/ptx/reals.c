/* Arithmetic on reals, and conversions. f16 and bf16 are worked on as doubles, and rounded once at the end.
   An approximate instruction gets the exact result. */
#include "passes/ptx/instruction.h"
#include "passes/ptx/ptx.h"

#define ROUNDINGS "rn rz rm rp" /* in the order of enum sim_rounding */

static LLVMTypeRef double_type(const struct ptx *at) {
    return LLVMDoubleTypeInContext(at->device->context);
}

static LLVMValueRef real_like(LLVMValueRef model, double value) {
    return LLVMConstReal(LLVMTypeOf(model), value);
}

static LLVMValueRef as_double(struct ptx *at, LLVMValueRef real) {
    return LLVMBuildFPCast(at->builder, real, double_type(at), "");
}

LLVMTypeRef ptx_real_type(const struct ptx *at, struct ptx_type type) {
    LLVMContextRef context = at->device->context;
    if (type.kind == 'h') return LLVMHalfTypeInContext(context);
    if (type.kind == 'g') return LLVMBFloatTypeInContext(context);
    return type.bits == 32 ? LLVMFloatTypeInContext(context) : double_type(at);
}

static enum sim_format format_of(struct ptx_type type) {
    return type.kind == 'h'   ? SIM_HALF
           : type.kind == 'g' ? SIM_BRAIN_HALF
           : type.bits == 32  ? SIM_FLOAT
                              : SIM_DOUBLE;
}

/* A subnormal number has no bit set in its exponent. cvt leaves those of f16 alone. */
static LLVMValueRef flushed(struct ptx *at, LLVMValueRef bits, struct ptx_type type) {
    static const uint64_t exponents[] = {[SIM_HALF] = 0x7c00,
                                         [SIM_BRAIN_HALF] = 0x7f80,
                                         [SIM_FLOAT] = 0x7f800000,
                                         [SIM_DOUBLE] = 0x7ff0000000000000};
    if (!ptx_has(at, "ftz") || (type.bits != 32 && text_is(at->opcode->name, "cvt"))) return bits;
    LLVMValueRef exponent = BINARY(And, bits, ptx_like(bits, exponents[format_of(type)]));
    LLVMValueRef sign = BINARY(And, bits, ptx_like(bits, (uint64_t)1 << (type.bits - 1)));
    return SELECT(LLVMBuildIsNull(at->builder, exponent, ""), sign, bits);
}

/* The host's library may have no conversions for bf16, which is the upper half of a float. */
LLVMValueRef ptx_real_from(struct ptx *at, LLVMValueRef bits, struct ptx_type type) {
    bits = flushed(at, bits, type);
    LLVMValueRef real = type.kind == 'g'
                            ? LLVMBuildBitCast(at->builder, ptx_join(at, ptx_like(bits, 0), bits),
                                               LLVMFloatTypeInContext(at->device->context), "")
                            : LLVMBuildBitCast(at->builder, bits, ptx_real_type(at, type), "");
    return type.kind == 'f' ? real : as_double(at, real);
}

static LLVMValueRef ask_for_bits(struct ptx *at, const char *function, LLVMValueRef value,
                                 struct ptx_type type, enum sim_rounding rounding) {
    struct unit *device = at->device;
    LLVMValueRef bits = ptx_ask_simulator(
        at, function, device->i64, VALUES(value, ir_i32(device, format_of(type)), ir_i32(device, rounding)));
    return ptx_resize(at, bits, type.bits, false);
}

LLVMValueRef ptx_real_to(struct ptx *at, LLVMValueRef real, struct ptx_type type,
                         enum sim_rounding rounding) {
    if (!strchr(PTX_REALS, type.kind)) return ptx_fail(at, ptx_integer(at, type.bits));
    if (ptx_has(at, "sat"))
        real = APPLY("llvm.minnum", APPLY("llvm.maximumnum", real, real_like(real, 0)), real_like(real, 1));
    if (ptx_has(at, "relu")) real = APPLY("llvm.maximum", real, real_like(real, 0));
    if (rounding != SIM_TO_NEAREST || type.kind == 'g')
        return flushed(at, ask_for_bits(at, "__offcc_sim_round_real", as_double(at, real), type, rounding),
                       type);
    real = LLVMBuildFPCast(at->builder, real, ptx_real_type(at, type), "");
    return flushed(at, LLVMBuildBitCast(at->builder, real, ptx_integer(at, type.bits), ""), type);
}

/* The row's number is an enum sim_operation. */
static LLVMValueRef operate(struct ptx *at, LLVMValueRef *in) {
    struct unit *device = at->device;
    enum sim_operation operation = (enum sim_operation)at->opcode->number;
    int rounding = ptx_choose(at, ROUNDINGS, SIM_TO_NEAREST);
    ptx_choose(at, "approx full", 0);
    if (rounding != SIM_TO_NEAREST) {
        if (at->type.kind != 'f') return ptx_fail(at, double_type(at));
        LLVMValueRef result = ptx_ask_simulator(
            at, "__offcc_sim_operate", double_type(at),
            VALUES(as_double(at, in[0]), as_double(at, in[in[1] ? 1 : 0]), as_double(at, in[in[2] ? 2 : 0]),
                   ir_i32(device, operation), ir_i32(device, format_of(at->type)),
                   ir_i32(device, (unsigned)rounding)));
        return LLVMBuildFPCast(at->builder, result, LLVMTypeOf(in[0]), "");
    }
    switch (operation) {
    case SIM_ADD:
        return BINARY(FAdd, in[0], in[1]);
    case SIM_SUBTRACT:
        return BINARY(FSub, in[0], in[1]);
    case SIM_MULTIPLY:
        return BINARY(FMul, in[0], in[1]);
    case SIM_DIVIDE:
        return BINARY(FDiv, in[0], in[1]);
    case SIM_FUSED:
        return APPLY("llvm.fma", in[0], in[1], in[2]);
    default:
        return APPLY("llvm.sqrt", in[0]);
    }
}

static LLVMValueRef invert(struct ptx *at, LLVMValueRef *in) {
    LLVMValueRef divisor = at->opcode->text ? APPLY(at->opcode->text, in[0]) : in[0];
    return operate(at, (LLVMValueRef[]){real_like(divisor, 1), divisor, NULL});
}

static LLVMValueRef apply(struct ptx *at, LLVMValueRef *in) {
    ptx_has(at, "approx");
    return APPLY(at->opcode->text, in[0]);
}

static LLVMValueRef negate(struct ptx *at, LLVMValueRef *in) {
    return LLVMBuildFNeg(at->builder, in[0], "");
}

static LLVMValueRef pick(struct ptx *at, LLVMValueRef *in) {
    return APPLY(
        arena_format(&at->device->arena, "llvm.%simum%s", at->opcode->name, ptx_has(at, "NaN") ? "" : "num"),
        in[0], in[1]);
}

static LLVMValueRef copy_sign(struct ptx *at, LLVMValueRef *in) {
    return APPLY("llvm.copysign", in[1], in[0]);
}

static LLVMValueRef test_class(struct ptx *at, LLVMValueRef *in) {
    /* The masks of llvm.is.fpclass. PTX counts the zeros as normal. */
    static const unsigned classes[] = {0x1f8, 0x204, 0x3fc, 0x003, 0x168, 0x090};
    int class = ptx_choose(at, "finite infinite number notanumber normal subnormal", -1);
    return class < 0 ? ptx_fail(at, at->device->i1)
                     : APPLY("llvm.is.fpclass", in[0], ir_i32(at->device, classes[class]));
}

static LLVMValueRef convert_integer(struct ptx *at, LLVMValueRef value, struct ptx_type to) {
    enum { WIDE = 128 };
    struct unit *device = at->device;
    bool is_signed = at->type.kind == 's';
    if (strchr(PTX_REALS, to.kind)) {
        enum sim_rounding rounding = (enum sim_rounding)ptx_choose(at, ROUNDINGS, SIM_TO_NEAREST);
        if (rounding != SIM_TO_NEAREST || to.kind != 'f')
            return ask_for_bits(at, is_signed ? "__offcc_sim_round_signed" : "__offcc_sim_round_unsigned",
                                LLVMBuildIntCast2(at->builder, value, device->i64, is_signed, ""), to,
                                rounding);
        value =
            LLVMBuildCast(at->builder, is_signed ? LLVMSIToFP : LLVMUIToFP, value, ptx_real_type(at, to), "");
        return ptx_real_to(at, value, to, rounding);
    }
    if (!ptx_has(at, "sat")) return ptx_resize(at, value, to.bits, is_signed);
    value = ptx_resize(at, value, WIDE, is_signed);
    LLVMValueRef most = ptx_like(value, UINT64_MAX >> (64 - to.bits + (to.kind == 's')));
    value = APPLY("llvm.smax", APPLY("llvm.smin", value, most),
                  to.kind == 's' ? LLVMConstNot(most) : ptx_like(value, 0));
    return ptx_resize(at, value, to.bits, false);
}

LLVMValueRef ptx_convert_to_integer(struct unit *device, LLVMValueRef real, LLVMTypeRef type, bool is_signed,
                                    bool was_double) {
    LLVMValueRef result = ir_saturate(device, real, type, is_signed);
    unsigned bits = LLVMGetIntTypeWidth(type);
    /* A NaN gives zero, or just the highest bit if either side has 64. */
    if (bits != 64 && !was_double) return result;
    return LLVMBuildSelect(device->builder, LLVMBuildFCmp(device->builder, LLVMRealUNO, real, real, ""),
                           ptx_like(result, (uint64_t)1 << (bits - 1)), result, "");
}

static LLVMValueRef convert_real(struct ptx *at, LLVMValueRef value, struct ptx_type to) {
    static const char *const to_whole[] = {"llvm.roundeven", "llvm.trunc", "llvm.floor", "llvm.ceil"};
    int whole = ptx_choose(at, "rni rzi rmi rpi", -1);
    if (whole >= 0) value = APPLY(to_whole[whole], value);
    if (strchr(PTX_REALS, to.kind))
        return ptx_real_to(at, value, to, (enum sim_rounding)ptx_choose(at, ROUNDINGS, SIM_TO_NEAREST));

    ptx_has(at, "sat"); /* it always does */
    return ptx_convert_to_integer(at->device, value, ptx_integer(at, to.bits), to.kind == 's',
                                  at->type.bits == 64);
}

static LLVMValueRef convert_operand(struct ptx *at, size_t index, struct ptx_type to) {
    LLVMValueRef value = ptx_unpack(at, ptx_input(at, index, at->type), at->type, 0);
    return (strchr(PTX_REALS, at->type.kind) ? convert_real : convert_integer)(at, value, to);
}

/* Of two inputs, the first goes into the upper half of a pair. */
static void convert(struct ptx *at) {
    struct ptx_type to = at->types.items[0];
    ptx_expect_operands(at, to.is_pair ? 3 : 2);
    at->has_failed |= at->types.count != 2 || at->type.is_pair || to.bits > 64;
    if (at->has_failed) return;
    LLVMValueRef result = convert_operand(at, 1, to);
    if (to.is_pair) result = ptx_join(at, convert_operand(at, 2, to), result);
    ptx_write(at, ptx_operand(at, 0), result, to.kind == 's');
}

const struct ptx_opcode ptx_real_opcodes[] = {
    COMPUTES("add", PTX_REALS, "tt", operate, .number = SIM_ADD),
    COMPUTES("sub", PTX_REALS, "tt", operate, .number = SIM_SUBTRACT),
    COMPUTES("mul", PTX_REALS, "tt", operate, .number = SIM_MULTIPLY),
    COMPUTES("div", PTX_REALS, "tt", operate, .number = SIM_DIVIDE),
    COMPUTES("fma", PTX_REALS, "ttt", operate, .number = SIM_FUSED),
    COMPUTES("mad", PTX_REALS, "ttt", operate, .number = SIM_FUSED),
    COMPUTES("sqrt", PTX_REALS, "t", operate, .number = SIM_ROOT),
    COMPUTES("rcp", PTX_REALS, "t", invert, .number = SIM_DIVIDE),
    COMPUTES("rsqrt", PTX_REALS, "t", invert, .text = "llvm.sqrt", .number = SIM_DIVIDE),
    COMPUTES("abs", PTX_REALS, "t", apply, .text = "llvm.fabs"),
    COMPUTES("sin", PTX_REALS, "t", apply, .text = "llvm.sin"),
    COMPUTES("cos", PTX_REALS, "t", apply, .text = "llvm.cos"),
    COMPUTES("tanh", PTX_REALS, "t", apply, .text = "llvm.tanh"),
    COMPUTES("ex2", PTX_REALS, "t", apply, .text = "llvm.exp2"),
    COMPUTES("lg2", PTX_REALS, "t", apply, .text = "llvm.log2"),
    COMPUTES("neg", PTX_REALS, "t", negate),
    COMPUTES("min", PTX_REALS, "tt", pick),
    COMPUTES("max", PTX_REALS, "tt", pick),
    COMPUTES("copysign", PTX_REALS, "tt", copy_sign),
    COMPUTES("testp", "f", "t", test_class),
    RUNS("cvt", "us" PTX_REALS, convert),
    {0},
};
