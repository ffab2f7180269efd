/* runtime/gpu/gpu.h - The GPU device: the first GPU that the CUDA driver shows. */
#ifndef MIRC_GPU_H
#define MIRC_GPU_H
#include "runtime/launch.h"

/* Returns NULL, or why there is no GPU to use. The rest needs a GPU. */
const char *gpu_find(void);
/* Such as 90, for 9.0. */
unsigned gpu_capability(void);
const Device *gpu_load(const Launch *launch, Text ptx);
#endif
