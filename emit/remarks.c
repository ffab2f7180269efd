#include "emit/remarks.h"
#include "emit/analysis/checks.h"
#include "emit/analysis/loops.h"
#include "lower/conventions.h"
#include <stdlib.h>
#include <string.h>

static bool same_remark(const void *stored, const void *wanted) {
    const Remark *a = stored, *b = wanted;
    return a->at.line == b->at.line && a->at.column == b->at.column && strcmp(a->message, b->message) == 0;
}

typedef struct {
    Remarks *remarks;
    const Lowered *lowered;
    const char *function;
    Map seen; /* unrolling repeats a check, which is one to the user */
} Collector;

static void add_remark(Collector *collector, Location at, const char *message) {
    Remark remark = {collector->function, at, message};
    uint64_t hash = hash_mix(text_hash(text_of(message)), at.line);
    if (map_find_hashed(&collector->seen, hash, &remark, same_remark)) return;
    map_add_hashed(&collector->seen, hash, COPY_ARRAY(Remark, &remark, 1));
    vec_push(collector->remarks, remark);
}

static Location location_of(LLVMValueRef instruction) {
    unsigned length = 0;
    const char *file = LLVMGetDebugLocFilename(instruction, &length);
    if (!length || !LLVMGetDebugLocLine(instruction)) return (Location){0};
    return (Location){text_to_string((Text){file, length}), LLVMGetDebugLocLine(instruction),
                      LLVMGetDebugLocColumn(instruction)};
}

/* The cause up to its first value: "index out of bounds". */
static const char *short_cause(const char *cause) {
    return text_to_string(text_trim((Text){cause, strcspn(cause, ":{")}));
}

static void remark_on_site(Collector *collector, LLVMValueRef site, LLVMBasicBlockRef from) {
    int64_t number = 0;
    if (LLVMIsAPHINode(site) && incoming_from(site, from)) site = incoming_from(site, from);
    if (!is_number(site, &number)) return;
    PanicSite panic = panic_site(collector->lowered, (uint32_t)number);
    if (panic.at.file) panic.at.file = source_path(panic.at.file);
    add_remark(collector, panic.at, format("a check stays inside a loop (%s)", short_cause(panic.cause)));
}

/* Merged checks share a branch, and are told apart on the way to their markers. */
static void remark_on_failure(Collector *collector, LLVMBasicBlockRef block, LLVMBasicBlockRef from) {
    each_instruction (instruction, block) {
        if (calls(instruction, PANIC_MARKER)) remark_on_site(collector, operand(instruction, 0), from);
    }
    LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block);
    for (unsigned i = 0; i < LLVMGetNumSuccessors(terminator); i++)
        remark_on_failure(collector, LLVMGetSuccessor(terminator, i), block);
}

/* The first use that has a position, which an `alloca` itself lacks. */
static Location first_use_of(LLVMValueRef variable) {
    Location first = {0};
    each_use (use, variable) {
        Location at = location_of(LLVMGetUser(use));
        if (at.file && (!first.file || at.line < first.line)) first = at;
    }
    return first;
}

/* On the usual path. ptxas drops a variable that is only written. */
static bool may_be_read(const Flow *flow, LLVMValueRef pointer) {
    each_use (use, pointer) {
        LLVMValueRef user = LLVMGetUser(use);
        if (flow_home(flow, user) && is_in_rare_copy(flow, flow_home(flow, user))) continue;
        bool only_writes = calls(user, "llvm.lifetime.") || calls(user, "llvm.memset.") ||
                           (LLVMIsAStoreInst(user) && operand(user, 0) != pointer);
        if (LLVMIsAGetElementPtrInst(user) ? may_be_read(flow, user) : !only_writes) return true;
    }
    return false;
}

static bool is_fallback(const Flow *flow, const Node *block) {
    for (const Loop *loop = block->loop; loop; loop = loop->parent)
        if (unroll_request(loop) == UNROLL_FALLBACK) return true;
    return is_in_rare_copy(flow, block);
}

static void remark_on_function(Collector *collector, LLVMValueRef function) {
    Flow *flow = flow_of(function);
    vec_each (block, &flow->blocks) {
        Check check;
        if ((*block)->loop && !is_fallback(flow, *block) && find_check((*block)->ref, &check))
            remark_on_failure(collector, check.failure, (*block)->ref);
    }
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(collector->lowered->module);
    each_instruction (variable, LLVMGetEntryBasicBlock(function)) {
        if (!LLVMIsAAllocaInst(variable) || !may_be_read(flow, variable)) continue;
        add_remark(collector, first_use_of(variable),
                   format("a value of %llu bytes is in local memory: it is indexed at run time, or its address is kept",
                          LLVMABISizeOfType(layout, LLVMGetAllocatedType(variable))));
    }
}

void remarks_collect(Remarks *remarks, const Lowered *lowered) {
    each_function (function, lowered->module) {
        if (LLVMIsDeclaration(function)) continue;
        Collector collector = {remarks, lowered, text_to_string(name_of(function)), {0}};
        remark_on_function(&collector, function);
    }
}

/* The number that stands before the next `unit` in the report. */
static unsigned long figure_before(Text report, const char *unit) {
    const char *digits = text_find(report, unit);
    if (!digits) return 0;
    while (digits > report.start && digits[-1] >= '0' && digits[-1] <= '9') digits--;
    return strtoul(digits, NULL, 10);
}

void remarks_add_resources(Remarks *remarks, Text ptxas_report) {
    static const char heading[] = "Compiling entry function '";
    const char *end = ptxas_report.start + ptxas_report.length;
    for (const char *entry = text_find(ptxas_report, heading); entry;) {
        const char *name = entry + sizeof heading - 1;
        entry = text_find(text_between(name, end), heading);
        Text part = text_between(name, entry ? entry : end);
        const char *message = format("%lu registers, %lu bytes of stack, %lu bytes spilled, %lu bytes of shared memory",
                                     figure_before(part, " registers"), figure_before(part, " bytes stack frame"),
                                     figure_before(part, " bytes spill stores"), figure_before(part, " bytes smem"));
        vec_push(remarks, (Remark){text_to_string((Text){name, strcspn(name, "'")}), {0}, message});
    }
}

Text remarks_text(const Remarks *remarks) {
    Buffer text = {0};
    vec_each (remark, remarks) {
        if (remark->at.file) buffer_printf(&text, "%s:%u:%u: ", remark->at.file, remark->at.line, remark->at.column);
        buffer_printf(&text, "remark: in `%s`: %s\n", remark->function, remark->message);
    }
    return buffer_text(&text);
}
