#include "support/scratch.h"
#include "support/arena.h"
#include <string.h>

enum { ALIGNMENT = 16, SMALLEST_BLOCK = 512 << 10 };

typedef struct ScratchBlock {
    struct ScratchBlock *next;
    char *bytes;
    size_t size;
} ScratchBlock;

static ScratchBlock empty_block;
static ScratchMark top = {&empty_block, 0};

ScratchMark scratch_mark(void) { return top; }

void scratch_release(ScratchMark mark) { top = mark; }

static ScratchBlock *next_block(ScratchBlock *full, size_t needed) {
    if (!full->next) {
        full->next = NEW(ScratchBlock);
        full->next->size = (2 * (full->size + needed)) + SMALLEST_BLOCK;
        full->next->bytes = arena_alloc(full->next->size);
    }
    return full->next;
}

void *scratch_alloc(size_t size) {
    size = (size + ALIGNMENT - 1) & ~(size_t)(ALIGNMENT - 1);
    while (top.used + size >= top.block->size) top = (ScratchMark){next_block(top.block, size), 0};
    top.used += size;
    return memset(top.block->bytes + top.used - size, 0, size);
}
