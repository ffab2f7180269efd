#include "emit/optimize.h"
#include "emit/ir.h"
#include "emit/llvm_passes.h"
#include "lower/conventions.h"

void optimize_module(LLVMModuleRef module, unsigned level) {
    llvm_configure();
    if (level == 0) return;
    run_module_passes(module, "default<O2>", NULL);
    each_function (function, module) {
        if (is_kernel(function)) mark_invariant_loads(function);
    }
}

void optimize_for_cpu(const Lowered *lowered, unsigned level) {
    optimize_module(lowered->module, level);
    expand_panics(lowered, lowered->module);
}
