/* importer/passes/typing.h - The validator's rules for places and values. A broken rule is an error `at` that position.
 */
#ifndef MIRC_TYPING_H
#define MIRC_TYPING_H
#include "importer/model/mir.h"

/* `role` names the thing that has the type `found`, as in "the condition". */
void expect_type(Location at, const char *role, const Type *expected, const Type *found);
/* `wanted` names the kinds of type that would make `holds` true, as in "an integer". */
void expect_kind(Location at, const char *role, bool holds, const char *wanted, const Type *found);

void check_place(const Body *body, Location at, const MirPlace *place);
/* That the value, whose places are checked already, has this type. */
void check_rvalue(Location at, const Rvalue *value, const Type *type);
/* That the type is an enum or coroutine with this variant, or has just variant 0. */
void check_variant(Location at, const Type *type, uint32_t variant);

bool type_is_thin_pointer(const Type *type);
#define ILL_TYPED_HELP "\nhelp: correct the MIR, or make it again from its source"
#endif
