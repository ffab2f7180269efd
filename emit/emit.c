#include "emit/emit.h"
#include "emit/architecture.h"
#include "emit/ir.h"
#include "emit/legalize/legalize.h"
#include "emit/libdevice.h"
#include "emit/llvm_passes.h"
#include "emit/optimize.h"
#include "emit/partition.h"
#include "emit/transform/transform.h"
#include "lower/conventions.h"
#include "lower/parameters.h"
#include "support/process.h"
#include <stdlib.h>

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
    if (options->level) pin_constant_pointers(module);
    if (options->level) run_module_passes(module, "function(infer-address-spaces)", machine);
    if (options->level > 1) steer_code_generation(module);
    legalize_module(module);
}

Text emit_llvm_ir(const Lowered *lowered, const EmitOptions *options) {
    prepare_for_gpu(lowered, options, create_machine(lowered->module, options));
    return text_of(LLVMPrintModuleToString(lowered->module));
}

static Text write_ptx(LLVMModuleRef module, LLVMTargetMachineRef machine) {
    char *error = NULL;
    LLVMMemoryBufferRef ptx = NULL;
    if (LLVMTargetMachineEmitToMemoryBuffer(machine, module, LLVMAssemblyFile, &error, &ptx))
        fatal("LLVM cannot write PTX: %s\nhelp: build mirc with an LLVM that has the NVPTX target", error);
    return legalize_ptx((Text){LLVMGetBufferStart(ptx), LLVMGetBufferSize(ptx)});
}

typedef struct {
    const Lowered *lowered;
    const EmitOptions *options;
    LLVMTargetMachineRef machine;
    const Partition *partition;
    unsigned part;
} Job;

/* It runs in a copy of the process, and so has the whole module to itself. */
static Text emit_part(void *context) {
    const Job *job = context;
    LLVMModuleRef module = job->lowered->module;
    partition_keep(job->partition, module, job->part);
    prepare_for_gpu(job->lowered, job->options, job->machine);
    partition_rename(module, job->part);
    return write_ptx(module, job->machine);
}

static Text without_heading(Text ptx) {
    static const char last_line[] = ".address_size 64\n";
    return text_between(text_find(ptx, last_line) + sizeof last_line - 1, ptx.start + ptx.length);
}

static Text emit_parts(Job job) {
    unsigned count = job.partition->count, cores = core_count();
    Process *workers = NEW_ARRAY(Process, count);
    Buffer ptx = {0};
    for (unsigned done = 0; done < count; done++) {
        for (; job.part < count && job.part < done + cores; job.part++)
            workers[job.part] = process_start_copy(emit_part, &job);
        ProcessResult result = process_finish(workers[done]);
        diagnostic_pass_on(result.errors);
        if (result.status) {
            while (++done < job.part) process_finish(workers[done]);
            if (result.errors.length) exit(EXIT_INPUT_ERROR);
            fatal("the process that compiled some of the kernels ended with status %d", result.status);
        }
        Text part = done ? without_heading(result.output) : result.output;
        buffer_add(&ptx, part.start, part.length);
    }
    return buffer_text(&ptx);
}

static bool has_large_parameters(const Program *program) {
    vec_each (kernel, &program->kernels)
        if (parameters_size(kernel_parameters(kernel)) > LARGEST_OLD_PARAMETERS) return true;
    return false;
}

Text emit_ptx(const Lowered *lowered, const EmitOptions *options) {
    bool is_large = has_large_parameters(lowered->program);
    LLVMTargetMachineRef machine = create_machine(lowered->module, options);
    /* Tables of source lines cannot be joined. */
    Partition partition = lowered->options.lines == LINES_NONE ? partition_module(lowered->module) : (Partition){0};
    if (partition.count > 1)
        return architecture_raise_version(emit_parts((Job){lowered, options, machine, &partition, 0}), is_large);
    prepare_for_gpu(lowered, options, machine);
    return architecture_raise_version(write_ptx(lowered->module, machine), is_large);
}
