#include "runtime/cpu/memory.h"
#include "importer/resolve/layout/layout.h"
#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* Linux leaves these granules free, and so does AddressSanitizer. Each region has a margin on both sides. */
enum { FIRST_GRANULE = 0x1100, END_GRANULE = 0x5000, MARGIN_GRANULES = 2 };

typedef struct {
    const char *name;
    uintptr_t start;
    uint64_t count, element_size;
    uint64_t end_granule; /* of its margin */
} Region;

uint16_t memory_slack[GRANULE_COUNT];
static VEC(Region) regions;

static void *map(uintptr_t address, size_t size, Visibility visibility) {
    int flags = MAP_ANONYMOUS | MAP_NORESERVE | (visibility == SEEN_BY_GRID ? MAP_SHARED : MAP_PRIVATE);
    void *pages =
        mmap((void *)address, size, PROT_READ | PROT_WRITE, flags | (address ? MAP_FIXED_NOREPLACE : 0), -1, 0);
    return pages == MAP_FAILED ? NULL : pages;
}

void *memory_map_pages(size_t size, Visibility visibility) { return map(0, size, visibility); }

void *memory_map(const char *name, uint64_t count, uint64_t element_size, Visibility visibility) {
    uint64_t size = count * element_size, mapped = align_up(size, (uint64_t)sysconf(_SC_PAGESIZE));
    uint64_t first = (regions.count ? vec_last(&regions).end_granule : FIRST_GRANULE) + MARGIN_GRANULES;
    Region region = {name, first << GRANULE_BITS, count, element_size,
                     first + (size >> GRANULE_BITS) + MARGIN_GRANULES};
    if (region.end_granule > END_GRANULE)
        fatal("the CPU device has no room for %s after %u other buffers\nhelp: join them into fewer", name,
              regions.count);
    if (mapped && !map(region.start, mapped, visibility))
        fatal("the CPU device cannot allocate %" PRIu64 " bytes for %s: %s", size, name, strerror(errno));
    for (uint64_t granule = first; granule < region.end_granule; granule++)
        memory_slack[granule] = (uint16_t)(mapped - size);
    vec_push(&regions, region);
    return (void *)region.start;
}

const char *memory_describe_fault(uintptr_t address) {
    uint64_t granule = address >> GRANULE_BITS;
    vec_each (region, &regions) {
        if (granule < FIRST_GRANULE || granule >= region->end_granule) continue;
        if (address < region->start) return format("before the start of %s", region->name);
        uint64_t offset = address - memory_slack[granule] - region->start;
        if (region->element_size <= 1)
            return format("past the end of %s: byte %" PRIu64 ", but the length is %" PRIu64, region->name, offset,
                          region->count * region->element_size);
        return format("past the end of %s: element %" PRIu64 ", but the length is %" PRIu64, region->name,
                      offset / region->element_size, region->count);
    }
    if (address < (uintptr_t)sysconf(_SC_PAGESIZE)) return "through a null or dangling pointer";
    return format("at %#" PRIxPTR ", where it may not", address);
}
