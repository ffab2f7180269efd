#include "runtime/cpu/cpu.h"
#include "runtime/cpu/heap.h"
#include "runtime/cpu/jit.h"
#include "runtime/cpu/memory.h"
#include "runtime/cpu/operations.h"
#include "runtime/cpu/retarget.h"
#include "runtime/cpu/watch.h"
#include "runtime/cpu/workers.h"
#include <string.h>

/* For fewer threads, better code would save less time than it takes to make. */
enum { THREADS_WORTH_OPTIMIZING = 1024 };

static HostProgram program;

static uint64_t allocate(const HostBuffer *buffer) {
    return (uintptr_t)memory_map(format("`%s`", buffer->name), buffer->count, buffer->element->size, SEEN_BY_GRID);
}

static void upload(uint64_t address, const void *bytes, size_t size) {
    memcpy((void *)(uintptr_t)address, bytes, size);
}
static void download(void *bytes, uint64_t address, size_t size) { memcpy(bytes, (void *)(uintptr_t)address, size); }

static double run(const Launch *launch, void **parameters) {
    program.initialize();
    heap_clear();
    return workers_run(launch, (KernelCall){program.run_thread, parameters});
}

const Device *cpu_load(const Launch *launch, const Lowered *lowered) {
    LLVMModuleRef module = lowered->module;
    uint128 threads = (uint128)dimensions_volume(launch->grid) * dimensions_volume(launch->block);
    retarget_kernel(module, launch);
    watch_module(module);
    operations_replace(lowered, launch);
    retarget_variables(module, launch);
    program = jit_compile(module, threads >= THREADS_WORTH_OPTIMIZING);
    static const Device device = {allocate, upload, download, run};
    return &device;
}
