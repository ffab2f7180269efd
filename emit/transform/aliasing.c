#include "emit/analysis/effects.h"
#include "emit/transform/transform.h"
#include <string.h>

/* A scope, and the domain that holds it, may be named by a string. */
static LLVMValueRef scope_list(LLVMContextRef context) {
    static const char domain_name[] = "mirc", scope_name[] = "constant data";
    LLVMMetadataRef name = LLVMMDStringInContext2(context, domain_name, strlen(domain_name));
    LLVMMetadataRef parts[] = {LLVMMDStringInContext2(context, scope_name, strlen(scope_name)),
                               LLVMMDNodeInContext2(context, &name, 1)};
    LLVMMetadataRef scope = LLVMMDNodeInContext2(context, parts, COUNT_OF(parts));
    return LLVMMetadataAsValue(context, LLVMMDNodeInContext2(context, &scope, 1));
}

void separate_constant_data(LLVMValueRef function) {
    LLVMValueRef scopes = scope_list(LLVMGetValueContext(function));
    each_instruction_in (access, function) {
        if (LLVMIsAStoreInst(access)) set_metadata(access, "noalias", scopes);
        if (LLVMIsALoadInst(access) && motion_of(access) == MOTION_GUARDED) set_metadata(access, "alias.scope", scopes);
    }
}
