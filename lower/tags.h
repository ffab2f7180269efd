/* lower/tags.h - Reads and writes which variant an enum or coroutine is in. */
#ifndef MIRC_TAGS_H
#define MIRC_TAGS_H
#include "lower/places.h"

/* The discriminant, as an integer of `type`. */
LLVMValueRef read_discriminant(Lowering *l, Place place, const Type *type);
void write_variant(Lowering *l, Place place, uint32_t variant);
#endif
