/* runtime/cpu/cpu.h - The CPU device: the module that a GPU would run, compiled for the host.
 *
 *   retarget, operations, watch, jit   turn the module into host code that says where it is
 *   workers                            share out the blocks among processes, one to a core
 *   threads, fiber                     run a block's threads in turn, on more stacks only if some must wait
 *   barrier, warp, library, heap       what the GPU's operations mean
 *   memory                             buffers with nothing after their end
 *
 * Workers are processes so that a block's shared memory, stacks and registers are plain private memory at the same
 * address in each, and so that no kernel, however wrong, can harm mirc. */
#ifndef MIRC_CPU_H
#define MIRC_CPU_H
#include "lower/lower.h"
#include "runtime/launch.h"

/* Uses up the module, whose panics have been expanded. Call it once. */
const Device *cpu_load(const Launch *launch, const Lowered *lowered);
#endif
