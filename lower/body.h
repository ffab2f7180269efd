/* lower/body.h - The blocks of a function. */
#ifndef MIRC_BODY_H
#define MIRC_BODY_H
#include "lower/places.h"

/* Makes a frame for the function, and puts the builder in its entry block. */
void begin_function(Lowering *l, const Instance *instance, LLVMValueRef function);
/* `parameters` is as `receive_parameters` gives it. One in memory is the function's own, and fully aligned. */
void lower_body(Lowering *l, const Value *parameters);
#endif
