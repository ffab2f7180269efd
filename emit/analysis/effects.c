#include "emit/analysis/effects.h"

/* LLVM's `memory` attribute has two bits for each kind of memory: read, then write. */
static const uint64_t WRITE_BITS = 0xaaaaaaaaaaaaaaaaULL;

static bool is_plain_access(LLVMValueRef access) {
    return !LLVMGetVolatile(access) && LLVMGetOrdering(access) == LLVMAtomicOrderingNotAtomic;
}

bool is_plain_load(LLVMValueRef instruction) { return LLVMIsALoadInst(instruction) && is_plain_access(instruction); }

bool is_convergent(LLVMValueRef instruction) {
    if (!LLVMIsACallInst(instruction)) return false;
    return find_attribute(instruction, "convergent") || find_attribute(instruction, "noduplicate");
}

static Motion motion_of_call(LLVMValueRef call) {
    static const char *const writers[] = {"llvm.lifetime.", "llvm.memcpy.", "llvm.memmove.", "llvm.memset."};
    for (size_t i = 0; i < COUNT_OF(writers); i++)
        if (calls(call, writers[i]))
            return operand_count(call) < 5 || LLVMIsNull(operand(call, 3)) ? MOTION_WRITES : MOTION_FIXED;
    LLVMValueRef assembly = LLVMIsAInlineAsm(LLVMGetCalledValue(call));
    LLVMAttributeRef memory = find_attribute(call, "memory");
    bool returns = assembly ? !LLVMGetInlineAsmHasSideEffects(assembly) : find_attribute(call, "willreturn") != NULL;
    if (!memory || !returns || is_convergent(call)) return MOTION_FIXED;
    uint64_t accesses = LLVMGetEnumAttributeValue(memory);
    if (accesses & WRITE_BITS) return MOTION_FIXED;
    if (accesses) return MOTION_READS;
    return find_attribute(call, "speculatable") ? MOTION_FREE : MOTION_GUARDED;
}

Motion motion_of(LLVMValueRef instruction) {
    int64_t divisor = 0;
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMLoad:
        if (!is_plain_access(instruction)) return MOTION_FIXED;
        return find_metadata(instruction, "invariant.load") ? MOTION_GUARDED : MOTION_READS;
    case LLVMStore: return is_plain_access(instruction) ? MOTION_WRITES : MOTION_FIXED;
    case LLVMCall: return motion_of_call(instruction);
    case LLVMUDiv:
    case LLVMSDiv:
    case LLVMURem:
    case LLVMSRem: return is_number(operand(instruction, 1), &divisor) && divisor > 0 ? MOTION_FREE : MOTION_GUARDED;
    case LLVMPHI:
    case LLVMAlloca:
    case LLVMFence:
    case LLVMAtomicRMW:
    case LLVMAtomicCmpXchg:
    case LLVMVAArg: return MOTION_FIXED;
    default: return LLVMIsATerminatorInst(instruction) ? MOTION_FIXED : MOTION_FREE;
    }
}

bool is_synchronization(LLVMValueRef instruction) {
    static const char *const prefixes[] = {"llvm.nvvm.bar",    "llvm.nvvm.shfl.",  "llvm.nvvm.vote.",
                                           "llvm.nvvm.redux.", "llvm.nvvm.match.", "llvm.nvvm.membar."};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        if (calls(instruction, prefixes[i])) return true;
    return LLVMIsAFenceInst(instruction) || (address_index(instruction) >= 0 && !LLVMGetVolatile(instruction));
}

int address_index(LLVMValueRef instruction) {
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMLoad:
    case LLVMAtomicRMW:
    case LLVMAtomicCmpXchg: return 0;
    case LLVMStore: return 1;
    default: return -1;
    }
}

unsigned instruction_cost(LLVMValueRef instruction) {
    enum { DIVISION = 8, LIBRARY_CALL = 40 };
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMPHI:
    case LLVMBitCast:
    case LLVMAddrSpaceCast:
    case LLVMPtrToInt:
    case LLVMIntToPtr:
    case LLVMTrunc:
    case LLVMZExt:
    case LLVMFreeze:
    case LLVMExtractValue:
    case LLVMFNeg: return 0;
    case LLVMGetElementPtr: return !LLVMIsConstant(operand(instruction, operand_count(instruction) - 1));
    case LLVMFDiv: return DIVISION;
    case LLVMUDiv:
    case LLVMSDiv:
    case LLVMURem:
    case LLVMSRem: return LLVMIsConstant(operand(instruction, 1)) ? DIVISION / 2 : LIBRARY_CALL / 2;
    case LLVMCall:
        if (calls(instruction, "llvm.") || LLVMIsAInlineAsm(LLVMGetCalledValue(instruction))) return 1;
        return calls(instruction, "mirc.") ? DIVISION : LIBRARY_CALL;
    default: return 1;
    }
}

void forget_promises(LLVMValueRef load) {
    static const char *const promises[] = {"range", "nonnull", "noundef", "align"};
    for (size_t i = 0; i < COUNT_OF(promises); i++) set_metadata(load, promises[i], NULL);
}
