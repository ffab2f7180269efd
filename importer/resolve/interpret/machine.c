/* Frames, calls and control flow. */
#include "importer/resolve/interpret/machine.h"
#include "importer/resolve/instances/callee.h"
#include "importer/resolve/instances/shim.h"
#include "importer/resolve/instantiate/instantiate.h"
#include "importer/resolve/interpret/budget.h"
#include "importer/resolve/layout/layout.h"
#include "support/scratch.h"
#include <string.h>

static void run_body(const Frame *frame);

static const char *name_instance(const void *instance) { return instance_name(instance); }

Location machine_caller_location(const Frame *frame, const Terminator *call) {
    return frame->instance->tracks_caller && !call->is_own_location ? frame->caller_location : call->at;
}

static const Layout *local_layout(const Body *body, LocalId local) {
    const Layout *layout = layout_of(body->locals.items[local].type);
    if (!layout->is_sized)
        evaluation_fail("cannot pass the unsized `%s` by value\nhelp: pass a reference",
                        type_name(body->locals.items[local].type));
    return layout;
}

/* A call's frame, and what must be undone when it returns. */
typedef struct {
    Frame frame;
    CallChain chain;
    ScratchMark mark;
    uint64_t size;
} Call;

static void call_enter(Call *call, const Frame *caller, const Terminator *site, Instance *callee) {
    if (++evaluation_budget.call_depth > MAX_EVALUATION_CALL_DEPTH)
        evaluation_fail("nested more than %d calls\nhelp: look for endless recursion, or use a loop",
                        MAX_EVALUATION_CALL_DEPTH);
    call->chain = (CallChain){.called_at = site->at, .name = name_instance, .subject = callee};
    call->chain.caller = diagnostic_set_chain(&call->chain);
    const Body *body = instance_body(callee, FOR_COMPILE_TIME);
    call->mark = scratch_mark();
    Object *locals = SCRATCH_ARRAY(Object, body->locals.count);
    call->frame = (Frame){callee, body, locals, machine_caller_location(caller, site)};
    call->size = 0;
    for (LocalId i = 0; i < body->locals.count; i++) {
        locals[i].size = local_layout(body, i)->size;
        budget_take_bytes(locals[i].size);
        call->size += locals[i].size;
    }
    budget_take_steps((call->size + sizeof(Object) * body->locals.count) / BYTES_PER_STEP);
    uint8_t *bytes = scratch_alloc(call->size);
    for (LocalId i = 0; i < body->locals.count; bytes += locals[i++].size) locals[i].bytes = bytes;
}

static void call_leave(const Call *call) {
    for (LocalId i = 0; i < call->frame.body->locals.count; i++) object_release(&call->frame.locals[i]);
    scratch_release(call->mark);
    diagnostic_set_chain(call->chain.caller);
    evaluation_budget.live_bytes -= call->size;
    evaluation_budget.call_depth--;
}

static Spot parameter_spot(const Call *call, uint32_t position) {
    if (position >= call->frame.body->parameter_count)
        evaluation_fail("passed too many arguments to `%s`", instance_name(call->frame.instance));
    return place_spot(&call->frame, &(MirPlace){.local = position + 1});
}

static Instance *function_at(Word pointer) {
    Address address = word_address(pointer);
    const Allocation *allocation = address.object ? address.object->allocation : NULL;
    if (!allocation || allocation->kind != ALLOCATION_FUNCTION || address.offset)
        evaluation_fail("called a pointer that is no function" UNDEFINED_BEHAVIOUR);
    return allocation->function;
}

/* Every panic of a constant ends in `panic_display(&message)`, with a `&str`. */
static _Noreturn void report_panic(const Frame *frame, const Terminator *call) {
    Spot message = spot_pointee(operand_pointee(frame, &call->args.items[0]));
    uint64_t length = spot_extent(message).size;
    const char *text = (const char *)memory_bytes(message.address, length);
    Location at = machine_caller_location(frame, call);
    evaluation_budget.at = &at;
    evaluation_fail("panicked: %.*s", (int)length, text);
}

/* Formatting cannot run at compile time, so `core` marks where a panic leaves its usual path. */
static Instance *divert_panic(const Frame *frame, const Terminator *call, Instance *callee) {
    if (call->target != NO_BLOCK || callee->kind != INSTANCE_ITEM) return callee;
    /* Before it became a lang item, it had an attribute of its own. */
    if (callee->item == lang_item("panic_display") || item_attribute(callee->item, "rustc_const_panic_str", NULL))
        report_panic(frame, call);
    if (callee->item != lang_item("panic_fmt")) return callee;
    return resolve_callee(type_of_item(TYPE_FN_DEF, lang_item("const_panic_fmt"), (TypeList){0}));
}

/* The instance with a body that the call runs. */
static Instance *choose_callee(const Frame *frame, const Terminator *call) {
    Instance *callee = call->callee;
    if (!callee) return function_at(operand_word(frame, &call->operand));
    if (callee->kind == INSTANCE_VIRTUAL) {
        Object spare;
        Address receiver = operand_spot(frame, &call->args.items[0], &spare).address;
        return function_at(vtable_entry(memory_load(address_plus(receiver, POINTER_SIZE), POINTER_SIZE), callee->slot));
    }
    if (callee->kind == INSTANCE_INTRINSIC) callee = intrinsic_fallback(callee);
    if (!callee || !instance_has_body(callee))
        evaluation_fail("cannot call `%s`\nhelp: call it in the kernel", instance_name(call->callee));
    return divert_panic(frame, call, callee);
}

static void run_call(const Frame *frame, const Terminator *site) {
    Spot result = place_spot(frame, &site->place);
    if (site->callee && site->callee->kind == INSTANCE_INTRINSIC && intrinsic_run(frame, site, result)) return;
    Call call;
    call_enter(&call, frame, site, choose_callee(frame, site));
    for (uint32_t i = 0; i < site->args.count; i++) {
        /* By the parameter's size, since a virtual callee takes only the thin half of its receiver. */
        Object spare;
        Address parameter = parameter_spot(&call, i).address;
        memory_copy(parameter, operand_spot(frame, &site->args.items[i], &spare).address, parameter.object->size);
    }
    run_body(&call.frame);
    memory_copy(result.address, (Address){call.frame.locals, 0}, call.frame.locals[0].size);
    call_leave(&call);
}

static void run_drop(const Frame *frame, const Terminator *site) {
    Spot value = place_spot(frame, &site->place);
    if (!type_needs_drop(value.type)) return;
    Call call;
    call_enter(&call, frame, site,
               instance_intern((Instance){.kind = INSTANCE_DROP_GLUE, .args = TYPE_LIST(value.type)}));
    spot_store_pointer(parameter_spot(&call, 0), value);
    run_body(&call.frame);
    call_leave(&call);
}

static _Noreturn void report_failed_assert(const Frame *frame, const Terminator *assertion) {
    Buffer message = {0};
    const char *rest = assert_kinds[assertion->assert_kind].message;
    vec_each (argument, &assertion->args) {
        const char *hole = strstr(rest, "{}");
        if (!hole) break;
        buffer_add(&message, rest, (size_t)(hole - rest));
        buffer_add_integer(&message, operand_word(frame, argument).bits, false);
        rest = hole + 2;
    }
    buffer_puts(&message, rest);
    evaluation_fail("panicked: %s", buffer_string(&message));
}

static BlockId switch_target(const Frame *frame, const Terminator *branch) {
    uint128 value = word_number(operand_word(frame, &branch->operand));
    budget_take_steps(branch->cases.count * sizeof(SwitchCase) / BYTES_PER_STEP);
    vec_each (option, &branch->cases)
        if (option->value == value) return option->target;
    return branch->target;
}

/* Returns the next block. */
static BlockId run_terminator(const Frame *frame, const Terminator *terminator) {
    switch (terminator->kind) {
    case TERMINATOR_SWITCH: return switch_target(frame, terminator);
    case TERMINATOR_CALL: run_call(frame, terminator); break;
    case TERMINATOR_DROP: run_drop(frame, terminator); break;
    case TERMINATOR_ASSERT:
        if (word_number(operand_word(frame, &terminator->operand)) != terminator->expected)
            report_failed_assert(frame, terminator);
        break;
    case TERMINATOR_ASM: evaluation_fail("cannot run `asm!`\nhelp: run it in the kernel");
    case TERMINATOR_GOTO: break;
    case TERMINATOR_RETURN:
    case TERMINATOR_UNREACHABLE: return NO_BLOCK;
    }
    return terminator->target;
}

static void run_body(const Frame *frame) {
    for (BlockId next = 0; next != NO_BLOCK;) {
        const Block *block = &frame->body->blocks.items[next];
        vec_each (statement, &block->statements) {
            evaluation_budget.at = &statement->at;
            statement_run(frame, statement);
        }
        evaluation_budget.at = &block->terminator.at;
        budget_take_steps(block->statements.count + 1);
        if (block->terminator.kind == TERMINATOR_RETURN) return;
        next = run_terminator(frame, &block->terminator);
    }
    evaluation_fail("entered unreachable code" UNDEFINED_BEHAVIOUR);
}

Object *machine_run(Instance *constant, const Type **type) {
    const Body *body = instance_body(constant, FOR_COMPILE_TIME);
    evaluation_budget.at = &body->at;
    /* The result may point to any temporary of this outermost frame. */
    Frame frame = {constant, body, NEW_ARRAY(Object, body->locals.count), body->at};
    for (LocalId i = 0; i < body->locals.count; i++) {
        const Layout *layout = local_layout(body, i);
        frame.locals[i] = object_lasting(layout->size, layout->align);
    }
    run_body(&frame);
    evaluation_budget.at = &body->at;
    *type = body->locals.items[0].type;
    return &frame.locals[0];
}
