/* `skip(lane)` takes one way for lane 0 and another for the rest, and each way may leave if it has no item. ptxas then
 * lets the lanes meet only after the loop that follows, and so runs it twice. Here the ways that leave go through the
 * meeting place too. */
#include "emit/analysis/checks.h"
#include "emit/analysis/loops.h"
#include "emit/transform/transform.h"

enum { MOST_BLOCKS_APART = 8 };

static bool is_between(const Node *block, const Node *join) {
    return block->order < join->order && node_dominates(join->dominator, block);
}

/* The one block, other than `join` and the failures, to which the ways between it and its dominator lead; or NULL. */
static const Node *find_bypass(const Flow *flow, const Node *join, Nodes *leavers) {
    const Node *bypass = NULL;
    if (join->order - join->dominator->order > MOST_BLOCKS_APART) return NULL;
    for (uint32_t i = join->dominator->order; i < join->order; i++) {
        Node *block = flow->blocks.items[i];
        LLVMValueRef branch = terminator_of(block);
        if (!is_between(block, join) || is_failure(block->ref)) continue;
        if (block->loop || !LLVMIsABranchInst(branch)) return NULL;
        for (unsigned side = 0; side < LLVMGetNumSuccessors(branch); side++) {
            const Node *next = flow_block(flow, LLVMGetSuccessor(branch, side));
            if (next == join || is_between(next, join) || is_failure(next->ref)) continue;
            if ((bypass && next != bypass) || block == join->dominator || next->loop) return NULL;
            bypass = next;
            vec_push(leavers, block);
        }
    }
    return bypass;
}

static bool is_leaver(const Nodes *leavers, LLVMBasicBlockRef block) {
    vec_each (leaver, leavers) {
        if ((*leaver)->ref == block) return true;
    }
    return false;
}

/* What a phi of the bypass takes from the leavers now comes through `meeting`. */
static void reroute_phi(LLVMValueRef phi, const Node *join, const Nodes *leavers, const LLVMBasicBlockRef *detours,
                        LLVMBasicBlockRef meeting) {
    LLVMValueRef left = LLVMBuildPhi(builder_at_end(meeting), LLVMTypeOf(phi), ""),
                 fresh = LLVMBuildPhi(builder_before(phi), LLVMTypeOf(phi), "");
    vec_each (from, &join->predecessors) add_incoming(left, LLVMConstNull(LLVMTypeOf(phi)), (*from)->ref);
    vec_each (leaver, leavers) add_incoming(left, incoming_from(phi, (*leaver)->ref), *detours++);
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++)
        if (!is_leaver(leavers, LLVMGetIncomingBlock(phi, i)))
            add_incoming(fresh, operand(phi, i), LLVMGetIncomingBlock(phi, i));
    add_incoming(fresh, left, meeting);
    replace_instruction(phi, fresh);
}

static void funnel(const Node *join, const Node *bypass, const Nodes *leavers) {
    LLVMBasicBlockRef meeting = split_before(first_non_phi(join->ref)),
                      *detours = NEW_ARRAY(LLVMBasicBlockRef, leavers->count);
    for (uint32_t i = 0; i < leavers->count; i++) {
        detours[i] = new_block_before(meeting);
        redirect(leavers->items[i]->ref, bypass->ref, detours[i]);
        LLVMBuildBr(builder_at_end(detours[i]), meeting);
        each_phi (phi, meeting) add_incoming(phi, LLVMConstNull(LLVMTypeOf(phi)), detours[i]);
    }
    each_phi (phi, bypass->ref) reroute_phi(phi, join, leavers, detours, meeting);
    LLVMBuilderRef builder = builder_at_end(meeting);
    LLVMValueRef goes_on = LLVMBuildPhi(builder, integer_type(builder, 1), "");
    vec_each (from, &join->predecessors) add_incoming(goes_on, build_truth(builder, true), (*from)->ref);
    for (uint32_t i = 0; i < leavers->count; i++) add_incoming(goes_on, build_truth(builder, false), detours[i]);
    LLVMBuildCondBr(builder, goes_on, join->ref, bypass->ref);
}

static bool leads_to_long_loop(const Flow *flow, const Node *join, const Node *bypass) {
    vec_each (loop, &flow->loops) {
        if (unroll_request(*loop) == UNROLL_DONE && node_dominates(join, (*loop)->header))
            return node_dominates(bypass->dominator, join->dominator);
    }
    return false;
}

/* The first such place only, as the edit outdates what is known of the others. */
static bool reconverge_once(LLVMValueRef function) {
    Flow *flow = flow_of(function);
    vec_each (join, &flow->blocks) {
        Nodes leavers = {0};
        if ((*join)->loop || (*join)->predecessors.count < 2 || flow->is_irreducible) continue;
        const Node *bypass = find_bypass(flow, *join, &leavers);
        if (!bypass || !leads_to_long_loop(flow, *join, bypass)) continue;
        funnel(*join, bypass, &leavers);
        return true;
    }
    return false;
}

void reconverge_before_loops(LLVMValueRef function) {
    enum { MOST_PLACES = 8 };
    for (int i = 0; i < MOST_PLACES && reconverge_once(function); i++) {
    }
}
