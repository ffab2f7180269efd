/* runtime/cpu/threads.h - The threads of the block that this worker runs, one at a time.
 * A stack runs thread after thread. Only when one must wait does it keep the stack, and another takes the rest. */
#ifndef MIRC_CPU_THREADS_H
#define MIRC_CPU_THREADS_H
#include "runtime/cpu/operands.h"
#include "runtime/launch.h"

typedef struct {
    Dimensions position;
    uint32_t number; /* counted along x first */
    uint32_t site;   /* see watch.h */
    uint32_t polls;
} ThreadRegisters;

/* Compiled code reads and writes these in place. */
typedef struct {
    ThreadRegisters thread;
    Dimensions block;
} Registers;
extern Registers registers;

typedef struct {
    void (*run_thread)(void **parameters);
    void **parameters;
} KernelCall;

void threads_prepare(const Launch *launch, KernelCall call);
uint32_t threads_per_block(void);
/* Runs the block at `registers.block` until no thread can go on. Returns how many wait; if some have since been woken,
 * `threads_resume` goes on in the same way. */
uint32_t threads_run(void);
uint32_t threads_resume(void);

/* Stops the running thread until another wakes it. */
void thread_wait(void);
void thread_wake(uint32_t number);
/* Lets the other threads run if this one has often read memory that they may be meant to change. */
Operation thread_poll;

/* Reports that `waiter` waits at `meeting`, such as "a barrier", to which `absentee` will never come. */
_Noreturn void threads_fail_to_meet(uint32_t waiter, uint32_t absentee, const char *meeting, const char *remedy);
/* The size of the running thread's stack if a fault at `address` means that it is full; else zero. */
size_t thread_overflowed_stack(uintptr_t address);
/* As "(3, 0, 0)". */
const char *position_text(Dimensions position);
Dimensions position_in(Dimensions size, uint64_t number);
#endif
