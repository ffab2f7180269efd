/* Where a loop has several ways back, LLVM makes a nest of it, and `filter` in a `for` is a nest to begin with. The
 * threads of a warp would leave the inner loop one by one, and it would have no count. */
#include "emit/analysis/flow.h"
#include "emit/transform/transform.h"

static bool steps_by_constant(LLVMValueRef phi, LLVMValueRef next) {
    LLVMOpcode opcode = opcode_of(next);
    return (opcode == LLVMAdd || opcode == LLVMSub || opcode == LLVMGetElementPtr) && operand(next, 0) == phi &&
           LLVMIsConstant(operand(next, 1));
}

/* Whether the loop only goes on counting from where it stopped in the last iteration of its parent. */
static bool continues_parent(const Loop *loop) {
    const Node *outer = loop->parent ? loop->parent->header : NULL;
    if (!outer || loop->preheader != outer || !loop->latch || first_non_phi(outer->ref) != terminator_of(outer))
        return false;
    each_phi (phi, loop->header->ref) {
        LLVMValueRef start = incoming_from(phi, outer->ref);
        if (!LLVMIsAPHINode(start) || LLVMGetInstructionParent(start) != outer->ref || !has_one_use(start))
            return false;
        if (!steps_by_constant(phi, incoming_from(phi, loop->latch->ref))) return false;
    }
    return true;
}

static void join_parent(const Loop *loop) {
    LLVMBasicBlockRef outer = loop->preheader->ref, inner = loop->header->ref, latch = loop->latch->ref;
    each_phi (phi, outer) {
        LLVMValueRef user = has_one_use(phi) ? LLVMGetUser(LLVMGetFirstUse(phi)) : NULL;
        bool is_start = user && LLVMIsAPHINode(user) && LLVMGetInstructionParent(user) == inner;
        add_incoming(phi, is_start ? incoming_from(user, latch) : phi, latch);
    }
    each_phi (phi, inner) replace_instruction(phi, incoming_from(phi, outer));
    redirect(latch, inner, outer);
}

/* LLVM would put constants in where a branch has tested the counter, and the loop would lose its count. */
static void fold_if_uniform(LLVMValueRef phi) {
    for (unsigned i = 1; i < LLVMCountIncoming(phi); i++)
        if (LLVMGetIncomingValue(phi, i) != LLVMGetIncomingValue(phi, 0)) return;
    replace_instruction(phi, LLVMGetIncomingValue(phi, 0));
}

static void join_latches(const Flow *flow, const Loop *loop) {
    LLVMBasicBlockRef header = loop->header->ref, latch = new_block_before(header);
    LLVMMoveBasicBlockAfter(latch, vec_last(&loop->blocks)->ref);
    each_phi (phi, header) {
        LLVMValueRef next = LLVMBuildPhi(builder_at_end(latch), LLVMTypeOf(phi), "");
        LLVMValueRef fresh = LLVMBuildPhi(builder_before(phi), LLVMTypeOf(phi), "");
        for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
            LLVMBasicBlockRef from = LLVMGetIncomingBlock(phi, i);
            add_incoming(loop_holds(loop, flow_block(flow, from)) ? next : fresh, LLVMGetIncomingValue(phi, i), from);
        }
        add_incoming(fresh, next, latch);
        replace_instruction(phi, fresh);
        fold_if_uniform(next);
    }
    vec_each (from, &loop->header->predecessors) {
        if (loop_holds(loop, *from)) redirect((*from)->ref, header, latch);
    }
    LLVMBuildBr(builder_at_end(latch), header);
}

void unify_latches(LLVMValueRef function) {
    Flow *flow = flow_of(function);
    bool changed = false;
    /* A parent that gained a latch is not joined to its own. */
    for (uint32_t i = flow->loops.count; i-- > 0;) {
        Loop *loop = flow->loops.items[i];
        if (!continues_parent(loop)) continue;
        join_parent(loop);
        loop->parent->latch = NULL;
        changed = true;
    }
    if (changed) flow = flow_of(function);
    vec_each (loop, &flow->loops) {
        if (!(*loop)->latch) join_latches(flow, *loop);
    }
}
