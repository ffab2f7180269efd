/* importer/parse/body_syntax.h - A MIR body as it was printed: generic, with no name resolved. */
#ifndef MIRC_BODY_SYNTAX_H
#define MIRC_BODY_SYNTAX_H
#include "importer/model/mir.h"
#include "importer/parse/type_syntax.h"
#include "support/map.h"

/* A printed type, parsed only if it is needed. Equal texts in a crate share one tree. */
typedef struct {
    Text text;
    Syntax *tree;
} LazyType;

typedef struct {
    Projection step; /* without its type */
    Text variant;    /* of a downcast that names it */
    LazyType type;   /* of a field */
} StepSyntax;

typedef struct {
    LocalId local;
    VEC(StepSyntax) steps;
    Text subtype; /* older releases cast a place, not an operand, to its subtype */
} PlaceSyntax;

/* Operands, right-hand sides and compound constants share one tree. */
typedef enum {
    VALUE_COPY, /* place */
    VALUE_MOVE,
    VALUE_SCALAR,     /* bits, type */
    VALUE_FLOAT,      /* text, type */
    VALUE_STRING,     /* text */
    VALUE_BYTES,      /* text */
    VALUE_ZERO_SIZED, /* type */
    VALUE_POINTER,    /* allocation, bits: the offset, type */
    VALUE_SLICE,      /* allocation, bits: the length, type */
    VALUE_INDIRECT,   /* allocation, bits: the offset, type */
    VALUE_ARGUMENT,   /* path: a const parameter or value tree */
    VALUE_NAMED,      /* path: a constant, or in a stock dump a function or a unit struct or variant */
    VALUE_STATIC,     /* path: the address of a static */
    VALUE_UNINITIALIZED,
    VALUE_CHECKS,   /* text: which */
    VALUE_PROPERTY, /* text: `SizeOf`, `AlignOf` or `OffsetOf`; type, operands: variants and fields in turn */
    /* The rest are no operands, though a stock dump prints compound constants as aggregates. */
    VALUE_ADDRESS, /* place */
    VALUE_DISCRIMINANT,
    VALUE_LENGTH,
    VALUE_CAST,     /* operands, type, text: its kind */
    VALUE_OPERATOR, /* path, operands: an operator or, by the destination's type, a tuple struct or variant */
    VALUE_STRUCT,   /* path, operands, field_names */
    VALUE_TUPLE,
    VALUE_ARRAY,
    VALUE_REPEAT,  /* operands */
    VALUE_CLOSURE, /* operands */
    VALUE_RAW_POINTER,
} ValueKind;

typedef struct ValueSyntax {
    ValueKind kind;
    bool is_constant;
    uint32_t allocation;
    Syntax *path;
    uint128 bits;
    Text text;
    PlaceSyntax place;
    LazyType type;
    VEC(struct ValueSyntax *) operands;
    VEC(Text) field_names;
} ValueSyntax;

typedef struct {
    StatementKind kind;
    uint32_t position; /* in its block, counting the statements that are left out */
    const char *start;
    Location at;
    PlaceSyntax place;
    ValueSyntax *value; /* for an assumption or copy, a tuple of its operands; for a discriminant, a scalar */
} StatementSyntax;

typedef struct {
    AsmOperand operand; /* without its input and output */
    ValueSyntax *input;
    PlaceSyntax output;
} AsmOperandSyntax;

typedef struct {
    Terminator form; /* without its operands, places and callee */
    const char *start;
    PlaceSyntax place;
    ValueSyntax *operand; /* also the callee */
    VEC(ValueSyntax *) args;
    VEC(AsmOperandSyntax) asm_operands;
    bool is_tail_call;
} TerminatorSyntax;

typedef struct {
    VEC(StatementSyntax) statements;
    TerminatorSyntax terminator;
} BlockSyntax;

typedef struct {
    LazyType type;
    Text name;
} LocalSyntax;

typedef struct {
    const char *start;
    Location at;
    uint32_t parameter_count;
    VEC(LocalSyntax) locals;
    VEC(BlockSyntax *) blocks; /* NULL for a cleanup block, and for a number that is not used */
} BodySyntax;

typedef struct {
    uint64_t offset, target_offset;
    uint32_t target;
} PrintedPointer;

/* What is printed of an allocation. */
typedef struct {
    enum { PRINTED_MEMORY, PRINTED_STATIC, PRINTED_FUNCTION, PRINTED_VTABLE, PRINTED_TYPE_ID } kind;
    Syntax *subject; /* a path, or for the last two kinds a type */
    Syntax *dyn_type;
    uint64_t size, align;
    uint8_t *bytes;
    VEC(PrintedPointer) pointers;
} AllocationSyntax;

/* With `has_positions`, a statement is where its comment says, or else where it lies in the text. */
BodySyntax *parse_body(Cursor cursor, bool has_positions);
/* Only the result and parameters. */
BodySyntax *parse_body_signature(Cursor cursor);
AllocationSyntax parse_allocation(Cursor cursor);
Syntax *lazy_type_tree(LazyType *type, const Section *section, Map *trees);

PlaceSyntax parse_place(Cursor *cursor);
ValueSyntax *parse_operand(Cursor *cursor);
/* After the `=`. What may be a call parses as VALUE_OPERATOR, and sets `*callee`. */
ValueSyntax *parse_right_side(Cursor *cursor, ValueSyntax **callee);
ValueSyntax *parse_constant(Cursor *cursor);
ValueSyntax *new_value(ValueKind kind);
/* Each operand up to `closing`, into `value`. */
ValueSyntax *parse_operands(Cursor *cursor, ValueSyntax *value, const char *closing);
/* `allocN` or `allocN+0x8`, with any `<imm>`. */
uint32_t expect_allocation(Cursor *cursor, uint64_t *offset);
/* From after `DefId(` past its `)`: the path inside the crate. */
Syntax *parse_definition_id(Cursor *cursor);
/* The template and operands of an `asm!`, from after its opening quote. */
void parse_asm(Cursor *cursor, TerminatorSyntax *terminator);
#endif
