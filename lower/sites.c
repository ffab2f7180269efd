#include "lower/sites.h"
#include "importer/resolve/interpret/evaluate.h"
#include "lower/globals.h"

typedef struct {
    Text text;
    uint32_t number;
} Cause;

struct PanicSites *sites_new(void) {
    struct PanicSites *sites = NEW(struct PanicSites);
    vec_push(&sites->locations, (Location){0});
    return sites;
}

static uint32_t number_of_location(Lowering *l, Location at) {
    struct PanicSites *sites = l->lowered->sites;
    if (!at.file) return 0;
    uint64_t key = (uint64_t)at.line << 32 | at.column;
    const uint32_t *known = map_get(&sites->location_numbers, at.file, key);
    if (known) return *known;
    if (sites->locations.count >> LOCATION_BITS)
        fatal_at(at, "the kernels can panic in more than %d places\nhelp: compile them apart, with `--kernel`",
                 1 << LOCATION_BITS);
    uint32_t number = sites->locations.count << CAUSE_BITS;
    vec_push(&sites->locations, at);
    map_put(&sites->location_numbers, at.file, key, arena_copy(&number, sizeof number));
    return number;
}

static bool has_text(const void *cause, const void *text) {
    return text_equal(((const Cause *)cause)->text, *(const Text *)text);
}

static uint32_t number_of_cause(Lowering *l, Text text) {
    struct PanicSites *sites = l->lowered->sites;
    const Cause *known = map_find_hashed(&sites->cause_numbers, text_hash(text), &text, has_text);
    if (known) return known->number;
    if (sites->causes.count >> CAUSE_BITS)
        fatal_at(l->frame.at,
                 "the kernels have more than %d different panic messages\nhelp: compile them apart, with `--kernel`",
                 1 << CAUSE_BITS);
    Cause fresh = {text, sites->causes.count};
    vec_push(&sites->causes, text_to_string(text));
    map_add_hashed(&sites->cause_numbers, text_hash(text), arena_copy(&fresh, sizeof fresh));
    return fresh.number;
}

LLVMValueRef location_number(Lowering *l, const Terminator *terminator) {
    bool is_inherited = !terminator->at.file || (l->frame.instance->tracks_caller && !terminator->is_own_location);
    return is_inherited && l->frame.location ? l->frame.location : ir_i32(l, number_of_location(l, terminator->at));
}

static LLVMValueRef reference_to(Lowering *l, Location at) {
    return lower_constant(l, constant_location(at)).scalars[0];
}

LLVMValueRef location_reference(Lowering *l, const Terminator *terminator) {
    LLVMValueRef number = location_number(l, terminator);
    if (LLVMIsAConstantInt(number)) return reference_to(l, terminator->at);
    struct PanicSites *sites = l->lowered->sites;
    if (!sites->location_table)
        sites->location_table = LLVMAddGlobalInAddressSpace(l->module, l->pointer, "", SPACE_GLOBAL);
    LLVMValueRef index = ir_resize(l, ir_binary(l, LLVMLShr, number, ir_i32(l, CAUSE_BITS)), l->i64, false);
    return ir_load(l, l->pointer, ir_index(l, sites->location_table, POINTER_SIZE, index), POINTER_SIZE);
}

void finish_location_table(Lowering *l) {
    const struct PanicSites *sites = l->lowered->sites;
    if (!sites->location_table) return;
    Scalars entries = {0};
    vec_each (at, &sites->locations) vec_push(&entries, reference_to(l, *at));
    LLVMValueRef contents = LLVMConstArray2(l->pointer, entries.items, entries.count);
    LLVMValueRef table =
        LLVMAddGlobalInAddressSpace(l->module, LLVMTypeOf(contents), ir_unique_name(l, "locations"), SPACE_GLOBAL);
    LLVMSetInitializer(table, contents);
    LLVMSetGlobalConstant(table, true);
    LLVMSetLinkage(table, LLVMInternalLinkage);
    LLVMReplaceAllUsesWith(sites->location_table, table);
    LLVMDeleteGlobal(sites->location_table);
}

static LLVMValueRef marker_function(Lowering *l) {
    LLVMValueRef marker = LLVMGetNamedFunction(l->module, PANIC_MARKER);
    if (marker) return marker;
    marker = LLVMAddFunction(l->module, PANIC_MARKER, LLVMFunctionType(l->no_result, &l->i32, 1, true));
    ir_add_flag(marker, "noreturn");
    ir_add_flag(marker, "nounwind");
    ir_add_flag(marker, "cold");
    return marker;
}

void build_panic(Lowering *l, const Terminator *terminator, Text cause, Scalars values) {
    LLVMValueRef location = location_number(l, terminator);
    LLVMValueRef site = ir_binary(l, LLVMOr, location, ir_i32(l, number_of_cause(l, cause)));
    if (!values.count || is_for_gpu(l))
        ir_call(l, marker_function(l), SCALARS(site));
    else
        ir_call(l, marker_function(l), SCALARS(site, values.items[0], vec_last(&values)));
}

PanicSite panic_site(const Lowered *lowered, uint32_t site) {
    const struct PanicSites *sites = lowered->sites;
    return (PanicSite){sites->causes.items[site & ((1U << CAUSE_BITS) - 1)],
                       sites->locations.items[site >> CAUSE_BITS]};
}
