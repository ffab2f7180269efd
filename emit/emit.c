#include "emit/emit.h"
#include "emit/architecture.h"
#include "emit/ir.h"
#include "emit/legalize/legalize.h"
#include "emit/libdevice.h"
#include "emit/llvm_passes.h"
#include "emit/optimize.h"
#include "lower/conventions.h"

static void report_llvm_error(LLVMDiagnosticInfoRef information, void *unused) {
    (void)unused;
    if (LLVMGetDiagInfoSeverity(information) != LLVMDSError) return;
    fatal("LLVM cannot compile this for the GPU: %s\nhelp: a newer `--arch` may have what is missing",
          LLVMGetDiagInfoDescription(information));
}

static LLVMTargetMachineRef create_machine(LLVMModuleRef module, const EmitOptions *options) {
    llvm_configure();
    LLVMInitializeNVPTXTargetInfo();
    LLVMInitializeNVPTXTarget();
    LLVMInitializeNVPTXTargetMC();
    LLVMInitializeNVPTXAsmPrinter();
    LLVMContextSetDiagnosticHandler(LLVMGetModuleContext(module), report_llvm_error, NULL);
    const char *features = format("+ptx%u", architecture_ptx_version(options->architecture));
    return LLVMCreateTargetMachine(
        LLVMGetTargetFromName("nvptx64"), LLVMGetTarget(module), architecture_name(options->architecture), features,
        options->level ? LLVMCodeGenLevelLess : LLVMCodeGenLevelNone, LLVMRelocDefault, LLVMCodeModelDefault);
}

static void prepare_for_gpu(const Lowered *lowered, const EmitOptions *options, LLVMTargetMachineRef machine) {
    LLVMModuleRef module = lowered->module;
    optimize_module(module, options->level);
    if (options->remarks) remarks_collect(options->remarks, lowered);
    expand_panics(lowered, module);
    libdevice_link(module, machine);
    if (options->level) run_module_passes(module, "function(infer-address-spaces)", machine);
    legalize_module(module);
}

Text emit_llvm_ir(const Lowered *lowered, const EmitOptions *options) {
    prepare_for_gpu(lowered, options, create_machine(lowered->module, options));
    return text_of(LLVMPrintModuleToString(lowered->module));
}

Text emit_ptx(const Lowered *lowered, const EmitOptions *options) {
    LLVMTargetMachineRef machine = create_machine(lowered->module, options);
    prepare_for_gpu(lowered, options, machine);
    char *error = NULL;
    LLVMMemoryBufferRef ptx = NULL;
    if (LLVMTargetMachineEmitToMemoryBuffer(machine, lowered->module, LLVMAssemblyFile, &error, &ptx))
        fatal("LLVM cannot write PTX: %s\nhelp: build mirc with an LLVM that has the NVPTX target", error);
    return legalize_ptx((Text){LLVMGetBufferStart(ptx), LLVMGetBufferSize(ptx)});
}
