#include "support/heap.h"
#include "support/diagnostic.h"
#include <malloc.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum { HUGE_PAGE = 2 << 20, MALLOC_STEP = 64 << 20, LARGEST_FROM_HEAP = 16 << 20 };

static char *align_to_huge_page(char *address) { return address + (-(uintptr_t)address & (HUGE_PAGE - 1)); }

void *heap_fresh_pages(size_t size) {
    char *pages = size > SIZE_MAX - HUGE_PAGE
                      ? MAP_FAILED
                      : mmap(NULL, size + HUGE_PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED) fatal("out of memory");
    pages = align_to_huge_page(pages);
    madvise(pages, size, MADV_HUGEPAGE);
    return pages;
}

/* LLVM uses `malloc`, first of all in its own constructors. */
__attribute__((constructor(101))) static void prepare_malloc(void) {
    mallopt(M_ARENA_MAX, 1);
    mallopt(M_TOP_PAD, MALLOC_STEP);
    mallopt(M_MMAP_THRESHOLD, LARGEST_FROM_HEAP);
    /* This grows the heap by a step, and is kept so that what follows starts at a huge page. */
    static void *volatile filler;
    char *end = sbrk(0);
    char *start = align_to_huge_page(end + (1 << 20));
    filler = malloc((size_t)(start - end));
    if (filler && (char *)sbrk(0) > start) madvise(start, (size_t)((char *)sbrk(0) - start), MADV_HUGEPAGE);
}
