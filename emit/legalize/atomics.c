/* emit/legalize/atomics.c - Atomic updates that keep their meaning.
 * LLVM 22 writes `atom` with neither ordering nor scope, which PTX reads as relaxed and for one GPU, so those that mean
 * more become inline PTX. And `atom` faults on the stack, which no other thread can see, so there they are plain. */
#include "emit/legalize/legalize.h"
#include "lower/conventions.h"
#include <string.h>

/* `instruction` is NULL where LLVM loops over a compare-and-swap, which it gets right. */
static const struct {
    const char *instruction, *type;
    LLVMOpcode opcode;
    const char *intrinsic;
} updates[] = {
    [LLVMAtomicRMWBinOpXchg] = {"exch", "b", 0, NULL},       [LLVMAtomicRMWBinOpAdd] = {"add", "u", LLVMAdd, NULL},
    [LLVMAtomicRMWBinOpSub] = {"add", "u", LLVMSub, NULL},   [LLVMAtomicRMWBinOpAnd] = {"and", "b", LLVMAnd, NULL},
    [LLVMAtomicRMWBinOpNand] = {NULL, NULL, LLVMAnd, NULL},  [LLVMAtomicRMWBinOpOr] = {"or", "b", LLVMOr, NULL},
    [LLVMAtomicRMWBinOpXor] = {"xor", "b", LLVMXor, NULL},   [LLVMAtomicRMWBinOpMax] = {"max", "s", 0, "llvm.smax"},
    [LLVMAtomicRMWBinOpMin] = {"min", "s", 0, "llvm.smin"},  [LLVMAtomicRMWBinOpUMax] = {"max", "u", 0, "llvm.umax"},
    [LLVMAtomicRMWBinOpUMin] = {"min", "u", 0, "llvm.umin"}, [LLVMAtomicRMWBinOpFAdd] = {"add", "f", LLVMFAdd, NULL},
    [LLVMAtomicRMWBinOpFSub] = {NULL, NULL, LLVMFSub, NULL},
};

static unsigned space_of(LLVMValueRef pointer) { return LLVMGetPointerAddressSpace(LLVMTypeOf(pointer)); }

/* SPACE_GENERIC if it is not known. */
static unsigned origin_of(LLVMValueRef pointer) {
    while (!space_of(pointer) && (opcode_of(pointer) == LLVMGetElementPtr || opcode_of(pointer) == LLVMAddrSpaceCast))
        pointer = operand(pointer, 0);
    return LLVMIsAAllocaInst(pointer) ? SPACE_LOCAL : space_of(pointer);
}

static LLVMValueRef build_plain(LLVMBuilderRef builder, LLVMValueRef atomic) {
    LLVMValueRef address = operand(atomic, 0), given = operand(atomic, 1), fresh = given;
    LLVMValueRef old = LLVMBuildLoad2(builder, LLVMTypeOf(given), address, "");
    if (LLVMIsAAtomicCmpXchgInst(atomic)) {
        LLVMValueRef is_equal = LLVMBuildICmp(builder, LLVMIntEQ, old, given, "");
        LLVMBuildStore(builder, LLVMBuildSelect(builder, is_equal, operand(atomic, 2), old, ""), address);
        return LLVMBuildInsertValue(
            builder, LLVMBuildInsertValue(builder, LLVMGetPoison(LLVMTypeOf(atomic)), old, 0, ""), is_equal, 1, "");
    }
    LLVMAtomicRMWBinOp update = LLVMGetAtomicRMWBinOp(atomic);
    if (updates[update].opcode) fresh = LLVMBuildBinOp(builder, updates[update].opcode, old, given, "");
    if (updates[update].intrinsic)
        fresh = build_intrinsic(builder, updates[update].intrinsic, (LLVMValueRef[]){old, given}, 2);
    LLVMBuildStore(builder, update == LLVMAtomicRMWBinOpNand ? LLVMBuildNot(builder, fresh, "") : fresh, address);
    return old;
}

static void branch_on_stack(LLVMValueRef atomic) {
    static const char name[] = "llvm.nvvm.isspacep.local";
    LLVMValueRef test =
        LLVMGetIntrinsicDeclaration(module_of(atomic), LLVMLookupIntrinsicID(name, sizeof name - 1), NULL, 0);
    LLVMBasicBlockRef head = split_before(atomic), after = LLVMGetInstructionParent(atomic);
    LLVMBasicBlockRef sides[] = {new_block_before(after), new_block_before(after)};
    LLVMValueRef phi = LLVMBuildPhi(builder_before(atomic), LLVMTypeOf(atomic), ""), address = operand(atomic, 0);
    LLVMReplaceAllUsesWith(atomic, phi);
    LLVMBuilderRef builder = builder_at_end(head);
    LLVMBuildCondBr(builder, LLVMBuildCall2(builder, LLVMGlobalGetValueType(test), test, &address, 1, ""), sides[0],
                    sides[1]);
    builder = builder_at_end(sides[0]);
    add_incoming(phi, build_plain(builder, atomic), sides[0]);
    LLVMBuildBr(builder, after);
    builder = builder_at_end(sides[1]);
    place(builder, atomic);
    add_incoming(phi, atomic, sides[1]);
    LLVMBuildBr(builder, after);
}

/* No thread outside the block can reach its shared memory without a cluster's instructions. */
static const char *scope_of(LLVMValueRef atomic) {
    LLVMContextRef context = LLVMGetModuleContext(module_of(atomic));
    unsigned scope = LLVMGetAtomicSyncScopeID(atomic);
    if (scope == LLVMGetSyncScopeID(context, "block", strlen("block"))) return "cta";
    if (scope == LLVMGetSyncScopeID(context, "device", strlen("device"))) return "gpu";
    return space_of(operand(atomic, 0)) == SPACE_SHARED ? "gpu" : "sys";
}

static unsigned width_of(LLVMValueRef value) {
    LLVMTypeKind kind = LLVMGetTypeKind(LLVMTypeOf(value));
    if (kind == LLVMIntegerTypeKind) return integer_bits(value);
    return kind == LLVMHalfTypeKind ? 16 : kind == LLVMFloatTypeKind ? 32 : 64;
}

static LLVMValueRef build_atom(LLVMBuilderRef builder, LLVMValueRef atomic, LLVMValueRef address, LLVMValueRef given) {
    static const char *const semantics[] = {[LLVMAtomicOrderingMonotonic] = "relaxed",
                                            [LLVMAtomicOrderingAcquire] = "acquire",
                                            [LLVMAtomicOrderingRelease] = "release",
                                            [LLVMAtomicOrderingAcquireRelease] = "acq_rel",
                                            [LLVMAtomicOrderingSequentiallyConsistent] = "acq_rel"};
    LLVMAtomicRMWBinOp update = LLVMGetAtomicRMWBinOp(atomic);
    LLVMAtomicOrdering ordering = LLVMGetOrdering(atomic);
    const char *scope = scope_of(atomic), *space = space_of(address) == SPACE_SHARED ? ".shared"
                                                   : space_of(address)               ? ".global"
                                                                                     : "";
    unsigned bits = width_of(given);
    Buffer text = {0};
    if (ordering == LLVMAtomicOrderingSequentiallyConsistent) buffer_printf(&text, "fence.sc.%s;\n\t", scope);
    buffer_printf(&text, "atom.%s.%s%s.%s%s.%s%u $0, [$1], $2;", semantics[ordering], scope, space,
                  updates[update].instruction, bits == 16 ? ".noftz" : "", updates[update].type, bits);

    bool is_short =
        LLVMPointerSizeForAS(LLVMGetModuleDataLayout(module_of(atomic)), space_of(address)) < sizeof(uint64_t);
    char class = bits == 16 ? 'h' : bits == 32 ? 'r' : 'l';
    const char *constraints = format("=%c,%c,%c,~{memory}", class, is_short ? 'r' : 'l', class);
    LLVMTypeRef word = integer_type(builder, bits),
                type = LLVMFunctionType(word, (LLVMTypeRef[]){LLVMTypeOf(address), word}, 2, false);
    LLVMValueRef code = LLVMGetInlineAsm(type, text.start, text.length, constraints, strlen(constraints), true, false,
                                         LLVMInlineAsmDialectATT, false);
    LLVMValueRef old = LLVMBuildCall2(builder, type, code,
                                      (LLVMValueRef[]){address, LLVMBuildBitCast(builder, given, word, "")}, 2, "");
    return LLVMBuildBitCast(builder, old, LLVMTypeOf(given), "");
}

/* A bitwise update of one or two bytes is one of the word around them, which leaves the other bytes as they are. */
static LLVMValueRef build_widened(LLVMBuilderRef builder, LLVMValueRef atomic) {
    LLVMValueRef address = operand(atomic, 0), given = operand(atomic, 1);
    LLVMTypeRef word = integer_type(builder, 32);
    bool is_and = LLVMGetAtomicRMWBinOp(atomic) == LLVMAtomicRMWBinOpAnd;
    LLVMValueRef skipped =
        LLVMBuildAnd(builder, LLVMBuildPtrToInt(builder, address, word, ""), LLVMConstInt(word, 3, false), "");
    LLVMValueRef shift = LLVMBuildMul(builder, skipped, number_like(skipped, 8), "");
    LLVMValueRef bits = LLVMBuildShl(
        builder, LLVMBuildZExt(builder, is_and ? LLVMBuildNot(builder, given, "") : given, word, ""), shift, "");
    LLVMValueRef start = build_byte_offset(builder, address, LLVMBuildNeg(builder, skipped, ""));
    LLVMValueRef old = build_atom(builder, atomic, start, is_and ? LLVMBuildNot(builder, bits, "") : bits);
    return LLVMBuildTrunc(builder, LLVMBuildLShr(builder, old, shift, ""), LLVMTypeOf(given), "");
}

static void keep_ordering(LLVMValueRef atomic) {
    LLVMAtomicRMWBinOp update = LLVMGetAtomicRMWBinOp(atomic);
    LLVMValueRef given = operand(atomic, 1);
    bool is_default = LLVMGetOrdering(atomic) == LLVMAtomicOrderingMonotonic && strcmp(scope_of(atomic), "gpu") == 0;
    if (!updates[update].instruction || (is_default && update != LLVMAtomicRMWBinOpFAdd)) return;
    LLVMBuilderRef builder = builder_before(atomic);
    if (update == LLVMAtomicRMWBinOpFAdd || width_of(given) >= 32)
        replace_instruction(atomic,
                            build_atom(builder, atomic, operand(atomic, 0),
                                       update == LLVMAtomicRMWBinOpSub ? LLVMBuildNeg(builder, given, "") : given));
    else if (update == LLVMAtomicRMWBinOpAnd || update == LLVMAtomicRMWBinOpOr || update == LLVMAtomicRMWBinOpXor)
        replace_instruction(atomic, build_widened(builder, atomic));
}

void legalize_atomic(LLVMValueRef atomic, bool has_stack) {
    unsigned origin = origin_of(operand(atomic, 0));
    if (origin == SPACE_LOCAL) {
        replace_instruction(atomic, build_plain(builder_before(atomic), atomic));
        return;
    }
    if (origin == SPACE_GENERIC && has_stack) branch_on_stack(atomic);
    if (LLVMIsAAtomicRMWInst(atomic)) keep_ordering(atomic);
}
