/* importer/resolve/layout/coroutine.h - The states of a coroutine, from its crate's supplement. */
#ifndef MIRC_COROUTINE_H
#define MIRC_COROUTINE_H
#include "importer/model/mir.h"
#include "importer/parse/coroutine_syntax.h"

typedef struct {
    TypeList saved_types;
    VEC(CoroutineState) states;
    const bool *conflicts; /* at [a * saved_types.count + b]: whether both saved locals can be live at once */
} CoroutineStates;

const CoroutineStates *coroutine_states(const Type *coroutine);
/* The body of its drop glue, fn(*mut coroutine). */
Body *coroutine_drop_body(const Type *coroutine);
#endif
