/* emit/optimize.h - Makes a lowered module fast. Checks are moved and merged, but a launch panics exactly if it did. */
#ifndef MIRC_OPTIMIZE_H
#define MIRC_OPTIMIZE_H
#include "lower/lower.h"

/* The part of optimization that serves both devices, at a `level` from 0 to 3. Panic markers stay in place. */
void optimize_module(LLVMModuleRef module, unsigned level);

/* Optimizes the module and expands its panics, which leaves it ready for the CPU device. */
void optimize_for_cpu(const Lowered *lowered, unsigned level);
#endif
