#include "runtime/gpu/driver.h"
#include "support/text.h"
#include <dlfcn.h>

CudaDriver cuda;

const char *cuda_load(void) {
    void *library = dlopen("libcuda.so.1", RTLD_NOW);
    if (!library) return "no NVIDIA driver is installed (libcuda.so.1 did not load)";
#define LOAD(name, ...)                                                                                                \
    if (!(cuda.name = (__typeof__(cuda.name))dlsym(library, #name)))                                                   \
        return "the NVIDIA driver is too old (it lacks " #name ")";
    CUDA_FUNCTIONS(LOAD)
    return NULL;
}

const char *cuda_describe(CudaResult error) {
    const char *name, *text;
    if (cuda.cuGetErrorName(error, &name) || cuda.cuGetErrorString(error, &text)) return format("CUDA error %d", error);
    return format("%s (%s)", text, name);
}
