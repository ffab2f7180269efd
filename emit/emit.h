/* emit/emit.h - A module lowered for the GPU, as PTX. */
#ifndef MIRC_EMIT_H
#define MIRC_EMIT_H
#include "emit/remarks.h"
#include "lower/lower.h"

typedef struct {
    unsigned level; /* of optimization, from 0 to 3 */
    RowArchitecture architecture;
    Remarks *remarks; /* NULL, or where to add them; they have lines if the module has */
} EmitOptions;

/* Each of these uses up the module, so call one, once. */
Text emit_ptx(const Lowered *lowered, const EmitOptions *options);
/* The LLVM IR that the code generator would be given. */
Text emit_llvm_ir(const Lowered *lowered, const EmitOptions *options);
#endif
