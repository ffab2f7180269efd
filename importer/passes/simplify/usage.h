/* importer/passes/simplify/usage.h - How a body uses its locals, and how values of a type are held. */
#ifndef MIRC_USAGE_H
#define MIRC_USAGE_H
#include "importer/model/walk.h"
#include "importer/resolve/layout/layout.h"

/* A parameter is written once on entry and the result is read once on return. Passing a value held in memory by `move`
 * is also a write. Assigning an undefined value is not, since it may always be left out. */
typedef struct {
    uint32_t reads, writes, addresses;
} Usage;

/* One per local, in scratch memory. */
Usage *count_usage(Body *body);
/* For a statement that is being removed. */
void uncount_statement(Usage *usage, Statement *statement);

static inline bool type_is_zero_sized(const Type *type) { return layout_is_zero_sized(layout_of(type)); }
static inline bool type_is_in_memory(const Type *type) { return layout_of(type)->form == FORM_MEMORY; }

static inline bool is_bare_local(const Operand *operand) {
    return operand->kind != OPERAND_CONSTANT && !operand->place.projection_count;
}

static inline bool is_use(const Statement *statement) {
    return statement->kind == STATEMENT_ASSIGN && statement->value.kind == RVALUE_USE;
}

static inline bool assigns_undefined(const Statement *statement) {
    const Operand *source = statement->value.operands;
    return is_use(statement) && source->kind == OPERAND_CONSTANT && source->constant->kind == CONSTANT_UNDEFINED;
}

/* Whether it makes a struct or union, such as `ManuallyDrop`, whose bytes are all its one operand's. */
bool only_wraps(const Statement *statement);

/* The constant that has no bits to speak of: the one value of a zero-sized type, or else an undefined one. */
Operand blank_operand(const Type *type);
#endif
