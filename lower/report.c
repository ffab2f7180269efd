/* lower/report.c - Turns the panic markers that survived optimization into reports.
 * On the GPU a failed check passes one number to one function, which looks up the words in tables and hands them to the
 * driver. The tables hold only what the module can still report, so the sites are numbered anew. */
#include "lower/sites.h"
#include <string.h>

typedef struct {
    const struct PanicSites *sites;
    Lowering l;
    Map renumbered; /* values, and the numbers of causes and of locations */
    Map files;
    Buffer text;
    VEC(uint32_t) causes;    /* where each starts in the text */
    VEC(uint32_t) locations; /* likewise for the file, then the line */
} Reports;

static uint32_t add_text(Reports *reports, const char *string) {
    uint32_t start = (uint32_t)reports->text.length;
    buffer_add(&reports->text, string, strlen(string) + 1);
    return start;
}

static uint32_t recall(Map *map, const void *key, uint64_t number, uint32_t fresh, bool *is_new) {
    const uint32_t *known = map_get(map, key, number);
    *is_new = !known;
    if (!known) map_put(map, key, number, arena_copy(&fresh, sizeof fresh));
    return known ? *known : fresh;
}

static uint32_t keep_cause(Reports *reports, uint32_t cause) {
    bool is_new;
    uint32_t number = recall(&reports->renumbered, &reports->causes, cause, reports->causes.count, &is_new);
    if (is_new) vec_push(&reports->causes, add_text(reports, reports->sites->causes.items[cause]));
    return number;
}

static uint32_t keep_location(Reports *reports, uint32_t location) {
    bool is_new, is_new_file;
    uint32_t number =
        recall(&reports->renumbered, &reports->locations, location, reports->locations.count / 2, &is_new);
    if (!is_new) return number;
    Location at = reports->sites->locations.items[location];
    vec_push(&reports->locations, recall(&reports->files, at.file, 0, (uint32_t)reports->text.length, &is_new_file));
    vec_push(&reports->locations, at.line);
    if (is_new_file) add_text(reports, at.file ? at.file : "library");
    return number;
}

static bool is_choice_of_constants(Map *seen, LLVMValueRef site) {
    if (LLVMIsAConstantInt(site) || LLVMIsUndef(site) || map_get(seen, site, 0)) return true;
    if (!LLVMIsAPHINode(site) && !LLVMIsASelectInst(site)) return false;
    map_put(seen, site, 0, site);
    for (int i = LLVMIsASelectInst(site) ? 1 : 0; i < LLVMGetNumOperands(site); i++)
        if (!is_choice_of_constants(seen, LLVMGetOperand(site, (unsigned)i))) return false;
    return true;
}

/* Copies the choice, since the program may use the same numbers for something else. */
static LLVMValueRef renumber(Reports *reports, LLVMValueRef site) {
    Lowering *l = &reports->l;
    if (LLVMIsUndef(site)) return site;
    if (LLVMIsAConstantInt(site)) {
        uint32_t old = (uint32_t)LLVMConstIntGetZExtValue(site),
                 cause = keep_cause(reports, old & ((1U << CAUSE_BITS) - 1));
        return ir_i32(l, keep_location(reports, old >> CAUSE_BITS) << CAUSE_BITS | cause);
    }
    LLVMValueRef copy = map_get(&reports->renumbered, site, 0);
    if (copy) return copy;
    copy = LLVMInstructionClone(site);
    map_put(&reports->renumbered, site, 0, copy);
    LLVMPositionBuilderBefore(l->builder, site);
    LLVMInsertIntoBuilder(l->builder, copy);
    for (int i = LLVMIsASelectInst(site) ? 1 : 0; i < LLVMGetNumOperands(site); i++)
        LLVMSetOperand(copy, (unsigned)i, renumber(reports, LLVMGetOperand(site, (unsigned)i)));
    return copy;
}

static void erase_if_unused(LLVMValueRef site) {
    if (LLVMIsAInstruction(site) && !LLVMGetFirstUse(site) && (LLVMIsAPHINode(site) || LLVMIsASelectInst(site)))
        LLVMInstructionEraseFromParent(site);
}

static void number_sites(Reports *reports, Scalars markers) {
    Map seen = {0};
    bool are_known = true;
    vec_each (marker, &markers) are_known = are_known && is_choice_of_constants(&seen, LLVMGetOperand(*marker, 0));
    if (!are_known) {
        for (uint32_t i = 0; i < reports->sites->causes.count; i++) keep_cause(reports, i);
        for (uint32_t i = 0; i < reports->sites->locations.count; i++) keep_location(reports, i);
        return;
    }
    keep_cause(reports, 0);
    vec_each (marker, &markers) {
        LLVMValueRef site = LLVMGetOperand(*marker, 0);
        LLVMSetOperand(*marker, 0, renumber(reports, site));
        erase_if_unused(site);
    }
}

static LLVMValueRef add_table(Lowering *l, const char *name, const void *bytes, size_t size) {
    LLVMValueRef contents = LLVMConstStringInContext2(l->context, bytes, size, true);
    LLVMValueRef table = LLVMAddGlobalInAddressSpace(l->module, LLVMTypeOf(contents), name, SPACE_GLOBAL);
    LLVMSetInitializer(table, contents);
    LLVMSetGlobalConstant(table, true);
    LLVMSetLinkage(table, LLVMInternalLinkage);
    LLVMSetAlignment(table, sizeof(uint32_t));
    return table;
}

static LLVMValueRef read_word(Lowering *l, LLVMValueRef table, unsigned row_words, LLVMValueRef row, unsigned word) {
    LLVMValueRef address = ir_index(l, table, row_words * sizeof(uint32_t), ir_resize(l, row, l->i64, false));
    return ir_load(l, l->i32, ir_offset(l, address, word * sizeof(uint32_t)), sizeof(uint32_t));
}

static LLVMValueRef string_at(Lowering *l, LLVMValueRef text, LLVMValueRef start) {
    return ir_index(l, LLVMConstAddrSpaceCast(text, l->pointer), 1, ir_resize(l, start, l->i64, false));
}

static LLVMValueRef build_gpu_report(Reports *reports) {
    Lowering *l = &reports->l;
    LLVMValueRef report = LLVMAddFunction(l->module, "panic$report", LLVMFunctionType(l->no_result, &l->i32, 1, false));
    LLVMSetLinkage(report, LLVMInternalLinkage);
    ir_add_flag(report, "noinline");
    ir_add_flag(report, "noreturn");
    ir_add_flag(report, "nounwind");
    ir_add_flag(report, "cold");
    LLVMPositionBuilderAtEnd(l->builder, LLVMAppendBasicBlockInContext(l->context, report, ""));
    LLVMSetCurrentDebugLocation2(l->builder, NULL);

    LLVMValueRef label = ir_i32(l, add_text(reports, "panicked"));
    LLVMValueRef text = add_table(l, "panic$text", reports->text.start, reports->text.length);
    LLVMValueRef causes = add_table(l, "panic$causes", reports->causes.items, reports->causes.count * sizeof(uint32_t));
    LLVMValueRef locations =
        add_table(l, "panic$locations", reports->locations.items, reports->locations.count * sizeof(uint32_t));
    LLVMValueRef cause = ir_binary(l, LLVMAnd, LLVMGetParam(report, 0), ir_i32(l, (1U << CAUSE_BITS) - 1));
    LLVMValueRef location = ir_binary(l, LLVMLShr, LLVMGetParam(report, 0), ir_i32(l, CAUSE_BITS));
    LLVMValueRef message = string_at(l, text, read_word(l, causes, 1, cause, 0));
    LLVMValueRef file = string_at(l, text, read_word(l, locations, 2, location, 0));
    LLVMValueRef line = read_word(l, locations, 2, location, 1);
    ir_call_named(l, "__assertfail", l->no_result,
                  SCALARS(message, file, line, string_at(l, text, label), ir_i64(l, 1)));
    /* NVPTX writes this as `trap`, or as `exit`; the driver has stopped the launch by then. */
    LLVMBuildUnreachable(l->builder);
    return report;
}

static LLVMValueRef build_cpu_report(Lowering *l, LLVMValueRef marker) {
    bool has_values = LLVMGetNumArgOperands(marker) > 1;
    LLVMValueRef first = has_values ? LLVMGetOperand(marker, 1) : ir_i64(l, 0);
    LLVMValueRef second = has_values ? LLVMGetOperand(marker, 2) : ir_i64(l, 0);
    return ir_call_named(l, PANIC_CPU_REPORT, l->no_result,
                         SCALARS(LLVMGetOperand(marker, 0), ir_i32(l, has_values ? 2 : 0), first, second));
}

static bool starts_warpgroup_product(LLVMValueRef callee) {
    Text code = {0};
    if (LLVMIsAInlineAsm(callee)) code.start = LLVMGetInlineAsmAsmString(callee, &code.length);
    return code.length && text_find(code, "wgmma.mma_async");
}

/* ptxas waits for every `wgmma` at once if its function holds any call, so a panic there goes unreported. */
static void find_markers(LLVMValueRef function, LLVMValueRef marker, Scalars *reported, Scalars *unreported) {
    Scalars found = {0}, *list = reported;
    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block; block = LLVMGetNextBasicBlock(block))
        for (LLVMValueRef step = LLVMGetFirstInstruction(block); step; step = LLVMGetNextInstruction(step)) {
            if (!LLVMIsACallInst(step)) continue;
            if (LLVMGetCalledValue(step) == marker) vec_push(&found, step);
            if (starts_warpgroup_product(LLVMGetCalledValue(step))) list = unreported;
        }
    vec_each (call, &found) vec_push(list, *call);
}

void expand_panics(const Lowered *lowered, LLVMModuleRef module) {
    LLVMValueRef marker = LLVMGetNamedFunction(module, PANIC_MARKER);
    if (!marker) return;
    /* In the order of the code: that of the uses depends on what the passes did on the way. */
    Scalars markers = {0}, unreported = {0};
    for (LLVMValueRef function = LLVMGetFirstFunction(module); function; function = LLVMGetNextFunction(function))
        find_markers(function, marker, &markers, lowered->options.formats_panics ? &markers : &unreported);

    Reports reports = {.sites = lowered->sites, .l = lowering_in(module)};
    Lowering *l = &reports.l;
    LLVMValueRef report = NULL;
    if (markers.count && lowered->options.device == LOWER_FOR_GPU) {
        number_sites(&reports, markers);
        report = build_gpu_report(&reports);
    }
    vec_each (call, &markers) {
        LLVMPositionBuilderBefore(l->builder, *call);
        LLVMValueRef fresh =
            report ? ir_call(l, report, SCALARS(LLVMGetOperand(*call, 0))) : build_cpu_report(l, *call);
        ir_add_flag(fresh, "noreturn");
        LLVMInstructionEraseFromParent(*call);
    }
    vec_each (call, &unreported) {
        LLVMPositionBuilderBefore(l->builder, *call);
        ir_call_named(l, "llvm.trap", l->no_result, (Scalars){0});
        LLVMInstructionEraseFromParent(*call);
    }
    LLVMDeleteFunction(marker);
    lowering_dispose(l);
}
