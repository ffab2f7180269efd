/* importer/passes/validate.h - Refuses MIR that is ill-typed, as hand-written or damaged MIR can be, so that no later
 * stage has to doubt a type. */
#ifndef MIRC_VALIDATE_H
#define MIRC_VALIDATE_H
#include "importer/model/instance.h"

/* Everything but the calls of functions that have bodies. */
void validate_body(const Body *body);
/* A call of the function with that body. */
void validate_call(const Terminator *call, const Body *callee);
#endif
