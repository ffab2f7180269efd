/* importer/passes/panics.h - Cuts a panic down to its cause, so that it reaches neither `core::fmt` nor a handler. */
#ifndef MIRC_PANICS_H
#define MIRC_PANICS_H
#include "importer/model/instance.h"

typedef enum {
    PANICS_STATIC,    /* every panic reports a fixed cause, with `{}` where an argument would stand */
    PANICS_FORMATTED, /* a panic that has arguments runs `core`'s code and reports the finished message */
    PANICS_HANDLED,   /* every panic runs `core`'s code and then the user's handler, which does more than stop */
} PanicMode;

PanicMode panic_mode(bool formats_arguments);

/* Turns each call that starts a panic, where the mode allows, into a call of the report with one `&str` operand.
 * Takes a body that is not yet simplified. The code that built the dropped operands is left dead. */
void prune_panics(Body *body, PanicMode mode);

/* Whether this is the report, `core::panicking::panic`, which then needs no body and must not be inlined. */
bool is_panic_report(const Instance *callee, PanicMode mode);
#endif
