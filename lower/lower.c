#include "lower/lower.h"
#include "lower/body.h"
#include "lower/entry.h"
#include "lower/functions.h"
#include "lower/lines.h"
#include "lower/sites.h"

#define NVPTX_DATA_LAYOUT "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"

static LLVMModuleRef create_module(void) {
    LLVMContextRef context = LLVMContextCreate();
    LLVMContextSetDiscardValueNames(context, true);
    LLVMModuleRef module = LLVMModuleCreateWithNameInContext("mirc", context);
    LLVMSetTarget(module, "nvptx64-nvidia-cuda");
    LLVMSetDataLayout(module, NVPTX_DATA_LAYOUT);
    return module;
}

/* Only what the kernels still refer to is lowered. */
Lowered *lower_program(const Program *program, const LowerOptions *options) {
    Lowered *lowered = NEW(Lowered);
    *lowered = (Lowered){.options = *options, .program = program, .module = create_module(), .sites = sites_new()};
    Lowering lowering = lowering_in(lowered->module), *l = &lowering;
    l->lowered = lowered;
    const CallChain *outer = diagnostic_set_chain(NULL);
    lines_begin(l);
    vec_each (kernel, &program->kernels) lower_kernel(l, kernel);
    for (uint32_t next = 0; next < l->reached.count; next++) {
        const Callable *callable = l->reached.items[next];
        begin_function(l, callable->instance, callable->function);
        lower_body(l, receive_parameters(l));
    }
    finish_location_table(l);
    lines_finish(l);
    diagnostic_set_chain(outer);
    lowering_dispose(l);
    return lowered;
}
