#include "emit/ir.h"
#include "emit/transform/transform.h"
#include "lower/conventions.h"

/* LLVM takes a square root for one instruction, and so computes it ahead of the branch that seldom wants it. */
static const char *const costly[] = {"sqrt.f32", "sqrt.f64"};

#define STAND_IN "mirc.generic."

static LLVMValueRef substitute(LLVMModuleRef module, const char *old_prefix, const char *new_prefix, const char *name) {
    LLVMValueRef old = LLVMGetNamedFunction(module, format("%s.%s", old_prefix, name));
    if (!old) return NULL;
    const char *new_name = format("%s.%s", new_prefix, name);
    LLVMValueRef fresh = LLVMGetNamedFunction(module, new_name);
    if (!fresh) fresh = LLVMAddFunction(module, new_name, LLVMGlobalGetValueType(old));
    LLVMReplaceAllUsesWith(old, fresh);
    LLVMDeleteFunction(old);
    return fresh;
}

static LLVMValueRef generic_address(LLVMValueRef variable) {
    return LLVMConstAddrSpaceCast(variable, LLVMPointerTypeInContext(LLVMGetValueContext(variable), SPACE_GENERIC));
}

/* LLVM cannot subtract or compare two addresses in one variable across a cast, as a slice's iterator must. */
static void add_stand_in(LLVMModuleRef module, LLVMValueRef variable) {
    if (!has_one_use(variable) || LLVMGetUser(LLVMGetFirstUse(variable)) != generic_address(variable)) return;
    if (LLVMIsDeclaration(variable) || !name_of(variable).length) return;
    const char *name = format(STAND_IN "%.*s", TEXT_ARG(name_of(variable)));
    LLVMValueRef stand_in = LLVMAddGlobal(module, LLVMGlobalGetValueType(variable), name);
    LLVMSetAlignment(stand_in, LLVMGetAlignment(variable));
    LLVMSetGlobalConstant(stand_in, LLVMIsGlobalConstant(variable));
    LLVMSetUnnamedAddress(stand_in, LLVMGetUnnamedAddress(variable));
    LLVMSetExternallyInitialized(stand_in, LLVMIsExternallyInitialized(variable));
    LLVMSetInitializer(stand_in, LLVMGetInitializer(variable));
    LLVMReplaceAllUsesWith(generic_address(variable), stand_in);
}

void disguise_costly_operations(LLVMModuleRef module) {
    static const char *const promises[] = {"memory", "nounwind", "willreturn", "nosync"};
    for (size_t i = 0; i < COUNT_OF(costly); i++) {
        LLVMValueRef hidden = substitute(module, "llvm", "mirc", costly[i]);
        for (size_t j = 0; hidden && j < COUNT_OF(promises); j++) add_attribute(hidden, promises[j], 0);
    }
}

void disguise_variables(LLVMModuleRef module) {
    each_variable (variable, module) {
        if (LLVMGetPointerAddressSpace(LLVMTypeOf(variable)) != SPACE_GENERIC) add_stand_in(module, variable);
    }
}

void remove_disguises(LLVMModuleRef module) {
    for (size_t i = 0; i < COUNT_OF(costly); i++) substitute(module, "mirc", "llvm", costly[i]);
    each_variable (stand_in, module) {
        Text name = name_of(stand_in);
        if (!text_starts_with(name, STAND_IN)) continue;
        size_t prefix = sizeof STAND_IN - 1;
        LLVMValueRef variable = LLVMGetNamedGlobalWithLength(module, name.start + prefix, name.length - prefix);
        LLVMSetAlignment(variable, LLVMGetAlignment(stand_in)); /* which LLVM may have raised */
        LLVMReplaceAllUsesWith(stand_in, generic_address(variable));
        LLVMDeleteGlobal(stand_in);
    }
}
