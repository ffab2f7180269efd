/* importer/model/constant.h - Values known at compile time, and the memory that they point into. */
#ifndef MIRC_CONSTANT_H
#define MIRC_CONSTANT_H
#include "importer/model/type.h"

typedef enum {
    ALLOCATION_MEMORY,
    ALLOCATION_STATIC,   /* item; one per static. Its other fields are empty until `static_evaluate` */
    ALLOCATION_FUNCTION, /* function: the address of an instance; one per instance */
    ALLOCATION_TYPE_ID,  /* type: a pointer into it is, at run time, just its offset: a piece of the type's hash */
} AllocationKind;

/* The 8 bytes at `offset` are a pointer: they hold how far into `target` it points. */
typedef struct {
    uint64_t offset;
    struct Allocation *target;
} Relocation;

typedef struct Allocation {
    AllocationKind kind;
    bool is_mutable;
    uint64_t size, align;
    uint8_t *bytes;              /* uninitialised ones are zero */
    VEC(Relocation) relocations; /* by rising offset */
    const Item *item;
    struct Instance *function;
    const Type *type;     /* of a static or type id; of a vtable, the type behind the `dyn` */
    const Type *dyn_type; /* set if this is a vtable */
} Allocation;

typedef enum {
    CONSTANT_ZERO_SIZED,
    CONSTANT_SCALAR,    /* bits: the value's bytes, zero-extended. Always used if its layout is one scalar with no
                           relocation */
    CONSTANT_MEMORY,    /* the value's bytes are in `memory` at `offset` */
    CONSTANT_UNDEFINED, /* any bits; only the simplifier writes one, as the whole of what is assigned to a bare local */
    /* These stand only in generic bodies. */
    CONSTANT_NAMED,    /* item and args: a constant, associated constant, inline constant or promoted */
    CONSTANT_ARGUMENT, /* args: one const argument */
    CONSTANT_CHECKS,   /* whether the profile has debug assertions */
    CONSTANT_SIZE_OF,  /* args: one type; likewise the next */
    CONSTANT_ALIGN_OF,
} ConstantKind;

typedef struct {
    ConstantKind kind;
    bool is_uninitialized; /* so storing it may be left out */
    const Type *type;
    uint128 bits;
    Allocation *memory;
    uint64_t offset;
    const Item *item;
    TypeList args;
} Constant;

Allocation *allocation_new(uint64_t size, uint64_t align);
Allocation *allocation_of_static(const Item *item);
Allocation *allocation_of_function(struct Instance *function);
Allocation *allocation_of_type_id(const Type *type);
/* Pointers must be put by rising offset. */
void allocation_put_pointer(Allocation *into, uint64_t offset, Allocation *target, uint64_t target_offset);

const Constant *constant_zero_sized(const Type *type);
const Constant *constant_scalar(const Type *type, uint128 bits);
const Constant *constant_pointer(const Type *type, Allocation *target, uint64_t offset);
/* A reference to a `str` or slice that starts at `target`. */
const Constant *constant_slice(const Type *type, Allocation *target, uint64_t length);
#endif
