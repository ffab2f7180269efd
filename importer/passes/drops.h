/* importer/passes/drops.h - Terminating-drop proof: a drop is erased only if it does nothing visible and returns. */
#ifndef MIRC_DROPS_H
#define MIRC_DROPS_H
#include "importer/model/mir.h"

/* Turns each drop terminator and each call of `drop_in_place` into a goto where the proof holds, and into a call of the
 * drop glue where it does not. Collection and lowering see only that result. */
void resolve_drops(Body *body);
#endif
