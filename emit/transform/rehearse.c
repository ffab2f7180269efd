#include "emit/transform/rehearse.h"
#include "emit/analysis/effects.h"
#include "emit/analysis/loops.h"

static bool is_unknown(const Rehearsal *rehearsal, LLVMValueRef value) {
    return map_get(&rehearsal->unknown, value, 0) != NULL;
}

static void spread_unknown(Rehearsal *rehearsal, LLVMValueRef value) {
    Values pending = {0};
    vec_push(&pending, value);
    while (pending.count) {
        value = pending.items[--pending.count];
        if (is_unknown(rehearsal, value) || !varies_in(rehearsal->flow, rehearsal->loop, value)) continue;
        map_put(&rehearsal->unknown, value, 0, value);
        each_use (use, value) vec_push(&pending, LLVMGetUser(use));
    }
}

static bool is_reached_alike(const Rehearsal *rehearsal, const Node *block) {
    for (;;) {
        const Loop *loop = block->loop;
        Check check;
        if (node_dominates(block, loop->latch)) {
            if (loop == rehearsal->loop) return true;
            block = loop->preheader;
        } else {
            if (block->predecessors.count != 1) return false;
            block = block->dominator;
            if (is_unknown(rehearsal, terminator_of(block)) && !find_check(block->ref, &check)) return false;
        }
    }
}

static bool can_check(const Rehearsal *rehearsal, const Node *block, Check check) {
    if (is_unknown(rehearsal, check.branch)) return false;
    each_phi (phi, check.failure) {
        if (is_unknown(rehearsal, incoming_from(phi, block->ref))) return false;
    }
    return is_reached_alike(rehearsal, block);
}

/* It must make every check: one that it left out might be all that ends the loop. */
static bool can_pass(const Rehearsal *rehearsal, const Node *block) {
    LLVMValueRef terminator = terminator_of(block);
    Check check;
    if (find_check(block->ref, &check)) return can_check(rehearsal, block, check);
    if (certain_successor(terminator, NULL) && block->loop->header != block) return true;
    for (unsigned i = 0; i < LLVMGetNumSuccessors(terminator); i++) {
        if (loop_holds(block->loop, flow_block(rehearsal->flow, LLVMGetSuccessor(terminator, i)))) continue;
        if (is_unknown(rehearsal, terminator) || !is_reached_alike(rehearsal, block)) return false;
    }
    return block->loop->header != block || is_reached_alike(rehearsal, block);
}

bool plan_rehearsal(Rehearsal *rehearsal, const Flow *flow, const Loop *loop) {
    *rehearsal = (Rehearsal){flow, loop, {0}};
    if (has_output(module_of(terminator_of(loop->header)))) return false;
    vec_each (block, &loop->blocks) {
        if (!loop_is_simple(flow, (*block)->loop)) return false;
        each_instruction (instruction, (*block)->ref) {
            bool counts = LLVMIsAPHINode(instruction) && (*block)->loop->header == *block;
            if (counts || LLVMIsATerminatorInst(instruction) || motion_of(instruction) == MOTION_FREE) continue;
            if (!LLVMIsAPHINode(instruction) && motion_of(instruction) == MOTION_FIXED &&
                !is_synchronization(instruction))
                return false;
            spread_unknown(rehearsal, instruction);
        }
    }
    vec_each (block, &loop->blocks) {
        if (!can_pass(rehearsal, *block)) return false;
    }
    return true;
}

void build_rehearsal(const Rehearsal *rehearsal, Copier *copier) {
    const Loop *loop = rehearsal->loop;
    LLVMBasicBlockRef header = copier_open_loop(copier);
    vec_each (block, &loop->blocks) {
        each_instruction (instruction, (*block)->ref) {
            if (!is_unknown(rehearsal, instruction) || LLVMIsATerminatorInst(instruction)) continue;
            LLVMTypeRef type = LLVMTypeOf(instruction);
            copier_set(copier, instruction, LLVMTypeIsSized(type) ? LLVMConstNull(type) : instruction);
        }
    }
    copier->way_out = loop->preheader->ref;
    copy_iteration(copier);
    LLVMValueRef repeat = copier_close_loop(copier, header);
    if (repeat) request_unroll(repeat, UNROLL_FALLBACK);
}
