#include "runtime/gpu/gpu.h"
#include "runtime/gpu/driver.h"
#include <inttypes.h>
#include <stdio.h>

enum { ERROR_LOG_SIZE = 4096, DEFAULT_STACK_SIZE = 64 << 10, PRINTF_BUFFER_SIZE = 64 << 20 };

static struct {
    int device;
    CudaHandle kernel, started, ended;
} gpu;

static void check(CudaResult result, const char *action) {
    if (result) fatal("the GPU failed to %s: %s", action, cuda_describe(result));
}

const char *gpu_find(void) {
    const char *obstacle = cuda_load();
    if (obstacle) return obstacle;
    CudaResult result = cuda.cuInit(0);
    if (!result) result = cuda.cuDeviceGet(&gpu.device, 0);
    return result ? cuda_describe(result) : NULL;
}

static unsigned device_attribute(int attribute) {
    int value = 0;
    check(cuda.cuDeviceGetAttribute(&value, attribute, gpu.device), "describe itself");
    return (unsigned)value;
}

unsigned gpu_capability(void) { return 10 * device_attribute(CUDA_DEVICE_MAJOR) + device_attribute(CUDA_DEVICE_MINOR); }

/* The driver sets a stack aside for every thread that the GPU can hold, so they may take a quarter of its memory. */
static size_t default_stack_size(void) {
    size_t free_memory = 0, total = 0;
    check(cuda.cuMemGetInfo_v2(&free_memory, &total), "describe its memory");
    size_t threads =
        device_attribute(CUDA_DEVICE_MULTIPROCESSORS) * device_attribute(CUDA_DEVICE_THREADS_PER_MULTIPROCESSOR);
    size_t affordable = free_memory / 4 / threads / 1024 * 1024;
    return affordable < DEFAULT_STACK_SIZE ? affordable : DEFAULT_STACK_SIZE;
}

static void set_limit(int limit, size_t size, const char *what, const char *option) {
    CudaResult result = cuda.cuCtxSetLimit(limit, size);
    if (result)
        fatal("the GPU has no room for %s of %zu bytes: %s\nhelp: give a smaller %s", what, size, cuda_describe(result),
              option);
}

/* The driver knows how much stack a kernel needs, unless it has functions of its own, which may call themselves. */
static bool may_recurse(Text ptx) {
    for (Text line; text_next_line(&ptx, &line);)
        if (text_starts_with(line, ".func") && !text_find(line, " panic$")) return true;
    return false;
}

static void set_limits(const Launch *launch, Text ptx) {
    if (launch->stack_size || may_recurse(ptx))
        set_limit(CUDA_LIMIT_STACK, launch->stack_size ? launch->stack_size : default_stack_size(),
                  "each thread's stack", "--stack-size");
    if (text_find(ptx, "malloc")) set_limit(CUDA_LIMIT_HEAP, launch->heap_size, "a heap", "--heap-size");
    if (text_find(ptx, "vprintf")) check(cuda.cuCtxSetLimit(CUDA_LIMIT_PRINTF, PRINTF_BUFFER_SIZE), "set up printing");
}

static CudaHandle load_module(Text ptx) {
    char log[ERROR_LOG_SIZE] = "";
    int options[] = {CUDA_JIT_ERROR_LOG, CUDA_JIT_ERROR_LOG_SIZE};
    void *values[] = {log, (void *)(uintptr_t)(sizeof log - 1)};
    CudaHandle module = NULL;
    CudaResult result = cuda.cuModuleLoadDataEx(&module, text_to_string(ptx), COUNT_OF(options), options, values);
    if (result)
        fatal("the NVIDIA driver refused the PTX: %s%s%.*s\nhelp: %s", cuda_describe(result), *log ? "\nnote: " : "",
              TEXT_ARG(text_trim(text_of(log))),
              result == CUDA_UNSUPPORTED_PTX_VERSION ? "update the driver"
                                                     : format("this GPU takes `--arch sm_%u`", gpu_capability()));
    return module;
}

static uint64_t allocate(const HostBuffer *buffer) {
    uint64_t address = 0, size = host_buffer_size(buffer);
    check(cuda.cuMemAlloc_v2(&address, size ? size : 1), format("allocate `%s`", buffer->name));
    return address;
}

static void upload(uint64_t address, const void *bytes, size_t size) {
    if (size) check(cuda.cuMemcpyHtoD_v2(address, bytes, size), "take a buffer");
}

static void download(void *bytes, uint64_t address, size_t size) {
    if (size) check(cuda.cuMemcpyDtoH_v2(bytes, address, size), "give back a buffer");
}

static _Noreturn void refuse_launch(const Launch *launch, CudaResult result) {
    int most_threads = BLOCK_THREAD_LIMIT;
    cuda.cuFuncGetAttribute(&most_threads, CUDA_FUNCTION_MAX_THREADS, gpu.kernel);
    fatal("the GPU refused to launch `%s`: %s\nhelp: %s", launch->kernel->name, cuda_describe(result),
          dimensions_volume(launch->block) > (uint64_t)most_threads
              ? format("give a --block of at most %d threads, as its registers or launch bounds demand", most_threads)
              : "--block, --grid and --cluster must suit the kernel's launch bounds and cluster size");
}

static _Noreturn void report_failure(const Launch *launch, CudaResult result) {
    bool has_trapped = result == CUDA_ASSERT || result == CUDA_ILLEGAL_INSTRUCTION || result == CUDA_LAUNCH_FAILED;
    fflush(stdout);
    fatal("`%s` %s on the GPU: %s\n%shelp: run its source with `--device cpu`, which names the thread and the line",
          launch->kernel->name, has_trapped ? "panicked or trapped" : "failed", cuda_describe(result),
          has_trapped ? "" : "note: a stack overflow looks like this too; --stack-size sets the stack's size\n");
}

static double run(const Launch *launch, void **parameters) {
    const uint32_t *grid = launch->grid.along, *block = launch->block.along, *cluster = launch->cluster.along;
    CudaLaunchAttribute clustering = {CUDA_LAUNCH_CLUSTER, {cluster[0], cluster[1], cluster[2]}};
    CudaLaunch shape = {.grid = {grid[0], grid[1], grid[2]},
                        .block = {block[0], block[1], block[2]},
                        .shared_memory = (uint32_t)launch->shared_memory,
                        .attributes = &clustering,
                        .attribute_count = cluster[0] != 0};
    check(cuda.cuEventRecord(gpu.started, NULL), "start a timer");
    CudaResult result = cuda.cuLaunchKernelEx(&shape, gpu.kernel, parameters, NULL);
    if (result) refuse_launch(launch, result);
    cuda.cuEventRecord(gpu.ended, NULL); /* fails only as the kernel does, which the next call reports */
    result = cuda.cuCtxSynchronize();
    if (result) report_failure(launch, result);
    float milliseconds = 0;
    check(cuda.cuEventElapsedTime(&milliseconds, gpu.started, gpu.ended), "read a timer");
    return milliseconds / 1e3;
}

const Device *gpu_load(const Launch *launch, Text ptx) {
    CudaHandle context = NULL;
    check(cuda.cuDevicePrimaryCtxRetain(&context, gpu.device), "start");
    check(cuda.cuCtxSetCurrent(context), "start");
    set_limits(launch, ptx);
    CudaHandle module = load_module(ptx);
    vec_each (constant, &launch->arguments.constants)
        check(cuda.cuModuleGetGlobal_v2(&(*constant)->address, NULL, module, (*constant)->name),
              format("find `%s`", (*constant)->name));
    if (cuda.cuModuleGetFunction(&gpu.kernel, module, launch->kernel->name))
        fatal("the PTX has a signature for `%s`, but no such entry\nhelp: compile it again", launch->kernel->name);
    if (launch->shared_memory &&
        cuda.cuFuncSetAttribute(gpu.kernel, CUDA_FUNCTION_MAX_DYNAMIC_SHARED, (int)launch->shared_memory))
        fatal("this GPU cannot give a block %" PRIu64 " bytes of dynamic shared memory\n"
              "help: give a smaller --shared-memory",
              launch->shared_memory);
    check(cuda.cuEventCreate(&gpu.started, 0), "make a timer");
    check(cuda.cuEventCreate(&gpu.ended, 0), "make a timer");
    static const Device device = {allocate, upload, download, run};
    return &device;
}
