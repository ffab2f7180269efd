#include "emit/transform/copier.h"

LLVMValueRef copier_get(const Copier *copier, LLVMValueRef value) {
    LLVMValueRef fresh = LLVMIsAInstruction(value) ? map_get(&copier->values, value, copier->iteration) : NULL;
    return fresh ? fresh : value;
}

void copier_set(Copier *copier, LLVMValueRef value, LLVMValueRef fresh) {
    map_put(&copier->values, value, copier->iteration, fresh);
}

void copier_assume(Copier *copier, Claim claim) {
    copier_set(copier, claim.value, number_like(claim.value, claim.holds));
}

Copier copier_start(Flow *flow, const Loop *loop) {
    Copier copier = {.flow = flow, .loop = loop, .open = flow_split(flow, loop->preheader)};
    each_phi (phi, loop->header->ref) copier_set(&copier, phi, incoming_from(phi, loop->preheader->ref));
    return copier;
}

void copier_bypass(Copier *copier, LLVMValueRef condition, bool goes_on_when) {
    LLVMBasicBlockRef original = copier->loop->preheader->ref, next = new_block_before(original);
    LLVMBuildCondBr(builder_at_end(copier->open), condition, goes_on_when ? next : original,
                    goes_on_when ? original : next);
    copier->open = next;
}

void copier_advance(Copier *copier) {
    const Loop *loop = copier->loop;
    each_phi (phi, loop->header->ref)
        map_put(&copier->values, phi, copier->iteration + 1, copier_get(copier, incoming_from(phi, loop->latch->ref)));
    copier->iteration++;
}

static LLVMBasicBlockRef block_copy(const Copier *copier, const Node *block) {
    return map_get(&copier->values, block, copier->iteration);
}

static LLVMBasicBlockRef start_block(Copier *copier, const Node *block) {
    LLVMBasicBlockRef fresh = new_block_before(copier->loop->preheader->ref);
    map_put(&copier->values, block, copier->iteration, fresh);
    each_phi (phi, block->ref)
        map_put(&copier->values, phi, ~copier->iteration, LLVMBuildPhi(builder_at_end(fresh), LLVMTypeOf(phi), ""));
    return fresh;
}

/* Adds an edge from the copy of `from`, and returns where it leads. */
static LLVMBasicBlockRef copy_edge(Copier *copier, const Node *from, LLVMBasicBlockRef target) {
    const Node *to = flow_block(copier->flow, target);
    if (to == copier->loop->header) {
        if (!copier->open) copier->open = new_block_before(copier->loop->preheader->ref);
        return copier->open;
    }
    bool leaves = !loop_holds(copier->loop, to);
    if (leaves && copier->way_out && !is_failure(target)) return copier->way_out;
    LLVMBasicBlockRef fresh = leaves ? target : block_copy(copier, to);
    if (!fresh) fresh = start_block(copier, to);
    each_phi (phi, target) {
        LLVMValueRef holder = leaves ? phi : map_get(&copier->values, phi, ~copier->iteration);
        add_incoming(holder, copier_get(copier, incoming_from(phi, from->ref)), block_copy(copier, from));
    }
    return fresh;
}

static void copy_terminator(Copier *copier, const Node *block) {
    LLVMValueRef original = terminator_of(block);
    LLVMBasicBlockRef into = block_copy(copier, block);
    LLVMValueRef condition = copier_get(copier, operand(original, 0));
    LLVMBasicBlockRef certain = certain_successor(original, condition);
    const Node *next = certain ? flow_block(copier->flow, certain) : NULL;
    if (next == copier->loop->header) {
        copier->open = into;
    } else if (loop_holds(copier->loop, next) && next->predecessors.count == 1 &&
               first_non_phi(certain) == LLVMGetFirstInstruction(certain)) {
        map_put(&copier->values, next, copier->iteration, into);
    } else if (next) {
        LLVMBasicBlockRef target = copy_edge(copier, block, certain);
        set_metadata(LLVMBuildBr(builder_at_end(into), target), "llvm.loop",
                     block == copier->loop->latch ? NULL : find_metadata(original, "llvm.loop"));
    } else {
        LLVMValueRef fresh = LLVMInstructionClone(original);
        LLVMSetOperand(fresh, 0, condition);
        for (unsigned i = 0; i < LLVMGetNumSuccessors(original); i++)
            LLVMSetSuccessor(fresh, i, copy_edge(copier, block, LLVMGetSuccessor(original, i)));
        if (block == copier->loop->latch) set_metadata(fresh, "llvm.loop", NULL);
        place(builder_at_end(into), fresh);
    }
}

static void settle_phi(Copier *copier, const Node *block, LLVMValueRef phi) {
    LLVMValueRef fresh = map_get(&copier->values, phi, ~copier->iteration);
    if (block->loop->header != block && LLVMCountIncoming(fresh) == 1 &&
        LLVMIsConstant(LLVMGetIncomingValue(fresh, 0))) {
        LLVMValueRef only = LLVMGetIncomingValue(fresh, 0);
        LLVMInstructionEraseFromParent(fresh);
        fresh = only;
    }
    if (copier_get(copier, phi) == phi) copier_set(copier, phi, fresh);
}

static LLVMValueRef copy_instruction(const Copier *copier, LLVMValueRef instruction, LLVMBasicBlockRef into) {
    LLVMValueRef operands[3];
    unsigned count = operand_count(instruction);
    if (count <= COUNT_OF(operands)) {
        for (unsigned i = 0; i < count; i++) operands[i] = copier_get(copier, operand(instruction, i));
        LLVMValueRef folded = fold_instruction(instruction, operands);
        if (folded) return folded;
    }
    LLVMValueRef fresh = LLVMInstructionClone(instruction);
    for (unsigned i = 0; i < count; i++) LLVMSetOperand(fresh, i, copier_get(copier, operand(instruction, i)));
    place(builder_at_end(into), fresh);
    return fresh;
}

void copy_iteration(Copier *copier) {
    const Loop *loop = copier->loop;
    map_put(&copier->values, loop->header, copier->iteration, copier->open);
    copier->open = NULL;
    vec_each (block, &loop->blocks) {
        LLVMBasicBlockRef into = block_copy(copier, *block);
        if (!into) continue;
        each_instruction (instruction, (*block)->ref) {
            if (LLVMIsATerminatorInst(instruction))
                copy_terminator(copier, *block);
            else if (LLVMIsAPHINode(instruction) && *block != loop->header)
                settle_phi(copier, *block, instruction);
            else if (!map_get(&copier->values, instruction, copier->iteration))
                copier_set(copier, instruction, copy_instruction(copier, instruction, into));
        }
    }
}

void copier_resume(const Copier *copier, LLVMBasicBlockRef from) {
    LLVMBasicBlockRef header = copier->loop->header->ref;
    each_phi (phi, header) add_incoming(phi, copier_get(copier, phi), from);
    LLVMBuildBr(builder_at_end(from), header);
}

LLVMBasicBlockRef copier_open_loop(Copier *copier) {
    LLVMBasicBlockRef header = new_block_before(copier->loop->preheader->ref);
    LLVMBuildBr(builder_at_end(copier->open), header);
    each_phi (phi, copier->loop->header->ref) {
        LLVMValueRef fresh = LLVMBuildPhi(builder_at_end(header), LLVMTypeOf(phi), "");
        add_incoming(fresh, copier_get(copier, phi), copier->open);
        copier_set(copier, phi, fresh);
    }
    return copier->open = header;
}

LLVMValueRef copier_close_loop(Copier *copier, LLVMBasicBlockRef header) {
    copier_advance(copier);
    LLVMValueRef fresh = LLVMGetFirstInstruction(header);
    each_phi (phi, copier->loop->header->ref) {
        if (copier->open) add_incoming(fresh, copier_get(copier, phi), copier->open);
        copier_set(copier, phi, fresh);
        fresh = LLVMGetNextInstruction(fresh);
    }
    return copier->open ? LLVMBuildBr(builder_at_end(copier->open), header) : NULL;
}

LLVMValueRef copy_as_loop(Copier *copier, unsigned count) {
    LLVMBasicBlockRef header = copier_open_loop(copier);
    for (unsigned i = 0; i < count && copier->open; i++) {
        if (i) copier_advance(copier);
        copy_iteration(copier);
    }
    return copier_close_loop(copier, header);
}
