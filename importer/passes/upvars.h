/* importer/passes/upvars.h - Closure upvar typing: the one place that knows where a closure keeps its captures. */
#ifndef MIRC_UPVARS_H
#define MIRC_UPVARS_H
#include "importer/model/type.h"

/* Of a closure, async closure or coroutine: the fields of its last generic argument, which must be a tuple. */
TypeList closure_upvar_types(const Type *closure);
#endif
