#include "emit/legalize/legalize.h"
#include <string.h>

/* PTX's conversion saturates, and turns NaN into 0 unless a side has 64 bits. LLVM clamps with three selects anyway. */
static void legalize_saturating_cast(LLVMValueRef call, bool is_signed) {
    LLVMValueRef value = operand(call, 0);
    LLVMTypeKind kind = LLVMGetTypeKind(LLVMTypeOf(value));
    unsigned bits = integer_bits(call);
    if (!bits || bits > 64 || (kind != LLVMFloatTypeKind && kind != LLVMDoubleTypeKind)) return;
    bool is_double = kind == LLVMDoubleTypeKind, is_long = bits > 32;
    LLVMBuilderRef builder = builder_before(call);
    const char *name =
        format("llvm.nvvm.%c2%s%s.rz", is_double ? 'd' : 'f', is_signed ? "" : "u", is_long ? "ll" : "i");
    LLVMValueRef convert =
        LLVMGetIntrinsicDeclaration(module_of(call), LLVMLookupIntrinsicID(name, strlen(name)), NULL, 0);
    LLVMValueRef result = LLVMBuildCall2(builder, LLVMGlobalGetValueType(convert), convert, &value, 1, "");
    if (is_double || is_long)
        result = LLVMBuildSelect(builder, LLVMBuildFCmp(builder, LLVMRealUNO, value, value, ""), number_like(result, 0),
                                 result, "");
    if (bits < integer_bits(result)) {
        int64_t most = (int64_t)(UINT64_MAX >> (64 - bits + is_signed));
        result = build_intrinsic(builder, is_signed ? "llvm.smin" : "llvm.umin",
                                 (LLVMValueRef[]){result, number_like(result, most)}, 2);
        if (is_signed)
            result = build_intrinsic(builder, "llvm.smax", (LLVMValueRef[]){result, number_like(result, -most - 1)}, 2);
    }
    replace_instruction(call, LLVMBuildIntCast2(builder, result, LLVMTypeOf(call), is_signed, ""));
}

static bool is_sign_change(LLVMValueRef value) { return opcode_of(value) == LLVMFNeg || calls(value, "llvm.fabs"); }

/* Whether this use of a float could tell one NaN from another. */
static bool sees_bits(LLVMValueRef user, unsigned depth) {
    enum { DEEPEST_SEARCH = 3 };
    LLVMOpcode opcode = opcode_of(user);
    if (opcode == LLVMPHI || opcode == LLVMSelect || opcode == LLVMFreeze || is_sign_change(user)) {
        each_use (use, user)
            if (depth == DEEPEST_SEARCH || sees_bits(LLVMGetUser(use), depth + 1)) return true;
        return false;
    }
    if (opcode == LLVMCall)
        return !LLVMIsAIntrinsicInst(user) || calls(user, "llvm.copysign") || calls(user, "llvm.nvvm.shfl");
    return !LLVMIsABinaryOperator(user) && opcode != LLVMFCmp && (opcode == LLVMBitCast || !LLVMIsACastInst(user));
}

/* `neg` and `abs` make any NaN the GPU's own, while Rust's change the sign bit alone. Arithmetic keeps them: there they
 * cost nothing. */
static void legalize_sign_change(LLVMValueRef change) {
    LLVMTypeRef type = LLVMTypeOf(change);
    if (LLVMGetTypeKind(type) == LLVMVectorTypeKind) return;
    Values users = {0};
    each_use (use, change)
        if (sees_bits(LLVMGetUser(use), 0)) vec_push(&users, LLVMGetUser(use));
    if (!users.count) return;
    unsigned width = (unsigned)LLVMSizeOfTypeInBits(LLVMGetModuleDataLayout(module_of(change)), type);
    LLVMBuilderRef builder = builder_before(change);
    LLVMValueRef bits = LLVMBuildBitCast(builder, operand(change, 0), integer_type(builder, width), "");
    LLVMValueRef sign = LLVMConstInt(LLVMTypeOf(bits), 1ULL << (width - 1), false);
    bits = opcode_of(change) == LLVMFNeg ? LLVMBuildXor(builder, bits, sign, "")
                                         : LLVMBuildAnd(builder, bits, LLVMConstNot(sign), "");
    LLVMValueRef exact = LLVMBuildBitCast(builder, bits, type, "");
    vec_each (user, &users) replace_operand(*user, change, exact);
}

void legalize_module(LLVMModuleRef module) {
    Values atomics = {0}, intrinsics = {0}, sign_changes = {0};
    bool has_stack = false;
    each_function (function, module) {
        each_block (block, function) {
            each_instruction (instruction, block) {
                LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
                if (is_sign_change(instruction)) vec_push(&sign_changes, instruction);
                has_stack |= opcode == LLVMAlloca;
                if (opcode == LLVMAtomicRMW || opcode == LLVMAtomicCmpXchg) vec_push(&atomics, instruction);
                if (opcode == LLVMCall && LLVMIsAIntrinsicInst(instruction)) vec_push(&intrinsics, instruction);
            }
        }
    }
    vec_each (change, &sign_changes) legalize_sign_change(*change);
    vec_each (atomic, &atomics) legalize_atomic(*atomic, has_stack);
    vec_each (call, &intrinsics) {
        if (LLVMIsAMemIntrinsic(*call))
            legalize_block_access(*call);
        else if (calls(*call, "llvm.fptosi.sat") || calls(*call, "llvm.fptoui.sat"))
            legalize_saturating_cast(*call, calls(*call, "llvm.fptosi.sat"));
    }
}

/* ptxas 13.0 negates 16 bits in 32 and forgets to wrap, so that -32768 becomes 32768. The code generator makes `neg`
 * and `abs` of many patterns, so they are mended in the text. */
static Text legalize_short_negations(Text ptx) {
    enum { NAME_LENGTH = sizeof "\tneg" - 1 };
    Buffer mended = {0};
    const char *copied = ptx.start, *end = ptx.start + ptx.length;
    for (const char *suffix = ptx.start; (suffix = text_find(text_between(suffix + 1, end), ".s16 \t%rs"));) {
        const char *start = suffix - NAME_LENGTH;
        bool is_absolute = text_starts_with(text_between(start, end), "\tabs");
        if (!is_absolute && !text_starts_with(text_between(start, end), "\tneg")) continue;
        const char *first = suffix + strlen(".s16 \t"), *comma = text_find(text_between(first, end), ", ");
        const char *stop = comma ? text_find(text_between(comma, end), ";") : NULL;
        if (!stop) break;
        Text result = text_between(first, comma), source = text_between(comma + strlen(", "), stop);
        buffer_add(&mended, copied, (size_t)(start - copied));
        buffer_printf(&mended, "\t{ .reg .b16 flipped; not.b16 flipped, %.*s; ", TEXT_ARG(source));
        if (is_absolute)
            buffer_printf(&mended, "add.s16 flipped, flipped, 1; max.s16 %.*s, flipped, %.*s; }", TEXT_ARG(result),
                          TEXT_ARG(source));
        else
            buffer_printf(&mended, "add.s16 %.*s, flipped, 1; }", TEXT_ARG(result));
        copied = stop + 1;
    }
    if (!mended.length) return ptx;
    buffer_add(&mended, copied, (size_t)(end - copied));
    return buffer_text(&mended);
}

/* From sm_90 on, ptxas 13.0 finds a 16-bit minimum or maximum with an instruction on pairs. If it also takes a
 * comparison from there, it takes that of the unused half. So they are found in 32 bits. */
static Text legalize_short_extremes(Text ptx) {
    enum { NAME_LENGTH = sizeof "min.u" - 1 };
    Buffer mended = {0};
    const char *copied = ptx.start;
    for (const char *width = ptx.start + NAME_LENGTH; (width = text_find(text_from(ptx, width + 1), "16 "));) {
        Text name = {width - NAME_LENGTH, NAME_LENGTH}, rest = text_trim(text_from(ptx, width + strlen("16 ")));
        if (!text_is(name, "min.u") && !text_is(name, "max.u") && !text_is(name, "min.s") && !text_is(name, "max.s"))
            continue;
        const char *stop = text_find(rest, ";");
        const char *first = stop ? text_find(text_between(rest.start, stop), ",") : NULL;
        const char *second = first ? text_find(text_between(first + 1, stop), ",") : NULL;
        if (!second || !text_starts_with(rest, "%rs")) continue;
        char sign = width[-1];
        buffer_add(&mended, copied, (size_t)(name.start - copied));
        buffer_printf(&mended, "{ .reg .b32 %%wide<2>; cvt.%c32.%c16 %%wide0%.*s; cvt.%c32.%c16 %%wide1%.*s; ", sign,
                      sign, TEXT_ARG(text_between(first, second)), sign, sign, TEXT_ARG(text_between(second, stop)));
        buffer_printf(&mended, "%.*s32 %%wide0, %%wide0, %%wide1; cvt.u16.u32 %.*s, %%wide0; }", TEXT_ARG(name),
                      TEXT_ARG(text_between(rest.start, first)));
        copied = stop + 1;
        width = stop;
    }
    if (!mended.length) return ptx;
    buffer_add(&mended, copied, (size_t)(ptx.start + ptx.length - copied));
    return buffer_text(&mended);
}

Text legalize_ptx(Text ptx) { return legalize_narrow_stores(legalize_short_extremes(legalize_short_negations(ptx))); }
