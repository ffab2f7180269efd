#include "lower/operators.h"
#include "lower/calls.h"

typedef struct {
    LLVMOpcode if_signed, if_unsigned, if_float;
    bool is_unchecked;
    const char *for_f128;
} Arithmetic;

static const Arithmetic arithmetic[BINARY_OP_COUNT] = {
    [BINARY_ADD] = {LLVMAdd, LLVMAdd, LLVMFAdd, false, "f128_add"},
    [BINARY_SUB] = {LLVMSub, LLVMSub, LLVMFSub, false, "f128_sub"},
    [BINARY_MUL] = {LLVMMul, LLVMMul, LLVMFMul, false, "f128_mul"},
    [BINARY_DIV] = {LLVMSDiv, LLVMUDiv, LLVMFDiv, false, "f128_div"},
    [BINARY_REM] = {LLVMSRem, LLVMURem, LLVMFRem, false, "f128_rem"},
    [BINARY_ADD_UNCHECKED] = {LLVMAdd, LLVMAdd, .is_unchecked = true},
    [BINARY_SUB_UNCHECKED] = {LLVMSub, LLVMSub, .is_unchecked = true},
    [BINARY_MUL_UNCHECKED] = {LLVMMul, LLVMMul, .is_unchecked = true},
    [BINARY_XOR] = {LLVMXor, .if_unsigned = LLVMXor},
    [BINARY_AND] = {LLVMAnd, .if_unsigned = LLVMAnd},
    [BINARY_OR] = {LLVMOr, .if_unsigned = LLVMOr},
    [BINARY_SHL] = {LLVMShl, .if_unsigned = LLVMShl},
    [BINARY_SHR] = {LLVMAShr, .if_unsigned = LLVMLShr},
    [BINARY_SHL_UNCHECKED] = {LLVMShl, LLVMShl, .is_unchecked = true},
    [BINARY_SHR_UNCHECKED] = {LLVMAShr, LLVMLShr, .is_unchecked = true},
};

/* `outcomes` has a bit for each result of `f128_compare` that satisfies the test. */
enum { IF_LESS = 1, IF_EQUAL = 2, IF_GREATER = 4, IF_UNORDERED = 8 };
static const struct {
    LLVMIntPredicate if_signed, if_unsigned;
    LLVMRealPredicate if_float;
    unsigned outcomes;
} comparisons[BINARY_OP_COUNT] = {
    [BINARY_EQ] = {LLVMIntEQ, LLVMIntEQ, LLVMRealOEQ, IF_EQUAL},
    [BINARY_NE] = {LLVMIntNE, LLVMIntNE, LLVMRealUNE, IF_LESS | IF_GREATER | IF_UNORDERED},
    [BINARY_LT] = {LLVMIntSLT, LLVMIntULT, LLVMRealOLT, IF_LESS},
    [BINARY_LE] = {LLVMIntSLE, LLVMIntULE, LLVMRealOLE, IF_LESS | IF_EQUAL},
    [BINARY_GT] = {LLVMIntSGT, LLVMIntUGT, LLVMRealOGT, IF_GREATER},
    [BINARY_GE] = {LLVMIntSGE, LLVMIntUGE, LLVMRealOGE, IF_GREATER | IF_EQUAL},
};

static bool is_f128(const Type *type) { return type->kind == TYPE_FLOAT && type->bits == 128; }

LLVMValueRef build_libdevice_call(Lowering *l, const char *name, const Type *type, Scalars arguments) {
    LLVMTypeRef computed = immediate_type(l, type_float(type->bits == 64 ? 64 : 32));
    Scalars widened = {0};
    vec_each (argument, &arguments) vec_push(&widened, LLVMBuildFPCast(l->builder, *argument, computed, ""));
    LLVMValueRef call = ir_call_named(l, format("__nv_%s%s", name, type->bits == 64 ? "" : "f"), computed, widened);
    LLVMValueRef function = LLVMGetCalledValue(call);
    ir_add_attribute(function, LLVMAttributeFunctionIndex, "memory", 0);
    ir_add_flag(function, "nounwind");
    ir_add_flag(function, "willreturn");
    return LLVMBuildFPCast(l->builder, call, immediate_type(l, type), "");
}

static LLVMValueRef build_comparison(Lowering *l, BinaryOp op, const Type *type, LLVMValueRef left,
                                     LLVMValueRef right) {
    if (is_f128(type)) {
        LLVMValueRef outcome = call_builtin(l, "f128_compare", SCALARS(left, right));
        return ir_compare(l, LLVMIntNE, ir_binary(l, LLVMAnd, outcome, ir_i32(l, comparisons[op].outcomes)),
                          ir_i32(l, 0));
    }
    if (type->kind == TYPE_FLOAT) return LLVMBuildFCmp(l->builder, comparisons[op].if_float, left, right, "");
    return ir_compare(l, type->kind == TYPE_INT ? comparisons[op].if_signed : comparisons[op].if_unsigned, left, right);
}

static LLVMValueRef build_float_arithmetic(Lowering *l, BinaryOp op, const Type *type, LLVMValueRef left,
                                           LLVMValueRef right) {
    if (is_f128(type)) return call_builtin(l, arithmetic[op].for_f128, SCALARS(left, right));
    /* NVPTX computes `frem` from a rounded quotient. */
    if (op == BINARY_REM) return build_libdevice_call(l, "fmod", type, SCALARS(left, right));
    LLVMValueRef result = ir_binary(l, arithmetic[op].if_float, left, right);
    if (l->lowered->options.fuses_multiply_add && op != BINARY_DIV && LLVMIsAInstruction(result))
        LLVMSetFastMathFlags(result, LLVMFastMathAllowContract);
    return result;
}

/* LLVM divides 128 bits one bit at a time, in a loop that it copies to each use. A power of two it can do well. */
static bool is_long_division(BinaryOp op, const Type *type, LLVMValueRef divisor) {
    if ((op != BINARY_DIV && op != BINARY_REM) || type->bits != 128) return false;
    if (!LLVMIsAConstantInt(divisor)) return true;
    for (unsigned bit = 0; bit < 127; bit++)
        if (divisor == ir_like(divisor, (uint128)1 << bit)) return false;
    return true;
}

LLVMValueRef build_binary(Lowering *l, BinaryOp op, const Type *type, LLVMValueRef left, LLVMValueRef right) {
    bool is_signed = type->kind == TYPE_INT;
    if (comparisons[op].outcomes) return build_comparison(l, op, type, left, right);
    if (op == BINARY_CMP)
        return ir_converting_intrinsic(l, is_signed ? "llvm.scmp" : "llvm.ucmp", l->i8, SCALARS(left, right));
    if (type->kind == TYPE_FLOAT) return build_float_arithmetic(l, op, type, left, right);
    if (is_long_division(op, type, right))
        return call_builtin(l, format("%c128_%s", is_signed ? 'i' : 'u', op == BINARY_DIV ? "div" : "rem"),
                            SCALARS(left, right));

    const Arithmetic *row = &arithmetic[op];
    LLVMOpcode opcode = is_signed ? row->if_signed : row->if_unsigned;
    if (opcode == LLVMShl || opcode == LLVMLShr || opcode == LLVMAShr) {
        right = ir_resize(l, right, LLVMTypeOf(left), false);
        if (!row->is_unchecked) right = ir_binary(l, LLVMAnd, right, ir_like(left, type->bits - 1U));
        return ir_binary(l, opcode, left, right);
    }
    LLVMValueRef result = ir_binary(l, opcode, left, right);
    if (row->is_unchecked && LLVMIsAInstruction(result)) (is_signed ? LLVMSetNSW : LLVMSetNUW)(result, true);
    return result;
}

static Value lower_overflowing(Lowering *l, BinaryOp op, Value left, Value right, const Type *result) {
    static const char *const names[BINARY_OP_COUNT][2] = {
        [BINARY_ADD_WITH_OVERFLOW] = {"llvm.uadd.with.overflow", "llvm.sadd.with.overflow"},
        [BINARY_SUB_WITH_OVERFLOW] = {"llvm.usub.with.overflow", "llvm.ssub.with.overflow"},
        [BINARY_MUL_WITH_OVERFLOW] = {"llvm.umul.with.overflow", "llvm.smul.with.overflow"},
    };
    LLVMValueRef a = left.scalars[0], b = right.scalars[0];
    bool is_signed = left.type->kind == TYPE_INT;
    /* LLVM reasons better about a plain comparison. */
    if (op == BINARY_SUB_WITH_OVERFLOW && !is_signed)
        return value_of(result, ir_binary(l, LLVMSub, a, b), ir_compare(l, LLVMIntULT, a, b));
    LLVMValueRef both = ir_intrinsic(l, names[op][is_signed], SCALARS(a, b));
    LLVMValueRef wrapped = LLVMBuildExtractValue(l->builder, both, 0, "");
    return value_of(result, wrapped, LLVMBuildExtractValue(l->builder, both, 1, ""));
}

Value lower_binary(Lowering *l, BinaryOp op, Value left, Value right, const Type *result) {
    if (op == BINARY_ADD_WITH_OVERFLOW || op == BINARY_SUB_WITH_OVERFLOW || op == BINARY_MUL_WITH_OVERFLOW)
        return lower_overflowing(l, op, left, right, result);
    LLVMValueRef a = left.scalars[0], b = right.scalars[0];
    if (op == BINARY_OFFSET) {
        LLVMGEPNoWrapFlags flags = LLVMGEPFlagInBounds | (right.type->kind == TYPE_UINT ? LLVMGEPFlagNUW : 0);
        return value_of(result, ir_advance(l, a, layout_of(type_element(left.type))->size, b, flags), NULL);
    }
    if (left.layout->form != FORM_PAIR) return value_of(result, build_binary(l, op, left.type, a, b), NULL);
    /* Wide pointers compare by address, then by metadata. */
    LLVMValueRef by_address = build_binary(l, op, left.type, a, b);
    LLVMValueRef by_metadata = build_binary(l, op, left.type, left.scalars[1], right.scalars[1]);
    return value_of(result, ir_select(l, ir_compare(l, LLVMIntEQ, a, b), by_metadata, by_address), NULL);
}

LLVMValueRef build_negation(Lowering *l, const Type *type, LLVMValueRef value) {
    if (is_f128(type)) return ir_binary(l, LLVMXor, value, ir_like(value, (uint128)1 << 127));
    return (type->kind == TYPE_FLOAT ? LLVMBuildFNeg : LLVMBuildNeg)(l->builder, value, "");
}

static LLVMValueRef float_to_float(Lowering *l, const Type *from, const Type *to, LLVMValueRef value) {
    if (is_f128(from))
        return ir_coerce(l, call_builtin(l, format("f128_to_f%u", to->bits), SCALARS(value)), immediate_type(l, to));
    if (!is_f128(to)) return LLVMBuildFPCast(l->builder, value, immediate_type(l, to), "");
    return call_builtin(l, "f128_from_f64", SCALARS(build_numeric_cast(l, from, type_float(64), value)));
}

static LLVMValueRef integer_to_float(Lowering *l, const Type *from, const Type *to, LLVMValueRef value) {
    bool is_signed = from->kind == TYPE_INT;
    if (is_f128(to))
        return call_builtin(l, is_signed ? "f128_from_i128" : "f128_from_u128",
                            SCALARS(ir_resize(l, value, ir_integer_type(l, 128), is_signed)));
    if (from->bits <= 64)
        return (is_signed ? LLVMBuildSIToFP : LLVMBuildUIToFP)(l->builder, value, immediate_type(l, to), "");
    /* An integer that an `f32` must round is infinite as an `f16`. */
    const char *name = format("%c128_to_f%u", is_signed ? 'i' : 'u', to->bits == 64 ? 64 : 32);
    return LLVMBuildFPCast(l->builder, call_builtin(l, name, SCALARS(value)), immediate_type(l, to), "");
}

static LLVMValueRef float_to_integer(Lowering *l, const Type *from, const Type *to, LLVMValueRef value) {
    bool is_signed = to->kind == TYPE_INT;
    LLVMTypeRef type = immediate_type(l, to);
    if (is_f128(from))
        return ir_resize(
            l, call_builtin(l, is_signed ? "f128_to_signed" : "f128_to_unsigned", SCALARS(value, ir_i32(l, to->bits))),
            type, false);
    if (to->bits == 128)
        return call_builtin(l, is_signed ? "f64_to_i128" : "f64_to_u128",
                            SCALARS(build_numeric_cast(l, from, type_float(64), value)));
    if (from->bits == 16) value = build_numeric_cast(l, from, type_float(32), value);
    return ir_converting_intrinsic(l, is_signed ? "llvm.fptosi.sat" : "llvm.fptoui.sat", type, SCALARS(value));
}

LLVMValueRef build_numeric_cast(Lowering *l, const Type *from, const Type *to, LLVMValueRef value) {
    if (from == to) return value;
    if (from->kind == TYPE_FLOAT)
        return (to->kind == TYPE_FLOAT ? float_to_float : float_to_integer)(l, from, to, value);
    if (to->kind == TYPE_FLOAT) return integer_to_float(l, from, to, value);
    return ir_resize(l, value, immediate_type(l, to), from->kind == TYPE_INT);
}
