/* lower/invariant.c - Finds the loads that read nothing but a kernel's shared references. */
#include "lower/lowering.h"
#include <string.h>

/* The range of operands of which a derived pointer is one, or points into one; empty for any other value. */
static void pointer_sources(LLVMValueRef value, unsigned *first, unsigned *end) {
    *first = *end = 0;
    if (!LLVMIsAInstruction(value) || LLVMGetTypeKind(LLVMTypeOf(value)) != LLVMPointerTypeKind) return;
    LLVMOpcode opcode = LLVMGetInstructionOpcode(value);
    if (opcode == LLVMGetElementPtr || opcode == LLVMAddrSpaceCast || opcode == LLVMFreeze) *end = 1;
    if (opcode == LLVMExtractValue && LLVMGetIndices(value)[0] == 0) *end = 1;
    if (opcode == LLVMPHI || opcode == LLVMSelect) *end = (unsigned)LLVMGetNumOperands(value);
    *first = opcode == LLVMSelect;
}

typedef struct {
    Scalars all;
    Map members, doubted;
} Derived;

static void add_users(Derived *derived, LLVMValueRef pointer, Map *set, Scalars *list) {
    for (LLVMUseRef use = LLVMGetFirstUse(pointer); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        unsigned first, end;
        pointer_sources(user, &first, &end);
        if (first == end || map_get(set, user, 0) || (set != &derived->members && !map_get(&derived->members, user, 0)))
            continue;
        map_put(set, user, 0, user);
        vec_push(list, user);
    }
}

static bool has_other_source(const Derived *derived, LLVMValueRef pointer) {
    unsigned first, end;
    pointer_sources(pointer, &first, &end);
    for (unsigned i = first; i < end; i++) {
        LLVMValueRef source = LLVMGetOperand(pointer, i);
        if (!map_get(&derived->members, source, 0) && !LLVMIsUndef(source) && !LLVMIsNull(source)) return true;
    }
    return false;
}

static void mark_loads(LLVMValueRef pointer) {
    for (LLVMUseRef use = LLVMGetFirstUse(pointer); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef load = LLVMIsALoadInst(LLVMGetUser(use));
        if (load && !LLVMGetVolatile(load) && LLVMGetOrdering(load) == LLVMAtomicOrderingNotAtomic)
            ir_mark(load, "invariant.load");
    }
}

void mark_invariant_loads(LLVMValueRef kernel) {
    Derived derived = {0};
    for (unsigned i = 0; i < LLVMCountParams(kernel); i++) {
        if (!LLVMGetStringAttributeAtIndex(kernel, i + 1, FROZEN_NOTE, (unsigned)strlen(FROZEN_NOTE))) continue;
        vec_push(&derived.all, LLVMGetParam(kernel, i));
        map_put(&derived.members, vec_last(&derived.all), 0, kernel);
    }
    for (uint32_t next = 0; next < derived.all.count; next++)
        add_users(&derived, derived.all.items[next], &derived.members, &derived.all);

    /* A choice between such a pointer and another is in doubt, and so is all that comes of it. */
    Scalars doubts = {0};
    vec_each (pointer, &derived.all) {
        if (!has_other_source(&derived, *pointer)) continue;
        map_put(&derived.doubted, *pointer, 0, kernel);
        vec_push(&doubts, *pointer);
    }
    for (uint32_t next = 0; next < doubts.count; next++)
        add_users(&derived, doubts.items[next], &derived.doubted, &doubts);
    vec_each (pointer, &derived.all)
        if (!map_get(&derived.doubted, *pointer, 0)) mark_loads(*pointer);
}
