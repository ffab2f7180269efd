#include "runtime/cpu/operations.h"
#include "lower/conventions.h"
#include "runtime/cpu/barrier.h"
#include "runtime/cpu/editor.h"
#include "runtime/cpu/heap.h"
#include "runtime/cpu/maths.h"
#include "runtime/cpu/printing.h"
#include "runtime/cpu/retarget.h"
#include "runtime/cpu/scalar_rows.h"
#include "runtime/cpu/warp.h"
#include "runtime/cpu/watch.h"
#include "runtime/cpu/workers.h"
#include <fnmatch.h>
#include <stdatomic.h>
#include <string.h>

#define NVVM "llvm.nvvm."
#define REGISTER NVVM "read.ptx.sreg."

enum { EXCERPT_LENGTH = 60 };

static const Lowered *program;

static const char *string_at(uint64_t address) { return (const char *)(uintptr_t)address; }

static uint64_t report_panic(const Operands *operands) {
    PanicSite site = panic_site(program, (uint32_t)operands->bits[0]);
    Buffer message = {0};
    buffer_puts(&message, "panicked: ");
    const char *rest = site.cause;
    for (uint64_t i = 0; strstr(rest, "{}"); i++, rest = strstr(rest, "{}") + 2) {
        buffer_add(&message, rest, (size_t)(strstr(rest, "{}") - rest));
        if (i < operands->bits[1] && i < 2)
            buffer_add_integer(&message, operands->bits[2 + i], false);
        else
            buffer_puts(&message, "_");
    }
    buffer_puts(&message, rest);
    worker_fail_at(site.at.file ? site.at : watch_location(registers.thread.site), buffer_string(&message));
}

static uint64_t report_assertion(const Operands *operands) {
    Location at = {string_at(operands->bits[1]), (uint32_t)operands->bits[2], 0};
    worker_fail_at(at.file && at.line ? at : watch_location(registers.thread.site),
                   format("panicked: %s", string_at(operands->bits[0])));
}

/* The variant is the message. */
static uint64_t report(const Operands *operands) { worker_fail("%s", string_at(operands->variant)); }

typedef enum { LANES_BELOW = 1, LANES_OWN = 2, LANES_ABOVE = 4 } LaneSet;

static uint64_t read_lane_mask(const Operands *operands) {
    uint32_t own = 1U << registers.thread.number % WARP_SIZE, below = own - 1;
    return (operands->variant & LANES_BELOW ? below : 0) | (operands->variant & LANES_OWN ? own : 0) |
           (operands->variant & LANES_ABOVE ? ~(own | below) : 0);
}

#define OPERATION(name) static uint64_t name(const Operands *operands __attribute__((unused)))
OPERATION(read_lane) { return registers.thread.number % WARP_SIZE; }
OPERATION(read_warp) { return registers.thread.number / WARP_SIZE; }
OPERATION(read_worker) { return worker_number(); }
OPERATION(read_nanoseconds) { return (uint64_t)(seconds_now() * 1e9); }
OPERATION(give_variant) { return operands->variant; }
OPERATION(fence) {
    atomic_thread_fence(memory_order_seq_cst);
    return 0;
}

typedef struct {
    const char *pattern; /* of the callee's name, as in a shell */
    Operation *operation;
    uint64_t variant;
} Meaning;

static const Meaning meanings[] = {
    {PANIC_CPU_REPORT, report_panic, 0},
    {"__assertfail", report_assertion, 0},
    {"llvm.trap", report, (uintptr_t)"trapped"},
    {"llvm.debugtrap", report, (uintptr_t)"reached a breakpoint"},
    {"vprintf", printing_vprintf, 0},
    {"malloc", heap_allocate, 0},
    {"free", heap_free, 0},
    {REGISTER "laneid", read_lane, 0},
    {REGISTER "warpid", read_warp, 0},
    {REGISTER "nwarpid", give_variant, BLOCK_THREAD_LIMIT / WARP_SIZE},
    {REGISTER "warpsize", give_variant, WARP_SIZE},
    {REGISTER "smid", read_worker, 0},
    {REGISTER "nsmid", give_variant, WORKER_LIMIT},
    {REGISTER "gridid", give_variant, 1},
    {REGISTER "lanemask.eq", read_lane_mask, LANES_OWN},
    {REGISTER "lanemask.le", read_lane_mask, LANES_BELOW | LANES_OWN},
    {REGISTER "lanemask.lt", read_lane_mask, LANES_BELOW},
    {REGISTER "lanemask.ge", read_lane_mask, LANES_ABOVE | LANES_OWN},
    {REGISTER "lanemask.gt", read_lane_mask, LANES_ABOVE},
    {REGISTER "clock*", read_nanoseconds, 0},
    {REGISTER "globaltimer*", read_nanoseconds, 0},
    {NVVM "barrier0", barrier_wait, BARRIER_SYNC},
    {NVVM "barrier.cta.sync*.all", barrier_wait, BARRIER_SYNC},
    {NVVM "barrier.cta.red.popc*.all", barrier_wait, BARRIER_COUNT},
    {NVVM "barrier.cta.red.and*.all", barrier_wait, BARRIER_ALL},
    {NVVM "barrier.cta.red.or*.all", barrier_wait, BARRIER_ANY},
    {NVVM "activemask", warp_active_mask, 0},
    {NVVM "bar.warp.sync", warp_meet, WARP_SYNC},
    {NVVM "shfl.sync.idx.*", warp_meet, SHUFFLE_INDEX},
    {NVVM "shfl.sync.up.*", warp_meet, SHUFFLE_UP},
    {NVVM "shfl.sync.down.*", warp_meet, SHUFFLE_DOWN},
    {NVVM "shfl.sync.bfly.*", warp_meet, SHUFFLE_XOR},
    {NVVM "vote.all.sync", warp_meet, VOTE_ALL},
    {NVVM "vote.any.sync", warp_meet, VOTE_ANY},
    {NVVM "vote.uni.sync", warp_meet, VOTE_UNIFORM},
    {NVVM "vote.ballot.sync", warp_meet, VOTE_BALLOT},
    {NVVM "match.any.sync.*", warp_meet, MATCH_ANY},
    {NVVM "match.all.sync.*", warp_meet, MATCH_ALL},
    {NVVM "elect.sync", warp_meet, WARP_ELECT},
    {NVVM "redux.sync.add", warp_meet, REDUCE_ADD},
    {NVVM "redux.sync.and", warp_meet, REDUCE_AND},
    {NVVM "redux.sync.or", warp_meet, REDUCE_OR},
    {NVVM "redux.sync.xor", warp_meet, REDUCE_XOR},
    {NVVM "redux.sync.min", warp_meet, REDUCE_MIN},
    {NVVM "redux.sync.max", warp_meet, REDUCE_MAX},
    {NVVM "redux.sync.umin", warp_meet, REDUCE_UNSIGNED_MIN},
    {NVVM "redux.sync.umax", warp_meet, REDUCE_UNSIGNED_MAX},
    {NVVM "membar.*", fence, 0},
    {NVVM "nanosleep", thread_poll, 0},
    {NVVM "pm.event.mask", give_variant, 0},
};

/* `result` is NULL if the call has none that matters. */
static void replace_call(LLVMValueRef call, LLVMValueRef result) {
    if (LLVMGetFirstUse(call)) LLVMReplaceAllUsesWith(call, result ? result : LLVMConstNull(LLVMTypeOf(call)));
    LLVMInstructionEraseFromParent(call);
}

static LLVMValueRef build_result(const Editor *editor, LLVMValueRef bits, LLVMTypeRef type) {
    if (LLVMGetTypeKind(type) != LLVMStructTypeKind)
        return editor_can_pass(type) ? editor_from_bits(editor, bits, type) : NULL;
    LLVMValueRef pair = LLVMGetPoison(type);
    for (unsigned i = 0; i < 2; i++) {
        LLVMValueRef half = LLVMBuildLShr(editor->builder, bits, LLVMConstInt(editor->i64, 32 * i, false), "");
        half = editor_from_bits(editor, half, LLVMStructGetTypeAtIndex(type, i));
        pair = LLVMBuildInsertValue(editor->builder, pair, half, i, "");
    }
    return pair;
}

static const Meaning *meaning_of(const char *name) {
    for (const Meaning *meaning = meanings; meaning < meanings + COUNT_OF(meanings); meaning++)
        if (fnmatch(meaning->pattern, name, 0) == 0) return meaning;
    return NULL;
}

static bool replace_by_operation(Editor *editor, LLVMValueRef call, const Meaning *meaning) {
    unsigned count = LLVMGetNumArgOperands(call);
    if (!meaning || count > OPERAND_LIMIT) return false;
    LLVMValueRef values[OPERAND_LIMIT] = {LLVMConstNull(editor->i64)};
    for (unsigned i = 0; i < count; i++)
        if (!editor_can_pass(LLVMTypeOf(values[i] = LLVMGetOperand(call, i)))) return false;
    LLVMValueRef bits = editor_call(editor, meaning->operation, meaning->variant, values, count ? count : 1);
    replace_call(call, build_result(editor, bits, LLVMTypeOf(call)));
    return true;
}

/* The registers that nearly every thread reads cost no call. */
static LLVMValueRef build_register(const Editor *editor, const char *name, const Launch *launch) {
    if (!text_starts_with(text_of(name), REGISTER)) return NULL;
    name += strlen(REGISTER);
    if (strcmp(name, "dynamic_smem_size") == 0) return LLVMConstInt(editor->i32, launch->shared_memory, false);
    if (strcmp(name, "total_smem_size") == 0)
        return LLVMConstInt(editor->i32, shared_variables_size(editor->module) + launch->shared_memory, false);
    if (fnmatch("*.[xyz]", name, 0) != 0) return NULL;
    Text stem = {name, strlen(name) - 2};
    int axis = name[stem.length + 1] - 'x';
    if (text_is(stem, "ntid")) return LLVMConstInt(editor->i32, launch->block.along[axis], false);
    if (text_is(stem, "nctaid")) return LLVMConstInt(editor->i32, launch->grid.along[axis], false);
    const Dimensions *position = text_is(stem, "tid")     ? &registers.thread.position
                                 : text_is(stem, "ctaid") ? &registers.block
                                                          : NULL;
    return position ? LLVMBuildLoad2(editor->builder, editor->i32, editor_address(editor, &position->along[axis]), "")
                    : NULL;
}

static void replace_by_report(Editor *editor, LLVMValueRef call, const char *message) {
    editor_call(editor, report, (uintptr_t)message, NULL, 0);
    replace_call(call, NULL);
}

static void refuse(Editor *editor, LLVMValueRef call, const char *what) {
    replace_by_report(editor, call,
                      format("reached %s, which the CPU device cannot emulate\nhelp: run it on a GPU", what));
}

/* The catalog's row that this inline PTX came from, or NULL. */
static const Row *row_of(LLVMValueRef call) {
    LLVMAttributeRef attribute =
        LLVMGetCallSiteStringAttribute(call, LLVMAttributeFunctionIndex, ROW_ATTRIBUTE, strlen(ROW_ATTRIBUTE));
    unsigned length = 0;
    const char *name = attribute ? LLVMGetStringAttributeValue(attribute, &length) : NULL;
    return name ? catalog_find(text_to_string((Text){name, length})) : NULL;
}

static void replace_row(Editor *editor, LLVMValueRef call, const Row *row) {
    Meaning meaning = {0};
    if (row->is_shipped) meaning.operation = scalar_row_meaning(row->name, &meaning.variant);
    if (!meaning.operation || !replace_by_operation(editor, call, &meaning))
        refuse(editor, call, format("`%s`", row->name));
}

static void replace_assembly(Editor *editor, LLVMValueRef call) {
    Text code;
    code.start = LLVMGetInlineAsmAsmString(LLVMGetCalledValue(call), &code.length);
    code = text_trim(code);
    LLVMValueRef input = LLVMGetNumArgOperands(call) ? LLVMGetOperand(call, 0) : NULL;
    if (!code.length && (!LLVMGetFirstUse(call) || (input && LLVMTypeOf(input) == LLVMTypeOf(call)))) {
        replace_call(call, input); /* it has done its work of stopping the optimizer */
    } else if (text_is(code, "trap;")) {
        replace_by_report(editor, call, "trapped");
    } else if (row_of(call)) {
        replace_row(editor, call, row_of(call));
    } else {
        char *excerpt = text_to_string((Text){code.start, code.length < EXCERPT_LENGTH ? code.length : EXCERPT_LENGTH});
        for (char *space = excerpt; (space = strpbrk(space, "\n\t"));) *space = ' ';
        refuse(editor, call, format("inline PTX, `%s%s`", excerpt, code.length > EXCERPT_LENGTH ? ".." : ""));
    }
}

static void replace_operation(Editor *editor, LLVMValueRef call, void *context) {
    const Launch *launch = context;
    LLVMValueRef callee = LLVMIsACallInst(call) ? LLVMGetCalledValue(call) : NULL;
    if (LLVMIsAInlineAsm(callee)) replace_assembly(editor, call);
    if (!LLVMIsAFunction(callee) || !LLVMIsDeclaration(callee)) return;
    Text spelling = llvm_name(callee);
    if (LLVMGetIntrinsicID(callee) && !text_starts_with(spelling, NVVM) && !text_find(spelling, "trap")) return;

    const char *name = text_to_string(spelling);
    const void *host_function = maths_find(spelling);
    LLVMValueRef value = build_register(editor, name, launch);
    if (strcmp(name, "malloc") == 0 || strcmp(name, "free") == 0) heap_create(launch->heap_size);
    if (value)
        replace_call(call, value);
    else if (host_function)
        LLVMSetOperand(call, (unsigned)LLVMGetNumOperands(call) - 1, editor_address(editor, host_function));
    else if (!replace_by_operation(editor, call, meaning_of(name)))
        refuse(editor, call, format("`%s`", name));
}

void operations_replace(const Lowered *lowered, const Launch *launch) {
    program = lowered;
    Editor editor = editor_open(lowered->module);
    editor_walk(&editor, replace_operation, (void *)launch);
    /* What is still used has had its address taken, and must not be linked to the host's function of that name. */
    for (LLVMValueRef function = LLVMGetFirstFunction(editor.module); function;
         function = LLVMGetNextFunction(function)) {
        if (!LLVMIsDeclaration(function) || LLVMGetIntrinsicID(function) || !LLVMGetFirstUse(function)) continue;
        const void *host_function = maths_find(llvm_name(function));
        if (!host_function)
            fatal("the CPU device cannot emulate a pointer to `%.*s`\nhelp: wrap the call in a Rust function",
                  TEXT_ARG(llvm_name(function)));
        LLVMReplaceAllUsesWith(function, editor_address(&editor, host_function));
    }
    editor_close(&editor);
}
