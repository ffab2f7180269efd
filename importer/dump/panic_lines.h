/* importer/dump/panic_lines.h - The user's line for `panic!` and its like, to which MIR gives a line inside `core`. */
#ifndef MIRC_PANIC_LINES_H
#define MIRC_PANIC_LINES_H
#include "support/process.h"

/* Rewrites the span comment of each such call. `rustc` made the text, so it knows where the source is. */
Text panic_lines_restore(Text mir, const Command *rustc);
#endif
