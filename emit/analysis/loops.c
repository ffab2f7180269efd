#include "emit/analysis/loops.h"
#include "emit/analysis/effects.h"
#include "emit/analysis/limits.h"
#include <llvm-c/DebugInfo.h>
#include <string.h>

LoopBody loop_body(const Loop *loop) {
    LoopBody body = {0};
    vec_each (block, &loop->blocks) {
        each_instruction (instruction, (*block)->ref) {
            body.cost += instruction_cost(instruction);
            if (LLVMIsATerminatorInst(instruction)) continue;
            body.writes |= motion_of(instruction) >= MOTION_WRITES;
            if (address_index(instruction) >= 0)
                *(is_local(address_of(instruction)) ? &body.has_local_access : &body.has_distant_access) = true;
            body.is_convergent |= is_convergent(instruction);
            body.is_unique |= LLVMIsACallInst(instruction) && find_attribute(instruction, "noduplicate");
        }
    }
    return body;
}

bool loop_is_straight(const Loop *loop) {
    vec_each (block, &loop->blocks) {
        if (*block != loop->latch && !certain_successor(terminator_of(*block), NULL)) return false;
    }
    return true;
}

bool only_counts(Algebra *algebra, LLVMValueRef value) {
    if (LLVMIsAICmpInst(value))
        return only_counts(algebra, operand(value, 0)) && only_counts(algebra, operand(value, 1));
    if (LLVMIsAZExtInst(value)) return only_counts(algebra, operand(value, 0));
    Affine unused;
    return as_affine(algebra->flow, algebra->scope, polynomial_of(algebra, value), &unused);
}

bool loop_only_counts(const Flow *flow, const Loop *loop) {
    Algebra algebra = {.flow = flow, .scope = loop};
    vec_each (block, &loop->blocks) {
        each_instruction (instruction, (*block)->ref) {
            if (LLVMIsATerminatorInst(instruction) || calls(instruction, "llvm.assume")) continue;
            if (LLVMIsAPHINode(instruction) ? !only_counts(&algebra, instruction)
                                            : motion_of(instruction) != MOTION_FREE)
                return false;
        }
    }
    return true;
}

unsigned loop_work(Algebra *algebra) {
    unsigned work = 0;
    vec_each (block, &algebra->scope->blocks) {
        each_instruction (instruction, (*block)->ref) {
            bool is_free = false;
            if (LLVMIsATerminatorInst(instruction))
                is_free = certain_successor(instruction, NULL) || only_counts(algebra, operand(instruction, 0));
            else if (motion_of(instruction) == MOTION_FREE)
                is_free = !LLVMGetFirstUse(instruction) || only_counts(algebra, instruction);
            if (!is_free) work += instruction_cost(instruction);
        }
    }
    return work;
}

/* A request is a loop's metadata, which LLVM's passes keep with the loop: !{itself, !{name}, !{"mirc.unroll", n}}. The
 * name tells ptxas, in the end, not to unroll what mirc has dealt with. */
enum { REQUEST_PARTS = 3 };

int unroll_request(const Loop *loop) {
    LLVMValueRef parts[REQUEST_PARTS], request[2];
    LLVMValueRef node = loop->latch ? find_metadata(terminator_of(loop->latch), "llvm.loop") : NULL;
    if (!node || LLVMGetMDNodeNumOperands(node) != REQUEST_PARTS) return UNROLL_UNASKED;
    LLVMGetMDNodeOperands(node, parts);
    if (LLVMGetMDNodeNumOperands(parts[2]) != COUNT_OF(request)) return UNROLL_UNASKED;
    LLVMGetMDNodeOperands(parts[2], request);
    int64_t number = 0;
    return is_number(request[1], &number) ? (int)number : UNROLL_UNASKED;
}

static LLVMMetadataRef named_node(LLVMContextRef context, const char *name, LLVMValueRef value) {
    LLVMMetadataRef parts[] = {LLVMMDStringInContext2(context, name, strlen(name)),
                               value ? LLVMValueAsMetadata(value) : NULL};
    return LLVMMDNodeInContext2(context, parts, value ? 2 : 1);
}

void request_unroll(LLVMValueRef branch, int request) {
    if (request == UNROLL_UNASKED) {
        set_metadata(branch, "llvm.loop", NULL);
        return;
    }
    LLVMContextRef context = LLVMGetValueContext(branch);
    LLVMValueRef number = LLVMConstInt(LLVMInt32TypeInContext(context), (uint32_t)request, false);
    LLVMMetadataRef parts[REQUEST_PARTS] = {
        LLVMTemporaryMDNode(context, NULL, 0),
        named_node(context, request == UNROLL_DONE ? "mirc.unrolled" : "llvm.loop.unroll.disable", NULL),
        named_node(context, "mirc.unroll", number)};
    LLVMMetadataRef node = LLVMMDNodeInContext2(context, parts, REQUEST_PARTS);
    LLVMMetadataReplaceAllUsesWith(parts[0], node);
    set_metadata(branch, "llvm.loop", LLVMMetadataAsValue(context, node));
}
