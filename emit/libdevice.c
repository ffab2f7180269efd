#include "emit/libdevice.h"
#include "emit/ir.h"
#include "emit/llvm_passes.h"
#include "emit/toolkit.h"
#include "support/file.h"
#include <llvm-c/BitReader.h>
#include <llvm-c/Linker.h>

static LLVMValueRef find_missing_function(LLVMModuleRef module) {
    each_function (function, module) {
        if (LLVMIsDeclaration(function) && LLVMGetFirstUse(function) && text_starts_with(name_of(function), "__nv_"))
            return function;
    }
    return NULL;
}

/* No body is parsed until the linker asks for it, which it does only for a "link once" function that is used. */
static LLVMModuleRef open_library(LLVMModuleRef user, const char *path) {
    Text bitcode = file_read(path);
    LLVMMemoryBufferRef buffer = LLVMCreateMemoryBufferWithMemoryRange(bitcode.start, bitcode.length, path, false);
    LLVMModuleRef library = NULL;
    if (!text_starts_with(bitcode, "BC") ||
        LLVMGetBitcodeModuleInContext2(LLVMGetModuleContext(user), buffer, &library))
        fatal("`%s` is not LLVM bitcode\nhelp: %s", path, toolkit_remedy);
    LLVMSetTarget(library, LLVMGetTarget(user));
    LLVMSetDataLayout(library, LLVMGetDataLayoutStr(user));
    each_function (function, library) {
        if (!LLVMIsDeclaration(function) && LLVMGetLinkage(function) == LLVMExternalLinkage)
            LLVMSetLinkage(function, LLVMLinkOnceODRLinkage);
    }
    return library;
}

void libdevice_link(LLVMModuleRef module, LLVMTargetMachineRef machine) {
    LLVMValueRef wanted = find_missing_function(module);
    if (!wanted) return;
    const char *path = toolkit_find_libdevice();
    if (!path)
        fatal("the kernel calls `%.*s`, but NVIDIA's maths library, libdevice.10.bc, was not found\nhelp: %s",
              TEXT_ARG(name_of(wanted)), toolkit_remedy);
    if (LLVMLinkModules2(module, open_library(module, path))) fatal("cannot link `%s`\nhelp: %s", path, toolkit_remedy);
    wanted = find_missing_function(module);
    if (wanted) fatal("`%s` has no function `%.*s`\nhelp: check its spelling", path, TEXT_ARG(name_of(wanted)));

    run_module_passes(module, "nvvm-reflect", machine);
    each_function (function, module) {
        if (LLVMGetLinkage(function) != LLVMLinkOnceODRLinkage) continue;
        LLVMSetLinkage(function, LLVMInternalLinkage);
        run_function_passes(function, "simplifycfg", machine);
    }
    run_module_passes(module, "always-inline", machine);
}
