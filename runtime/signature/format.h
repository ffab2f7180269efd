/* runtime/signature/format.h - The words that the writer and the reader of signatures in PTX share. */
#ifndef MIRC_SIGNATURE_FORMAT_H
#define MIRC_SIGNATURE_FORMAT_H
#include "runtime/signature/shape.h"

#define SIGNATURE_PREFIX "// mirc: "

static const char *const shape_kind_names[SHAPE_KIND_COUNT] = {
    [SHAPE_BOOL] = "bool",     [SHAPE_CHAR] = "char",     [SHAPE_INT] = "int",         [SHAPE_UINT] = "uint",
    [SHAPE_FLOAT] = "float",   [SHAPE_BFLOAT] = "bfloat", [SHAPE_POINTER] = "pointer", [SHAPE_SLICE] = "slice",
    [SHAPE_STR] = "str",       [SHAPE_ARRAY] = "array",   [SHAPE_STRUCT] = "struct",   [SHAPE_ENUM] = "enum",
    [SHAPE_OPAQUE] = "opaque",
};
#endif
