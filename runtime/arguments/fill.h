/* runtime/arguments/fill.h - Made-up elements, and the check of elements that were not spelled out. */
#ifndef MIRC_ARGUMENT_FILL_H
#define MIRC_ARGUMENT_FILL_H
#include "runtime/arguments/arguments.h"

typedef enum { FILL_ZEROS, FILL_IOTA, FILL_RANDOM } FillKind;

/* Fills a zeroed buffer. Random numbers depend on the buffer's name alone, so every run and device sees the same. */
void host_buffer_fill(HostBuffer *buffer, FillKind kind);
/* Whether all its elements are valid, as a null reference or a `bool` of 2 is not. */
bool host_buffer_is_valid(const HostBuffer *buffer);
#endif
