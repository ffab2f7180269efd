/* emit/legalize/blocks.c - Long copies and fills, as loops over the widest unit that their alignment allows.
 * NVPTX has no `memcpy` to call, and its own loops move one byte at a time. */
#include "emit/legalize/legalize.h"
#include <string.h>

enum { WIDEST_UNIT = 16, LONGEST_UNROLLED = 128, DEEPEST_SEARCH = 6 };

static uint64_t alignment_of(LLVMValueRef call, unsigned index) {
    LLVMAttributeRef align =
        LLVMGetCallSiteEnumAttribute(call, index + 1, LLVMGetEnumAttributeKindForName("align", strlen("align")));
    return align ? LLVMGetEnumAttributeValue(align) : 1;
}

/* A power of two, at most the widest unit, that divides the value. */
static uint64_t known_factor(LLVMValueRef value, unsigned depth) {
    int64_t number;
    uint64_t factor = 1;
    LLVMOpcode opcode = depth < DEEPEST_SEARCH ? opcode_of(value) : 0;
    if (is_number(value, &number)) factor = (uint64_t)number;
    if (opcode == LLVMShl && is_number(operand(value, 1), &number))
        factor = known_factor(operand(value, 0), depth + 1) << (number & 63);
    if (opcode == LLVMMul || opcode == LLVMAnd) factor = known_factor(operand(value, 1), depth + 1);
    if (opcode == LLVMZExt) factor = known_factor(operand(value, 0), depth + 1);
    if (opcode == LLVMAdd || opcode == LLVMSub)
        factor = known_factor(operand(value, 0), depth + 1) | known_factor(operand(value, 1), depth + 1);
    factor |= WIDEST_UNIT;
    return factor & -factor;
}

static LLVMValueRef build_pattern(LLVMBuilderRef builder, LLVMValueRef byte, uint64_t unit) {
    unsigned bits = unit == WIDEST_UNIT ? 64 : 8 * (unsigned)unit;
    LLVMValueRef word = LLVMBuildZExt(builder, byte, integer_type(builder, bits), "");
    word = LLVMBuildMul(builder, word, number_like(word, 0x0101010101010101 >> (64 - bits)), "");
    if (unit < WIDEST_UNIT) return word;
    LLVMValueRef pair = LLVMBuildInsertElement(builder, LLVMGetPoison(LLVMVectorType(LLVMTypeOf(word), 2)), word,
                                               number_like(word, 0), "");
    return LLVMBuildInsertElement(builder, pair, word, number_like(word, 1), "");
}

static LLVMValueRef build_address_number(LLVMBuilderRef builder, LLVMValueRef pointer) {
    LLVMTypeRef generic = LLVMPointerTypeInContext(LLVMGetTypeContext(LLVMTypeOf(pointer)), 0);
    return LLVMBuildPtrToInt(builder, LLVMBuildPointerCast(builder, pointer, generic, ""), integer_type(builder, 64),
                             "");
}

void legalize_block_access(LLVMValueRef call) {
    bool is_fill = LLVMIsAMemSetInst(call), is_volatile = !LLVMIsNull(operand(call, 3));
    LLVMValueRef to = operand(call, 0), from = operand(call, 1), size = operand(call, 2);
    uint64_t unit = known_factor(size, 0) | alignment_of(call, 0) | (is_fill ? 0 : alignment_of(call, 1));
    unit &= -unit;
    int64_t known_size;
    if (unit == 1 || (is_number(size, &known_size) && known_size < LONGEST_UNROLLED)) return;

    LLVMBasicBlockRef head = split_before(call), after = LLVMGetInstructionParent(call), loop = new_block_before(after);
    LLVMBuilderRef builder = builder_at_end(head);
    LLVMValueRef zero = number_like(size, 0), step = number_like(size, (int64_t)unit), first = zero, end = size;
    if (LLVMIsAMemMoveInst(call)) {
        LLVMValueRef target = build_address_number(builder, to);
        LLVMValueRef is_backward = LLVMBuildICmp(builder, LLVMIntUGT, target, build_address_number(builder, from), "");
        first = LLVMBuildSelect(builder, is_backward, LLVMBuildSub(builder, size, step, ""), zero, "");
        step = LLVMBuildSelect(builder, is_backward, LLVMConstNeg(step), step, "");
        end = LLVMBuildSelect(builder, is_backward, step, size, "");
    }
    LLVMValueRef value = is_fill ? build_pattern(builder, from, unit) : NULL;
    LLVMBuildCondBr(builder, LLVMBuildIsNull(builder, size, ""), after, loop);

    builder = builder_at_end(loop);
    LLVMValueRef offset = LLVMBuildPhi(builder, LLVMTypeOf(size), "");
    if (!is_fill) {
        LLVMTypeRef type = unit == WIDEST_UNIT ? LLVMVectorType(integer_type(builder, 64), 2)
                                               : integer_type(builder, 8 * (unsigned)unit);
        value = LLVMBuildLoad2(builder, type, build_byte_offset(builder, from, offset), "");
        LLVMSetVolatile(value, is_volatile);
    }
    LLVMSetVolatile(LLVMBuildStore(builder, value, build_byte_offset(builder, to, offset)), is_volatile);
    LLVMValueRef next = LLVMBuildAdd(builder, offset, step, "");
    LLVMBuildCondBr(builder, LLVMBuildICmp(builder, LLVMIntEQ, next, end, ""), after, loop);
    add_incoming(offset, first, head);
    add_incoming(offset, next, loop);
    LLVMInstructionEraseFromParent(call);
}
