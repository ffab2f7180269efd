#include "emit/analysis/checks.h"

enum { FAILURE_BLOCKS_LOOKED_AT = 8, LONGEST_CONJUNCTION = 64 };
enum { LIKELY_WEIGHT = UINT16_MAX }; /* which no hint of the user's has */

static bool ends_within(LLVMBasicBlockRef block, int *blocks_left) {
    LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block);
    if (LLVMIsAUnreachableInst(terminator)) return true;
    if (LLVMIsAReturnInst(terminator) || --*blocks_left < 0) return false;
    for (unsigned i = 0; i < LLVMGetNumSuccessors(terminator); i++)
        if (!ends_within(LLVMGetSuccessor(terminator, i), blocks_left)) return false;
    return true;
}

bool is_failure(LLVMBasicBlockRef block) {
    int blocks_left = FAILURE_BLOCKS_LOOKED_AT;
    return ends_within(block, &blocks_left);
}

bool find_check(LLVMBasicBlockRef block, Check *check) {
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
    if (!is_open_branch(branch)) return false;
    bool passes_when = is_failure(LLVMGetSuccessor(branch, 1));
    if (passes_when == is_failure(LLVMGetSuccessor(branch, 0))) return false;
    *check = (Check){branch, LLVMGetCondition(branch), passes_when, LLVMGetSuccessor(branch, !passes_when),
                     LLVMGetSuccessor(branch, passes_when)};
    return true;
}

void remove_check(const Check *check) {
    LLVMSetCondition(check->branch, number_like(check->condition, check->passes_when));
}

void expect_first_way(LLVMValueRef branch) {
    static const char kind[] = "branch_weights";
    LLVMContextRef context = LLVMGetValueContext(branch);
    LLVMTypeRef word = LLVMInt32TypeInContext(context);
    LLVMMetadataRef parts[] = {LLVMMDStringInContext2(context, kind, sizeof kind - 1),
                               LLVMValueAsMetadata(LLVMConstInt(word, LIKELY_WEIGHT, false)),
                               LLVMValueAsMetadata(LLVMConstInt(word, 1, false))};
    set_metadata(branch, "prof", LLVMMetadataAsValue(context, LLVMMDNodeInContext2(context, parts, COUNT_OF(parts))));
}

static LLVMBasicBlockRef rare_successor(LLVMValueRef terminator) {
    LLVMValueRef node = is_open_branch(terminator) ? find_metadata(terminator, "prof") : NULL, parts[3];
    if (!node || LLVMGetMDNodeNumOperands(node) != COUNT_OF(parts)) return NULL;
    LLVMGetMDNodeOperands(node, parts);
    for (unsigned likely = 0; likely < 2; likely++)
        if (LLVMConstIntGetZExtValue(parts[1 + likely]) == LIKELY_WEIGHT) return LLVMGetSuccessor(terminator, !likely);
    return NULL;
}

bool is_in_rare_copy(const Flow *flow, const Node *block) {
    const Node *rare = flow_block(flow, rare_successor(terminator_of(flow->blocks.items[0])));
    return rare && node_dominates(rare, block);
}

LLVMValueRef build_claim(LLVMBuilderRef builder, Claim claim) {
    return claim.holds ? claim.value : LLVMBuildNot(builder, claim.value, "");
}

static bool is_truth(LLVMValueRef value, bool truth) {
    int64_t number = 0;
    return is_number(value, &number) && (number != 0) == truth;
}

static void split_within(Claim whole, Claims *parts, int *splits_left) {
    LLVMValueRef value = whole.value;
    LLVMOpcode opcode = --*splits_left < 0 ? 0 : LLVMGetInstructionOpcode(value);
    if (opcode == LLVMFreeze) {
        split_within((Claim){operand(value, 0), whole.holds}, parts, splits_left);
    } else if (opcode == LLVMXor && is_truth(operand(value, 1), true)) {
        split_within((Claim){operand(value, 0), !whole.holds}, parts, splits_left);
    } else if (opcode == (whole.holds ? LLVMAnd : LLVMOr)) {
        split_within((Claim){operand(value, 0), whole.holds}, parts, splits_left);
        split_within((Claim){operand(value, 1), whole.holds}, parts, splits_left);
    } else if (opcode == LLVMSelect && is_truth(operand(value, 2), !whole.holds)) {
        split_within((Claim){operand(value, 0), true}, parts, splits_left);
        split_within((Claim){operand(value, 1), whole.holds}, parts, splits_left);
    } else if (opcode == LLVMSelect && is_truth(operand(value, 1), !whole.holds)) {
        split_within((Claim){operand(value, 0), false}, parts, splits_left);
        split_within((Claim){operand(value, 2), whole.holds}, parts, splits_left);
    } else {
        vec_push(parts, whole);
    }
}

void split_claim(Claim whole, Claims *parts) {
    int splits_left = LONGEST_CONJUNCTION;
    split_within(whole, parts, &splits_left);
}

bool claim_as_comparison(Claim claim, Comparison *comparison) {
    static const struct {
        LLVMIntPredicate opposite, as_less;
    } forms[] = {
        [LLVMIntEQ] = {LLVMIntNE, LLVMIntEQ},    [LLVMIntNE] = {LLVMIntEQ, LLVMIntNE},
        [LLVMIntULT] = {LLVMIntUGE, LLVMIntULT}, [LLVMIntULE] = {LLVMIntUGT, LLVMIntULE},
        [LLVMIntUGT] = {LLVMIntULE, LLVMIntULT}, [LLVMIntUGE] = {LLVMIntULT, LLVMIntULE},
        [LLVMIntSLT] = {LLVMIntSGE, LLVMIntSLT}, [LLVMIntSLE] = {LLVMIntSGT, LLVMIntSLE},
        [LLVMIntSGT] = {LLVMIntSLE, LLVMIntSLT}, [LLVMIntSGE] = {LLVMIntSLT, LLVMIntSLE},
    };
    if (!LLVMIsAICmpInst(claim.value)) return false;
    LLVMIntPredicate predicate = LLVMGetICmpPredicate(claim.value);
    if (!claim.holds) predicate = forms[predicate].opposite;
    bool swaps = forms[predicate].as_less != predicate;
    *comparison = (Comparison){forms[predicate].as_less, operand(claim.value, swaps), operand(claim.value, !swaps)};
    unsigned bits = integer_bits(comparison->left);
    return is_pointer(comparison->left) || (bits > 1 && bits <= 64);
}

bool make_unsigned(LLVMIntPredicate *predicate, Polynomial *left, Polynomial *right) {
    if ((*predicate != LLVMIntSLT && *predicate != LLVMIntSLE) || !left->bits) return false;
    *predicate = *predicate == LLVMIntSLT ? LLVMIntULT : LLVMIntULE;
    int64_t half = (int64_t)(1ULL << (left->bits - 1));
    *left = polynomial_offset(*left, half);
    *right = polynomial_offset(*right, half);
    return true;
}
