#include "importer/passes/upvars.h"

TypeList closure_upvar_types(const Type *closure) {
    TypeList args = closure->args;
    const Type *captures = args.count ? args.items[args.count - 1] : NULL;
    if (!captures || captures->kind != TYPE_TUPLE)
        fatal("the captures of `%s` are %s, but must be a tuple\n"
              "help: end the closure's type with `upvar_tys=(..)`, or compile its source instead",
              item_path(closure->item), captures ? format("`%s`", type_name(captures)) : "not given");
    return captures->args;
}
