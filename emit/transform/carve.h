/* emit/transform/carve.h - Gives the regular stretches of an irregular loop a loop each. */
#ifndef MIRC_CARVE_H
#define MIRC_CARVE_H
#include "emit/analysis/flow.h"
#include "emit/transform/transform.h"

/* The loop is simple and in closed SSA form. Returns whether anything changed. */
bool carve_loop(Flow *flow, const Loop *loop, Growth *growth);
#endif
