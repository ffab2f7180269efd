/* The GPU's registers have 32 bits. ptxas forgets the upper ones of a byte that comes from another block, and clears
 * them again for each use. So bytes and halves travel between blocks extended, as they do in C. */
#include "emit/ir.h"
#include "emit/transform/transform.h"

static bool is_short(LLVMValueRef value) { return integer_bits(value) == 8 || integer_bits(value) == 16; }

typedef struct {
    Map wide;        /* by short value */
    Values unfilled; /* short phis whose wide ones have no operands yet */
} Promotion;

static LLVMValueRef promoted(Promotion *promotion, LLVMValueRef value, LLVMValueRef user) {
    LLVMTypeRef word = LLVMInt32TypeInContext(LLVMGetValueContext(value));
    if (!LLVMIsAInstruction(value)) return LLVMBuildZExt(builder_before(user), value, word, "");
    LLVMValueRef wide = map_get(&promotion->wide, value, 0);
    if (wide) return wide;
    if (LLVMIsAPHINode(value)) vec_push(&promotion->unfilled, value);
    wide = LLVMIsAPHINode(value) ? LLVMBuildPhi(builder_before(value), word, "")
                                 : LLVMBuildZExt(builder_before(LLVMGetNextInstruction(value)), value, word, "");
    map_put(&promotion->wide, value, 0, wide);
    return wide;
}

static void fill_phi(Promotion *promotion, LLVMValueRef phi) {
    LLVMValueRef wide = map_get(&promotion->wide, phi, 0);
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        LLVMBasicBlockRef from = LLVMGetIncomingBlock(phi, i);
        LLVMValueRef same = incoming_from(wide, from); /* a switch may lead here twice */
        add_incoming(wide, same ? same : promoted(promotion, operand(phi, i), LLVMGetBasicBlockTerminator(from)), from);
    }
}

static bool comes_from_elsewhere(LLVMValueRef value, LLVMValueRef user) {
    if (!LLVMIsAInstruction(value) || !is_short(value)) return false;
    return LLVMIsAPHINode(value) || LLVMGetInstructionParent(value) != LLVMGetInstructionParent(user);
}

static bool wants_upper_bits(LLVMValueRef user) {
    bool compares = LLVMIsAICmpInst(user) && LLVMGetICmpPredicate(user) < LLVMIntSGT;
    if (!compares && !(LLVMIsAZExtInst(user) && integer_bits(user) >= 32)) return false;
    return comes_from_elsewhere(operand(user, 0), user) || (compares && comes_from_elsewhere(operand(user, 1), user));
}

bool promote_short_values(LLVMValueRef function) {
    Values users = {0};
    each_instruction_in (instruction, function) {
        if (wants_upper_bits(instruction)) vec_push(&users, instruction);
    }
    Promotion promotion = {0};
    vec_each (user, &users) {
        LLVMValueRef operands[2] = {0};
        for (unsigned i = 0; i < operand_count(*user); i++)
            operands[i] = promoted(&promotion, operand(*user, i), *user);
        LLVMBuilderRef builder = builder_before(*user);
        replace_instruction(
            *user, operands[1] ? LLVMBuildICmp(builder, LLVMGetICmpPredicate(*user), operands[0], operands[1], "")
                               : LLVMBuildZExtOrBitCast(builder, operands[0], LLVMTypeOf(*user), ""));
    }
    while (promotion.unfilled.count) fill_phi(&promotion, promotion.unfilled.items[--promotion.unfilled.count]);
    return users.count != 0;
}
