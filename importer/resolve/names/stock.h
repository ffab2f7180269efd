/* importer/resolve/names/stock.h - Reads what plain `rustc --emit=mir` prints: paths of the host's `std`, paths trimmed
 * to a unique name, closures named by their span, and calls of functions that nothing declares. */
#ifndef MIRC_STOCK_H
#define MIRC_STOCK_H
#include "importer/resolve/names/definitions.h"

/* For a path that means nothing as it stands. */
Found find_in_stock_dump(Scope *scope, const Syntax *path, Namespace space);
/* Refuses a member that the dump may define itself, for a type or trait whose path was trimmed. */
void refuse_own_member(Scope *scope, const Syntax *owner, Text member);
const Type *spanned_closure(Scope *scope, const Syntax *closure);
#endif
