/* Vendors' arithmetic intrinsics. Where the hardware approximates, the host does not. subnormals.c has
   flushed what the program's options ask for. */
#include "passes/simulator/intrinsics.h"

#include <string.h>

static LLVMValueRef apply(const struct sim_lowering *at, const char *name, LLVMValueRef *arguments,
                          unsigned count) {
    LLVMTypeRef type = at->type;
    LLVMValueRef callee =
        LLVMGetIntrinsicDeclaration(at->device->module, LLVMLookupIntrinsicID(name, strlen(name)), &type, 1);
    return LLVMBuildCall2(at->builder, LLVMGlobalGetValueType(callee), callee, arguments, count, "");
}

/* The row's text names LLVM's own intrinsic for the same operation. */
static LLVMValueRef lower_generic(const struct sim_lowering *at) {
    LLVMValueRef arguments[3];
    unsigned count = LLVMGetNumArgOperands(at->call);
    if (count > COUNT_OF(arguments)) return NULL;
    for (unsigned i = 0; i < count; i++)
        arguments[i] = sim_argument(at, i);
    return apply(at, at->intrinsic->text, arguments, count);
}

static LLVMValueRef lower_operator(const struct sim_lowering *at) {
    return LLVMBuildBinOp(at->builder, (LLVMOpcode)at->intrinsic->number, sim_argument(at, 0),
                          sim_argument(at, 1), "");
}

static LLVMValueRef lower_reciprocal(const struct sim_lowering *at) {
    LLVMValueRef divisor = at->intrinsic->text ? lower_generic(at) : sim_argument(at, 0);
    return LLVMBuildFDiv(at->builder, LLVMConstReal(at->type, 1), divisor, "");
}

/* AMD's sine and cosine take whole turns. */
static LLVMValueRef lower_in_turns(const struct sim_lowering *at) {
    LLVMValueRef turn = LLVMConstReal(at->type, 6.283185307179586);
    LLVMValueRef radians = LLVMBuildFMul(at->builder, sim_argument(at, 0), turn, "");
    return apply(at, at->intrinsic->text, &radians, 1);
}

static LLVMValueRef pick(const struct sim_lowering *at, const char *name, LLVMValueRef a, LLVMValueRef b) {
    return apply(at, name, (LLVMValueRef[]){a, b}, 2);
}

static LLVMValueRef lower_saturate(const struct sim_lowering *at) {
    LLVMValueRef positive = pick(at, "llvm.maxnum", sim_argument(at, 0), LLVMConstReal(at->type, 0));
    return pick(at, "llvm.minnum", positive, LLVMConstReal(at->type, 1));
}

static LLVMValueRef lower_median(const struct sim_lowering *at) {
    LLVMValueRef low = pick(at, "llvm.minnum", sim_argument(at, 0), sim_argument(at, 1));
    LLVMValueRef high = pick(at, "llvm.maxnum", sim_argument(at, 0), sim_argument(at, 1));
    return pick(at, "llvm.maxnum", low, pick(at, "llvm.minnum", high, sim_argument(at, 2)));
}

/* Just below a whole number the difference rounds up to 1, which the hardware never gives. */
static LLVMValueRef lower_fraction(const struct sim_lowering *at) {
    LLVMValueRef value = sim_argument(at, 0), one = LLVMConstReal(at->type, 1);
    LLVMValueRef fraction = LLVMBuildFSub(at->builder, value, apply(at, "llvm.floor", &value, 1), "");
    LLVMTypeRef bits = LLVMIntTypeInContext(at->device->context,
                                            (unsigned)LLVMSizeOfTypeInBits(at->device->layout, at->type));
    LLVMValueRef below_one = LLVMConstSub(LLVMConstBitCast(one, bits), LLVMConstInt(bits, 1, false));
    return pick(at, "llvm.minimum", fraction, LLVMConstBitCast(below_one, at->type));
}

/* The row's number picks the significand or the exponent. */
static LLVMValueRef lower_split(const struct sim_lowering *at) {
    static const char name[] = "llvm.frexp";
    LLVMValueRef value = sim_argument(at, 0);
    LLVMTypeRef types[] = {LLVMTypeOf(value), at->device->i32};
    LLVMValueRef callee = LLVMGetIntrinsicDeclaration(at->device->module,
                                                      LLVMLookupIntrinsicID(name, sizeof name - 1), types, 2);
    LLVMValueRef parts = LLVMBuildCall2(at->builder, LLVMGlobalGetValueType(callee), callee, &value, 1, "");
    LLVMValueRef part = LLVMBuildExtractValue(at->builder, parts, (unsigned)at->intrinsic->number, "");
    return LLVMBuildTruncOrBitCast(at->builder, part, at->type, "");
}

static LLVMValueRef lower_class(const struct sim_lowering *at) {
    static const char name[] = "llvm.is.fpclass";
    enum { ALL_CLASSES = 0x3ff };
    if (!LLVMIsAConstantInt(sim_argument(at, 1))) return NULL;
    LLVMValueRef arguments[] = {
        sim_argument(at, 0), ir_i32(at->device, LLVMConstIntGetZExtValue(sim_argument(at, 1)) & ALL_CLASSES)};
    LLVMTypeRef type = LLVMTypeOf(arguments[0]);
    LLVMValueRef callee = LLVMGetIntrinsicDeclaration(at->device->module,
                                                      LLVMLookupIntrinsicID(name, sizeof name - 1), &type, 1);
    return LLVMBuildCall2(at->builder, LLVMGlobalGetValueType(callee), callee, arguments, 2, "");
}

/* The full product of the arguments' low `bits` bits. The row's number says whether they are signed. */
static LLVMValueRef multiply_wide(const struct sim_lowering *at, unsigned bits) {
    LLVMTypeRef narrow = LLVMIntTypeInContext(at->device->context, bits);
    LLVMTypeRef wide = LLVMIntTypeInContext(at->device->context, 2 * bits);
    LLVMValueRef factors[2];
    for (unsigned i = 0; i < 2; i++) {
        LLVMValueRef low = LLVMBuildTrunc(at->builder, sim_argument(at, i), narrow, "");
        factors[i] = LLVMBuildIntCast2(at->builder, low, wide, at->intrinsic->number, "");
    }
    return LLVMBuildMul(at->builder, factors[0], factors[1], "");
}

static LLVMValueRef lower_multiply_high(const struct sim_lowering *at) {
    unsigned bits = LLVMGetIntTypeWidth(at->type);
    LLVMValueRef product = multiply_wide(at, bits);
    LLVMValueRef high =
        LLVMBuildLShr(at->builder, product, LLVMConstInt(LLVMTypeOf(product), bits, false), "");
    return LLVMBuildTrunc(at->builder, high, at->type, "");
}

static LLVMValueRef lower_multiply_24(const struct sim_lowering *at) {
    return LLVMBuildIntCast2(at->builder, multiply_wide(at, 24), at->type, at->intrinsic->number, "");
}

/* Two words hold four bytes or two shorts each. The last argument asks to clamp the sum. */
static LLVMValueRef lower_dot_product(const struct sim_lowering *at) {
    LLVMBuilderRef builder = at->builder;
    LLVMTypeRef i64 = at->device->i64, given = LLVMTypeOf(sim_argument(at, 0));
    LLVMTypeRef parts =
        LLVMGetTypeKind(given) == LLVMVectorTypeKind ? given : LLVMVectorType(at->device->i8, 4);
    bool is_signed = at->intrinsic->number;
    LLVMValueRef sum = LLVMBuildIntCast2(builder, sim_argument(at, 2), i64, is_signed, "");
    for (unsigned i = 0; i < LLVMGetVectorSize(parts); i++) {
        LLVMValueRef factors[2];
        for (unsigned j = 0; j < 2; j++)
            factors[j] = LLVMBuildIntCast2(
                builder,
                LLVMBuildExtractElement(builder, LLVMBuildBitCast(builder, sim_argument(at, j), parts, ""),
                                        ir_i32(at->device, i), ""),
                i64, is_signed, "");
        sum = LLVMBuildAdd(builder, sum, LLVMBuildMul(builder, factors[0], factors[1], ""), "");
    }
    if (!LLVMIsNull(sim_argument(at, 3))) {
        sum = ir_call_intrinsic(at->device, "llvm.smin", i64,
                                VALUES(sum, ir_i64(at->device, is_signed ? INT32_MAX : UINT32_MAX)));
        sum = ir_call_intrinsic(at->device, "llvm.smax", i64,
                                VALUES(sum, ir_i64(at->device, (uint64_t)INT32_MIN)));
    }
    return LLVMBuildTrunc(builder, sum, at->type, "");
}

#define SINGLES(name, function, ...)                                                                         \
    ROW("llvm.nvvm." name ".f", function, __VA_ARGS__), ROW("llvm.nvvm." name ".ftz.f", function, __VA_ARGS__)
#define FLOATS(name, function, ...)                                                                          \
    SINGLES(name, function, __VA_ARGS__), ROW("llvm.nvvm." name ".d", function, __VA_ARGS__)

const struct sim_intrinsic sim_math_intrinsics[] = {
    FLOATS("add.rn", lower_operator, .number = LLVMFAdd),
    FLOATS("mul.rn", lower_operator, .number = LLVMFMul),
    FLOATS("div.rn", lower_operator, .number = LLVMFDiv),
    SINGLES("div.approx", lower_operator, .number = LLVMFDiv),
    FLOATS("fma.rn", lower_generic, .text = "llvm.fma"),
    FLOATS("sqrt.rn", lower_generic, .text = "llvm.sqrt"),
    SINGLES("sqrt.approx", lower_generic, .text = "llvm.sqrt"),
    ROW("llvm.nvvm.sqrt.f", lower_generic, .text = "llvm.sqrt"),
    FLOATS("rsqrt.approx", lower_reciprocal, .text = "llvm.sqrt"),
    FLOATS("rcp.rn", lower_reciprocal, .text = NULL),
    ROW("llvm.nvvm.rcp.approx.ftz.f", lower_reciprocal),
    ROW("llvm.nvvm.rcp.approx.ftz.d", lower_reciprocal),
    FLOATS("floor", lower_generic, .text = "llvm.floor"),
    FLOATS("ceil", lower_generic, .text = "llvm.ceil"),
    FLOATS("trunc", lower_generic, .text = "llvm.trunc"),
    FLOATS("round", lower_generic, .text = "llvm.roundeven"),
    FLOATS("fmin", lower_generic, .text = "llvm.minnum"),
    FLOATS("fmax", lower_generic, .text = "llvm.maxnum"),
    FLOATS("saturate", lower_saturate, .text = NULL),
    SINGLES("sin.approx", lower_generic, .text = "llvm.sin"),
    SINGLES("cos.approx", lower_generic, .text = "llvm.cos"),
    SINGLES("lg2.approx", lower_generic, .text = "llvm.log2"),
    ROW("llvm.nvvm.ex2.approx", lower_generic, .text = "llvm.exp2"),
    ROW("llvm.nvvm.ex2.approx.ftz", lower_generic, .text = "llvm.exp2"),
    ROW("llvm.nvvm.fabs", lower_generic, .text = "llvm.fabs"),
    ROW("llvm.nvvm.fabs.ftz", lower_generic, .text = "llvm.fabs"),
    ROW("llvm.nvvm.mulhi.i", lower_multiply_high, .number = true),
    ROW("llvm.nvvm.mulhi.ll", lower_multiply_high, .number = true),
    ROW("llvm.nvvm.mulhi.ui", lower_multiply_high),
    ROW("llvm.nvvm.mulhi.ull", lower_multiply_high),
    ROW("llvm.nvvm.mul24.i", lower_multiply_24, .number = true),
    ROW("llvm.nvvm.mul24.ui", lower_multiply_24),

    ROW("llvm.amdgcn.rcp", lower_reciprocal),
    ROW("llvm.amdgcn.rsq", lower_reciprocal, .text = "llvm.sqrt"),
    ROW("llvm.amdgcn.sqrt", lower_generic, .text = "llvm.sqrt"),
    ROW("llvm.amdgcn.exp2", lower_generic, .text = "llvm.exp2"),
    ROW("llvm.amdgcn.log", lower_generic, .text = "llvm.log2"),
    ROW("llvm.amdgcn.sin", lower_in_turns, .text = "llvm.sin"),
    ROW("llvm.amdgcn.cos", lower_in_turns, .text = "llvm.cos"),
    ROW("llvm.amdgcn.fmed3", lower_median),
    ROW("llvm.amdgcn.fract", lower_fraction),
    ROW("llvm.amdgcn.frexp.mant", lower_split, .number = 0),
    ROW("llvm.amdgcn.frexp.exp", lower_split, .number = 1),
    ROW("llvm.amdgcn.class", lower_class),
    ROW("llvm.amdgcn.sdot2", lower_dot_product, .number = true),
    ROW("llvm.amdgcn.sdot4", lower_dot_product, .number = true),
    ROW("llvm.amdgcn.udot2", lower_dot_product),
    ROW("llvm.amdgcn.udot4", lower_dot_product),
    ROW("llvm.amdgcn.mul.i24", lower_multiply_24, .number = true),
    ROW("llvm.amdgcn.mul.u24", lower_multiply_24),
    {0},
};
