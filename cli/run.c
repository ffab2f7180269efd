#include "cli/run.h"
#include "runtime/arguments/npy.h"
#include "runtime/arguments/print.h"
#include "runtime/arguments/scalar.h"
#include "runtime/cpu/cpu.h"
#include "runtime/gpu/gpu.h"
#include "support/file.h"
#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

static const Dimensions largest_grid = {{INT32_MAX, UINT16_MAX, UINT16_MAX}};
static const Dimensions largest_block = {{BLOCK_THREAD_LIMIT, BLOCK_THREAD_LIMIT, 64}};
static const Dimensions largest_cluster = {{16, 16, 16}};
static const uint64_t largest_shared_memory = 1 << 20, largest_stack = 1 << 30, largest_heap = (uint64_t)1 << 40;

static Dimensions read_dimensions(const char *option, const char *word, Dimensions largest) {
    Dimensions size = {{1, 1, 1}};
    const char *next = word;
    for (unsigned axis = 0; next; axis++) {
        const char *end = strchrnul(next, ',');
        uint128 number;
        if (axis == AXIS_COUNT || !natural_parse(text_trim(text_between(next, end)), &number) || !number)
            fatal_usage("%s takes X, X,Y or X,Y,Z, each at least 1, not `%s`", option, word);
        if (number > largest.along[axis])
            fatal_usage("%s %s is too large: a GPU takes at most %u along %c", option, word, largest.along[axis],
                        "xyz"[axis]);
        size.along[axis] = (uint32_t)number;
        next = *end ? end + 1 : NULL;
    }
    return size;
}

static uint64_t read_size(const char *option, const char *word, uint64_t otherwise, uint64_t largest) {
    static const char units[] = "KMG";
    if (!word) return otherwise;
    Text digits = text_of(word);
    const char *unit = *word ? strchr(units, toupper((unsigned char)word[digits.length - 1])) : NULL;
    unsigned shift = unit ? 10 * (unsigned)(unit - units + 1) : 0;
    digits.length -= unit != NULL;
    uint128 number;
    if (!natural_parse(digits, &number))
        fatal_usage("%s takes a number of bytes, such as 4096, 48K or 2G, not `%s`", option, word);
    if (number > largest >> shift) fatal_usage("%s %s is too large: the most is %" PRIu64, option, word, largest);
    return (uint64_t)number << shift;
}

static Launch read_launch(const RunOptions *options) {
    Launch launch = {
        .grid = read_dimensions("--grid", options->grid, largest_grid),
        .block = read_dimensions("--block", options->block, largest_block),
        .shared_memory = read_size("--shared-memory", options->shared_memory, 0, largest_shared_memory),
        .stack_size = read_size("--stack-size", options->stack_size, 0, largest_stack),
        .heap_size = read_size("--heap-size", options->heap_size, DEFAULT_HEAP_SIZE, largest_heap),
    };
    if (dimensions_volume(launch.block) > BLOCK_THREAD_LIMIT)
        fatal_usage("--block %s is too large: a block has at most %d threads", options->block, BLOCK_THREAD_LIMIT);
    if (options->cluster) launch.cluster = read_dimensions("--cluster", options->cluster, largest_cluster);
    for (unsigned axis = 0; options->cluster && axis < AXIS_COUNT; axis++)
        if (launch.grid.along[axis] % launch.cluster.along[axis])
            fatal_usage("--grid must be a multiple of --cluster along each axis");
    vec_each (save, &options->saves)
        if (!strchr(*save, '=') || !strchr(*save, '=')[1]) fatal_usage("--save takes NAME=FILE, not `%s`", *save);
    return launch;
}

bool run_uses_gpu(const RunOptions *options) {
    read_launch(options);
    const char *device = options->device ? options->device : "auto";
    if (strcmp(device, "cpu") == 0) return false;
    bool insists = strcmp(device, "gpu") == 0;
    if (!insists && strcmp(device, "auto") != 0) fatal_usage("--device takes auto, cpu or gpu, not `%s`", device);
    const char *obstacle = gpu_find();
    if (obstacle && insists) fatal("there is no GPU to run on: %s\nhelp: `--device cpu` needs none", obstacle);
    if (obstacle) fprintf(stderr, "note: running on the CPU device, as there is no GPU: %s\n", obstacle);
    return !obstacle;
}

unsigned run_gpu_architecture(void) { return gpu_capability(); }

const Signature *run_choose_kernel(const Signatures *signatures, const char *name) {
    if (!name && signatures->count == 1) return signatures->items;
    Buffer list = {0};
    vec_each (signature, signatures) {
        if (name && strcmp(signature->name, name) == 0) return signature;
        buffer_printf(&list, "\nnote: there is %s", signature_spelling(signature));
    }
    if (name) fatal("no kernel is called `%s`%s", name, buffer_string(&list));
    fatal("the input has %u kernels\nhelp: choose one with --kernel NAME%s", signatures->count, buffer_string(&list));
}

/* The file of `save`, which is NAME=FILE, if NAME is the buffer's. */
static const char *saved_path(const char *save, const HostBuffer *buffer) {
    size_t length = strlen(buffer->name);
    return strncmp(save, buffer->name, length) == 0 && save[length] == '=' ? save + length + 1 : NULL;
}

static Launch prepare_launch(const RunOptions *options, const Signature *kernel) {
    Launch launch = read_launch(options);
    uint64_t memory = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
    launch.kernel = kernel;
    launch.arguments = arguments_bind(kernel, &options->arguments, memory);
    vec_each (save, &options->saves) {
        bool is_found = false;
        vec_each (buffer, &launch.arguments.buffers) is_found |= saved_path(*save, *buffer) != NULL;
        if (!is_found)
            fatal("--save names `%.*s`, which is no buffer\nnote: the kernel is %s", (int)strcspn(*save, "="), *save,
                  signature_spelling(kernel));
    }
    return launch;
}

static void show_buffer(const RunOptions *options, const HostBuffer *buffer) {
    bool is_saved = false;
    vec_each (save, &options->saves) {
        const char *path = saved_path(*save, buffer);
        if (path) file_write(path, npy_encode(buffer));
        is_saved |= path != NULL;
    }
    if (buffer->is_writable && !is_saved) host_buffer_print(stdout, buffer, isatty(STDOUT_FILENO));
    if (fflush(stdout) || ferror(stdout)) fatal("cannot write the results: %s", strerror(errno));
}

static const char *duration_text(double seconds) {
    if (seconds >= 1) return format("%.3f s", seconds);
    return seconds >= 1e-3 ? format("%.3f ms", seconds * 1e3) : format("%.1f us", seconds * 1e6);
}

static void run_and_show(const RunOptions *options, const Launch *launch, const Device *device) {
    Timing timing = {0};
    launch_run(launch, device, options->times ? &timing : NULL);
    vec_each (buffer, &launch->arguments.buffers) show_buffer(options, *buffer);
    if (options->times)
        fprintf(stderr, "kernel time: %s median, %s least, of %u runs\n", duration_text(timing.median),
                duration_text(timing.least), timing.runs);
}

void run_on_gpu(const RunOptions *options, const Signature *kernel, Text ptx) {
    Launch launch = prepare_launch(options, kernel);
    run_and_show(options, &launch, gpu_load(&launch, ptx));
}

void run_on_cpu(const RunOptions *options, const Signature *kernel, const Lowered *lowered) {
    Launch launch = prepare_launch(options, kernel);
    run_and_show(options, &launch, cpu_load(&launch, lowered));
}
