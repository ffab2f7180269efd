#include "emit/llvm_passes.h"
#include "support/arena.h"
#include "support/diagnostic.h"
#include "support/text.h"
#include <llvm-c/Support.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <pthread.h>

static LLVMPassBuilderOptionsRef pass_options;

static void configure_once(void) {
    static const char *const arguments[] = {
        "mirc",
        "-nvvm-reflect-add=__CUDA_PREC_SQRT=1", /* or libdevice approximates square roots */
        "-speculate-one-expensive-inst=false",
        "-simplifycfg-merge-cond-stores=false", /* quadratic, and a predicated store is cheap */
        /* Slow, and mirc has merged and ordered the accesses already. */
        "-combiner-store-merging=false",
        "-combiner-global-alias-analysis=false",
        /* `indvars` is wanted only for the last values of counters. */
        "-indvars-widen-indvars=false",
        "-disable-lftr",
        "-replexitval=noharduse",
        "-min-jump-table-entries=24", /* an indirect branch costs as much as several comparisons */
        "-disable-lsr",               /* it undoes the addressing of unrolled loops */
        /* It would compute a square root ahead of its branch. It is not registered, and so goes by its title. */
        "-opt-disable=Speculatively execute instructions",
        /* The code generator's passes whose work ptxas or mirc does anyway. */
        "-opt-disable=slsr,nary-reassociate,mergeicmps,expand-memcmp,consthoist,partially-inline-libcalls",
        "-opt-disable=early-tailduplication,early-machinelicm,machine-sink,machine-scheduler,stack-slot-coloring",
    };
    LLVMParseCommandLineOptions(COUNT_OF(arguments), arguments, NULL);
    pass_options = LLVMCreatePassBuilderOptions();
}

void llvm_configure(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, configure_once);
}

/* The linker puts this in the place of `PassInstrumentationCallbacks::getPassNameForClassName`. Under `-opt-disable`
 * that one builds a table of all passes in every run, a tenth of LLVM's time, for names that are not disabled. */
Text pass_name_for_class(void *callbacks, Text class_name) __asm__(
    "__wrap__ZN4llvm28PassInstrumentationCallbacks23getPassNameForClassNameENS_9StringRefE");
Text pass_name_for_class(void *callbacks, Text class_name) {
    (void)callbacks;
    return class_name;
}

static void expect_success(LLVMErrorRef error) {
    if (error) fatal("LLVM refused a list of passes: %s\nhelp: build mirc with LLVM 22", LLVMGetErrorMessage(error));
}

void run_module_passes(LLVMModuleRef module, const char *passes, LLVMTargetMachineRef machine) {
    expect_success(LLVMRunPasses(module, passes, machine, pass_options));
}

void run_function_passes(LLVMValueRef function, const char *passes, LLVMTargetMachineRef machine) {
    expect_success(LLVMRunPassesOnFunction(function, passes, machine, pass_options));
}
