/* emit/transform/transform.h - mirc's own passes over LLVM IR, in the order in which they run.
 * One that returns a `bool` says whether it changed the function, and may leave dead code and constant branches. Those
 * on loops need LLVM's `loop-simplify` and `lcssa` to have run. None gives a barrier to only some of its threads. */
#ifndef MIRC_TRANSFORM_H
#define MIRC_TRANSFORM_H
#include <llvm-c/Core.h>
#include <stdbool.h>

enum { HUGE_BLOCK_COUNT = 3000 }; /* of a function that LLVM's slower passes must leave alone */

/* How many instructions the passes may still add to a function, which bounds the time to compile it. */
typedef struct {
    long left;
} Growth;
static inline bool growth_take(Growth *growth, long amount) {
    if (amount > growth->left) return false;
    growth->left -= amount;
    return true;
}

/* Turns inline PTX that only declares shared memory and takes its address into a variable, and aligns all. */
void declare_shared_memory(LLVMModuleRef module);
/* Marks the functions to inline. Returns whether there are any. */
bool choose_inlining(LLVMModuleRef module);
/* Hides square roots behind calls that LLVM will not run ahead of their branch. */
void disguise_costly_operations(LLVMModuleRef module);
/* Puts a variable of the generic space in the place of each that is only used through a cast to it. No variable may be
 * removed until the disguises are. */
void disguise_variables(LLVMModuleRef module);
void remove_disguises(LLVMModuleRef module);

/* Gives each loop a single way back, and joins to its parent one that only skips items. Needs no preparation. */
void unify_latches(LLVMValueRef function);
/* Moves the user's `#[unroll]` marks onto their loops. */
void attach_unroll_requests(LLVMValueRef function);
/* Makes the loops of iterators count: peels a first iteration that alone differs, as in `step_by` and `skip`, gives
 * each counter a plain step, and carves regular loops out of irregular ones. */
bool straighten_loops(LLVMValueRef function, Growth *growth);
/* As `version_loops`, for short loops that test for a border. Once they are unrolled it would be too late. */
bool version_guarded_constant_loops(LLVMValueRef function, Growth *growth);
/* Unrolls fully the loops of constant length that are short or that index a local array, innermost first. */
bool unroll_constant_loops(LLVMValueRef function, Growth *growth);
/* Runs all arms of a small switch and selects their results. It leaves the empty arms for LLVM to remove. */
bool flatten_switches(LLVMValueRef function);
/* Makes a choice between zero and a product or a minimum before that arithmetic, where it is cheaper. */
bool simplify_choices(LLVMValueRef function);
/* Gives the loads from the kernel's slices their alignment, and brings together those that one access can serve. */
void read_whole_elements(LLVMValueRef kernel);
/* Where 32-bit indices would save much, adds a copy of the kernel for large sizes, and takes them to be small.
 * `rolled`, unless NULL, is the kernel as it was before its loops were unrolled. */
bool specialize_for_small_sizes(LLVMValueRef kernel, LLVMValueRef rolled);
/* Tells LLVM that no store touches what an invariant load reads, so that `out[i] += a[k]` can stay in a register. */
void separate_constant_data(LLVMValueRef function);
/* LLVM makes a switch of an exit and a check that test one value. This parts them again. */
void split_loop_switches(LLVMValueRef function);
/* Makes before each outermost loop the checks that are the same in all its iterations. */
bool hoist_invariant_checks(LLVMValueRef function);
/* Proves checks before a nest of loops and removes them from it. If the proof fails, a copy with the checks runs. */
bool version_loops(LLVMValueRef function, Growth *growth);
/* Runs counted loops several iterations at a time, with their loads first, and 16 bytes wide where aligned. */
bool unroll_counted_loops(LLVMValueRef function, Growth *growth);
/* Notes which addresses have an index that a check shows to fit 32 bits. A merged check may no longer show it. */
void mark_checked_indices(LLVMValueRef function);
/* Moves checks up to earlier ones and out of loops, so that one branch stands for many and none parts two loads. */
bool merge_checks(LLVMValueRef function, bool has_small_sizes);
/* Reaches an address by a step from an earlier one in its block, where that saves a product. */
bool chain_addresses(LLVMValueRef function);
/* Makes neighbouring accesses 16 bytes wide if their address turns out to be aligned. */
bool widen_accesses(LLVMValueRef function);
/* Lets the threads of a warp meet before a long loop. It must follow all simplification of branches. */
void reconverge_before_loops(LLVMValueRef function);
/* Computes in 32 bits what fits them. */
bool narrow_arithmetic(LLVMValueRef function);
/* Carries bytes and halves from block to block in 32 bits, if they are compared or extended there. */
bool promote_short_values(LLVMValueRef function);

/* For the GPU alone, once the panics are expanded. */
void steer_code_generation(LLVMModuleRef module);
/* A part of that. NVPTX would test for the last variant of an enum too, and leave the kernel if it is none. */
void drop_impossible_default(LLVMValueRef choice);
#endif
