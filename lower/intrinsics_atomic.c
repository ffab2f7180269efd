/* lower/intrinsics_atomic.c - The operations of `core::sync::atomic`, whose scope is the whole system. */
#include "lower/intrinsics.h"

/* In the order of `core::intrinsics::AtomicOrdering`. */
static LLVMAtomicOrdering ordering_of(const Call *call, uint32_t from_last) {
    static const LLVMAtomicOrdering orderings[] = {LLVMAtomicOrderingMonotonic, LLVMAtomicOrderingRelease,
                                                   LLVMAtomicOrderingAcquire, LLVMAtomicOrderingAcquireRelease,
                                                   LLVMAtomicOrderingSequentiallyConsistent};
    return orderings[generic_variant(call, from_last)];
}

static uint64_t access_size(const Call *call) { return layout_of(call->callee->args.items[0])->size; }

static void lower_load(Lowering *l, const Call *call, const Intrinsic *row) {
    (void)row;
    LLVMValueRef load = ir_load(l, immediate_type(l, call->result.type), call_operand(call, 0), access_size(call));
    LLVMSetOrdering(load, ordering_of(call, 0));
    call_return(l, call, load);
}

static void lower_store(Lowering *l, const Call *call, const Intrinsic *row) {
    (void)row;
    LLVMSetOrdering(ir_store(l, call_operand(call, 1), call_operand(call, 0), access_size(call)), ordering_of(call, 0));
}

static void lower_update(Lowering *l, const Call *call, const Intrinsic *row) {
    LLVMValueRef operand = ir_coerce(l, call_operand(call, 1), ir_integer_type(l, 8 * (unsigned)access_size(call)));
    LLVMValueRef old = LLVMBuildAtomicRMW(l->builder, (LLVMAtomicRMWBinOp)row->variant, call_operand(call, 0), operand,
                                          ordering_of(call, 0), false);
    call_return(l, call, ir_coerce(l, old, immediate_type(l, call->result.type)));
}

static void lower_exchange(Lowering *l, const Call *call, const Intrinsic *row) {
    (void)row;
    LLVMValueRef both =
        LLVMBuildAtomicCmpXchg(l->builder, call_operand(call, 0), call_operand(call, 1), call_operand(call, 2),
                               ordering_of(call, 1), ordering_of(call, 0), false);
    LLVMValueRef old = LLVMBuildExtractValue(l->builder, both, 0, "");
    place_write(l, call->result, value_of(call->result.type, old, LLVMBuildExtractValue(l->builder, both, 1, "")));
}

/* NVPTX refuses a fence for one thread, and has no use for one: nothing interrupts a thread. */
static void lower_fence(Lowering *l, const Call *call, const Intrinsic *row) {
    if (row->variant) {
        LLVMBuildFence(l->builder, ordering_of(call, 0), false, "");
        return;
    }
    static const char clobber[] = "~{memory}";
    LLVMTypeRef type = LLVMFunctionType(l->no_result, NULL, 0, false);
    LLVMValueRef nothing =
        LLVMGetInlineAsm(type, "", 0, clobber, sizeof clobber - 1, true, false, LLVMInlineAsmDialectATT, false);
    LLVMBuildCall2(l->builder, type, nothing, NULL, 0, "");
}

const Intrinsic atomic_intrinsics[] = {
    {"atomic_load", lower_load, 0, NULL},
    {"atomic_store", lower_store, 0, NULL},
    {"atomic_cxchg", lower_exchange, 0, NULL},
    {"atomic_cxchgweak", lower_exchange, 0, NULL},
    {"atomic_xchg", lower_update, LLVMAtomicRMWBinOpXchg, NULL},
    {"atomic_xadd", lower_update, LLVMAtomicRMWBinOpAdd, NULL},
    {"atomic_xsub", lower_update, LLVMAtomicRMWBinOpSub, NULL},
    {"atomic_and", lower_update, LLVMAtomicRMWBinOpAnd, NULL},
    {"atomic_nand", lower_update, LLVMAtomicRMWBinOpNand, NULL},
    {"atomic_or", lower_update, LLVMAtomicRMWBinOpOr, NULL},
    {"atomic_xor", lower_update, LLVMAtomicRMWBinOpXor, NULL},
    {"atomic_max", lower_update, LLVMAtomicRMWBinOpMax, NULL},
    {"atomic_min", lower_update, LLVMAtomicRMWBinOpMin, NULL},
    {"atomic_umax", lower_update, LLVMAtomicRMWBinOpUMax, NULL},
    {"atomic_umin", lower_update, LLVMAtomicRMWBinOpUMin, NULL},
    {"atomic_fence", lower_fence, true, NULL},
    {"atomic_singlethreadfence", lower_fence, false, NULL},
    {0},
};
