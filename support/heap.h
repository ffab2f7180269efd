/* support/heap.h - Fresh memory in huge pages. A compilation is so short that faulting in small ones takes a third. */
#ifndef MIRC_HEAP_H
#define MIRC_HEAP_H
#include <stddef.h>

/* Zeroed, and never given back. Ends the process if memory runs out. */
void *heap_fresh_pages(size_t size) __attribute__((returns_nonnull));
#endif
