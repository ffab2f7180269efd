/* importer/resolve/interpret/evaluate.h - Constant evaluation. A panic, a cycle or a limit is an error. */
#ifndef MIRC_EVALUATE_H
#define MIRC_EVALUATE_H
#include "importer/model/instance.h"

/* Runs, once, the body of a constant, anonymous constant or promoted. */
const Constant *evaluate_constant(Instance *constant);
/* Fills in an ALLOCATION_STATIC: type, size, alignment, mutability (also interior), bytes and relocations. */
void static_evaluate(Allocation *allocation);
/* The value of this type that lies at `offset`, in the form that constant.h promises. */
const Constant *constant_read(const Type *type, Allocation *memory, uint64_t offset);
/* A `&'static Location<'static>`; one per position. */
const Constant *constant_location(Location at);
/* The `TypeId` of a type. */
const Constant *constant_type_id(const Type *type);
#endif
