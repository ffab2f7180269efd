/* runtime/cpu/operations.h - Replaces each GPU operation in a module by what it means on the CPU device. */
#ifndef MIRC_CPU_OPERATIONS_H
#define MIRC_CPU_OPERATIONS_H
#include "lower/lower.h"
#include "runtime/launch.h"

/* One that has no meaning here ends the launch, with its name, when a thread reaches it. */
void operations_replace(const Lowered *lowered, const Launch *launch);
#endif
