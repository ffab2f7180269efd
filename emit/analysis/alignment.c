#include "emit/analysis/alignment.h"
#include "emit/analysis/limits.h"

static unsigned alignment_of(uint64_t number) {
    number |= WIDEST_ACCESS;
    return (unsigned)(number & -number);
}

/* What the threads' values are likely all to be multiples of. What they share is given the benefit of the doubt. */
static unsigned likely_multiple(LLVMValueRef value, int depth) {
    enum { DEEPEST = 8 };
    if (!LLVMIsAInstruction(value) || ++depth > DEEPEST) return WIDEST_ACCESS;
    LLVMOpcode opcode = opcode_of(value);
    int64_t number = 0;
    bool has_number = LLVMIsABinaryOperator(value) && is_number(operand(value, 1), &number);
    if (opcode == LLVMLoad) return is_pointer(value) ? WIDEST_ACCESS : 1;
    if (calls(value, SPECIAL_REGISTER "tid.x") || calls(value, SPECIAL_REGISTER "laneid")) return 1;
    if (opcode == LLVMUDiv || opcode == LLVMLShr || (opcode == LLVMMul && !has_number)) return WIDEST_ACCESS;
    if (opcode == LLVMSub && opcode_of(operand(value, 1)) == LLVMURem) return WIDEST_ACCESS; /* LLVM's `i / n * n` */
    unsigned least = WIDEST_ACCESS;
    for (unsigned i = 0; i < operand_count(value) && i < 3 && least > 1; i++)
        least = alignment_of(least | likely_multiple(operand(value, i), depth));
    if (has_number && opcode == LLVMShl) return alignment_of((uint64_t)least << (number & 63));
    if (has_number && opcode == LLVMMul) return alignment_of(least * (uint64_t)number);
    return has_number && opcode == LLVMAnd && alignment_of((uint64_t)number) > least ? alignment_of((uint64_t)number)
                                                                                     : least;
}

unsigned likely_alignment(const Polynomial *address) {
    if (LLVMIsAGlobalVariable(object_of(polynomial_base(address)))) return 1;
    unsigned least = WIDEST_ACCESS;
    each_term (term, address) {
        if (term->degree == 1)
            least = alignment_of(least | ((uint64_t)term->factor * likely_multiple(term->atoms[0], 0)));
    }
    return least;
}

LLVMValueRef build_are_aligned(LLVMBuilderRef builder, const LLVMValueRef *pointers, unsigned count,
                               unsigned alignment) {
    LLVMValueRef all = NULL;
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef address = LLVMBuildPtrToInt(builder, pointers[i], integer_type(builder, 32), "");
        all = all ? LLVMBuildOr(builder, all, address, "") : address;
    }
    return LLVMBuildIsNull(builder, LLVMBuildAnd(builder, all, number_like(all, alignment - 1), ""), "");
}

void raise_alignment(LLVMValueRef access, uint64_t offset, unsigned alignment) {
    unsigned own = alignment_of(offset | alignment);
    if (own > LLVMGetAlignment(access)) LLVMSetAlignment(access, own);
}
