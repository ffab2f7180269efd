/* runtime/arguments/npy.h - Buffers in NumPy's .npy format.
 * An element whose scalars are all of one type is a row of an array of that type. Any other is a record, without
 * padding. Either way its fields are in declaration order, whatever their order on the device. */
#ifndef MIRC_ARGUMENT_NPY_H
#define MIRC_ARGUMENT_NPY_H
#include "runtime/arguments/arguments.h"

/* Sets the count, dimensions and bytes of a buffer whose element is set. `path` names the file in errors. */
void npy_decode(Text file, const char *path, HostBuffer *buffer);
Text npy_encode(const HostBuffer *buffer);
#endif
