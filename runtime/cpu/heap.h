/* runtime/cpu/heap.h - `malloc` and `free`, over memory that every block sees. */
#ifndef MIRC_CPU_HEAP_H
#define MIRC_CPU_HEAP_H
#include "runtime/cpu/operands.h"

/* At most `size` bytes can be in use at once. Only the first call acts. */
void heap_create(uint64_t size);
/* Frees everything, between launches. */
void heap_clear(void);

Operation heap_allocate, heap_free;
#endif
