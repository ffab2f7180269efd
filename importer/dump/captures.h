/* importer/dump/captures.h - The operands that rustc leaves out when it prints a closure or a coroutine being made.
 * It prints one for each captured variable, but `move || p.x + p.y` captures two places of one. */
#ifndef MIRC_CAPTURES_H
#define MIRC_CAPTURES_H
#include "support/text.h"

/* Writes a line "ORDINAL bbN INDEX: (OPERAND, ..)" for each statement that is printed short.
 * Returns false if some need `stable_mir`, the output of -Zunpretty=stable-mir, and that is empty or lacks them. */
bool captures_find(Text mir, Text stable_mir, Text *captures);
#endif
