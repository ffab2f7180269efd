/* emit/transform/streams.h - The accesses of an innermost loop, grouped by the moving pointer that serves them. */
#ifndef MIRC_STREAMS_H
#define MIRC_STREAMS_H
#include "emit/analysis/loops.h"
#include "emit/analysis/range.h"

typedef struct {
    Polynomial start, step; /* in bytes; `start` has no constant */
    bool can_widen;         /* neighbouring accesses would merge if `start` were known to be aligned */
} Stream;

typedef struct {
    LLVMValueRef instruction;
    uint32_t stream;
    int64_t offset;
    bool is_early; /* a load that may be issued before earlier iterations have run */
} StreamAccess;

typedef struct {
    VEC(Stream) streams;
    VEC(StreamAccess) accesses;
} Streams;

Streams find_streams(Nest *nest);
/* The index of the one that differs from the address by a constant, or their count. */
uint32_t find_stream(const Streams *streams, const Affine *address);
/* Sets `is_early`. If the loop can end before its count, the pretest must show that such a load stays in its slice. */
void choose_early_loads(Streams *streams, Nest *nest, const LoopBody *body, bool ends_early);
/* Sets `can_widen`, for `width` iterations at a time. Returns whether any stream can. */
bool choose_wide_streams(Streams *streams, const Nest *nest, unsigned width);
#endif
