/* runtime/launch.h - One launch of one kernel, on either device. */
#ifndef MIRC_LAUNCH_H
#define MIRC_LAUNCH_H
#include "runtime/arguments/arguments.h"

enum { AXIS_COUNT = 3, WARP_SIZE = 32, BLOCK_THREAD_LIMIT = 1024, DEFAULT_HEAP_SIZE = 256 << 20 };

typedef struct {
    uint32_t along[AXIS_COUNT];
} Dimensions;

static inline uint64_t dimensions_volume(Dimensions size) {
    return (uint64_t)size.along[0] * size.along[1] * size.along[2];
}

typedef struct {
    const Signature *kernel;
    Arguments arguments;
    Dimensions grid, block;
    Dimensions cluster;     /* zero if none was asked for */
    uint64_t shared_memory; /* the dynamic part, in bytes */
    uint64_t stack_size;    /* of each thread; zero leaves it to the device */
    uint64_t heap_size;
} Launch;

/* A device that has loaded the kernel of a launch. A failure in any of these ends the process with its cause. */
typedef struct {
    uint64_t (*allocate)(const HostBuffer *buffer);
    void (*upload)(uint64_t address, const void *bytes, size_t size);
    void (*download)(void *bytes, uint64_t address, size_t size);
    /* `parameters` has the address of each PTX parameter's bytes. Returns the seconds that the kernel took. */
    double (*run)(const Launch *launch, void **parameters);
} Device;

typedef struct {
    double median, least; /* in seconds */
    unsigned runs;
} Timing;

/* Runs the kernel and leaves what it wrote in the writable buffers. Unless `timing` is NULL, the kernel then runs
 * again several times, on the same input and with its printing discarded. */
void launch_run(const Launch *launch, const Device *device, Timing *timing);

/* Of a clock that never goes back. */
double seconds_now(void);
#endif
