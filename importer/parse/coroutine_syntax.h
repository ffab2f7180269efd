/* importer/parse/coroutine_syntax.h - Reads a crate's `coroutines` supplement: what `-Zdump-mir` writes for
 * `coroutine_resume` and `coroutine_drop`, one file after another. */
#ifndef MIRC_COROUTINE_SYNTAX_H
#define MIRC_COROUTINE_SYNTAX_H
#include "importer/model/crate_text.h"

typedef struct {
    VEC(uint32_t) saved; /* for each field, which saved local it is */
} CoroutineState;

typedef struct {
    VEC(Text) saved_types; /* an empty one is never read or written */
    VEC(CoroutineState) states;
    const bool *conflicts; /* at [a * saved_types.count + b]: whether both saved locals can be live at once */
    Section drop_body;
} CoroutineSyntax;

/* `header` is that of the coroutine's body. `is_consuming` picks, of an async closure's two coroutines, the one that
 * owns the captures. NULL if the supplement has no such coroutine. */
const CoroutineSyntax *coroutine_syntax(const Section *supplement, Text header, bool is_consuming);
#endif
