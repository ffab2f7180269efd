/* lower/intrinsics_scalar.c - The intrinsics on integers and floats, which also serve the lanes of a vector. */
#include "lower/intrinsics.h"
#include "lower/operators.h"
#include <string.h>

typedef enum {
    SAME,         /* LLVM's takes the same operands */
    SIGNED,       /* likewise, after `llvm.s` or `llvm.u` */
    COUNT,        /* and a flag, false: zero is allowed */
    COUNT_OF_ONE, /* and a flag, true */
    ROTATE,       /* a funnel shift of the value with itself */
    FUNNEL,
    SWAP,
    LESSER, /* of two floats, where a NaN loses */
    GREATER,
    LIBDEVICE,
    MULTIPLY_ADD, /* fused only on request */
    POWER,
} Manner;

typedef struct {
    const char *name;
    Manner manner;
    const char *code;
} ScalarIntrinsic;

static const ScalarIntrinsic on_integers[] = {
    {"ctpop", SAME, "llvm.ctpop"},
    {"bitreverse", SAME, "llvm.bitreverse"},
    {"bswap", SWAP, "llvm.bswap"},
    {"ctlz", COUNT, "llvm.ctlz"},
    {"cttz", COUNT, "llvm.cttz"},
    {"ctlz_nonzero", COUNT_OF_ONE, "llvm.ctlz"},
    {"cttz_nonzero", COUNT_OF_ONE, "llvm.cttz"},
    {"saturating_add", SIGNED, "add.sat"},
    {"saturating_sub", SIGNED, "sub.sat"},
    {"minnum", SIGNED, "min"},
    {"maxnum", SIGNED, "max"},
    {"rotate_left", ROTATE, "llvm.fshl"},
    {"rotate_right", ROTATE, "llvm.fshr"},
    {"unchecked_funnel_shl", FUNNEL, "llvm.fshl"},
    {"unchecked_funnel_shr", FUNNEL, "llvm.fshr"},
    {0},
};

/* For an `f128` each is `compiler_builtins::f128_NAME`. */
static const ScalarIntrinsic on_floats[] = {
    {"sqrt", SAME, "llvm.sqrt"},
    {"fabs", SAME, "llvm.fabs"},
    {"copysign", SAME, "llvm.copysign"},
    {"floor", SAME, "llvm.floor"},
    {"ceil", SAME, "llvm.ceil"},
    {"trunc", SAME, "llvm.trunc"},
    {"round", SAME, "llvm.round"},
    {"round_ties_even", SAME, "llvm.roundeven"},
    {"fma", SAME, "llvm.fma"},
    {"minnum", LESSER, "llvm.minimumnum"},
    {"maxnum", GREATER, "llvm.maximumnum"},
    {"minimum_number_nsz", LESSER, "llvm.minimumnum"},
    {"maximum_number_nsz", GREATER, "llvm.maximumnum"},
    {"minimum", SAME, "llvm.minimum"},
    {"maximum", SAME, "llvm.maximum"},
    {"fmuladd", MULTIPLY_ADD, NULL},
    {"powi", POWER, NULL},
    {"sin", LIBDEVICE, NULL},
    {"cos", LIBDEVICE, NULL},
    {"pow", LIBDEVICE, NULL},
    {"exp", LIBDEVICE, NULL},
    {"exp2", LIBDEVICE, NULL},
    {"log", LIBDEVICE, NULL},
    {"log2", LIBDEVICE, NULL},
    {"log10", LIBDEVICE, NULL},
    {0},
};

/* The host multiplies in the same order, and so rounds alike. */
static LLVMValueRef build_power(Lowering *l, const Type *type, LLVMValueRef base, LLVMValueRef exponent) {
    const Type *computed = type->bits == 16 ? type_float(32) : type;
    LLVMValueRef power = call_builtin(l, format("f%u_powi", computed->bits),
                                      SCALARS(build_numeric_cast(l, type, computed, base), exponent));
    return build_numeric_cast(l, computed, type, power);
}

/* For the CPU device: with AVX-512, LLVM 22 lets a NaN win `llvm.maximumnum` if the other operand cannot be one. */
static LLVMValueRef choose_float(Lowering *l, LLVMRealPredicate second_wins, LLVMValueRef first, LLVMValueRef second) {
    LLVMValueRef better = ir_select(l, LLVMBuildFCmp(l->builder, second_wins, second, first, ""), second, first);
    return ir_select(l, LLVMBuildFCmp(l->builder, LLVMRealUNO, first, first, ""), second, better);
}

static LLVMValueRef build_for_f128(Lowering *l, const ScalarIntrinsic *row, Scalars operands) {
    if (row->manner == LIBDEVICE)
        fatal_at(l->frame.at, "the GPU has no `%s` for `f128`\nhelp: compute it in `f64`", row->name);
    return call_builtin(l, format("f128_%s", row->code + strlen("llvm.")), operands);
}

LLVMValueRef build_scalar_intrinsic(Lowering *l, const char *name, const Type *type, Scalars operands) {
    bool is_float = type->kind == TYPE_FLOAT;
    const ScalarIntrinsic *row = is_float ? on_floats : on_integers;
    while (row->name && strcmp(row->name, name) != 0) row++;
    if (!row->name) return NULL;
    if (is_float && type->bits == 128 && row->manner != MULTIPLY_ADD && row->manner != POWER)
        return build_for_f128(l, row, operands);
    LLVMValueRef *x = operands.items;
    switch (row->manner) {
    case SIGNED: return ir_intrinsic(l, format("llvm.%c%s", type->kind == TYPE_INT ? 's' : 'u', row->code), operands);
    case COUNT:
    case COUNT_OF_ONE: return ir_intrinsic(l, row->code, SCALARS(x[0], ir_integer(l->i1, row->manner == COUNT_OF_ONE)));
    case ROTATE:
    case FUNNEL:
        return ir_intrinsic(
            l, row->code,
            SCALARS(x[0], x[row->manner == FUNNEL], ir_resize(l, vec_last(&operands), LLVMTypeOf(x[0]), false)));
    case SWAP: return type->bits == 8 ? x[0] : ir_intrinsic(l, row->code, operands);
    case LIBDEVICE: return build_libdevice_call(l, name, type, operands);
    case MULTIPLY_ADD: return build_binary(l, BINARY_ADD, type, build_binary(l, BINARY_MUL, type, x[0], x[1]), x[2]);
    case POWER: return build_power(l, type, x[0], x[1]);
    case LESSER:
    case GREATER:
        if (is_for_gpu(l)) break;
        return choose_float(l, row->manner == LESSER ? LLVMRealOLT : LLVMRealOGT, x[0], x[1]);
    case SAME: break;
    }
    return ir_intrinsic(l, row->code, operands);
}
