#include "emit/analysis/effects.h"
#include "emit/analysis/limits.h"
#include "emit/analysis/loops.h"
#include "emit/analysis/trips.h"
#include "emit/transform/copier.h"
#include "emit/transform/transform.h"

enum {
    MOST_ITERATIONS = 256,
    MOST_REQUESTED_ITERATIONS = 4096,
    MOST_UNROLLED_WORK = 256,
    LARGEST_UNROLLED = 1000,
    LARGEST_UNROLLED_FOR_ARRAY = 6000,
    LARGEST_ARRAY_IN_REGISTERS = 1024, /* bytes: all of a thread's registers */
};

/* Whether unrolling may make the value a constant. */
static bool may_become_constant(LLVMValueRef value, Map *seen) {
    if (LLVMIsConstant(value) || LLVMIsAAllocaInst(value) || map_get(seen, value, 0)) return true;
    if (!LLVMIsAInstruction(value) || calls(value, SPECIAL_REGISTER)) return false;
    if (!LLVMIsAPHINode(value) && motion_of(value) > MOTION_READS) return false;
    map_put(seen, value, 0, value);
    for (unsigned i = 0; i < operand_count(value); i++)
        if (!may_become_constant(operand(value, i), seen)) return false;
    return true;
}

typedef struct {
    Values accesses; /* at an offset that is not constant yet */
    Map seen, constant;
} Survey;

/* Whether the array could live in registers if the loops around its uses were unrolled. */
static bool survey_uses(Survey *survey, LLVMValueRef pointer, bool is_indexed) {
    if (map_get(&survey->seen, pointer, 0)) return true;
    map_put(&survey->seen, pointer, 0, pointer);
    each_use (use, pointer) {
        LLVMValueRef user = LLVMGetUser(use);
        LLVMOpcode opcode = opcode_of(user);
        if (opcode == LLVMGetElementPtr) {
            LLVMValueRef index = operand(user, operand_count(user) - 1);
            if (!may_become_constant(index, &survey->constant)) return false;
            if (!survey_uses(survey, user, is_indexed || !LLVMIsConstant(index))) return false;
        } else if (opcode == LLVMPHI || opcode == LLVMSelect) {
            if (!survey_uses(survey, user, true)) return false;
        } else if (opcode == LLVMCall && !calls(user, "llvm.")) {
            return false;
        } else if (is_indexed) {
            vec_push(&survey->accesses, user);
        }
    }
    return true;
}

/* The loops that keep a local array out of registers. */
static Map find_array_loops(const Flow *flow) {
    Map loops = {0};
    LLVMBasicBlockRef entry = flow->blocks.items[0]->ref;
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(module_of(LLVMGetBasicBlockTerminator(entry)));
    each_instruction (variable, entry) {
        Survey survey = {0};
        if (!LLVMIsAAllocaInst(variable) ||
            LLVMABISizeOfType(layout, LLVMGetAllocatedType(variable)) > LARGEST_ARRAY_IN_REGISTERS)
            continue;
        if (!survey_uses(&survey, variable, false)) continue;
        vec_each (access, &survey.accesses) {
            const Node *home = flow_home(flow, *access);
            for (const Loop *loop = home ? home->loop : NULL; loop; loop = loop->parent) {
                LLVMValueRef address =
                    address_index(*access) < 0 ? *access : operand(*access, (unsigned)address_index(*access));
                if (varies_in(flow, loop, address)) map_put(&loops, loop, 0, loop);
            }
        }
    }
    return loops;
}

static void unroll_fully(Flow *flow, const Loop *loop, const CountedExit *exit, uint64_t repeats) {
    Copier copier = copier_start(flow, loop);
    for (uint64_t i = 0; i <= repeats && copier.open; i++) {
        copier_assume(&copier, (Claim){exit->stays.value, exit->stays.holds == (i < repeats)});
        copy_iteration(&copier);
        copier_advance(&copier);
    }
    if (copier.open) LLVMBuildUnreachable(builder_at_end(copier.open));
}

static bool is_short(const Flow *flow, const Loop *loop, long repeats, long added) {
    if (loop->children.count || added > LARGEST_UNROLLED) return false;
    return added <= MOST_UNROLLED_WORK ||
           repeats * loop_work(&(Algebra){.flow = flow, .scope = loop}) <= MOST_UNROLLED_WORK;
}

static bool unroll_if_worthwhile(Flow *flow, const Loop *loop, bool frees_array, Growth *growth) {
    int request = unroll_request(loop);
    if (request == UNROLL_NEVER) return false;
    unsigned most = request == UNROLL_FULLY ? MOST_REQUESTED_ITERATIONS
                    : request > 0           ? (unsigned)request
                                            : MOST_ITERATIONS;
    CountedExit exit;
    if (!find_constant_exit(flow, loop, most, &exit)) return false;
    LoopBody body = loop_body(loop);
    uint64_t repeats = LLVMConstIntGetZExtValue(exit.repeats);
    long added = (long)repeats * body.cost;
    if (body.is_unique) return false;
    if (request == UNROLL_UNASKED) {
        if (frees_array ? added > LARGEST_UNROLLED_FOR_ARRAY : !is_short(flow, loop, (long)repeats, added))
            return false;
        if (!growth_take(growth, added)) return false;
    }
    unroll_fully(flow, loop, &exit, repeats);
    return true;
}

/* A loop around one that changed waits for the next round. */
static bool unroll_inside_out(Flow *flow, const Loop *loop, const Map *array_loops, Growth *growth) {
    bool changed = false;
    vec_each (child, &loop->children) changed |= unroll_inside_out(flow, *child, array_loops, growth);
    return changed || unroll_if_worthwhile(flow, loop, map_get(array_loops, loop, 0) != NULL, growth);
}

bool unroll_constant_loops(LLVMValueRef function, Growth *growth) {
    Flow *flow = flow_of(function);
    Map array_loops = find_array_loops(flow);
    bool changed = false;
    vec_each (loop, &flow->loops) {
        if (!(*loop)->parent) changed |= unroll_inside_out(flow, *loop, &array_loops, growth);
    }
    return changed;
}
