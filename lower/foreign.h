/* lower/foreign.h - Calls of functions that an `extern` block declares and no crate defines. */
#ifndef MIRC_FOREIGN_H
#define MIRC_FOREIGN_H
#include "lower/calls.h"

void lower_foreign_call(Lowering *l, const Call *call);
/* Whether other threads take part in a call of it. */
bool foreign_is_convergent(const Item *item);
#endif
