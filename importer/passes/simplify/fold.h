/* importer/passes/simplify/fold.h - Results that follow from known operands. Floats are left to LLVM. */
#ifndef MIRC_FOLD_H
#define MIRC_FOLD_H
#include "importer/model/mir.h"

typedef struct {
    bool is_known;
    uint128 bits;
} Known;

static inline Known known_constant(const Operand *operand) {
    bool is_scalar = operand->kind == OPERAND_CONSTANT && operand->constant->kind == CONSTANT_SCALAR;
    return (Known){is_scalar, is_scalar ? operand->constant->bits : 0};
}

/* The scalar of `type` that `value` gives, from what is known of its first two operands, or of its bare local. */
Known fold_scalar(const Rvalue *value, const Type *type, Known first, Known second);
/* The variant that these bits are, if the enum is just its tag there; else NO_VARIANT. */
uint32_t fold_variant(const Type *type, Known value);
BlockId switch_target(const Terminator *choice, uint128 bits);
#endif
