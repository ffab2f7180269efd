/* lower/operation_builtin.c - Rows that are neither an intrinsic nor PTX: atomics, launch bounds and the like.
 * Each builder relies on the signature that its row in runtime/catalog gives it. */
#include "lower/conventions.h"
#include "lower/operation_parts.h"
#include <assert.h>
#include <stdlib.h>
#include <string.h>

/* Indexed by the numbers that atomic.yaml documents. */
static const LLVMAtomicOrdering orderings[] = {LLVMAtomicOrderingMonotonic, LLVMAtomicOrderingAcquire,
                                               LLVMAtomicOrderingRelease, LLVMAtomicOrderingAcquireRelease,
                                               LLVMAtomicOrderingSequentiallyConsistent};
static const char *const scopes[] = {"block", "device", ""};

static const struct {
    const char *name;
    LLVMAtomicRMWBinOp if_unsigned, if_signed, if_float;
} updates[] = {
    {"swap", LLVMAtomicRMWBinOpXchg, LLVMAtomicRMWBinOpXchg, LLVMAtomicRMWBinOpXchg},
    {"add", LLVMAtomicRMWBinOpAdd, LLVMAtomicRMWBinOpAdd, LLVMAtomicRMWBinOpFAdd},
    {"and", LLVMAtomicRMWBinOpAnd, LLVMAtomicRMWBinOpAnd, 0},
    {"or", LLVMAtomicRMWBinOpOr, LLVMAtomicRMWBinOpOr, 0},
    {"xor", LLVMAtomicRMWBinOpXor, LLVMAtomicRMWBinOpXor, 0},
    {"min", LLVMAtomicRMWBinOpUMin, LLVMAtomicRMWBinOpMin, 0},
    {"max", LLVMAtomicRMWBinOpUMax, LLVMAtomicRMWBinOpMax, 0},
};

static uint64_t constant_named(const Operation *operation, const char *name) {
    const Row *row = operation->row;
    uint32_t index = operation_scalar_index(&row->parameters, row_operand_named(row, text_of(name)));
    return LLVMConstIntGetZExtValue(operation->operands.items[index]);
}

static _Noreturn void refuse_constant(const Operation *operation, const char *name, const char *rule) {
    fatal_at(operation->site.at, "`%s` of `%s` cannot be %llu\nhelp: it must be %s", name, operation->row->name,
             (unsigned long long)constant_named(operation, name), rule);
}

/* `allowed` has a bit for each ordering. */
static LLVMAtomicOrdering ordering_of(const Operation *operation, unsigned allowed) {
    uint64_t index = constant_named(operation, "ordering");
    if (index >= COUNT_OF(orderings) || !(allowed >> index & 1))
        refuse_constant(operation, "ordering", "one that this kind of access can have");
    return orderings[index];
}
enum { ANY_ORDERING = 0x1f, LOAD_ORDERINGS = 0x13, STORE_ORDERINGS = 0x15 };

static unsigned scope_of(const Operation *operation) {
    uint64_t index = constant_named(operation, "scope");
    if (index >= COUNT_OF(scopes)) refuse_constant(operation, "scope", "0 (block), 1 (device) or 2 (system)");
    return LLVMGetSyncScopeID(operation->context, scopes[index], strlen(scopes[index]));
}

static LLVMValueRef make_atomic(const Operation *operation, LLVMValueRef access, unsigned bits, unsigned allowed) {
    LLVMSetAlignment(access, bits / 8);
    LLVMSetOrdering(access, ordering_of(operation, allowed));
    LLVMSetAtomicSyncScopeID(access, scope_of(operation));
    return access;
}

static LLVMValueRef build_load(const Operation *operation) {
    LLVMTypeRef type = LLVMGetReturnType(operation_function_type(operation, (Scalars){0}));
    LLVMValueRef load = LLVMBuildLoad2(operation->site.builder, type, operation->operands.items[0], "");
    return make_atomic(operation, load, operation->row->results.items[0].bits, LOAD_ORDERINGS);
}

static LLVMValueRef build_store(const Operation *operation) {
    LLVMValueRef store =
        LLVMBuildStore(operation->site.builder, operation->operands.items[1], operation->operands.items[0]);
    return make_atomic(operation, store, operation->row->parameters.items[1].bits, STORE_ORDERINGS);
}

static LLVMValueRef build_update(const Operation *operation) {
    size_t i = 0;
    while (i + 1 < COUNT_OF(updates) && strcmp(updates[i].name, operation->row->arguments.items[0]) != 0) i++;
    assert(strcmp(updates[i].name, operation->row->arguments.items[0]) == 0);
    const RowOperand *value = &operation->row->parameters.items[1];
    LLVMAtomicRMWBinOp update = value->spelling[0] == 'i' ? updates[i].if_signed : updates[i].if_unsigned;
    return LLVMBuildAtomicRMWSyncScope(operation->site.builder,
                                       value->kind == OPERAND_FLOAT ? updates[i].if_float : update,
                                       operation->operands.items[0], operation->operands.items[1],
                                       ordering_of(operation, ANY_ORDERING), scope_of(operation));
}

static LLVMValueRef build_compare_exchange(const Operation *operation) {
    LLVMAtomicOrdering success = ordering_of(operation, ANY_ORDERING), failure = success;
    if (success == LLVMAtomicOrderingRelease) failure = LLVMAtomicOrderingMonotonic;
    if (success == LLVMAtomicOrderingAcquireRelease) failure = LLVMAtomicOrderingAcquire;
    const LLVMValueRef *operands = operation->operands.items;
    return LLVMBuildAtomicCmpXchgSyncScope(operation->site.builder, operands[0], operands[1], operands[2], success,
                                           failure, scope_of(operation));
}

/* One variable serves every use, since LLVM would take two to be apart. */
static LLVMValueRef build_dynamic_shared(const Operation *operation) {
    enum { LARGEST_ALIGNMENT = 1 << 16 };
    uint64_t alignment = constant_named(operation, "alignment");
    if (!alignment || alignment & (alignment - 1) || alignment > LARGEST_ALIGNMENT)
        refuse_constant(operation, "alignment", "a power of two, at most 65536");
    LLVMValueRef variable = LLVMGetNamedGlobal(operation->module, "dynamic_shared");
    if (!variable) {
        LLVMTypeRef bytes = LLVMArrayType2(LLVMInt8TypeInContext(operation->context), 0);
        variable = LLVMAddGlobalInAddressSpace(operation->module, bytes, "dynamic_shared", SPACE_SHARED);
    }
    if (LLVMGetAlignment(variable) < alignment) LLVMSetAlignment(variable, (unsigned)alignment);
    return variable;
}

static LLVMValueRef build_shared_offset(const Operation *operation) {
    return LLVMBuildPtrToInt(operation->site.builder, operation->operands.items[0],
                             LLVMInt64TypeInContext(operation->context), "");
}

/* Gives the kernel the attribute that the row's first argument names. The operands' product is at most the second. */
static LLVMValueRef build_kernel_attribute(const Operation *operation) {
    const char *key = operation->row->arguments.items[0];
    uint64_t most = strtoull(operation->row->arguments.items[1], NULL, 10), product = 1;
    Buffer value = {0};
    vec_each (operand, &operation->operands) {
        product *= LLVMConstIntGetZExtValue(*operand);
        if (!product || product > most)
            fatal_at(operation->site.at, "`%s` must come to a number from 1 to %llu", operation->row->name,
                     (unsigned long long)most);
        buffer_printf(&value, "%s%llu", value.length ? "," : "", LLVMConstIntGetZExtValue(*operand));
    }
    LLVMValueRef kernel = operation->site.kernel;
    if (!kernel) return NULL;
    LLVMAddTargetDependentFunctionAttr(kernel, key, buffer_string(&value));
    /* ptxas refuses an entry that has both. */
    if (LLVMGetStringAttributeAtIndex(kernel, LLVMAttributeFunctionIndex, "nvvm.reqntid", strlen("nvvm.reqntid")))
        LLVMRemoveStringAttributeAtIndex(kernel, LLVMAttributeFunctionIndex, "nvvm.maxntid", strlen("nvvm.maxntid"));
    return NULL;
}

static LLVMValueRef build_unroll_mark(const Operation *operation) {
    if (constant_named(operation, "factor") > 1024) refuse_constant(operation, "factor", "at most 1024");
    LLVMValueRef mark = operation_call_intrinsic(operation, "llvm.sideeffect", (Scalars){0});
    operation_annotate(operation, mark, "mirc.unroll", LLVMValueAsMetadata(operation->operands.items[0]));
    return mark;
}

static const struct {
    const char *name;
    LLVMValueRef (*build)(const Operation *);
} builtins[] = {
    {"atomic_load", build_load},
    {"atomic_store", build_store},
    {"atomic_update", build_update},
    {"atomic_compare_exchange", build_compare_exchange},
    {"dynamic_shared", build_dynamic_shared},
    {"shared_offset", build_shared_offset},
    {"kernel_attribute", build_kernel_attribute},
    {"unroll_mark", build_unroll_mark},
};

LLVMValueRef operation_build_builtin(const Operation *operation) {
    if (!operation->row->is_shipped)
        fatal_at(operation->row->at, "`builtin` is for mirc's own rows\nhelp: give `%s` as `llvm` or `ptx`",
                 operation->row->name);
    for (size_t i = 0; i < COUNT_OF(builtins); i++)
        if (strcmp(builtins[i].name, operation->row->code) == 0) return builtins[i].build(operation);
    fatal_at(operation->row->at, "unknown built-in `%s`", operation->row->code);
}
