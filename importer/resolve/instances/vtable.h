/* importer/resolve/instances/vtable.h - Vtables, and the metadata that unsizing gives a pointer.
 * A vtable is a row of 8-byte entries: drop glue (or null), size, alignment, then methods and other vtables. */
#ifndef MIRC_VTABLE_H
#define MIRC_VTABLE_H
#include "importer/model/instance.h"

enum { VTABLE_DROP, VTABLE_SIZE, VTABLE_ALIGN, VTABLE_FIRST_METHOD };

Allocation *vtable_of(const Type *concrete, const Type *dyn_type);
/* The entry for a trait's method, given arguments whose `Self` is a `dyn`. */
uint32_t vtable_slot(const Item *method, TypeList args);

typedef struct {
    enum {
        UNSIZE_LENGTH, /* the metadata is `length` */
        UNSIZE_VTABLE, /* it is the address of `vtable` */
        UNSIZE_KEEP,   /* it stays as it is */
        UNSIZE_UPCAST, /* it is read from entry `slot` of the old vtable */
    } kind;
    uint64_t length;
    Allocation *vtable;
    uint32_t slot;
} Unsizing;
/* For CAST_UNSIZE, given the two pointees. */
Unsizing unsize_metadata(const Type *from, const Type *to);
#endif
