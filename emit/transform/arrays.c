#include "emit/transform/arrays.h"
#include "emit/analysis/effects.h"
#include "emit/analysis/limits.h"
#include "emit/analysis/loops.h"
#include "emit/analysis/trips.h"

enum { LARGEST_ARRAY = 1024, /* bytes: all of a thread's registers */ DEEPEST_INDEX = 32 };

typedef struct {
    const Flow *flow;
    Map *lengths; /* of loops; shared by all surveys */
    Map seen, is_needed;
    Loops needed;
} Survey;

static bool becomes_constant(Survey *survey, LLVMValueRef value, int depth);

/* Zero if it is no constant. */
static long constant_length(const Survey *survey, const Loop *loop) {
    long *length = map_get(survey->lengths, loop, 0);
    if (length) return *length;
    length = NEW(long);
    CountedExit exit;
    if (unroll_request(loop) != UNROLL_NEVER && find_constant_exit(survey->flow, loop, MOST_UNROLLED_ITERATIONS, &exit))
        *length = (long)LLVMConstIntGetZExtValue(exit.repeats) + 1;
    map_put(survey->lengths, loop, 0, length);
    return *length;
}

/* The inner loop of a triangle has a constant length once the outer one is unrolled. */
static bool need_loop(Survey *survey, Loop *loop, int depth) {
    if (map_get(&survey->is_needed, loop, 0)) return true;
    map_put(&survey->is_needed, loop, 0, loop);
    vec_push(&survey->needed, loop);
    if (constant_length(survey, loop)) return true;
    if (!loop->parent || !loop_is_simple(survey->flow, loop)) return false;
    CountedExits exits = find_exits(survey->flow, loop);
    return exits.count && becomes_constant(survey, exits.items[0].stays.value, depth) &&
           need_loop(survey, loop->parent, depth);
}

static bool becomes_constant(Survey *survey, LLVMValueRef value, int depth) {
    if (LLVMIsConstant(value) || LLVMIsAAllocaInst(value) || map_get(&survey->seen, value, 0)) return true;
    const Node *home = flow_home(survey->flow, value);
    if (!home || ++depth > DEEPEST_INDEX || calls(value, SPECIAL_REGISTER)) return false;
    map_put(&survey->seen, value, 0, value);
    if (LLVMIsAPHINode(value)) {
        bool counts = home->loop && home->loop->header == home;
        if (counts ? !need_loop(survey, home->loop, depth) : LLVMCountIncoming(value) > 1) return false;
    } else if (LLVMIsALoadInst(value)) {
        LLVMValueRef table = LLVMIsAGlobalVariable(object_of(operand(value, 0)));
        if (!table || !LLVMIsGlobalConstant(table)) return false;
    } else if (motion_of(value) > MOTION_GUARDED) {
        return false;
    }
    for (unsigned i = 0; i < operand_count(value); i++)
        if (!becomes_constant(survey, operand(value, i), depth)) return false;
    return true;
}

static bool survey_uses(Survey *survey, LLVMValueRef pointer) {
    if (map_get(&survey->seen, pointer, 1)) return true;
    map_put(&survey->seen, pointer, 1, pointer);
    each_use (use, pointer) {
        LLVMValueRef user = LLVMGetUser(use);
        const Node *home = flow_home(survey->flow, user);
        if (!home) continue;
        if (is_pointer(user) && !LLVMIsALoadInst(user)) {
            if (!becomes_constant(survey, user, 0) || !survey_uses(survey, user)) return false;
        } else if (LLVMIsAMemIntrinsic(user)) {
            /* An array that is only built to be copied into one in memory gains nothing. */
            LLVMValueRef target = LLVMIsAAllocaInst(object_of(operand(user, 0)));
            if (!becomes_constant(survey, operand(user, 2), 0) || (target && !survey_uses(survey, target)))
                return false;
        } else if (LLVMIsAStoreInst(user) ? operand(user, 0) == pointer
                                          : LLVMIsACallInst(user) && !calls(user, "llvm.")) {
            return false;
        }
    }
    return true;
}

static long unrolled_size(const Survey *survey, const Loop *loop, long outer_length, long allowance) {
    long length = constant_length(survey, loop), size = loop_body(loop).cost;
    if (!length) length = (outer_length + 1) / 2;
    vec_each (child, &loop->children) size += unrolled_size(survey, *child, length, allowance) - loop_body(*child).cost;
    if (map_get(&survey->is_needed, loop, 0)) size *= length;
    return size > allowance ? allowance + 1 : size;
}

static bool is_affordable(const Survey *survey, long allowance) {
    long size = 0;
    vec_each (loop, &survey->needed) {
        const Loop *outer = (*loop)->parent;
        while (outer && !map_get(&survey->is_needed, outer, 0)) outer = outer->parent;
        if (!outer) size += unrolled_size(survey, *loop, 1, allowance);
    }
    return size <= allowance;
}

Map find_array_loops(const Flow *flow, long allowance) {
    Map loops = {0}, lengths = {0};
    each_instruction (variable, flow->blocks.items[0]->ref) {
        if (!LLVMIsAAllocaInst(variable)) continue;
        if (LLVMABISizeOfType(LLVMGetModuleDataLayout(module_of(variable)), LLVMGetAllocatedType(variable)) >
            LARGEST_ARRAY)
            continue;
        Survey survey = {.flow = flow, .lengths = &lengths};
        if (!survey_uses(&survey, variable) || !is_affordable(&survey, allowance)) continue;
        vec_each (loop, &survey.needed) map_put(&loops, *loop, 0, *loop);
    }
    return loops;
}

bool is_short_triangle(const Flow *flow, const Loop *loop, long allowance) {
    Map lengths = {0};
    Survey survey = {.flow = flow, .lengths = &lengths};
    vec_each (child, &loop->children) {
        if ((*child)->children.count || constant_length(&survey, *child) || !need_loop(&survey, *child, 0))
            return false;
    }
    return is_affordable(&survey, allowance);
}
