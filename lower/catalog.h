/* lower/catalog.h - The GPU's operations: the rows of runtime/catalog and of the user's `--intrinsics` files.
 * A built-in row is parsed when it is first asked for. docs/intrinsics.md describes the format. */
#ifndef MIRC_CATALOG_H
#define MIRC_CATALOG_H
#include "support/diagnostic.h"
#include "support/text.h"
#include "support/vec.h"

/* sm_90a is {90, true}. */
typedef struct {
    unsigned number;
    bool is_specific;
} RowArchitecture;

typedef enum { OPERAND_BOOL, OPERAND_INTEGER, OPERAND_FLOAT, OPERAND_POINTER } RowOperandKind;

/* A parameter or a result: a scalar, or an array of them. */
typedef struct {
    const char *name;
    const char *spelling; /* of the scalar, in Rust */
    RowOperandKind kind;
    unsigned bits;
    unsigned address_space; /* that the instruction wants a pointer in; 0 is generic */
    unsigned length;        /* of an array; 0 for a scalar */
    bool is_constant;       /* must be known when compiling; such a pointer stands for the C string it points to */
    bool is_updated;        /* a parameter whose registers the instruction also writes, or the result that they make */
} RowOperand;
typedef VEC(RowOperand) RowOperands;

typedef enum {
    EFFECT_READS = 1,
    EFFECT_WRITES = 2,
    EFFECT_VOLATILE = 4,   /* runs exactly where and as often as written */
    EFFECT_CONVERGENT = 8, /* other threads take part */
} Effect;

typedef enum { ROW_LLVM, ROW_PTX, ROW_BUILTIN } RowForm;

typedef struct {
    const char *name, *doc;
    const char *safety; /* what the caller must ensure; NULL if the operation is safe */
    Location at;
    RowOperands parameters, results;
    bool never_returns;
    RowForm form;
    const char *code;            /* the intrinsic, the PTX template or the built-in's name */
    VEC(const char *) arguments; /* of the intrinsic or built-in: names of parameters, or literals */
    bool is_shipped;             /* from runtime/catalog, so the tests have assembled it */
    RowArchitecture oldest;
    unsigned effects;
} Row;

typedef struct {
    const char *name, *doc;
    VEC(const Row *) rows;
} Family;
typedef VEC(Family) Families;

/* Reads and checks a user's file, whose rows hide built-in ones of the same name. Call before lowering. */
void catalog_add_file(const char *path);
/* The row of that name, or NULL. A name in braces is itself a row, as `ptx_asm!` writes one. Safe on any thread. */
const Row *catalog_find(const char *name);
/* Every built-in row, a family for each file. */
Families catalog_families(void);

/* The parameters and result as Rust declares them: `(mask: u32, value: f32) -> f32`. */
const char *catalog_signature(const Row *row);
/* The text of `cuda_device`'s module `ops`, which declares every built-in row. */
Text catalog_declarations(void);
/* The reference page, in Markdown. */
Text catalog_reference(void);
#endif
