#include "test/fuzz/program.h"
#include "importer/dump/input.h"
#include "importer/dump/sysroot.h"
#include "lower/lower.h"
#include "runtime/signature/signature.h"
#include <llvm-c/Analysis.h>

const CrateText *fuzz_sample_crate(void) {
    sysroot_set_generator(catalog_declarations);
    return input_load(&(InputOptions){.path = "test/fuzz/program.rs"}).root;
}

void fuzz_compile(CrateText crate, ImportOptions options) {
    import_crates(&crate);
    const Program *program = import_program(&options);
    Signatures signatures = signatures_of_program(program);
    signatures_to_ptx(&signatures);
    LLVMModuleRef module = lower_program(program, &(LowerOptions){.formats_panics = !options.prunes_panics})->module;
    LLVMVerifyModule(module, LLVMAbortProcessAction, NULL);
    LLVMContextDispose(LLVMGetModuleContext(module));
}
