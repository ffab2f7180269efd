#include "importer/passes/panics.h"
#include "importer/model/build.h"
#include "importer/model/walk.h"
#include "importer/resolve/instantiate/instantiate.h"
#include "support/map.h"
#include <string.h>

enum { DEEPEST_SEARCH = 8 };

static bool is_named(const Item *item, const char *crate, const char *module, const char *name) {
    const Item *parent = item ? item->parent : NULL;
    if (!parent || !item->name || strcmp(item->name, name) != 0 || !parent->name || strcmp(parent->name, module) != 0)
        return false;
    while (parent->parent) parent = parent->parent;
    return strcmp(parent->name, crate) == 0;
}

static bool only_stops(const Body *body, unsigned depth);

static bool is_stopping_call(const Terminator *call, unsigned depth) {
    Instance *callee = call->callee;
    if (callee && callee->kind == INSTANCE_INTRINSIC)
        return strcmp(callee->item->name, "abort") == 0 || strcmp(callee->item->name, "unreachable") == 0;
    if (!callee || callee->kind != INSTANCE_ITEM || depth == DEEPEST_SEARCH) return false;
    return is_named(callee->item, "core", "hint", "unreachable_unchecked") ||
           only_stops(instance_body(callee, FOR_RUN_TIME), depth + 1);
}

static bool is_trap(const InlineAsm *assembly) {
    return assembly->pieces.count == 1 && text_is(text_trim(assembly->pieces.items[0].text), "trap;");
}

/* Whether all it can do is trap or spin. Either way the launch is over, and a report is of more use than a hang. */
static bool only_stops(const Body *body, unsigned depth) {
    vec_each (block, &body->blocks) {
        vec_each (statement, &block->statements)
            if (statement->kind != STATEMENT_ASSIGN || mir_is_indirect(&statement->place)) return false;
        const Terminator *terminator = &block->terminator;
        if (terminator->kind == TERMINATOR_CALL && !is_stopping_call(terminator, depth)) return false;
        if (terminator->kind == TERMINATOR_ASM && !is_trap(terminator->assembly)) return false;
        if (terminator->kind == TERMINATOR_DROP || terminator->kind == TERMINATOR_ASSERT) return false;
    }
    return true;
}

PanicMode panic_mode(bool formats_arguments) {
    static bool is_known, is_handled;
    if (!is_known) {
        const Item *handler = item_with_role("panic_handler");
        is_handled =
            handler &&
            !only_stops(
                instance_body(instance_intern((Instance){.kind = INSTANCE_ITEM, .item = handler}), FOR_RUN_TIME), 0);
        is_known = true;
    }
    return is_handled ? PANICS_HANDLED : formats_arguments ? PANICS_FORMATTED : PANICS_STATIC;
}

static Instance *lang_function(const char *name) {
    return instance_intern((Instance){.kind = INSTANCE_ITEM, .item = lang_item(name)});
}

bool is_panic_report(const Instance *callee, PanicMode mode) {
    return mode != PANICS_HANDLED && callee->kind == INSTANCE_ITEM &&
           is_named(callee->item, "core", "panicking", "panic");
}

/* How each local gets its value, if it gets it in just one place. */
typedef struct {
    const Rvalue *value;
    Terminator *call;
    uint32_t count;
} Definition;

typedef struct {
    Body *body;
    Definition *definitions; /* NULL until they are needed */
    Buffer text;
    bool has_holes;          /* so the text is not the whole message */
    VEC(Terminator *) calls; /* that only serve to build the message */
} Cause;

static Definition definition_of(Cause *cause, LocalId local) {
    if (!cause->definitions) {
        Definition *all = cause->definitions = NEW_ARRAY(Definition, cause->body->locals.count);
        for (LocalId parameter = 1; parameter <= cause->body->parameter_count; parameter++) all[parameter].count = 1;
        vec_each (block, &cause->body->blocks) {
            vec_each (statement, &block->statements) {
                if (statement->kind != STATEMENT_ASSIGN) continue;
                Definition *definition = &all[statement->place.local];
                *definition = (Definition){statement->place.projection_count ? NULL : &statement->value, NULL,
                                           definition->count + 1};
            }
            Terminator *call = &block->terminator;
            if (call->kind == TERMINATOR_CALL)
                all[call->place.local] = (Definition){NULL, call, all[call->place.local].count + 1};
        }
    }
    return cause->definitions[local].count == 1 ? cause->definitions[local] : (Definition){0};
}

typedef struct {
    const Constant *constant;
    Definition definition;
} Source;

/* Looks through copies, reborrows and unsizing. A reference to a local stands for the local. */
static Source source_of(Cause *cause, const Operand *operand) {
    for (unsigned steps = 0; steps < 2 * DEEPEST_SEARCH; steps++) {
        if (operand->kind == OPERAND_CONSTANT) return (Source){.constant = operand->constant};
        const MirPlace *place = &operand->place;
        if (place->projection_count > 1 || (place->projection_count && !mir_is_indirect(place))) break;
        Definition definition = definition_of(cause, place->local);
        const Rvalue *value = definition.value;
        if (value && value->kind == RVALUE_ADDRESS)
            operand = arena_copy(&(Operand){.place = value->place}, sizeof *operand);
        else if (value && (value->kind == RVALUE_USE || (value->kind == RVALUE_CAST && value->cast == CAST_UNSIZE)))
            operand = &value->operands[0];
        else
            return (Source){.definition = definition};
    }
    return (Source){0};
}

/* A value in constant memory. */
typedef struct {
    const Type *type;
    const Allocation *memory;
    uint64_t offset;
} Stored;

static uint64_t word_at(const Allocation *memory, uint64_t offset) {
    uint64_t word;
    memcpy(&word, memory->bytes + offset, sizeof word);
    return word;
}

static Stored pointee_of(Stored pointer) {
    vec_each (relocation, &pointer.memory->relocations)
        if (relocation->offset == pointer.offset && relocation->target->kind == ALLOCATION_MEMORY)
            return (Stored){type_element(pointer.type), relocation->target, word_at(pointer.memory, pointer.offset)};
    return (Stored){0};
}

static void add_hole(Cause *cause) {
    buffer_puts(&cause->text, "{}");
    cause->has_holes = true;
}

/* Follows references down to a `&str`, or to an array. `type` is NULL if that fails. */
static Stored stored_at(Cause *cause, const Operand *operand) {
    const Constant *constant = source_of(cause, operand).constant;
    if (!constant || constant->kind != CONSTANT_MEMORY) return (Stored){0};
    Stored stored = {constant->type, constant->memory, constant->offset};
    while (stored.type && stored.type->kind == TYPE_REF && type_element(stored.type)->kind != TYPE_STR)
        stored = pointee_of(stored);
    return stored;
}

static void add_string(Cause *cause, Stored string) {
    if (!string.type || string.type->kind != TYPE_REF) {
        add_hole(cause);
        return;
    }
    Stored bytes = pointee_of(string);
    uint64_t length = word_at(string.memory, string.offset + sizeof length);
    if (bytes.memory)
        buffer_add(&cause->text, bytes.memory->bytes + bytes.offset, length);
    else if (length)
        add_hole(cause);
}

/* `core::fmt` describes the encoding: a short or a long piece of text, or a placeholder with its options. */
static void add_template(Cause *cause, const uint8_t *next) {
    enum { LONG_TEXT = 0x80 };
    for (uint8_t head; (head = *next++);) {
        if (head > LONG_TEXT) {
            add_hole(cause);
            next += (head & 1) * 4 + (head & 2) + (head & 4) / 2 + (head & 8) / 4;
            continue;
        }
        size_t length = head == LONG_TEXT ? next[0] | (size_t)next[1] << 8 : head;
        if (head == LONG_TEXT) next += 2;
        buffer_add(&cause->text, next, length);
        next += length;
    }
}

static bool is_formatting_call(const Terminator *call) {
    return call && call->callee && call->callee->kind == INSTANCE_ITEM &&
           text_starts_with(text_of(item_path(call->callee->item)), "core::fmt::");
}

/* Toolchains before 1.93 give a format as its pieces of text, with an argument after each. */
static void add_pieces(Cause *cause, Stored pieces, uint64_t argument_count) {
    uint64_t count = type_length(pieces.type);
    for (uint64_t i = 0; i < count; i++) {
        add_string(cause, (Stored){type_element(pieces.type), pieces.memory, pieces.offset + i * 2 * sizeof(uint64_t)});
        if (i + 1 < count || argument_count >= count) add_hole(cause);
    }
    if (!count && argument_count) add_hole(cause);
}

static void add_format(Cause *cause, const Operand *arguments) {
    Terminator *call = source_of(cause, arguments).definition.call;
    Stored first = is_formatting_call(call) && call->args.count ? stored_at(cause, &call->args.items[0]) : (Stored){0};
    if (!first.type) {
        add_hole(cause);
        return;
    }
    const Rvalue *list = call->args.count > 1 ? source_of(cause, &call->args.items[1]).definition.value : NULL;
    uint32_t argument_count = list && list->kind == RVALUE_AGGREGATE ? list->operand_count : 0;
    if (first.type->kind != TYPE_ARRAY)
        add_string(cause, first);
    else if (type_element(first.type)->kind == TYPE_REF)
        add_pieces(cause, first, argument_count);
    else
        add_template(cause, first.memory->bytes + first.offset);

    /* If the next call is the panic, nothing else can use the message. */
    if (call->target == NO_BLOCK || cause->body->blocks.items[call->target].terminator.target != NO_BLOCK) return;
    vec_push(&cause->calls, call);
    for (uint32_t i = 0; i < argument_count; i++) {
        Terminator *wrapping = source_of(cause, &list->operands[i]).definition.call;
        if (is_formatting_call(wrapping)) vec_push(&cause->calls, wrapping);
    }
}

static void add_assertion(Cause *cause, const Operand *kind, const Operand *message) {
    static const char *const relations[] = {"==", "!=", "matches"};
    Source source = kind ? source_of(cause, kind) : (Source){0};
    const Rvalue *value = source.definition.value;
    uint128 relation = source.constant                            ? source.constant->bits
                       : value && value->kind == RVALUE_AGGREGATE ? value->variant
                                                                  : 2;
    buffer_printf(&cause->text, "assertion `left %s right` failed", relations[relation % COUNT_OF(relations)]);
    cause->has_holes = true;
    value = source_of(cause, message).definition.value;
    if (!value || value->kind != RVALUE_AGGREGATE || !value->operand_count) return;
    buffer_puts(&cause->text, ": ");
    add_format(cause, &value->operands[0]);
}

typedef enum { FORMAT, STRING, STRING_OPERAND, FIXED, ASSERTION, MATCH } Opening;

/* The functions by which `core` and `alloc` start a panic, as far as their operands matter. */
static const struct {
    const char *crate, *module, *name;
    Opening opening;
    const char *text;
} openings[] = {
    {"core", "panicking", "panic_fmt", FORMAT, ""},
    {"core", "panicking", "panic_nounwind_fmt", FORMAT, ""},
    {"core", "panicking", "panic_display", STRING, ""},
    {"core", "panicking", "panic_str_2015", STRING, ""},
    {"core", "panicking", "panic_nounwind", STRING, ""},
    {"core", "panicking", "panic_nounwind_nobacktrace", STRING, ""},
    {"core", "panicking", "unreachable_display", STRING, "internal error: entered unreachable code: "},
    {"core", "panicking", "assert_failed", ASSERTION, ""},
    {"core", "panicking", "assert_matches_failed", MATCH, ""},
    {"core", "option", "expect_failed", STRING_OPERAND, ""},
    {"core", "result", "unwrap_failed", STRING_OPERAND, ""},
    {"core", "index", "slice_index_fail", FIXED, "range index out of range for slice, or start after end"},
    {"core", "str", "slice_error_fail", FIXED, "byte range out of bounds, or not on a char boundary"},
    {"alloc", "alloc", "handle_alloc_error", FIXED, "memory allocation failed"},
};

static size_t opening_of(const Instance *callee) {
    size_t i = 0;
    while (i < COUNT_OF(openings) && !is_named(callee->item, openings[i].crate, openings[i].module, openings[i].name))
        i++;
    return i;
}

static bool is_diverging_call(const Terminator *terminator) {
    return terminator->kind == TERMINATOR_CALL && terminator->target == NO_BLOCK && terminator->callee &&
           terminator->callee->kind == INSTANCE_ITEM;
}

static bool describe_call(Cause *cause, const Terminator *call, unsigned depth);

/* A function of `core` or `alloc` that is not generic and does not return can do nothing but panic. */
static const char *cause_within(Instance *function, unsigned depth) {
    static Map known;
    const Item *root = function->item;
    while (root->parent) root = root->parent;
    if (function->args.count || depth == DEEPEST_SEARCH ||
        (strcmp(root->name, "core") != 0 && strcmp(root->name, "alloc") != 0))
        return NULL;
    const char *text = map_get(&known, function, 0);
    if (text) return text;
    Cause cause = {.body = (Body *)instance_body(function, FOR_RUN_TIME)};
    vec_each (block, &cause.body->blocks) {
        if (!is_diverging_call(&block->terminator) || !describe_call(&cause, &block->terminator, depth + 1)) continue;
        map_put(&known, function, 0, buffer_string(&cause.text));
        return buffer_string(&cause.text);
    }
    return NULL;
}

static bool describe_call(Cause *cause, const Terminator *call, unsigned depth) {
    const Operand *args = call->args.items;
    size_t index = opening_of(call->callee);
    if (is_panic_report(call->callee, PANICS_STATIC)) {
        add_string(cause, stored_at(cause, &args[0]));
        return true;
    }
    if (index == COUNT_OF(openings)) {
        const char *text = cause_within(call->callee, depth);
        if (text) buffer_puts(&cause->text, text);
        cause->has_holes |= text && call->args.count;
        return text;
    }
    buffer_puts(&cause->text, openings[index].text);
    switch (openings[index].opening) {
    case FORMAT: add_format(cause, &args[0]); break;
    case STRING: add_string(cause, stored_at(cause, &args[0])); break;
    case ASSERTION: add_assertion(cause, &args[0], &args[3]); break;
    case MATCH: add_assertion(cause, NULL, &args[2]); break;
    case STRING_OPERAND: add_hole(cause); break;
    case FIXED: cause->has_holes = true; break;
    }
    return true;
}

static Operand string_operand(Text text) {
    Allocation *bytes = allocation_new(text.length, 1);
    if (text.length) memcpy(bytes->bytes, text.start, text.length);
    return mir_constant(constant_slice(type_ref(type_simple(TYPE_STR), false), bytes, text.length));
}

static void prune_call(Cause *cause, Terminator *call, PanicMode mode) {
    *cause = (Cause){.body = cause->body, .definitions = cause->definitions};
    size_t index = opening_of(call->callee);
    if (is_panic_report(call->callee, mode)) return;
    /* With operands to show, the function runs; looking into it would be wasted. */
    if (mode == PANICS_FORMATTED && index == COUNT_OF(openings) && call->args.count) return;
    if (!describe_call(cause, call, 0) || (cause->has_holes && mode == PANICS_FORMATTED)) return;
    /* `expect` passes on its caller's literal, which is a constant once it is inlined. */
    bool keeps_operand = index < COUNT_OF(openings) && openings[index].opening == STRING_OPERAND;
    Operand message = keeps_operand ? call->args.items[0] : string_operand(buffer_text(&cause->text));
    call->callee = lang_function("panic");
    call->args.count = 0;
    vec_push(&call->args, message);
    vec_each (unused, &cause->calls)
        **unused = (Terminator){.kind = TERMINATOR_GOTO, .at = (*unused)->at, .target = (*unused)->target};
}

/* The handler is to see what `core` would give it. */
static void call_on_failure(Body *body, BlockId block) {
    Terminator check = body->blocks.items[block].terminator;
    MirBuilder builder = {body, mir_add_block(body), check.at};
    BlockId failure = builder.block;
    Terminator call = {.kind = TERMINATOR_CALL,
                       .target = NO_BLOCK,
                       .callee = lang_function(assert_kinds[check.assert_kind].lang_item)};
    call.place = mir_add_local(body, type_simple(TYPE_NEVER));
    bool shows_operands = strstr(assert_kinds[check.assert_kind].message, "{}");
    for (uint32_t i = 0; shows_operands && i < check.args.count; i++)
        vec_push(&call.args, check.args.items[check.assert_kind == ASSERT_BOUNDS ? 1 - i : i]);
    mir_terminate(&builder, call);
    builder.block = block;
    mir_branch(&builder, check.operand, check.expected ? check.target : failure,
               check.expected ? failure : check.target);
}

void prune_panics(Body *body, PanicMode mode) {
    Cause cause = {.body = body};
    for (BlockId block = 0; block < body->blocks.count; block++) {
        Terminator *terminator = &body->blocks.items[block].terminator;
        if (mode != PANICS_HANDLED && is_diverging_call(terminator)) prune_call(&cause, terminator, mode);
        if (mode == PANICS_HANDLED && terminator->kind == TERMINATOR_ASSERT) call_on_failure(body, block);
    }
}
