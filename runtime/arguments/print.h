/* runtime/arguments/print.h - Buffers as text, in the style of Rust's `Debug`. */
#ifndef MIRC_ARGUMENT_PRINT_H
#define MIRC_ARGUMENT_PRINT_H
#include "runtime/arguments/arguments.h"
#include <stdio.h>

/* One line: `out = [1, 2, 3]`. If `shortens`, only the two ends of a long list are shown. */
void host_buffer_print(FILE *stream, const HostBuffer *buffer, bool shortens);
#endif
