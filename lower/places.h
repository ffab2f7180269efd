/* lower/places.h - Places, which can be written, and values, which can only be read.
 * A scalar or pair is an LLVM value or two. A byte that is 0 or 1 is an `i1`, and an `f128` is an `i128`. */
#ifndef MIRC_PLACES_H
#define MIRC_PLACES_H
#include "lower/lowering.h"

typedef struct {
    const Type *type;
    const Layout *layout;
    uint32_t variant;
    LLVMValueRef address;  /* NULL if the place is the part of the variables of `local` at `offset` */
    LLVMValueRef metadata; /* if it is unsized */
    uint64_t align;
    LocalId local;
    uint64_t offset;
} Place;

typedef struct {
    const Type *type;
    const Layout *layout;
    LLVMValueRef scalars[2];
    /* Of a value in memory, which is not copied until it is used. */
    LLVMValueRef address, metadata;
    uint64_t align;
    bool is_moved; /* so its memory may be overwritten */
} Value;

static inline unsigned layout_scalar_count(const Layout *layout) {
    return layout->form == FORM_PAIR ? 2 : layout->form == FORM_SCALAR;
}
static inline bool layout_is_in_memory(const Layout *layout) {
    return layout->form == FORM_MEMORY && !layout_is_zero_sized(layout);
}
LLVMTypeRef scalar_type(Lowering *l, const Scalar *scalar);
/* Of a type that is one scalar. */
static inline LLVMTypeRef immediate_type(Lowering *l, const Type *type) {
    return scalar_type(l, &layout_of(type)->scalars[0]);
}

/* `second` is NULL unless the type is a pair; both are if it is zero-sized. */
static inline Value value_of(const Type *type, LLVMValueRef first, LLVMValueRef second) {
    return (Value){.type = type, .layout = layout_of(type), .scalars = {first, second}};
}
Value value_undefined(Lowering *l, const Type *type);
Value lower_operand(Lowering *l, const Operand *operand);

Place place_at(const Type *type, LLVMValueRef address, uint64_t align);
Place place_temporary(Lowering *l, const Type *type);
Place place_local(Lowering *l, LocalId local);
Place place_behind(const Type *pointee, Value pointer);
Place place_field(Lowering *l, Place base, uint32_t index, const Type *type);
/* The value of `type` that lies `offset` bytes into a place in memory. */
Place place_part(Lowering *l, Place base, uint64_t offset, const Type *type);
Place place_element(Lowering *l, Place array, LLVMValueRef index);
Place lower_place(Lowering *l, const MirPlace *place);
/* Where the value lies; one that is not in memory is first stored in a temporary. */
Place value_spill(Lowering *l, Value value);

Value place_read(Lowering *l, Place from);
/* `value` has the place's layout. If it is in memory, it is the place itself or does not overlap it. */
void place_write(Lowering *l, Place to, Value value);
LLVMValueRef place_read_scalar(Lowering *l, Place from, uint64_t offset, const Scalar *scalar);
void place_write_scalar(Lowering *l, Place to, uint64_t offset, LLVMValueRef value);
/* Makes the variables of a place undefined, so that none keeps an older value alive. */
void place_forget(Lowering *l, Place place);

/* An entry of a vtable. */
LLVMValueRef vtable_read(Lowering *l, LLVMValueRef vtable, uint32_t slot, LLVMTypeRef type);
typedef struct {
    LLVMValueRef size, align;
} Extent;
Extent extent_of(Lowering *l, const Type *type, LLVMValueRef metadata);
#endif
