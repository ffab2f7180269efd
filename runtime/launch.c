#include "runtime/launch.h"
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

enum { FEWEST_RUNS = 3, MOST_RUNS = 101 };
static const double timing_seconds = 1;

double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static void **parameter_addresses(const Launch *launch) {
    VEC(void *) addresses = {0};
    for (uint32_t i = 0; i < launch->kernel->parameters.count; i++)
        vec_each (offset, &launch->kernel->parameters.items[i].pieces)
            vec_push(&addresses, launch->arguments.parameters.items[i]->bytes + *offset);
    return addresses.items;
}

static void upload(const Device *device, const HostBuffer *buffer) {
    device->upload(buffer->address, buffer->bytes, host_buffer_size(buffer));
}

/* Returns a descriptor for the standard output as it was. */
static int silence_output(void) {
    fflush(stdout);
    int kept = dup(STDOUT_FILENO), nowhere = open("/dev/null", O_WRONLY);
    dup2(nowhere, STDOUT_FILENO);
    close(nowhere);
    return kept;
}

static void restore_output(int kept) {
    fflush(stdout);
    dup2(kept, STDOUT_FILENO);
    close(kept);
}

static int compare_seconds(const void *left, const void *right) {
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

static Timing time_runs(const Launch *launch, const Device *device, void **parameters) {
    double seconds[MOST_RUNS], deadline = seconds_now() + timing_seconds;
    unsigned runs = 0;
    int output = silence_output();
    while (runs < FEWEST_RUNS || runs % 2 == 0 || (runs < MOST_RUNS && seconds_now() < deadline)) {
        vec_each (buffer, &launch->arguments.buffers)
            if ((*buffer)->is_writable) upload(device, *buffer);
        seconds[runs++] = device->run(launch, parameters);
    }
    restore_output(output);
    qsort(seconds, runs, sizeof *seconds, compare_seconds);
    return (Timing){seconds[runs / 2], seconds[0], runs};
}

void launch_run(const Launch *launch, const Device *device, Timing *timing) {
    const Arguments *arguments = &launch->arguments;
    vec_each (buffer, &arguments->buffers) (*buffer)->address = device->allocate(*buffer);
    vec_each (patch, &arguments->patches)
        bits_store(patch->holder->bytes + patch->offset, sizeof(uint64_t), patch->target->address);
    vec_each (buffer, &arguments->buffers) upload(device, *buffer);
    vec_each (constant, &arguments->constants)
        if ((*constant)->address) upload(device, *constant);

    void **parameters = parameter_addresses(launch);
    device->run(launch, parameters);

    uint8_t **results = NEW_ARRAY(uint8_t *, arguments->buffers.count);
    for (uint32_t i = 0; i < arguments->buffers.count; i++) {
        const HostBuffer *buffer = arguments->buffers.items[i];
        results[i] = buffer->is_writable && timing ? arena_alloc(host_buffer_size(buffer)) : buffer->bytes;
        if (buffer->is_writable) device->download(results[i], buffer->address, host_buffer_size(buffer));
    }
    if (timing) *timing = time_runs(launch, device, parameters);
    for (uint32_t i = 0; i < arguments->buffers.count; i++) arguments->buffers.items[i]->bytes = results[i];
}
