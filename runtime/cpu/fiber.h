/* runtime/cpu/fiber.h - Stacks to switch between. */
#ifndef MIRC_CPU_FIBER_H
#define MIRC_CPU_FIBER_H
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A zeroed one stands for the stack that the process started on. */
typedef struct {
    void *saved; /* its stack pointer, while another runs */
    uintptr_t bottom;
    size_t size;
} Fiber;

/* `start` runs when the fiber is first switched to, and never returns. Returns false if there is no room. */
bool fiber_create(Fiber *fiber, size_t size, void (*start)(void));
/* Returns when some fiber switches back to `from`, which is the one that runs. */
void fiber_switch(Fiber *from, Fiber *to);
/* Whether a fault at `address` means that the stack is full. */
bool fiber_overflows_at(const Fiber *fiber, uintptr_t address);
#endif
