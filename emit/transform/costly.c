/* LLVM takes a square root for one instruction, and so computes it ahead of the branch that seldom wants it. */
#include "emit/ir.h"
#include "emit/transform/transform.h"

static const char *const costly[] = {"sqrt.f32", "sqrt.f64"};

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

void hide_costly_operations(LLVMModuleRef module) {
    static const char *const promises[] = {"memory", "nounwind", "willreturn", "nosync"};
    for (size_t i = 0; i < COUNT_OF(costly); i++) {
        LLVMValueRef hidden = substitute(module, "llvm", "mirc", costly[i]);
        for (size_t j = 0; hidden && j < COUNT_OF(promises); j++) add_attribute(hidden, promises[j], 0);
    }
}

void reveal_costly_operations(LLVMModuleRef module) {
    for (size_t i = 0; i < COUNT_OF(costly); i++) substitute(module, "mirc", "llvm", costly[i]);
}
