/* importer/parse/coroutine_syntax.h - Reads a crate's `coroutines` supplement: what `-Zdump-mir` writes for
 * `coroutine_resume` and `coroutine_drop`, one file after another. */
#ifndef MIRC_COROUTINE_SYNTAX_H
#define MIRC_COROUTINE_SYNTAX_H
#include "importer/model/crate_text.h"

typedef struct {
    VEC(uint32_t) saved; /* for each field, which saved local it is */
} CoroutineState;

typedef struct {
    uint32_t saved_count;
    VEC(CoroutineState) states;
    const bool *conflicts; /* at [a * saved_count + b]: whether both saved locals can be live at once */
    /* The layout spells types in a debugging form that cannot be read back. So this is the coroutine's body with each
     * saved local a plain one again, numbered from `first_saved`: its places say the types. */
    Section typed_body;
    uint32_t first_saved;
    Section drop_body;
} CoroutineSyntax;

/* `header` is that of the coroutine's body. NULL if the supplement has no such coroutine. */
const CoroutineSyntax *coroutine_syntax(const Section *supplement, Text header);
#endif
