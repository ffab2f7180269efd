/* importer/resolve/interpret/machine.h - Runs monomorphic MIR at compile time. */
#ifndef MIRC_INTERPRET_MACHINE_H
#define MIRC_INTERPRET_MACHINE_H
#include "importer/model/instance.h"
#include "importer/resolve/interpret/memory.h"

/* One running call. */
typedef struct {
    const Instance *instance;
    const Body *body;
    Object *locals;
    Location caller_location; /* what `Location::caller()` gives, if the instance tracks its caller */
} Frame;

/* Where a value lies. */
typedef struct {
    Address address;
    const Type *type;
    Word metadata; /* if the type is unsized */
} Spot;

/* machine.c: runs the body of a constant or static, and returns the lasting object that holds its value. */
Object *machine_run(Instance *constant, const Type **type);
Location machine_caller_location(const Frame *frame, const Terminator *call);

/* place.c */
Spot place_spot(const Frame *frame, const MirPlace *place);
/* A scalar constant has no memory, so it is put in `spare`, which must outlive the result. */
Spot operand_spot(const Frame *frame, const Operand *operand, Object *spare);
Word operand_word(const Frame *frame, const Operand *operand);
/* What a thin or wide pointer points to. */
Spot operand_pointee(const Frame *frame, const Operand *pointer);
Spot spot_pointee(Spot pointer);
Spot spot_field(Spot whole, uint32_t variant, uint32_t field, const Type *field_type);
Word spot_load(Spot from);
void spot_store(Spot to, Word word);
static inline void store_number(Spot to, uint128 bits) { spot_store(to, (Word){bits, 0}); }
void spot_store_operand(Spot to, const Frame *frame, const Operand *operand);
void spot_store_constant(Spot to, const Constant *constant);
/* Stores a thin or wide pointer, as the type of `to` asks. */
void spot_store_pointer(Spot to, Spot pointee);
typedef struct {
    uint64_t size, align;
} Extent;
/* Also of an unsized value. */
Extent spot_extent(Spot spot);
/* Entry `slot` of the vtable that is the metadata of a `dyn`. */
Word vtable_entry(Word vtable, uint32_t slot);

/* statement.c */
void statement_run(const Frame *frame, const Statement *statement);
void spot_store_tag(Spot to, uint32_t variant);
/* `count` elements of the type that `pointer` points to, in bytes. */
uint64_t pointee_bytes(const Operand *pointer, Word count);

/* intrinsic.c: returns false if the intrinsic is left to its fallback body. */
bool intrinsic_run(const Frame *frame, const Terminator *call, Spot result);

/* reflection.c: the results of the intrinsics `type_of` and `type_id_vtable`. */
void reflect_type(Spot to, const Type *type);
void reflect_vtable(Spot to, const Type *concrete, const Type *dyn_type);
#endif
