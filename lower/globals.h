/* lower/globals.h - Constants, and the variables that hold statics and constant memory. */
#ifndef MIRC_GLOBALS_H
#define MIRC_GLOBALS_H
#include "lower/places.h"

Value lower_constant(Lowering *l, const Constant *constant);
/* The bytes of a constant `&str`, or of the string that two LLVM constants describe. `start` is NULL if unknown. */
Text constant_text(const Constant *constant);
Text value_text(Lowering *l, Value string);
#endif
