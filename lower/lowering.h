/* lower/lowering.h - The state that the parts of the lowering share, and short ways to build IR. */
#ifndef MIRC_LOWERING_H
#define MIRC_LOWERING_H
#include "importer/resolve/layout/layout.h"
#include "lower/conventions.h"
#include "lower/operation.h"
#include "support/map.h"

/* An instance as an LLVM function. */
typedef struct {
    Instance *instance;
    LLVMValueRef function; /* NULL until something refers to it */
    /* Its last parameter is the number of a location. Beside functions that track their caller, library code that can
     * panic takes one, so that the report names the user's line. */
    bool takes_location;
    bool is_convergent;
    bool declares_shared; /* it, or a callee, has an `asm!` with `.shared` storage, which a copy would split in two */
} Callable;

/* A local lives in memory if it has an address, and otherwise in one or two variables. */
typedef struct {
    LLVMValueRef address, metadata;
    bool is_borrowed;
} Storage;

/* The function being lowered. */
typedef struct {
    const Instance *instance;
    Body *body;
    LLVMValueRef function;
    bool is_kernel;
    LLVMValueRef location; /* the parameter, if it takes one */
    Storage *locals;
    struct Variables *variables;
    Location at; /* of the statement being lowered */
} Frame;

typedef struct {
    Lowered *lowered;
    LLVMContextRef context;
    LLVMModuleRef module;
    LLVMBuilderRef builder, stack_builder;
    LLVMTypeRef i1, i8, i32, i64, pointer, no_result;
    Frame frame;
    Map callables, thunks, globals, pointees, ranges;
    uint32_t scanned_count;  /* of the program's instances */
    uint32_t global_count;   /* for unique names */
    VEC(Callable *) reached; /* in the order in which they are lowered */
    struct Lines *lines;     /* NULL without line information */
} Lowering;

/* Enough to build IR in the module. */
Lowering lowering_in(LLVMModuleRef module);
void lowering_dispose(Lowering *l);

#define SCALARS(...)                                                                                                   \
    ((Scalars){.items = (LLVMValueRef[]){__VA_ARGS__},                                                                 \
               .count = sizeof((LLVMValueRef[]){__VA_ARGS__}) / sizeof(LLVMValueRef)})

static inline bool is_for_gpu(const Lowering *l) { return l->lowered->options.device == LOWER_FOR_GPU; }
static inline LLVMTypeRef ir_integer_type(Lowering *l, unsigned bits) { return LLVMIntTypeInContext(l->context, bits); }
static inline LLVMValueRef ir_i32(Lowering *l, uint64_t number) { return LLVMConstInt(l->i32, number, false); }
static inline LLVMValueRef ir_i64(Lowering *l, uint64_t number) { return LLVMConstInt(l->i64, number, false); }
static inline unsigned ir_width(LLVMValueRef integer) { return LLVMGetIntTypeWidth(LLVMTypeOf(integer)); }
/* Truncates `bits` to the integer type. */
LLVMValueRef ir_integer(LLVMTypeRef type, uint128 bits);
static inline LLVMValueRef ir_like(LLVMValueRef model, uint128 bits) { return ir_integer(LLVMTypeOf(model), bits); }

static inline LLVMValueRef ir_binary(Lowering *l, LLVMOpcode op, LLVMValueRef left, LLVMValueRef right) {
    return LLVMBuildBinOp(l->builder, op, left, right, "");
}
static inline LLVMValueRef ir_compare(Lowering *l, LLVMIntPredicate test, LLVMValueRef left, LLVMValueRef right) {
    return LLVMBuildICmp(l->builder, test, left, right, "");
}
static inline LLVMValueRef ir_select(Lowering *l, LLVMValueRef condition, LLVMValueRef yes, LLVMValueRef no) {
    return LLVMBuildSelect(l->builder, condition, yes, no, "");
}
static inline LLVMValueRef ir_resize(Lowering *l, LLVMValueRef integer, LLVMTypeRef type, bool is_signed) {
    return LLVMBuildIntCast2(l->builder, integer, type, is_signed, "");
}
static inline LLVMValueRef ir_call(Lowering *l, LLVMValueRef function, Scalars arguments) {
    return LLVMBuildCall2(l->builder, LLVMGlobalGetValueType(function), function, arguments.items, arguments.count, "");
}
static inline LLVMBasicBlockRef ir_new_block(Lowering *l) {
    return LLVMAppendBasicBlockInContext(l->context, l->frame.function, "");
}

/* The same bits as another scalar type. An `i1` stands for a byte. */
LLVMValueRef ir_coerce(Lowering *l, LLVMValueRef value, LLVMTypeRef type);
/* These two stay inside one allocation. */
LLVMValueRef ir_offset(Lowering *l, LLVMValueRef address, uint64_t bytes);
LLVMValueRef ir_index(Lowering *l, LLVMValueRef address, uint64_t stride, LLVMValueRef index);
LLVMValueRef ir_advance(Lowering *l, LLVMValueRef address, uint64_t stride, LLVMValueRef count,
                        LLVMGEPNoWrapFlags flags);
LLVMValueRef ir_load(Lowering *l, LLVMTypeRef type, LLVMValueRef address, uint64_t align);
LLVMValueRef ir_store(Lowering *l, LLVMValueRef value, LLVMValueRef address, uint64_t align);
LLVMValueRef ir_stack_slot(Lowering *l, uint64_t size, uint64_t align);

/* Calls the function of that name, which is declared, if need be, to suit the call. */
LLVMValueRef ir_call_named(Lowering *l, const char *name, LLVMTypeRef result, Scalars arguments);
/* Calls an LLVM intrinsic that is overloaded on the type of its first argument. */
LLVMValueRef ir_intrinsic(Lowering *l, const char *name, Scalars arguments);
/* Calls one that is overloaded on the type of its result too. */
LLVMValueRef ir_converting_intrinsic(Lowering *l, const char *name, LLVMTypeRef result, Scalars arguments);

/* `holder` is a function or a call. `index` is LLVMAttributeFunctionIndex, or a parameter's position from 1. */
void ir_add_attribute(LLVMValueRef holder, LLVMAttributeIndex index, const char *name, uint64_t number);
static inline void ir_add_flag(LLVMValueRef holder, const char *name) {
    ir_add_attribute(holder, LLVMAttributeFunctionIndex, name, 0);
}
/* Attaches metadata that has no operands. */
void ir_mark(LLVMValueRef instruction, const char *kind);
/* A name that PTX allows, and that no other function or variable has. */
const char *ir_unique_name(Lowering *l, const char *wish);
#endif
