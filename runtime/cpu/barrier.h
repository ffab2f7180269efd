/* runtime/cpu/barrier.h - Barriers for all the threads of a block. */
#ifndef MIRC_CPU_BARRIER_H
#define MIRC_CPU_BARRIER_H
#include "runtime/cpu/operands.h"

typedef enum { BARRIER_SYNC, BARRIER_COUNT, BARRIER_ALL, BARRIER_ANY } BarrierVariant;

/* The operands are the barrier's number and, but for BARRIER_SYNC, a predicate. */
Operation barrier_wait;
/* For when no thread can go on: reports a barrier at which some wait. */
_Noreturn void barrier_fail(void);
#endif
