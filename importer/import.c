#include "importer/import.h"
#include "importer/passes/collect.h"
#include "importer/resolve/instances/kernels.h"
#include "importer/resolve/traits/impls.h"

static Crate *load(const CrateText *text) {
    Crate *crate = crate_of_text(text);
    if (crate) return crate;
    vec_each (dependency, &text->dependencies) load(dependency->crate);
    crate = crate_open(text);
    if (!text->index.length) index_impls(crate);
    return crate;
}

void import_crates(CrateText *root) { load(root); }

Text crate_index(CrateText *crate) { return crate_store(load(crate)); }

const Program *import_program(const ImportOptions *options) {
    Program *program = NEW(Program);
    find_kernels(options, program);
    collect_instances(options, program);
    return program;
}
