/* Chunks come in powers of two and keep their size for good, so the heap reserves several times its limit. */
#include "runtime/cpu/heap.h"
#include "runtime/cpu/memory.h"
#include "runtime/cpu/workers.h"
#include <sched.h>
#include <stdatomic.h>

enum { SIZE_CLASS_COUNT = 64, RESERVE_FACTOR = 4 };

typedef struct Chunk {
    uint64_t size;           /* as asked for, with this header */
    struct Chunk *next_free; /* the chunk itself while it is in use */
} Chunk;

typedef struct {
    atomic_flag lock;
    uint64_t carved, in_use;
    Chunk *free_lists[SIZE_CLASS_COUNT];
} Heap;

static Heap *heap;
static char *space;
static uint64_t limit;

void heap_create(uint64_t size) {
    if (heap) return;
    limit = size;
    heap = memory_map("the heap's records", 1, sizeof *heap, SEEN_BY_GRID);
    space = memory_map("the heap (--heap-size)", RESERVE_FACTOR * size, 1, SEEN_BY_GRID);
}

void heap_clear(void) {
    if (heap) *heap = (Heap){.lock = ATOMIC_FLAG_INIT};
}

static void lock(void) {
    while (atomic_flag_test_and_set(&heap->lock)) sched_yield();
}

static unsigned size_class(uint64_t size) { return 64 - (unsigned)__builtin_clzll(size - 1); }

static Chunk *take_chunk(uint64_t size) {
    Chunk **list = &heap->free_lists[size_class(size)], *chunk = *list;
    uint64_t room = (uint64_t)1 << size_class(size);
    if (size > limit - heap->in_use || (!chunk && room > RESERVE_FACTOR * limit - heap->carved)) return NULL;
    if (chunk) {
        *list = chunk->next_free;
    } else {
        chunk = (Chunk *)(space + heap->carved);
        heap->carved += room;
    }
    heap->in_use += size;
    *chunk = (Chunk){size, chunk};
    return chunk;
}

uint64_t heap_allocate(const Operands *operands) {
    if (operands->bits[0] > limit) return 0;
    lock();
    Chunk *chunk = take_chunk(operands->bits[0] + sizeof *chunk);
    atomic_flag_clear(&heap->lock);
    return chunk ? (uintptr_t)(chunk + 1) : 0;
}

uint64_t heap_free(const Operands *operands) {
    if (!operands->bits[0]) return 0;
    uint64_t offset = operands->bits[0] - sizeof(Chunk) - (uintptr_t)space;
    lock();
    Chunk *chunk = offset < heap->carved && offset % sizeof(Chunk) == 0 ? (Chunk *)(space + offset) : NULL;
    bool is_allocated = chunk && chunk->next_free == chunk;
    if (is_allocated) {
        Chunk **list = &heap->free_lists[size_class(chunk->size)];
        heap->in_use -= chunk->size;
        chunk->next_free = *list;
        *list = chunk;
    }
    atomic_flag_clear(&heap->lock);
    if (!is_allocated) worker_fail("freed memory that was not allocated, or was already freed");
    return 0;
}
