/* runtime/cpu/warp.h - Operations in which the lanes of a warp meet. */
#ifndef MIRC_CPU_WARP_H
#define MIRC_CPU_WARP_H
#include "runtime/cpu/operands.h"
#include <stdbool.h>

typedef enum {
    SHUFFLE_INDEX,
    SHUFFLE_UP,
    SHUFFLE_DOWN,
    SHUFFLE_XOR,
    VOTE_ALL,
    VOTE_ANY,
    VOTE_UNIFORM,
    VOTE_BALLOT,
    MATCH_ANY,
    MATCH_ALL,
    WARP_ELECT,
    WARP_SYNC,
    REDUCE_ADD,
    REDUCE_AND,
    REDUCE_OR,
    REDUCE_XOR,
    REDUCE_MIN,
    REDUCE_MAX,
    REDUCE_UNSIGNED_MIN,
    REDUCE_UNSIGNED_MAX,
    WARP_ACTIVE_MASK,
} WarpVariant;

/* The operands are those of LLVM's intrinsic. */
Operation warp_meet;
/* Waits for the lanes that may yet come to the same call. */
Operation warp_active_mask;

/* Stops waiting for more lanes at the earliest `warp_active_mask` of each warp. Returns whether any lane was there. */
bool warps_converge(void);
/* For when no thread can go on: reports a meeting at which lanes wait, if there is one. */
void warps_fail(void);
#endif
