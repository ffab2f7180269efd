#include "runtime/cpu/jit.h"
#include "runtime/cpu/retarget.h"
#include <dlfcn.h>
#include <llvm-c/Core.h>
#include <llvm-c/LLJIT.h>
#include <string.h>

static _Noreturn void fail(const char *message) { fatal("the CPU device cannot compile the kernel: %s", message); }

static void check(LLVMErrorRef error) {
    if (error) fail(LLVMGetErrorMessage(error));
}

static LLVMTargetMachineRef host_machine(bool optimizes) {
    LLVMInitializeNativeTarget();
    LLVMInitializeNativeAsmPrinter();
    char *triple = LLVMGetDefaultTargetTriple(), *name = LLVMGetHostCPUName(), *features = LLVMGetHostCPUFeatures();
    char *message;
    LLVMTargetRef target;
    if (LLVMGetTargetFromTriple(triple, &target, &message)) fail(message);
    LLVMTargetMachineRef machine =
        LLVMCreateTargetMachine(target, triple, name, features, optimizes ? LLVMCodeGenLevelLess : LLVMCodeGenLevelNone,
                                LLVMRelocPIC, LLVMCodeModelSmall);
    LLVMDisposeMessage(triple);
    LLVMDisposeMessage(name);
    LLVMDisposeMessage(features);
    return machine;
}

static void adopt_module(LLVMModuleRef module, LLVMTargetMachineRef machine) {
    static const char *const gpu_attributes[] = {"target-cpu", "target-features"};
    char *triple = LLVMGetTargetMachineTriple(machine);
    LLVMTargetDataRef layout = LLVMCreateTargetDataLayout(machine);
    LLVMSetTarget(module, triple);
    LLVMSetModuleDataLayout(module, layout);
    LLVMDisposeTargetData(layout);
    LLVMDisposeMessage(triple);
    LLVMSetModuleInlineAsm2(module, "", 0);
    for (LLVMValueRef function = LLVMGetFirstFunction(module); function; function = LLVMGetNextFunction(function)) {
        if (LLVMIsDeclaration(function)) continue;
        for (size_t i = 0; i < COUNT_OF(gpu_attributes); i++)
            LLVMRemoveStringAttributeAtIndex(function, LLVMAttributeFunctionIndex, gpu_attributes[i],
                                             strlen(gpu_attributes[i]));
        /* Or a large frame could step over the guard below its stack. */
        LLVMAddTargetDependentFunctionAttr(function, "probe-stack", "inline-asm");
    }
}

static LLVMOrcExecutorAddress look_up(LLVMOrcLLJITRef jit, const char *name) {
    LLVMOrcExecutorAddress address = 0;
    check(LLVMOrcLLJITLookup(jit, &address, name));
    return address;
}

HostProgram jit_compile(LLVMModuleRef module, bool optimizes) {
    LLVMTargetMachineRef machine = host_machine(optimizes);
    adopt_module(module, machine);
    char *message;
    LLVMMemoryBufferRef object;
    if (LLVMTargetMachineEmitToMemoryBuffer(machine, module, LLVMObjectFile, &message, &object)) fail(message);

    /* The code calls it for 128-bit division and for `f16` and `f128`. The JIT sees the libraries of the process. */
    if (!dlopen("libgcc_s.so.1", RTLD_NOW | RTLD_GLOBAL)) fail(dlerror());
    static LLVMOrcLLJITRef jit;
    LLVMOrcLLJITBuilderRef builder = LLVMOrcCreateLLJITBuilder();
    LLVMOrcLLJITBuilderSetJITTargetMachineBuilder(builder,
                                                  LLVMOrcJITTargetMachineBuilderCreateFromTargetMachine(machine));
    check(LLVMOrcCreateLLJIT(&jit, builder));
    check(LLVMOrcLLJITAddObjectFile(jit, LLVMOrcLLJITGetMainJITDylib(jit), object));
    return (HostProgram){(void (*)(void))look_up(jit, INITIALIZER_ENTRY),
                         (void (*)(void **))look_up(jit, THREAD_ENTRY)};
}
