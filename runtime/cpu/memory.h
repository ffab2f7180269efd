/* runtime/cpu/memory.h - Regions of memory that lie gigabytes apart, so that an access outside one faults.
 * A region starts a page, but may end inside one. So code that is about to touch the byte at an address first reads
 * the one `memory_slack[address >> GRANULE_BITS]` further on, which exists exactly if the address is not past the end.
 */
#ifndef MIRC_CPU_MEMORY_H
#define MIRC_CPU_MEMORY_H
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { GRANULE_BITS = 32, GRANULE_COUNT = 1 << 16 };
extern uint16_t memory_slack[GRANULE_COUNT];

typedef enum { SEEN_BY_GRID, SEEN_BY_BLOCK } Visibility;

/* Zeroed. `name` is as a message shows it, quotes included. */
void *memory_map(const char *name, uint64_t count, uint64_t element_size, Visibility visibility);
/* Zeroed pages anywhere, which cost nothing until they are touched. NULL if there is no room. */
void *memory_map_pages(size_t size, Visibility visibility);

/* Where an address that faulted lies, as "past the end of `out`: ...". */
const char *memory_describe_fault(uintptr_t address);
#endif
