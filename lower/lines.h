/* lower/lines.h - Source positions on instructions. Each of these does nothing under LINES_NONE. */
#ifndef MIRC_LINES_H
#define MIRC_LINES_H
#include "lower/lowering.h"

void lines_begin(Lowering *l);
/* For the frame's function. */
void lines_enter_function(Lowering *l);
/* Sets `frame.at` too. Code with no position, as the library's, is on line 0. */
void lines_move_to(Lowering *l, Location at);
void lines_finish(Lowering *l);
#endif
