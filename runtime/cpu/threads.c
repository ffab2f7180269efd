#include "runtime/cpu/threads.h"
#include "runtime/cpu/fiber.h"
#include "runtime/cpu/warp.h"
#include "runtime/cpu/watch.h"
#include "runtime/cpu/workers.h"

/* The first stack is the only one of most kernels, so it can be generous. */
enum { FIRST_STACK_SIZE = 64 << 20, STACK_SIZE = 1 << 20 };
enum { POLLS_PER_TURN = 256, POLLS_WHEN_STUCK = 64 * POLLS_PER_TURN };

typedef struct {
    ThreadRegisters registers;
    Fiber *fiber;
    bool waits;
} Thread;

Registers registers;

static struct {
    KernelCall call;
    size_t stack_size;
    uint32_t count, started, waiting;
    ThreadRegisters fresh[BLOCK_THREAD_LIMIT];
    Thread stopped[BLOCK_THREAD_LIMIT];
    uint32_t ready[BLOCK_THREAD_LIMIT], first_ready, ready_count; /* a ring */
} block;

static struct {
    Fiber home, all[BLOCK_THREAD_LIMIT], *idle[BLOCK_THREAD_LIMIT], *running;
    uint32_t count, idle_count;
} fibers = {.running = &fibers.home};

const char *position_text(Dimensions position) {
    return format("(%u, %u, %u)", position.along[0], position.along[1], position.along[2]);
}

Dimensions position_in(Dimensions size, uint64_t number) {
    uint64_t row = number / size.along[0];
    return (Dimensions){
        {(uint32_t)(number % size.along[0]), (uint32_t)(row % size.along[1]), (uint32_t)(row / size.along[1])}};
}

void threads_prepare(const Launch *launch, KernelCall call) {
    block.call = call;
    block.stack_size = launch->stack_size;
    block.count = (uint32_t)dimensions_volume(launch->block);
    for (uint32_t i = 0; i < block.count; i++)
        block.fresh[i] = (ThreadRegisters){.position = position_in(launch->block, i), .number = i};
}

uint32_t threads_per_block(void) { return block.count; }

static void switch_to(Fiber *next) {
    Fiber *previous = fibers.running;
    fibers.running = next;
    if (next != previous) fiber_switch(previous, next);
}

static void run_next(void);

static _Noreturn void run_fresh_threads(void) {
    for (;;) {
        do {
            registers.thread = block.fresh[block.started++];
            block.call.run_thread(block.call.parameters);
        } while (block.started < block.count && !block.ready_count);
        fibers.idle[fibers.idle_count++] = fibers.running;
        run_next();
    }
}

static void start_fresh_threads(void) {
    if (!fibers.idle_count) {
        size_t usual = fibers.count ? STACK_SIZE : FIRST_STACK_SIZE;
        Fiber *fiber = &fibers.all[fibers.count++];
        if (!fiber_create(fiber, block.stack_size > usual ? block.stack_size : usual, run_fresh_threads))
            worker_fail("found no memory for another stack\nhelp: give a smaller --block or --stack-size");
        fibers.idle[fibers.idle_count++] = fiber;
    }
    switch_to(fibers.idle[--fibers.idle_count]);
}

/* Threads that have started go first, which keeps few stacks in use. */
static void run_next(void) {
    if (block.ready_count) {
        const Thread *next = &block.stopped[block.ready[block.first_ready++ % BLOCK_THREAD_LIMIT]];
        block.ready_count--;
        registers.thread = next->registers;
        switch_to(next->fiber);
    } else if (block.started < block.count) {
        start_fresh_threads();
    } else {
        switch_to(&fibers.home);
    }
}

uint32_t threads_resume(void) {
    run_next();
    return block.waiting;
}

uint32_t threads_run(void) {
    block.started = 0;
    return threads_resume();
}

static void stop_running_thread(void) {
    block.stopped[registers.thread.number] = (Thread){registers.thread, fibers.running, true};
    block.waiting++;
}

void thread_wait(void) {
    stop_running_thread();
    run_next();
}

void thread_wake(uint32_t number) {
    block.stopped[number].waits = false;
    block.waiting--;
    block.ready[(block.first_ready + block.ready_count++) % BLOCK_THREAD_LIMIT] = number;
}

uint64_t thread_poll(const Operands *operands __attribute__((unused))) {
    if (++registers.thread.polls % POLLS_PER_TURN) return 0;
    if (registers.thread.polls % POLLS_WHEN_STUCK == 0) {
        warps_converge();
        worker_note_spinning();
    }
    stop_running_thread();
    thread_wake(registers.thread.number);
    if (block.started < block.count)
        start_fresh_threads();
    else
        run_next();
    return 0;
}

void threads_fail_to_meet(uint32_t waiter, uint32_t absentee, const char *meeting, const char *remedy) {
    const Thread *other = &block.stopped[absentee];
    Location at = watch_location(other->registers.site);
    const char *fate = !other->waits ? "has returned"
                       : at.file     ? format("waits at %s:%u:%u", at.file, at.line, at.column)
                                     : "waits elsewhere";
    const char *position = position_text(block.fresh[absentee].position);
    registers.thread = block.stopped[waiter].registers;
    worker_fail("waits at %s that thread %s never reaches\nnote: thread %s %s\nhelp: %s", meeting, position, position,
                fate, remedy);
}

size_t thread_overflowed_stack(uintptr_t address) {
    return fiber_overflows_at(fibers.running, address) ? fibers.running->size : 0;
}
