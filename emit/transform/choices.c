/* LLVM moves a choice past the arithmetic on its result, and does not see a clamp in Rust's `clamp`. */
#include "emit/ir.h"
#include "emit/transform/transform.h"

/* `x < 0 ? 0 : min(x, limit)` is `min(max(x, 0), limit)`. */
static LLVMValueRef build_clamp(LLVMBuilderRef builder, LLVMValueRef test, unsigned side, LLVMValueRef least) {
    if (!LLVMIsAICmpInst(test) || !calls(least, "llvm.umin.")) return NULL;
    LLVMValueRef number = operand(test, 0);
    bool is_sign = side == 2 ? LLVMGetICmpPredicate(test) == LLVMIntSLT && LLVMIsNull(operand(test, 1))
                             : LLVMGetICmpPredicate(test) == LLVMIntSGT && operand(test, 1) == number_like(number, -1);
    if (!is_sign || (operand(least, 0) != number && operand(least, 1) != number)) return NULL;
    LLVMValueRef natural = build_intrinsic(builder, "llvm.smax", (LLVMValueRef[]){number, number_like(number, 0)}, 2);
    return build_least(builder, natural, operand(least, operand(least, 0) == number));
}

/* The value if the choice takes `side`, else zero. */
static LLVMValueRef build_or_zero(LLVMValueRef choice, unsigned side, LLVMValueRef value) {
    LLVMBuilderRef builder = builder_before(choice);
    LLVMValueRef test = operand(choice, 0), zero = LLVMConstNull(LLVMTypeOf(value));
    if (LLVMIsAZExtInst(value))
        return LLVMBuildZExt(builder, build_or_zero(choice, side, operand(value, 0)), LLVMTypeOf(value), "");
    LLVMValueRef clamp = build_clamp(builder, test, side, value);
    return clamp ? clamp : LLVMBuildSelect(builder, test, side == 1 ? value : zero, side == 1 ? zero : value, "");
}

/* Of a product with a parameter, such as a row's start. NULL for any other value. */
static LLVMValueRef build_product_or_zero(LLVMValueRef choice, unsigned side) {
    LLVMValueRef product = operand(choice, side);
    if (opcode_of(product) != LLVMMul || !has_one_use(product)) return NULL;
    unsigned fixed = LLVMIsAArgument(operand(product, 1)) != NULL;
    if (!LLVMIsAArgument(operand(product, fixed))) return NULL;
    LLVMValueRef chosen = build_or_zero(choice, side, operand(product, !fixed));
    return LLVMBuildMul(builder_before(choice), chosen, operand(product, fixed), "");
}

bool simplify_choices(LLVMValueRef function) {
    bool changed = false;
    each_instruction_in (choice, function) {
        if (!LLVMIsASelectInst(choice) || integer_bits(choice) < 32) continue;
        unsigned side = LLVMIsNull(operand(choice, 1)) ? 2 : 1;
        if (!LLVMIsNull(operand(choice, 3 - side))) continue;
        LLVMValueRef simpler = build_product_or_zero(choice, side);
        if (!simpler) simpler = build_clamp(builder_before(choice), operand(choice, 0), side, operand(choice, side));
        if (simpler) replace_instruction(choice, simpler);
        changed |= simpler != NULL;
    }
    return changed;
}
