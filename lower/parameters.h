/* lower/parameters.h - How a kernel's Rust parameters travel as PTX parameters. */
#ifndef MIRC_PARAMETERS_H
#define MIRC_PARAMETERS_H
#include "importer/import.h"

/* The bytes `offset..offset + size` of a Rust parameter's value, as `layout_of` lays it out. */
typedef struct {
    LocalId local; /* of the Rust parameter, in the kernel's body */
    const Type *type;
    uint64_t offset, size, align;
    bool is_aggregate; /* `.param .align A .b8 p[size]`, not one scalar */
} PtxParameter;
typedef VEC(PtxParameter) PtxParameters;

/* In order, one for each parameter of the kernel's LLVM function. A zero-sized Rust parameter has none. `type` is that
 * of the part: where `#[kernel]` splits a slice, a thin pointer to its element, then `usize`. */
PtxParameters kernel_parameters(const Kernel *kernel);

/* In bytes. PTX before 8.1 takes only the smaller size. */
enum { LARGEST_PARAMETERS = 32764, LARGEST_OLD_PARAMETERS = 4096 };
uint64_t parameters_size(PtxParameters parts);
#endif
