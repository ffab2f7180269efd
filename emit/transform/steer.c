/* Small changes of form that only matter to LLVM's code generator and to ptxas. */
#include "emit/analysis/alignment.h"
#include "emit/transform/transform.h"
#include "lower/conventions.h"

#define ANCHOR "descriptor$anchor"

/* ptxas loads the descriptor that all global accesses need at the last place that leads to each of them. If that is
 * past a check, it may keep it in ordinary registers and spend two instructions on every access. A load on the way to a
 * panic moves that place before the check. */
static void anchor_descriptor(LLVMValueRef ending) {
    LLVMValueRef call = LLVMGetPreviousInstruction(ending);
    if (!LLVMIsACallInst(call) || !is_kernel(function_of(call))) return;
    LLVMBuilderRef builder = builder_before(call);
    LLVMTypeRef word = integer_type(builder, 32);
    LLVMValueRef anchor = LLVMGetNamedGlobal(module_of(call), ANCHOR);
    if (!anchor) {
        anchor = LLVMAddGlobalInAddressSpace(module_of(call), word, ANCHOR, SPACE_GLOBAL);
        LLVMSetLinkage(anchor, LLVMInternalLinkage);
        LLVMSetInitializer(anchor, LLVMConstNull(word));
    }
    LLVMSetVolatile(LLVMBuildLoad2(builder, word, anchor, ""), true);
}

/* The code generator turns merged checks of one length into a maximum, which in 64 bits takes twice the instructions.
 */
static void hide_comparison(LLVMValueRef frozen) {
    static const char copy[] = "mov.pred $0, $1;", constraints[] = "=b,b";
    LLVMValueRef comparison = operand(frozen, 0);
    if (opcode_of(comparison) == LLVMXor) comparison = operand(comparison, 0);
    if (!LLVMIsAICmpInst(comparison) || integer_bits(operand(comparison, 0)) != 64) return;
    LLVMValueRef truth = operand(frozen, 0);
    LLVMTypeRef predicate = LLVMTypeOf(frozen), type = LLVMFunctionType(predicate, &predicate, 1, false);
    LLVMValueRef assembly = LLVMGetInlineAsm(type, copy, sizeof copy - 1, constraints, sizeof constraints - 1, false,
                                             false, LLVMInlineAsmDialectATT, false);
    replace_instruction(frozen, LLVMBuildCall2(builder_before(frozen), type, assembly, &truth, 1, ""));
}

/* `if test { count += 1 }` as a choice between two 64-bit counts takes two instructions more than adding the test. */
static void add_instead_of_choosing(LLVMValueRef choice) {
    LLVMValueRef sum = operand(choice, 1);
    if (opcode_of(sum) != LLVMAdd || operand(sum, 0) != operand(choice, 2) || operand(sum, 1) != number_like(sum, 1))
        return;
    LLVMBuilderRef builder = builder_before(choice);
    LLVMValueRef step = LLVMBuildZExt(builder, operand(choice, 0), LLVMTypeOf(sum), "");
    replace_instruction(choice, LLVMBuildAdd(builder, operand(sum, 0), step, ""));
}

/* Through rotations, the code generator's search for known bits takes most of the time to compile a hash. */
static void hide_rotation(LLVMValueRef rotation) {
    int64_t amount = 0;
    if (!is_number(operand(rotation, 2), &amount) || amount <= 0 || amount >= 32) return;
    LLVMValueRef operands[] = {operand(rotation, 0), operand(rotation, 1), operand(rotation, 2)};
    replace_instruction(rotation, build_intrinsic(builder_before(rotation), "llvm.nvvm.fshl.clamp", operands, 3));
}

/* So that an array of bytes is not copied a byte at a time. */
static void align_copied_variables(LLVMValueRef copy) {
    int64_t size = 0;
    if (!is_number(operand(copy, 2), &size)) return;
    for (unsigned i = 0; i < 2; i++) {
        LLVMValueRef variable = operand(copy, i);
        while (opcode_of(variable) == LLVMAddrSpaceCast) variable = operand(variable, 0);
        if (!LLVMIsAAllocaInst(variable)) continue;
        unsigned alignment = LLVMGetAlignment(variable);
        while (alignment < WIDEST_ACCESS && 2L * alignment <= size) alignment *= 2;
        LLVMSetAlignment(variable, alignment);
        LLVMSetInstrParamAlignment(copy, i + 1, alignment);
    }
}

/* Several of the code generator's passes take quadratic time. ptxas does most of their work again anyway. */
static void spare_if_huge(LLVMValueRef function) {
    if (LLVMCountBasicBlocks(function) <= HUGE_BLOCK_COUNT) return;
    remove_attribute(function, "alwaysinline");
    add_attribute(function, "noinline", 0);
    add_attribute(function, "optnone", 0);
}

void steer_code_generation(LLVMModuleRef module) {
    each_function (function, module) {
        if (LLVMIsDeclaration(function)) continue;
        spare_if_huge(function);
        each_instruction_in (instruction, function) {
            LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
            if (opcode == LLVMUnreachable)
                anchor_descriptor(instruction);
            else if (opcode == LLVMSwitch)
                drop_impossible_default(instruction);
            else if (opcode == LLVMFreeze && integer_bits(instruction) == 1)
                hide_comparison(instruction);
            else if (opcode == LLVMSelect && integer_bits(instruction) == 64)
                add_instead_of_choosing(instruction);
            else if (opcode == LLVMCall && LLVMIsAMemIntrinsic(instruction))
                align_copied_variables(instruction);
            else if (opcode == LLVMCall && calls(instruction, "llvm.fshl.i32"))
                hide_rotation(instruction);
        }
    }
}
