/* Each run of LLVM's passes costs time, so a function gets only those that it has a use for. */
#include "emit/optimize.h"
#include "emit/analysis/loops.h"
#include "emit/llvm_passes.h"
#include "emit/transform/fallback.h"
#include "emit/transform/transform.h"
#include "lower/conventions.h"
#include <string.h>

#define COMBINE "instcombine<no-verify-fixpoint>"
/* An `Option` must not become a `select` before jump threading has seen it. */
#define TIDY_BRANCHES "simplifycfg<no-speculate-blocks;bonus-inst-threshold=0>"
#define SCALARIZE "sroa,early-cse," TIDY_BRANCHES
/* Told of no target, LLVM does thread jumps. It copies no barrier. */
#define THREAD_JUMPS "jump-threading," TIDY_BRANCHES
#define SHAPE_LOOPS "loop-mssa(loop-rotate,licm<allowspeculation>)"
#define CLOSE_LOOPS "loop-simplify,lcssa"
#define CLEAN_UP "early-cse<memssa>," COMBINE ",simplifycfg"
#define RESHAPE_LOOPS "jump-threading," SHAPE_LOOPS "," CLEAN_UP "," CLOSE_LOOPS

enum {
    MOST_STRAIGHTENINGS = 3,
    MOST_UNROLLINGS = 6,
    LARGEST_COMBINED = 500,
    CONSTANT_GROWTH = 12000, /* instructions, for each function */
    FAST_PATH_GROWTH = 1200,
};

/* Combining holds each comparison against every branch on the same value, so a huge function is only simplified. */
static void run(LLVMValueRef function, const char *passes) {
    const char *combine = strstr(passes, COMBINE);
    if (combine && LLVMCountBasicBlocks(function) > HUGE_BLOCK_COUNT)
        passes = format("%.*sinstsimplify%s", (int)(combine - passes), passes, combine + strlen(COMBINE));
    run_function_passes(function, passes, NULL);
}

static bool has_loops(LLVMValueRef function) { return flow_of(function)->loops.count != 0; }

static bool has_variables(LLVMValueRef function) {
    each_instruction (instruction, LLVMGetEntryBasicBlock(function)) {
        if (LLVMIsAAllocaInst(instruction)) return true;
    }
    return false;
}

/* They have done their work by now, and would keep values alive and blocks apart. */
static void drop_hints(LLVMValueRef function) {
    attach_unroll_requests(function);
    each_instruction_in (instruction, function) {
        if (calls(instruction, "llvm.assume") || calls(instruction, "llvm.experimental.noalias."))
            LLVMInstructionEraseFromParent(instruction);
    }
}

static void simplify(LLVMValueRef function) {
    run(function, THREAD_JUMPS "," COMBINE);
    if (has_variables(function)) run(function, "memcpyopt,sroa,early-cse<memssa>," THREAD_JUMPS);
}

static bool is_dear_to_combine(LLVMValueRef function) {
    unsigned size = 0;
    each_instruction_in (instruction, function) {
        /* A tile's unrolled code repeats between barriers, and is worth the time. */
        if (calls(instruction, "llvm.nvvm.barrier")) return false;
        size++;
    }
    return size > LARGEST_COMBINED;
}

/* Unrolled code is too dear to combine, and gains little that ptxas does not find. */
static void tidy_unrolled(LLVMValueRef function) {
    run(function,
        has_variables(function) ? TIDY_BRANCHES ",sroa,early-cse," TIDY_BRANCHES : TIDY_BRANCHES ",early-cse");
    if (is_dear_to_combine(function))
        run(function, CLOSE_LOOPS);
    else
        run(function, has_loops(function) ? RESHAPE_LOOPS : CLEAN_UP "," CLOSE_LOOPS);
}

/* `nth` on some iterators, such as `zip`, steps through what it skips. */
static bool has_idle_loop(LLVMValueRef function) {
    Flow *flow = flow_of(function);
    vec_each (loop, &flow->loops) {
        if (!(*loop)->children.count && loop_only_counts(flow, *loop)) return true;
    }
    return false;
}

static void shape_loops(LLVMValueRef function, Growth *growth) {
    unify_latches(function);
    attach_unroll_requests(function);
    if (has_idle_loop(function)) {
        run(function, "loop(indvars,loop-deletion)," TIDY_BRANCHES ",early-cse," COMBINE "," CLOSE_LOOPS);
        if (straighten_loops(function, growth)) run(function, TIDY_BRANCHES "," COMBINE ",loop(indvars,loop-deletion)");
    }
    run(function, "correlated-propagation," TIDY_BRANCHES "," SHAPE_LOOPS "," CLEAN_UP "," CLOSE_LOOPS);
    for (int round = 0; round < MOST_STRAIGHTENINGS && straighten_loops(function, growth); round++)
        run(function, "simplifycfg,early-cse," COMBINE "," RESHAPE_LOOPS);
}

static void unroll_loops(LLVMValueRef function, Growth *growth) {
    if (is_kernel(function) && version_guarded_constant_loops(function, growth))
        run(function, TIDY_BRANCHES ",adce," CLOSE_LOOPS);
    for (int round = 0; round < MOST_UNROLLINGS && unroll_constant_loops(function, growth); round++)
        tidy_unrolled(function);
}

static bool speed_up_loops(LLVMValueRef function, unsigned level) {
    Growth growth = {FAST_PATH_GROWTH};
    separate_constant_data(function);
    split_loop_switches(function);
    bool changed = hoist_invariant_checks(function);
    changed |= version_loops(function, &growth);
    return (level > 2 && unroll_counted_loops(function, &growth)) || changed;
}

/* Nothing is combined any more: LLVM would move the loads apart again, and turn checks into maxima. */
static void remove_costs(LLVMValueRef function, LLVMValueRef rolled, bool has_closed_loops, unsigned level) {
    bool is_thorough = level > 2 && is_kernel(function), has_small_sizes = false;
    if (is_thorough) {
        if (flatten_switches(function)) run(function, TIDY_BRANCHES ",early-cse," CLOSE_LOOPS);
        if (simplify_choices(function)) run(function, "dce");
        read_whole_elements(function);
        has_small_sizes = specialize_for_small_sizes(function, rolled);
    }
    if (has_closed_loops && speed_up_loops(function, level))
        run(function, TIDY_BRANCHES ",adce,early-cse,loop-mssa(licm<allowspeculation>)");
    if (has_small_sizes) mark_checked_indices(function);
    if (merge_checks(function, has_small_sizes) || has_closed_loops) run(function, TIDY_BRANCHES ",adce");
    if (is_thorough && chain_addresses(function)) run(function, "dce");
    if (is_thorough && has_closed_loops) reconverge_before_loops(function);
    bool widened = is_thorough && widen_accesses(function);
    if (narrow_arithmetic(function) || widened) run(function, "dce");
    if (is_thorough && has_closed_loops && promote_short_values(function)) run(function, "adce");
}

static void optimize_function(LLVMValueRef function, unsigned level) {
    if (is_kernel(function)) mark_invariant_loads(function);
    simplify(function);
    bool loops = has_loops(function);
    LLVMValueRef rolled = NULL;
    if (loops) {
        Growth growth = {level > 1 ? CONSTANT_GROWTH : 0};
        shape_loops(function, &growth);
        if (level > 2 && is_kernel(function)) rolled = set_copy_aside(function);
        unroll_loops(function, &growth);
    } else {
        run(function, CLEAN_UP);
    }
    drop_hints(function);
    if (rolled) drop_hints(rolled);
    if (is_kernel(function)) mark_invariant_loads(function);
    if (level > 1) remove_costs(function, rolled, loops, level);
    if (rolled) LLVMDeleteFunction(rolled);
}

void optimize_module(LLVMModuleRef module, unsigned level) {
    llvm_configure();
    if (level == 0) return;
    declare_shared_memory(module);
    disguise_costly_operations(module);
    run_module_passes(module, "function(" SCALARIZE ")", NULL);
    if (choose_inlining(module)) run_module_passes(module, "always-inline,globaldce,function(" SCALARIZE ")", NULL);
    disguise_variables(module);
    each_function (function, module) {
        if (!LLVMIsDeclaration(function)) optimize_function(function, level);
    }
    remove_disguises(module);
    run_module_passes(module, "globaldce", NULL);
}

void optimize_for_cpu(const Lowered *lowered, unsigned level) {
    optimize_module(lowered->module, level);
    expand_panics(lowered, lowered->module);
}
