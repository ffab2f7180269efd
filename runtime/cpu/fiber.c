/* `swapcontext` makes a system call at each switch, which costs fifty times what these instructions do. */
#include "runtime/cpu/fiber.h"
#include "runtime/cpu/memory.h"
#include <sys/mman.h>

/* `fiber_switch` keeps the callee-saved registers in a frame of FRAME_WORDS, and returns to the one at RETURN_WORD. */
#if defined(__x86_64__)
enum { FRAME_WORDS = 8, RETURN_WORD = 6 };
__asm__(".pushsection .text\n.globl fiber_switch\nfiber_switch:\n"
        "push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15\n"
        "mov %rsp, (%rdi); mov (%rsi), %rsp\n"
        "pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp; ret\n.popsection");
#elif defined(__aarch64__)
enum { FRAME_WORDS = 20, RETURN_WORD = 1 };
__asm__(".pushsection .text\n.balign 4\n.globl fiber_switch\nfiber_switch:\n"
        "stp x29, x30, [sp, -160]!; stp x19, x20, [sp, 16]; stp x21, x22, [sp, 32]; stp x23, x24, [sp, 48]\n"
        "stp x25, x26, [sp, 64]; stp x27, x28, [sp, 80]; stp d8, d9, [sp, 96]; stp d10, d11, [sp, 112]\n"
        "stp d12, d13, [sp, 128]; stp d14, d15, [sp, 144]\n"
        "mov x2, sp; str x2, [x0]; ldr x2, [x1]; mov sp, x2\n"
        "ldp x19, x20, [sp, 16]; ldp x21, x22, [sp, 32]; ldp x23, x24, [sp, 48]; ldp x25, x26, [sp, 64]\n"
        "ldp x27, x28, [sp, 80]; ldp d8, d9, [sp, 96]; ldp d10, d11, [sp, 112]; ldp d12, d13, [sp, 128]\n"
        "ldp d14, d15, [sp, 144]; ldp x29, x30, [sp], 160; ret\n.popsection");
#else
#error "the CPU device needs an x86-64 or AArch64 host"
#endif

enum { GUARD_SIZE = 64 << 10, STAGGER_STEP = 5 * 64, STAGGER_RANGE = 64 << 10 };

bool fiber_create(Fiber *fiber, size_t size, void (*start)(void)) {
    /* Stacks whose tops were aligned alike would all compete for the same few cache sets. */
    static size_t stagger;
    stagger = (stagger + STAGGER_STEP) % STAGGER_RANGE;
    char *guard = memory_map_pages(GUARD_SIZE + size + STAGGER_RANGE, SEEN_BY_BLOCK);
    if (!guard || mprotect(guard, GUARD_SIZE, PROT_NONE)) return false;
    uintptr_t *frame = (uintptr_t *)(guard + GUARD_SIZE + size / 16 * 16 + stagger) - FRAME_WORDS;
    frame[RETURN_WORD] = (uintptr_t)start;
    *fiber = (Fiber){frame, (uintptr_t)guard + GUARD_SIZE, size};
    return true;
}

bool fiber_overflows_at(const Fiber *fiber, uintptr_t address) {
    return address < fiber->bottom && fiber->bottom - address <= GUARD_SIZE;
}
