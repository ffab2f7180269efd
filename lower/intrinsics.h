/* lower/intrinsics.h - rustc's intrinsics.
 * One that has no code here runs its namesake in `compiler_builtins`, or else the fallback that `core` offers. */
#ifndef MIRC_INTRINSICS_H
#define MIRC_INTRINSICS_H
#include "lower/calls.h"

void lower_intrinsic(Lowering *l, const Call *call);

/* One function can serve many rows, which `variant` and `word` tell apart. A table ends with a row that has no name. */
typedef struct Intrinsic {
    const char *name;
    void (*lower)(Lowering *l, const Call *call, const struct Intrinsic *row);
    int variant;
    const char *word;
} Intrinsic;
extern const Intrinsic atomic_intrinsics[], simd_intrinsics[];

/* An intrinsic on the scalars of one type, given its name without a float's suffix; NULL if there is none such. */
LLVMValueRef build_scalar_intrinsic(Lowering *l, const char *name, const Type *type, Scalars operands);

/* The variant, which comes as a first field, of a const generic argument that is an enum. They count from the last. */
static inline uint64_t generic_variant(const Call *call, uint32_t from_last) {
    return (uint64_t)call->callee->args.items[call->callee->args.count - 1 - from_last]->args.items[1]->value;
}
#endif
