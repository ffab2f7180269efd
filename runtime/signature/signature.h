/* runtime/signature/signature.h - All that a launch must know of a kernel.
 * A signature holds nothing of the importer's, so it can travel in the PTX and be read back without any Rust. */
#ifndef MIRC_SIGNATURE_H
#define MIRC_SIGNATURE_H
#include "importer/import.h"
#include "runtime/signature/shape.h"

typedef struct {
    const char *name;
    const Shape *shape;
    VEC(uint64_t) pieces; /* where in the value each of its PTX parameters starts */
} SignatureParameter;
typedef VEC(SignatureParameter) SignatureParameters;

typedef struct {
    const char *name; /* of the PTX entry */
    SignatureParameters parameters;
    SignatureParameters constants; /* the module's `#[constant]` statics, which a launch may set; they have no pieces */
} Signature;
typedef VEC(Signature) Signatures;

Signatures signatures_of_program(const Program *program);
/* As Rust spells it: `scale(x: &mut [f32], by: f32)`. */
const char *signature_spelling(const Signature *signature);

/* Comment lines to append to the PTX, from which `signatures_from_ptx` reads the signatures back. */
Text signatures_to_ptx(const Signatures *signatures);
/* `path` names the PTX in errors. */
Signatures signatures_from_ptx(Text ptx, const char *path);

/* A C header with each kernel's name and parameter types. `name` is that of the file, for its include guard. */
Text signatures_to_header(const Signatures *signatures, const char *name);
#endif
