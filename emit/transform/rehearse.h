/* emit/transform/rehearse.h - A run through a loop that only counts and checks.
 * A loop with a barrier cannot have a second copy for some threads. But those may rehearse it, panic where it would,
 * and otherwise join the others in the loop without checks. */
#ifndef MIRC_REHEARSE_H
#define MIRC_REHEARSE_H
#include "emit/transform/copier.h"

typedef struct {
    const Flow *flow;
    const Loop *loop;
    Map unknown; /* the values that a rehearsal does not compute */
} Rehearsal;

/* Returns false if the rehearsal could not tell how the loop goes, or make each of its checks. */
bool plan_rehearsal(Rehearsal *rehearsal, const Flow *flow, const Loop *loop);
/* It ends in the loop's preheader. */
void build_rehearsal(const Rehearsal *rehearsal, Copier *copier);
#endif
