#include "emit/analysis/effects.h"
#include "emit/analysis/loops.h"
#include "emit/analysis/trips.h"
#include "emit/transform/carve.h"
#include "emit/transform/copier.h"
#include "emit/transform/transform.h"

enum { LARGEST_PEELED = 200, DEEPEST_REWRITE = 4 };

void attach_unroll_requests(LLVMValueRef function) {
    Flow *flow = NULL;
    each_instruction_in (mark, function) {
        LLVMValueRef request = LLVMIsACallInst(mark) ? find_metadata(mark, "mirc.unroll") : NULL, factor = NULL;
        if (!request) continue;
        if (!flow) flow = flow_of(function);
        LLVMGetMDNodeOperands(request, &factor);
        const Node *home = flow_home(flow, mark);
        if (home && home->loop && home->loop->latch && LLVMIsAConstantInt(factor))
            request_unroll(terminator_of(home->loop->latch), (int)LLVMConstIntGetZExtValue(factor));
        LLVMInstructionEraseFromParent(mark);
    }
}

static bool is_short_way_out(const Flow *flow, const Loop *loop, LLVMValueRef terminator) {
    enum { MOST_SUCCESSORS = 4 };
    if (!LLVMIsASwitchInst(terminator) || LLVMGetNumSuccessors(terminator) > MOST_SUCCESSORS) return false;
    for (unsigned i = 1; i < LLVMGetNumSuccessors(terminator); i++)
        if (loop_holds(loop, flow_block(flow, LLVMGetSuccessor(terminator, i)))) return false;
    return true;
}

/* Each case becomes a branch before the switch, which is left with a constant that none has. */
static void split_switch(LLVMValueRef choice) {
    LLVMBasicBlockRef block = LLVMGetInstructionParent(choice);
    LLVMValueRef value = operand(choice, 0), unused = number_like(value, 0);
    for (int64_t number = 1; certain_successor(choice, unused) != LLVMGetSwitchDefaultDest(choice); number++) {
        if (number > LLVMGetNumSuccessors(choice)) return;
        unused = number_like(value, number);
    }
    for (int fails = 0; fails < 2; fails++) {
        for (unsigned i = 1; i < LLVMGetNumSuccessors(choice); i++) {
            LLVMBasicBlockRef target = LLVMGetSuccessor(choice, i);
            if (is_failure(target) != fails) continue;
            LLVMBasicBlockRef head = split_before(choice);
            LLVMBuilderRef builder = builder_at_end(head);
            LLVMBuildCondBr(builder, LLVMBuildICmp(builder, LLVMIntEQ, value, LLVMGetSwitchCaseValue(choice, i), ""),
                            target, block);
            each_phi (phi, target) add_incoming(phi, incoming_from(phi, block), head);
        }
    }
    LLVMSetOperand(choice, 0, unused);
}

void split_loop_switches(LLVMValueRef function) {
    Flow *flow = flow_of(function);
    vec_each (block, &flow->blocks) {
        if ((*block)->loop && is_short_way_out(flow, (*block)->loop, terminator_of(*block)))
            split_switch(terminator_of(*block));
    }
}

/* The value as it is wherever the first `count` exits were not taken. New code goes before `before`. */
static LLVMValueRef given_staying(LLVMValueRef value, const CountedExit *exits, uint32_t count, LLVMValueRef before,
                                  int depth) {
    for (uint32_t i = 0; i < count; i++)
        if (exits[i].stays.value == value) return number_like(value, exits[i].stays.holds);
    LLVMValueRef operands[3];
    if (depth > DEEPEST_REWRITE || !LLVMIsAInstruction(value) || operand_count(value) > COUNT_OF(operands))
        return value;
    if (motion_of(value) != MOTION_FREE) return value;
    bool differs = false;
    for (unsigned i = 0; i < operand_count(value); i++) {
        operands[i] = given_staying(operand(value, i), exits, count, before, depth + 1);
        differs |= operands[i] != operand(value, i);
    }
    if (!differs) return value;
    LLVMValueRef fresh = fold_instruction(value, operands);
    if (fresh) return fresh;
    fresh = LLVMInstructionClone(value);
    for (unsigned i = 0; i < operand_count(value); i++) LLVMSetOperand(fresh, i, operands[i]);
    place(builder_before(before), fresh);
    return fresh;
}

/* `..=` and other iterators step by `i + (i < end)`, which is `i + 1` whenever the loop goes on. */
static bool simplify_steps(const Flow *flow, const Loop *loop) {
    CountedExits exits = find_exits(flow, loop);
    bool changed = false;
    each_phi (phi, loop->header->ref) {
        unsigned edge = LLVMGetIncomingBlock(phi, 1) == loop->latch->ref;
        LLVMValueRef next = given_staying(operand(phi, edge), exits.items, exits.count, terminator_of(loop->latch), 0);
        changed |= next != operand(phi, edge);
        LLVMSetOperand(phi, edge, next);
    }
    return changed;
}

static bool steers(LLVMValueRef value, int depth) {
    each_use (use, value) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsATerminatorInst(user) || (LLVMIsASelectInst(user) && operand(user, 0) == value)) return true;
        if (depth < 2 && integer_bits(user) == 1 && !LLVMIsAPHINode(user) && steers(user, depth + 1)) return true;
    }
    return false;
}

/* Whether something that steers the loop is the same in all iterations but the first. */
static bool settles_after_first(const Flow *flow, const Loop *loop) {
    each_phi (phi, loop->header->ref) {
        if (integer_bits(phi) && !varies_in(flow, loop, incoming_from(phi, loop->latch->ref)) && steers(phi, 0))
            return true;
    }
    return false;
}

static bool peel(Flow *flow, const Loop *loop, Growth *growth) {
    if (!settles_after_first(flow, loop)) return false;
    LoopBody body = loop_body(loop);
    if (body.is_unique || body.cost > LARGEST_PEELED || !growth_take(growth, body.cost)) return false;
    Copier copier = copier_start(flow, loop);
    copy_iteration(&copier);
    copier_advance(&copier);
    if (copier.open) copier_resume(&copier, copier.open);
    return true;
}

static bool straighten_inside_out(Flow *flow, const Loop *loop, Growth *growth) {
    bool changed = false;
    vec_each (child, &loop->children) changed |= straighten_inside_out(flow, *child, growth);
    if (changed || !loop_is_simple(flow, loop)) return changed;
    changed = simplify_steps(flow, loop);
    return carve_loop(flow, loop, growth) || peel(flow, loop, growth) || changed;
}

bool straighten_loops(LLVMValueRef function, Growth *growth) {
    Flow *flow = flow_of(function);
    bool changed = false;
    vec_each (loop, &flow->loops) {
        if (!(*loop)->parent) changed |= straighten_inside_out(flow, *loop, growth);
    }
    return changed;
}
