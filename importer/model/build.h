/* importer/model/build.h - Writes MIR. */
#ifndef MIRC_BUILD_H
#define MIRC_BUILD_H
#include "importer/model/mir.h"

typedef struct {
    const Operand *items;
    uint32_t count;
} OperandList;
#define OPERANDS(...)                                                                                                  \
    ((OperandList){(const Operand[]){__VA_ARGS__}, sizeof((const Operand[]){__VA_ARGS__}) / sizeof(Operand)})

/* Returns the new local as a place. */
MirPlace mir_add_local(Body *body, const Type *type);
/* An empty block that ends in `unreachable`. Pointers to the body's other blocks go stale. */
BlockId mir_add_block(Body *body);

static inline MirPlace mir_local(const Body *body, LocalId local) {
    return (MirPlace){.local = local, .type = body->locals.items[local].type};
}
MirPlace mir_project(MirPlace base, Projection step);
/* `base`, followed by the projections of `rest` from number `first` on. */
MirPlace mir_extend(MirPlace base, MirPlace rest, uint32_t first);
MirPlace mir_deref(MirPlace pointer);
MirPlace mir_field(MirPlace base, uint32_t index, const Type *type);
MirPlace mir_downcast(MirPlace base, uint32_t variant);

static inline Operand mir_copy(MirPlace place) { return (Operand){.kind = OPERAND_COPY, .place = place}; }
static inline Operand mir_move(MirPlace place) { return (Operand){.kind = OPERAND_MOVE, .place = place}; }
static inline Operand mir_constant(const Constant *constant) {
    return (Operand){.kind = OPERAND_CONSTANT, .constant = constant};
}

Rvalue mir_use(Operand operand);
Rvalue mir_address(MirPlace place);
Rvalue mir_discriminant(MirPlace place);
Rvalue mir_cast(CastKind cast, Operand operand);
Rvalue mir_unary(UnaryOp op, Operand operand);
Rvalue mir_binary(BinaryOp op, Operand left, Operand right);
Rvalue mir_aggregate(uint32_t variant, OperandList fields);

/* Appends to `block`, and gives what it writes the position `at`. */
typedef struct {
    Body *body;
    BlockId block;
    Location at;
} MirBuilder;

/* Starts a body, in its block 0. */
MirBuilder mir_begin(const Type *result, TypeList parameters);
void mir_assign(MirBuilder *builder, MirPlace place, Rvalue value);
/* Assigns to a new local. */
MirPlace mir_temporary(MirBuilder *builder, const Type *type, Rvalue value);

/* Ends the block. */
void mir_terminate(MirBuilder *builder, Terminator terminator);
void mir_goto(MirBuilder *builder, BlockId target);
void mir_return(MirBuilder *builder);
void mir_branch(MirBuilder *builder, Operand condition, BlockId if_true, BlockId if_false);
/* These end the block and go on in a new one. */
void mir_call(MirBuilder *builder, MirPlace result, Instance *callee, OperandList args);
void mir_call_pointer(MirBuilder *builder, MirPlace result, Operand pointer, OperandList args);
void mir_drop(MirBuilder *builder, MirPlace place);
#endif
