#include "emit/transform/gather.h"
#include "emit/analysis/effects.h"

/* They bound the time of a search, and the registers that early checks keep busy. */
enum { MOST_GATHERED = 128, MOST_GUARDED = 3, LONGEST_GAP = 160, DEAREST_CONDITION = 16 };

typedef struct {
    const Flow *flow;
    const Node *anchor;
    bool has_output;
    GatheredChecks found;
    Map movable;
    int patience;
    unsigned checks_seen;
    bool has_forked;
} Search;

/* Where some paths meet, and how many of its edges they take. `block` is NULL if they cannot be followed. */
typedef struct {
    const Node *block;
    unsigned edges;
} Arrival;

bool is_available(const Flow *flow, const Node *block, LLVMValueRef value) {
    const Node *home = flow_home(flow, value);
    return home ? node_dominates(home, block) : !LLVMIsAInstruction(value);
}

static bool can_move_within(Search *search, LLVMValueRef value, int *allowance) {
    if (is_available(search->flow, search->anchor, value) || map_get(&search->movable, value, 0)) return true;
    *allowance -= instruction_cost(value) ? (int)instruction_cost(value) : 1;
    if (*allowance < 0 || motion_of(value) != MOTION_FREE) return false;
    for (unsigned i = 0; i < operand_count(value); i++)
        if (!can_move_within(search, operand(value, i), allowance)) return false;
    map_put(&search->movable, value, 0, value);
    return true;
}

static bool can_move(Search *search, LLVMValueRef value) {
    int allowance = DEAREST_CONDITION;
    return can_move_within(search, value, &allowance);
}

bool can_compute_at(const Flow *flow, const Node *anchor, LLVMValueRef value) {
    return can_move(&(Search){.flow = flow, .anchor = anchor}, value);
}

bool same_failure(const Failure *a, const Failure *b) {
    if (operand_count(a->call) != operand_count(b->call)) return false;
    for (unsigned i = 0; i < operand_count(a->call); i++)
        if (a->operands[i] != b->operands[i]) return false;
    return true;
}

static bool find_failure(Search *search, LLVMBasicBlockRef from, LLVMBasicBlockRef block, Failure *failure) {
    LLVMValueRef call = first_non_phi(block);
    while (motion_of(call) == MOTION_FREE || calls(call, "llvm.lifetime.")) call = LLVMGetNextInstruction(call);
    if (LLVMIsABranchInst(call) && !LLVMIsConditional(call)) {
        if (!find_failure(search, block, LLVMGetSuccessor(call, 0), failure)) return false;
    } else {
        if (!LLVMIsACallInst(call) || operand_count(call) > MOST_FAILURE_OPERANDS) return false;
        if (!LLVMIsAUnreachableInst(LLVMGetNextInstruction(call))) return false;
        failure->call = call;
        for (unsigned i = 0; i < operand_count(call); i++) failure->operands[i] = operand(call, i);
    }
    for (unsigned i = 0; i < operand_count(failure->call); i++) {
        LLVMValueRef *value = &failure->operands[i];
        if (LLVMIsAPHINode(*value) && LLVMGetInstructionParent(*value) == block) *value = incoming_from(*value, from);
        if (is_pointer(*value) && !LLVMIsConstant(*value) && !LLVMIsAInlineAsm(*value)) return false;
    }
    return true;
}

static void consider(Search *search, const Node *block, Check check, const Guard *guard) {
    Gathered gathered = {.check = check, .guard = guard};
    gathered.is_overtaking =
        search->checks_seen++ > search->found.count || block->loop != search->anchor->loop || search->has_forked;
    for (const Guard *part = guard; part; part = part->outer)
        if (!can_move(search, part->claim.value)) return;
    if (!can_move(search, check.condition) || !find_failure(search, block->ref, check.failure, &gathered.failure))
        return;
    for (unsigned i = 0; i < operand_count(gathered.failure.call); i++)
        if (!can_move(search, gathered.failure.operands[i])) return;
    vec_push(&search->found, gathered);
    search->patience = search->found.count < MOST_GATHERED ? LONGEST_GAP : 0;
}

/* Whether a panic may come before the block instead of after it. */
static bool can_cross(Search *search, const Node *block) {
    each_instruction (instruction, block->ref) {
        if (--search->patience < 0) return false;
        if (LLVMIsAPHINode(instruction) || LLVMIsATerminatorInst(instruction)) continue;
        if (motion_of(instruction) == MOTION_FIXED && (search->has_output || !is_synchronization(instruction)))
            return false;
    }
    return true;
}

static Arrival follow(Search *search, Arrival arrival, const Guard *guard);

static Arrival cross_branch(Search *search, LLVMValueRef branch, const Guard *guard) {
    uint32_t found_before = search->found.count;
    search->has_forked = true;
    Arrival arms[2] = {0};
    for (unsigned i = 0; i < 2 && (i == 0 || arms[0].block); i++) {
        Guard *inner = NEW(Guard);
        *inner = (Guard){{LLVMGetCondition(branch), i == 0}, guard};
        arms[i] = follow(search, (Arrival){flow_block(search->flow, LLVMGetSuccessor(branch, i)), 1}, inner);
    }
    const Node *join = arms[0].block == arms[1].block ? arms[0].block : NULL;
    /* Many checks behind one guard, or those after an early return, are better merged where they are. */
    if (!join || search->found.count - found_before > MOST_GUARDED || LLVMIsAReturnInst(terminator_of(join)))
        search->found.count = found_before;
    return (Arrival){join, arms[0].edges + arms[1].edges};
}

static Arrival leave(Search *search, const Node *block, const Guard *guard) {
    LLVMValueRef terminator = terminator_of(block);
    LLVMBasicBlockRef next = certain_successor(terminator, NULL);
    Check check;
    if (find_check(block->ref, &check)) {
        consider(search, block, check, guard);
        next = check.next;
    }
    if (!next) return is_open_branch(terminator) ? cross_branch(search, terminator, guard) : (Arrival){0};
    const Node *target = flow_block(search->flow, next);
    /* A loop's first iteration is sure to run, and a check that can be made out here is the same in all. */
    bool enters_loop = !guard && target->loop && target->loop->preheader == block;
    return (Arrival){target, enters_loop ? target->predecessors.count : 1};
}

static Arrival follow(Search *search, Arrival arrival, const Guard *guard) {
    while (arrival.block && arrival.edges == arrival.block->predecessors.count)
        arrival = can_cross(search, arrival.block) ? leave(search, arrival.block, guard) : (Arrival){0};
    return arrival;
}

GatheredChecks gather_checks(const Flow *flow, const Node *anchor) {
    Search search = {.flow = flow,
                     .anchor = anchor,
                     .has_output = has_output(module_of(terminator_of(anchor))),
                     .patience = LONGEST_GAP};
    follow(&search, leave(&search, anchor, NULL), NULL);
    return search.found;
}
