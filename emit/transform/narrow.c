#include "emit/transform/narrow.h"
#include "emit/analysis/checks.h"
#include "emit/transform/transform.h"

#define CHECKED_MARK "mirc.checked"

typedef enum {
    PLAN_NONE,
    PLAN_UNSIGNED, /* the result fits 32 bits, or for a comparison or conversion the operands do */
    PLAN_SIGNED,
    PLAN_WIDE_PRODUCT, /* of operands that fit, unsigned */
} Plan;

static bool is_narrow_intrinsic(LLVMValueRef value) {
    return calls(value, "llvm.umin.") || calls(value, "llvm.umax.") || calls(value, "llvm.usub.sat.");
}

static Plan plan_for(Interval interval) {
    return fits_unsigned(interval) ? PLAN_UNSIGNED : fits_signed(interval) ? PLAN_SIGNED : PLAN_NONE;
}

static Plan plan_operands(const Intervals *intervals, LLVMValueRef instruction, const Node *block, unsigned count) {
    Interval a = interval_at(intervals, operand(instruction, 0), block),
             b = interval_at(intervals, operand(instruction, count - 1), block);
    if (fits_unsigned(a) && fits_unsigned(b)) return PLAN_UNSIGNED;
    return fits_signed(a) && fits_signed(b) ? PLAN_SIGNED : PLAN_NONE;
}

/* Such a sum is mostly an address's constant part, which costs nothing while it stays in sight. */
static bool only_offsets(LLVMValueRef sum) {
    each_use (use, sum) {
        if (!LLVMIsAGetElementPtrInst(LLVMGetUser(use))) return false;
    }
    return LLVMIsConstant(operand(sum, 1));
}

static bool shifts_little(const Intervals *intervals, LLVMValueRef shift, const Node *block) {
    Interval amount = interval_at(intervals, operand(shift, 1), block);
    return amount.least >= 0 && amount.greatest < 32;
}

static Plan plan_of(const Intervals *intervals, LLVMValueRef instruction) {
    LLVMOpcode opcode = opcode_of(instruction);
    bool converts = opcode == LLVMICmp || opcode == LLVMUIToFP;
    if (integer_bits(converts ? operand(instruction, 0) : instruction) != 64) return PLAN_NONE;
    const Node *block = flow_home(intervals->flow, instruction);
    if (converts) {
        Plan plan = plan_operands(intervals, instruction, block, operand_count(instruction));
        return opcode == LLVMICmp || plan == PLAN_UNSIGNED ? plan : PLAN_NONE;
    }
    Plan result = plan_for(interval_at(intervals, instruction, block));
    switch (opcode) {
    case LLVMAdd:
    case LLVMOr: return only_offsets(instruction) ? PLAN_NONE : result;
    case LLVMSub:
    case LLVMAnd:
    case LLVMXor:
    case LLVMSelect:
    case LLVMPHI: return result;
    case LLVMShl: return shifts_little(intervals, instruction, block) ? result : PLAN_NONE;
    case LLVMMul:
        if (result) return result;
        return plan_operands(intervals, instruction, block, 2) == PLAN_UNSIGNED ? PLAN_WIDE_PRODUCT : PLAN_NONE;
    case LLVMLShr:
        if (!shifts_little(intervals, instruction, block)) return PLAN_NONE;
        break;
    case LLVMUDiv:
    case LLVMURem: break;
    default:
        if (!is_narrow_intrinsic(instruction)) return PLAN_NONE;
    }
    return plan_operands(intervals, instruction, block, 2) == PLAN_UNSIGNED ? PLAN_UNSIGNED : PLAN_NONE;
}

unsigned narrowing_gain(const Intervals *intervals, LLVMValueRef instruction) {
    enum { QUOTIENT = 10, CHOICE = 3, PRODUCT = 2 };
    LLVMOpcode opcode = opcode_of(instruction);
    if (opcode == LLVMPHI || !plan_of(intervals, instruction)) return 0;
    if (opcode == LLVMUDiv || opcode == LLVMURem) return QUOTIENT;
    return opcode == LLVMCall ? CHOICE : opcode == LLVMMul ? PRODUCT : 1;
}

static LLVMIntPredicate as_unsigned(LLVMIntPredicate predicate) {
    return predicate >= LLVMIntSGT ? predicate - LLVMIntSGT + LLVMIntUGT : predicate;
}

static LLVMValueRef build_narrow(LLVMBuilderRef builder, LLVMValueRef wide, Plan plan) {
    LLVMOpcode opcode = opcode_of(wide);
    unsigned first = opcode == LLVMSelect;
    LLVMValueRef a = build_low_half(builder, operand(wide, first));
    if (opcode == LLVMUIToFP) return LLVMBuildUIToFP(builder, a, LLVMTypeOf(wide), "");
    LLVMValueRef b = build_low_half(builder, operand(wide, first + 1));
    if (plan == PLAN_WIDE_PRODUCT) {
        a = LLVMBuildZExt(builder, a, LLVMTypeOf(wide), "");
        return LLVMBuildMul(builder, a, LLVMBuildZExt(builder, b, LLVMTypeOf(wide), ""), "");
    }
    if (opcode == LLVMSelect) return LLVMBuildSelect(builder, operand(wide, 0), a, b, "");
    if (opcode == LLVMICmp) {
        LLVMIntPredicate predicate = LLVMGetICmpPredicate(wide);
        return LLVMBuildICmp(builder, plan == PLAN_UNSIGNED ? as_unsigned(predicate) : predicate, a, b, "");
    }
    if (opcode != LLVMCall) return LLVMBuildBinOp(builder, opcode, a, b, "");
    Text name = name_of(callee_of(wide));
    return build_intrinsic(builder, format("%.*s", (int)(name.length - (sizeof ".i64" - 1)), name.start),
                           (LLVMValueRef[]){a, b}, 2);
}

typedef struct {
    LLVMValueRef wide, narrow;
    Plan plan;
    bool adds_naturals;
} Step;

static void start_step(Step *step) {
    LLVMValueRef wide = step->wide;
    LLVMBuilderRef builder = builder_before(wide);
    if (LLVMIsAPHINode(wide)) {
        step->narrow = LLVMBuildPhi(builder, integer_type(builder, 32), "");
        builder = builder_before(first_non_phi(LLVMGetInstructionParent(wide)));
    } else {
        step->narrow = build_narrow(builder, wide, step->plan);
    }
    /* With that promise the code generator still finds the constant part of an address. */
    if (step->adds_naturals && LLVMIsAInstruction(step->narrow)) LLVMSetNUW(step->narrow, true);
    bool extends = LLVMTypeOf(step->narrow) != LLVMTypeOf(wide);
    LLVMReplaceAllUsesWith(
        wide, extends ? LLVMBuildIntCast2(builder, step->narrow, LLVMTypeOf(wide), step->plan == PLAN_SIGNED, "")
                      : step->narrow);
}

static void finish_step(const Step *step) {
    for (unsigned i = 0; LLVMIsAPHINode(step->wide) && i < LLVMCountIncoming(step->wide); i++) {
        LLVMBasicBlockRef from = LLVMGetIncomingBlock(step->wide, i);
        LLVMValueRef low = incoming_from(step->narrow, from); /* a switch may lead here twice */
        if (!low) low = build_low_half(builder_before(LLVMGetBasicBlockTerminator(from)), operand(step->wide, i));
        add_incoming(step->narrow, low, from);
    }
    LLVMInstructionEraseFromParent(step->wide);
}

/* LLVM may have moved the address itself ahead of its check. */
static bool fits_where_used(const Intervals *intervals, LLVMValueRef index, LLVMValueRef address) {
    const Node *block = flow_home(intervals->flow, address);
    if (block && fits_unsigned(interval_at(intervals, index, block))) return true;
    if (!block || !LLVMIsAGetElementPtrInst(address)) return false;
    each_use (use, address) {
        if (LLVMIsAPHINode(LLVMGetUser(use)) || !fits_where_used(intervals, index, LLVMGetUser(use))) return false;
    }
    return true;
}

/* An index that a check has shown to be small needs its upper half no longer. */
static bool has_checked_index(const Intervals *intervals, LLVMValueRef address) {
    if (!LLVMIsAGetElementPtrInst(address) || operand_count(address) != 2) return false;
    LLVMValueRef index = operand(address, 1);
    if (!LLVMIsABinaryOperator(index) || integer_bits(index) != 64 || LLVMIsConstant(operand(index, 1))) return false;
    /* Two instructions add a pointer and two 64-bit numbers. */
    bool adds_bytes = opcode_of(index) == LLVMAdd && element_size(module_of(address), address) == 1;
    if (adds_bytes || plan_of(intervals, index)) return false;
    return find_metadata(address, CHECKED_MARK) || fits_where_used(intervals, index, address);
}

void mark_checked_indices(LLVMValueRef function) {
    Flow *flow = flow_of(function);
    const Intervals *intervals = intervals_of(flow, &(Assumptions){0}, true);
    vec_each (block, &flow->blocks) {
        each_instruction (address, (*block)->ref) {
            if (has_checked_index(intervals, address)) set_mark(address, CHECKED_MARK);
        }
    }
}

/* Whether the user gets the same from a number that was cut off at 2^32 - 1. */
static bool cannot_tell_saturation(const Intervals *intervals, LLVMValueRef user, LLVMValueRef number) {
    const Node *block = flow_home(intervals->flow, user);
    if (!block || LLVMIsAPHINode(user)) return false;
    if (fits_unsigned(interval_at(intervals, number, block))) return true;
    Comparison test;
    bool compares =
        claim_as_comparison((Claim){user, true}, &test) && test.predicate != LLVMIntSLT && test.predicate != LLVMIntSLE;
    if (!compares && !calls(user, "llvm.umin.")) return false;
    Interval other = interval_at(intervals, operand(user, operand(user, 0) == number), block);
    return other.least >= 0 && other.greatest < UINT32_MAX;
}

LLVMValueRef build_narrow_conversion(LLVMValueRef wide) {
    LLVMBuilderRef builder = builder_before(wide);
    LLVMValueRef number = operand(wide, 0);
    LLVMTypeRef types[] = {integer_type(builder, 32), LLVMTypeOf(number)};
    LLVMValueRef callee =
        LLVMGetIntrinsicDeclaration(module_of(wide), LLVMGetIntrinsicID(callee_of(wide)), types, COUNT_OF(types));
    LLVMValueRef narrow = LLVMBuildCall2(builder, LLVMGlobalGetValueType(callee), callee, &number, 1, "");
    return LLVMBuildZExt(builder, narrow, LLVMTypeOf(wide), "");
}

static bool narrow_conversion(const Intervals *intervals, LLVMValueRef wide) {
    Values users = {0};
    each_use (use, wide) {
        if (cannot_tell_saturation(intervals, LLVMGetUser(use), wide)) vec_push(&users, LLVMGetUser(use));
    }
    if (!users.count) return false;
    LLVMValueRef narrow = build_narrow_conversion(wide);
    vec_each (user, &users) replace_operand(*user, wide, narrow);
    return true;
}

/* `x as usize` of a float, which is several times slower in 64 bits. */
static bool narrow_conversions(const Intervals *intervals) {
    bool changed = false;
    vec_each (block, &intervals->flow->blocks) {
        each_instruction (instruction, (*block)->ref) {
            if (calls(instruction, "llvm.fptoui.sat.i64.")) changed |= narrow_conversion(intervals, instruction);
        }
    }
    return changed;
}

bool narrow_arithmetic(LLVMValueRef function) {
    Flow *flow = flow_of(function);
    const Intervals *intervals = intervals_of(flow, &(Assumptions){0}, true);
    bool converts = narrow_conversions(intervals);
    if (converts) intervals = intervals_of(flow, &(Assumptions){0}, true);
    VEC(Step) steps = {0};
    Values addresses = {0};
    vec_each (block, &flow->blocks) {
        each_instruction (instruction, (*block)->ref) {
            Step step = {.wide = instruction, .plan = plan_of(intervals, instruction)};
            step.adds_naturals = step.plan == PLAN_UNSIGNED && opcode_of(instruction) == LLVMAdd &&
                                 plan_operands(intervals, instruction, *block, 2) == PLAN_UNSIGNED;
            if (step.plan) vec_push(&steps, step);
            if (has_checked_index(intervals, instruction)) vec_push(&addresses, instruction);
        }
    }
    vec_each (address, &addresses) {
        LLVMBuilderRef builder = builder_before(*address);
        LLVMValueRef index = operand(*address, 1);
        LLVMSetOperand(*address, 1, LLVMBuildZExt(builder, build_low_half(builder, index), LLVMTypeOf(index), ""));
    }
    vec_each (step, &steps) start_step(step);
    vec_each (step, &steps) finish_step(step);
    return steps.count || converts;
}
