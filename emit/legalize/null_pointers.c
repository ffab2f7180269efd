/* LLVM infers a pointer's address space from where it can come from, and lets a constant such as null join any space.
 * That goes wrong in two ways. A value that comes from constants alone gets no space, and its users are left without an
 * operand. And shared and local addresses have 32 bits and start at 0, so there null would be a real address. */
#include "emit/legalize/legalize.h"
#include "lower/conventions.h"

static bool is_generic_pointer(LLVMValueRef value) {
    return is_pointer(value) && LLVMGetPointerAddressSpace(LLVMTypeOf(value)) == SPACE_GENERIC;
}

static bool is_plain_number(LLVMValueRef pointer) {
    return LLVMIsAConstantPointerNull(pointer) || LLVMIsUndef(pointer) ||
           (LLVMIsAConstantExpr(pointer) && opcode_of(pointer) == LLVMIntToPtr);
}

static bool passes_pointers_on(LLVMValueRef value) {
    LLVMOpcode opcode = opcode_of(value);
    return opcode == LLVMPHI || opcode == LLVMSelect || opcode == LLVMGetElementPtr;
}

/* The first thing other than a plain number that the pointer can come from, or NULL. */
static LLVMValueRef find_source(LLVMValueRef pointer) {
    Values pending = {0};
    Map seen = {0};
    vec_push(&pending, pointer);
    while (pending.count) {
        LLVMValueRef value = pending.items[--pending.count];
        if (!is_pointer(value) || is_plain_number(value) || map_get(&seen, value, 0)) continue;
        if (!passes_pointers_on(value)) return value;
        map_put(&seen, value, 0, value);
        for (unsigned i = 0; i < operand_count(value); i++) vec_push(&pending, operand(value, i));
    }
    return NULL;
}

static bool is_small_space(LLVMValueRef source) {
    if (LLVMIsAAllocaInst(source)) return true;
    return opcode_of(source) == LLVMAddrSpaceCast &&
           LLVMGetPointerAddressSpace(LLVMTypeOf(operand(source, 0))) != SPACE_GLOBAL;
}

static void pin_operands(LLVMValueRef user, LLVMValueRef entry) {
    for (unsigned i = 0; i < operand_count(user); i++) {
        LLVMValueRef constant = operand(user, i);
        if (!is_pointer(constant) || !is_plain_number(constant)) continue;
        LLVMValueRef source = find_source(user);
        if (!source || (is_small_space(source) && !LLVMIsUndef(constant)))
            LLVMSetOperand(user, i, LLVMBuildFreeze(builder_before(entry), constant, ""));
    }
}

void pin_constant_pointers(LLVMModuleRef module) {
    each_function (function, module) {
        if (LLVMIsDeclaration(function)) continue;
        each_instruction_in (instruction, function) {
            if (passes_pointers_on(instruction) && is_generic_pointer(instruction))
                pin_operands(instruction, LLVMGetFirstInstruction(LLVMGetFirstBasicBlock(function)));
        }
    }
}
