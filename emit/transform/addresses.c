/* After unrolling, each access multiplies out its own index, although the rows of a tile are one step apart. */
#include "emit/analysis/algebra.h"
#include "emit/analysis/checks.h"
#include "emit/analysis/effects.h"
#include "emit/transform/transform.h"

enum { MOST_REMEMBERED = 8 };

typedef struct {
    LLVMValueRef access;
    Polynomial address;
} Earlier;

static bool has_product(const Polynomial *address) {
    each_term (term, address) {
        if (term->degree > 1) return true;
    }
    return false;
}

/* Returns the number of terms in the step from `earlier`, if that is 0 or 1. */
static int step_terms(const Earlier *earlier, LLVMValueRef access, const Polynomial *address, Polynomial *step) {
    *step = polynomial_add(*address, -1, earlier->address);
    bool is_plain =
        step->count == 0 || (step->count == 1 && step->terms[0].degree == 1 && !is_pointer(step->terms[0].atoms[0]));
    return step->bits && is_plain && LLVMTypeOf(address_of(earlier->access)) == LLVMTypeOf(address_of(access))
               ? (int)step->count
               : -1;
}

static bool chain_block(Algebra *algebra, const Node *block) {
    VEC(Earlier) seen = {0};
    bool changed = false;
    each_instruction (access, block->ref) {
        if (address_index(access) < 0) continue;
        Polynomial address = polynomial_of(algebra, address_of(access)), step, best_step = {0};
        if (!has_product(&address) || !polynomial_base(&address)) continue;
        const Earlier *best = NULL;
        for (uint32_t i = seen.count; i-- > 0 && seen.count - i <= MOST_REMEMBERED;) {
            int terms = step_terms(&seen.items[i], access, &address, &step);
            if (terms < 0 || (best && terms >= (int)best_step.count)) continue;
            best = &seen.items[i];
            best_step = step;
        }
        if (best) {
            LLVMBuilderRef builder = builder_before(access);
            LLVMValueRef constant = polynomial_build(builder, polynomial_constant(64, best_step.constant));
            best_step.constant = 0;
            LLVMValueRef moved =
                build_byte_offset(builder, address_of(best->access), polynomial_build(builder, best_step));
            LLVMSetOperand(access, (unsigned)address_index(access), build_byte_offset(builder, moved, constant));
            changed = true;
        }
        vec_push(&seen, (Earlier){access, address});
    }
    return changed;
}

bool chain_addresses(LLVMValueRef function) {
    Flow *flow = flow_of(function);
    Algebra algebra = {.flow = flow, .expands_all = true};
    bool changed = false;
    vec_each (block, &flow->blocks) changed |= !is_in_rare_copy(flow, *block) && chain_block(&algebra, *block);
    return changed;
}
