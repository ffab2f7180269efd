/* importer/model/mir.h - Function bodies.
 * Outside `parse` and `resolve` a body is monomorphic: its types are concrete, its constants evaluated, its callees
 * chosen. It has no unwinding, no `rust-call` ABI (a callee takes just the operands given), no storage markers and no
 * deref of a `Box`. Every block is reachable from block 0. */
#ifndef MIRC_MIR_H
#define MIRC_MIR_H
#include "importer/model/constant.h"

typedef struct Instance Instance;
typedef uint32_t LocalId; /* 0 is the result, then come the parameters */
typedef uint32_t BlockId;
#define NO_BLOCK UINT32_MAX

typedef enum {
    PROJECT_DEREF,
    PROJECT_FIELD,          /* index: in declaration order; a closure's or coroutine's fields are its upvars */
    PROJECT_INDEX,          /* index: a local */
    PROJECT_CONSTANT_INDEX, /* element `from`, or `length - from` if `from_end` */
    PROJECT_SUBSLICE,       /* elements `from..to`, or `from..length - to` if `from_end` */
    PROJECT_DOWNCAST,       /* index: a variant, whose field the next projection names */
} ProjectionKind;

typedef struct {
    ProjectionKind kind;
    bool from_end;
    uint32_t index;
    uint64_t from, to;
    const Type *type;    /* of the place after this step */
    const char *variant; /* as a downcast was written; only generic bodies use it */
} Projection;

typedef struct {
    LocalId local;
    uint32_t projection_count;
    const Projection *projections;
    const Type *type;
} MirPlace;

/* A moved place may be overwritten by the callee that it is passed to. */
typedef enum { OPERAND_COPY, OPERAND_MOVE, OPERAND_CONSTANT } OperandKind;

typedef struct {
    OperandKind kind;
    union {
        MirPlace place;
        const Constant *constant;
    };
} Operand;

static inline const Type *operand_type(const Operand *operand) {
    return operand->kind == OPERAND_CONSTANT ? operand->constant->type : operand->place.type;
}

/* The meanings are rustc's: a plain shift masks its amount, `Cmp` gives an `Ordering`, `Offset` counts elements. */
#define BINARY_OPS(X)                                                                                                  \
    X(ADD, "Add")                                                                                                      \
    X(ADD_UNCHECKED, "AddUnchecked")                                                                                   \
    X(ADD_WITH_OVERFLOW, "AddWithOverflow")                                                                            \
    X(SUB, "Sub")                                                                                                      \
    X(SUB_UNCHECKED, "SubUnchecked")                                                                                   \
    X(SUB_WITH_OVERFLOW, "SubWithOverflow")                                                                            \
    X(MUL, "Mul")                                                                                                      \
    X(MUL_UNCHECKED, "MulUnchecked")                                                                                   \
    X(MUL_WITH_OVERFLOW, "MulWithOverflow")                                                                            \
    X(DIV, "Div")                                                                                                      \
    X(REM, "Rem")                                                                                                      \
    X(XOR, "BitXor")                                                                                                   \
    X(AND, "BitAnd")                                                                                                   \
    X(OR, "BitOr")                                                                                                     \
    X(SHL, "Shl")                                                                                                      \
    X(SHL_UNCHECKED, "ShlUnchecked")                                                                                   \
    X(SHR, "Shr")                                                                                                      \
    X(SHR_UNCHECKED, "ShrUnchecked")                                                                                   \
    X(EQ, "Eq") X(NE, "Ne") X(LT, "Lt") X(LE, "Le") X(GT, "Gt") X(GE, "Ge") X(CMP, "Cmp") X(OFFSET, "Offset")
#define AS_BINARY_TAG(tag, spelling) BINARY_##tag,
typedef enum { BINARY_OPS(AS_BINARY_TAG) BINARY_OP_COUNT } BinaryOp;
extern const char *const binary_op_spellings[BINARY_OP_COUNT];

typedef enum { UNARY_NOT, UNARY_NEG, UNARY_METADATA } UnaryOp;

/* Turning a function item or closure into a pointer is no cast here: it has become a constant. */
typedef enum {
    CAST_NUMERIC,      /* among integers, floats, `bool` and `char`; float to integer saturates */
    CAST_POINTER,      /* pointer or function pointer to pointer; drops the metadata if the result is thin */
    CAST_EXPOSE,       /* pointer or function pointer to integer */
    CAST_FROM_EXPOSED, /* integer to pointer */
    CAST_TRANSMUTE,    /* sizes can differ only in code that never runs */
    CAST_UNSIZE,       /* from a reference or raw pointer, never a struct: see `unsize_metadata` */
    CAST_REIFY,        /* only in generic bodies */
} CastKind;

typedef enum {
    RVALUE_USE,          /* operands: 1 */
    RVALUE_REPEAT,       /* operands: 1; the type gives the length */
    RVALUE_ADDRESS,      /* place; the type says whether it is a reference or a raw pointer */
    RVALUE_CAST,         /* operands: 1 */
    RVALUE_BINARY,       /* operands: 2 */
    RVALUE_UNARY,        /* operands: 1 */
    RVALUE_DISCRIMINANT, /* place; the discriminant's value, not the variant's index */
    /* A value of the type, in `variant`, from its fields. A union's one operand is stored at offset 0 by its own type.
     * A raw pointer's two are a thin pointer and the metadata. A coroutine's are its upvars, and it starts in state 0.
     */
    RVALUE_AGGREGATE,
} RvalueKind;

/* Its type is its destination's. */
typedef struct {
    RvalueKind kind;
    union {
        BinaryOp binary;
        UnaryOp unary;
        CastKind cast;
        uint32_t variant;
    };
    uint32_t operand_count;
    Operand *operands;
    MirPlace place;
} Rvalue;

typedef enum {
    STATEMENT_ASSIGN,           /* place = value; they may overlap unless the value is a USE held in memory */
    STATEMENT_SET_DISCRIMINANT, /* place, value.variant */
    STATEMENT_ASSUME,           /* value.operands: the condition */
    STATEMENT_COPY,             /* value.operands: source, destination, element count; no overlap */
} StatementKind;

typedef struct {
    StatementKind kind;
    Location at;
    MirPlace place;
    Rvalue value;
} Statement;

/* With its message (`{}` stands for each of the terminator's `args`) and the lang item that panics with it. */
#define ASSERT_KINDS(X)                                                                                                \
    X(BOUNDS, "index out of bounds: the len is {} but the index is {}", "panic_bounds_check")                          \
    X(ADD, "attempt to add with overflow", "panic_const_add_overflow")                                                 \
    X(SUB, "attempt to subtract with overflow", "panic_const_sub_overflow")                                            \
    X(MUL, "attempt to multiply with overflow", "panic_const_mul_overflow")                                            \
    X(SHL, "attempt to shift left with overflow", "panic_const_shl_overflow")                                          \
    X(SHR, "attempt to shift right with overflow", "panic_const_shr_overflow")                                         \
    X(NEG, "attempt to negate with overflow", "panic_const_neg_overflow")                                              \
    X(DIV, "attempt to divide with overflow", "panic_const_div_overflow")                                              \
    X(REM, "attempt to calculate the remainder with overflow", "panic_const_rem_overflow")                             \
    X(DIV_BY_ZERO, "attempt to divide by zero", "panic_const_div_by_zero")                                             \
    X(REM_BY_ZERO, "attempt to calculate the remainder with a divisor of zero", "panic_const_rem_by_zero")             \
    X(RESUMED, "coroutine or `async fn` resumed after completion", "panic_const_async_fn_resumed")                     \
    X(MISALIGNED, "misaligned pointer dereference: address must be a multiple of {} but is {}",                        \
      "panic_misaligned_pointer_dereference")                                                                          \
    X(NULL_POINTER, "null pointer dereference occurred", "panic_null_pointer_dereference")                             \
    X(INVALID_ENUM, "trying to construct an enum from an invalid value {}", "panic_invalid_enum_construction")
#define AS_ASSERT_TAG(tag, message, lang) ASSERT_##tag,
typedef enum { ASSERT_KINDS(AS_ASSERT_TAG) ASSERT_KIND_COUNT } AssertKind;
typedef struct {
    const char *message, *lang_item;
} AssertInfo;
extern const AssertInfo assert_kinds[ASSERT_KIND_COUNT];

/* An operand that is both `has_input` and `has_output` shares one register. One with neither is a discarded output. */
typedef struct {
    enum { ASM_REGISTER, ASM_CONST, ASM_SYMBOL } kind; /* a symbol's input is a constant pointer to it */
    const char *register_class;                        /* such as "reg32" */
    bool has_input, has_output, is_late;
    Operand input;
    MirPlace output;
} AsmOperand;

typedef struct {
    Text text;       /* literal text, with single braces; then.. */
    int32_t operand; /* ..this operand, unless negative */
} AsmPiece;

typedef struct {
    VEC(AsmPiece) pieces;
    VEC(AsmOperand) operands;
    bool is_pure, is_nomem, is_readonly;
} InlineAsm;

typedef struct {
    uint128 value; /* zero-extended */
    BlockId target;
} SwitchCase;

typedef enum {
    TERMINATOR_GOTO,   /* target */
    TERMINATOR_SWITCH, /* operand, cases; otherwise target */
    TERMINATOR_RETURN,
    TERMINATOR_UNREACHABLE,
    TERMINATOR_CALL,   /* place = callee(args), or operand(args) if `callee` is NULL; target, or NO_BLOCK */
    TERMINATOR_DROP,   /* place, target. Becomes a call of its glue, or a goto, before it leaves the importer */
    TERMINATOR_ASSERT, /* goes to target if operand equals `expected`, else panics with `assert_kind` and args */
    TERMINATOR_ASM,    /* assembly; target, or NO_BLOCK */
} TerminatorKind;

typedef struct {
    TerminatorKind kind;
    AssertKind assert_kind;
    bool expected;
    /* `at` is what `Location::caller()` gives here, even in a function that tracks its caller: set by inlining. */
    bool is_own_location;
    Location at;
    BlockId target;
    Operand operand;
    MirPlace place;
    Instance *callee;
    VEC(Operand) args;
    VEC(SwitchCase) cases;
    InlineAsm *assembly;
} Terminator;

typedef struct {
    VEC(Statement) statements;
    Terminator terminator;
} Block;

typedef struct {
    const Type *type; /* only a parameter can be unsized, and is then passed by a wide pointer */
    const char *name; /* from its `debug` line, or NULL */
} Local;

typedef struct {
    uint32_t parameter_count;
    VEC(Local) locals;
    VEC(Block) blocks;
    Location at;
} Body;
#endif
