/* importer/resolve/instantiate/instantiate.h - Monomorphic bodies from generic ones. */
#ifndef MIRC_INSTANTIATE_H
#define MIRC_INSTANTIATE_H
#include "importer/model/instance.h"

/* `const_eval_select` has become a call of the function for the phase, and a phase has the checks that rustc gives it.
 */
typedef enum { FOR_RUN_TIME, FOR_COMPILE_TIME } Phase;

/* The body of an instance that has one, made once. It still has its drop terminators, and must not be changed.
 * Branches on constants are folded, and `size_of`, `align_of`, `offset_of`, `needs_drop`, `type_name`, `type_id`,
 * `variant_count` and the check flags are constants. Constants and statics have one too, as INSTANCE_ITEM. */
const Body *instance_body(Instance *instance, Phase phase);

/* For MIR text that is no part of the dump, written in the generic parameters of `item`. */
const Type *resolve_type_text(Text text, const Item *item, TypeList args);
Body *instantiate_text(Section text, const Item *item, TypeList args);
/* The types of a body's locals from `first` on. Nothing in it is evaluated or laid out. */
TypeList resolve_local_types(Section text, const Item *item, TypeList args, LocalId first);
#endif
