/* emit/transform/pointers.h - Pointers that step with a loop, each in place of a product and two sums. */
#ifndef MIRC_POINTERS_H
#define MIRC_POINTERS_H
#include "emit/transform/streams.h"

/* Gives one to each stream of the loop. Returns whether it has any. */
bool step_pointers(const Flow *flow, const Loop *loop);
void step_pointers_from(const Loop *loop, const Streams *streams, const LLVMValueRef *starts);

/* Where a stream starts. If that moves evenly with the loop around, it gets a pointer there. */
LLVMValueRef build_stream_start(const Flow *flow, const Loop *loop, const Streams *streams, uint32_t stream);
/* Whether no stream's start is known to move with the loop around by a step that may change its alignment. */
bool has_steady_alignment(const Flow *flow, const Loop *loop, const Streams *streams);
#endif
