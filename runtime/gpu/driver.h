/* runtime/gpu/driver.h - The part of the CUDA driver API that mirc calls.
 * The library is loaded at run time, so mirc builds and starts without it. */
#ifndef MIRC_GPU_DRIVER_H
#define MIRC_GPU_DRIVER_H
#include <stddef.h>
#include <stdint.h>

typedef int CudaResult;
typedef struct CudaObject *CudaHandle; /* a context, module, function, stream or event */

enum {
    CUDA_INVALID_VALUE = 1,
    CUDA_UNSUPPORTED_PTX_VERSION = 222,
    CUDA_ILLEGAL_ADDRESS = 700,
    CUDA_OUT_OF_RESOURCES = 701,
    CUDA_ASSERT = 710,
    CUDA_ILLEGAL_INSTRUCTION = 715,
    CUDA_LAUNCH_FAILED = 719,
};
enum {
    CUDA_DEVICE_MULTIPROCESSORS = 16,
    CUDA_DEVICE_THREADS_PER_MULTIPROCESSOR = 39,
    CUDA_DEVICE_MAJOR = 75,
    CUDA_DEVICE_MINOR = 76,
};
enum { CUDA_LIMIT_STACK = 0, CUDA_LIMIT_PRINTF = 1, CUDA_LIMIT_HEAP = 2 };
enum { CUDA_JIT_ERROR_LOG = 5, CUDA_JIT_ERROR_LOG_SIZE = 6 };
enum { CUDA_FUNCTION_MAX_THREADS = 0, CUDA_FUNCTION_MAX_DYNAMIC_SHARED = 8 };
enum { CUDA_LAUNCH_CLUSTER = 4 };

typedef struct {
    int id;
    _Alignas(8) uint32_t value[16];
} CudaLaunchAttribute;

typedef struct {
    uint32_t grid[3], block[3], shared_memory;
    CudaHandle stream;
    CudaLaunchAttribute *attributes;
    uint32_t attribute_count;
} CudaLaunch;

// clang-format off
#define CUDA_FUNCTIONS(X) \
    X(cuInit, unsigned flags) \
    X(cuGetErrorName, CudaResult error, const char **name) \
    X(cuGetErrorString, CudaResult error, const char **text) \
    X(cuDeviceGet, int *device, int ordinal) \
    X(cuDeviceGetAttribute, int *value, int attribute, int device) \
    X(cuDevicePrimaryCtxRetain, CudaHandle *context, int device) \
    X(cuCtxSetCurrent, CudaHandle context) \
    X(cuCtxSetLimit, int limit, size_t value) \
    X(cuCtxSynchronize, void) \
    X(cuModuleLoadDataEx, CudaHandle *module, const void *image, unsigned count, int *options, void **values) \
    X(cuModuleGetFunction, CudaHandle *function, CudaHandle module, const char *name) \
    X(cuModuleGetGlobal_v2, uint64_t *address, size_t *size, CudaHandle module, const char *name) \
    X(cuFuncGetAttribute, int *value, int attribute, CudaHandle function) \
    X(cuFuncSetAttribute, CudaHandle function, int attribute, int value) \
    X(cuMemGetInfo_v2, size_t *free, size_t *total) \
    X(cuMemAlloc_v2, uint64_t *address, size_t size) \
    X(cuMemcpyHtoD_v2, uint64_t to, const void *from, size_t size) \
    X(cuMemcpyDtoH_v2, void *to, uint64_t from, size_t size) \
    X(cuLaunchKernelEx, const CudaLaunch *launch, CudaHandle function, void **parameters, void **extra) \
    X(cuEventCreate, CudaHandle *event, unsigned flags) \
    X(cuEventRecord, CudaHandle event, CudaHandle stream) \
    X(cuEventElapsedTime, float *milliseconds, CudaHandle start, CudaHandle end)
#define AS_MEMBER(name, ...) CudaResult (*name)(__VA_ARGS__);
typedef struct { CUDA_FUNCTIONS(AS_MEMBER) } CudaDriver;
#undef AS_MEMBER
// clang-format on

extern CudaDriver cuda;

/* Fills `cuda`. Returns NULL, or why it cannot. */
const char *cuda_load(void);
/* As "out of memory (CUDA_ERROR_OUT_OF_MEMORY)". */
const char *cuda_describe(CudaResult error);
#endif
