/* importer/passes/destinations.h - Destination preparation: where a result lands is settled before the callee runs.
 * Each index and the last pointer on the way to the destination of a call or an `asm!` output is copied to a new local,
 * which nothing else can change. The place keeps its fields, and so its type and its alignment. */
#ifndef MIRC_DESTINATIONS_H
#define MIRC_DESTINATIONS_H
#include "importer/model/mir.h"

void prepare_destinations(Body *body);
#endif
