/* Whole bodies: which text to read, and the walk over its blocks. */
#include "importer/resolve/instances/shim.h"
#include "importer/resolve/instantiate/ambiguity.h"
#include <setjmp.h>

typedef struct {
    Translation translation;
    jmp_buf met_ambiguity;
} FirstAttempt;

void translation_error(const Translation *t, const char *pattern, ...) {
    Buffer message = {0};
    va_list arguments;
    va_start(arguments, pattern);
    buffer_vprintf(&message, pattern, arguments);
    va_end(arguments);
    scope_error(&t->scope, new_syntax(SYNTAX_UNSUPPORTED, t->syntax->start), "%s", buffer_string(&message));
}

const Type *translate_type(Translation *t, LazyType *type) {
    const Type *resolved = resolve_type(&t->scope, lazy_type_tree(type, t->scope.section, &translated_crate(t)->trees));
    if (resolved->kind == TYPE_CONST || resolved->is_generic)
        translation_error(t, "`%.*s` is not a type", TEXT_ARG(type->text));
    return resolved;
}

BlockId translate_target(Translation *t, BlockId printed) {
    if (printed == NO_BLOCK || is_trial(t)) return printed;
    if (printed >= t->syntax->blocks.count || !t->syntax->blocks.items[printed])
        translation_error(
            t, "there is no block `bb%u`, or it is a cleanup block\nhelp: go to a block that the body defines",
            printed);
    if (!t->blocks[printed]) {
        t->blocks[printed] = mir_add_block(t->out.body) + 1;
        vec_push(&t->reached, printed);
    }
    return t->blocks[printed] - 1;
}

static void translate_block(Translation *t, BlockId printed) {
    BlockSyntax *block = t->syntax->blocks.items[printed];
    t->printed_block = printed;
    t->out.block = t->blocks[printed] - 1;
    vec_each (statement, &block->statements) {
        if (t->solver) solver_settle(t, statement, NULL);
        translate_statement(t, statement);
    }
    if (t->solver) solver_settle(t, NULL, &block->terminator);
    translate_terminator(t, &block->terminator);
}

/* rustc evaluates each constant of a function that is used, so an assertion in one fails even in a dead branch. */
static void evaluate_unreached(Translation *t) {
    for (BlockId printed = 0; printed < t->syntax->blocks.count; printed++) {
        BlockSyntax *block = t->syntax->blocks.items[printed];
        if (!block || t->blocks[printed]) continue;
        vec_each (statement, &block->statements) {
            t->scope.at = statement->at;
            evaluate_mentioned(t, statement->value);
        }
        t->scope.at = block->terminator.form.at;
        if (block->terminator.operand) evaluate_mentioned(t, block->terminator.operand);
        vec_each (argument, &block->terminator.args) evaluate_mentioned(t, *argument);
    }
}

static Body *translate_body(Translation *t) {
    const BodySyntax *syntax = t->syntax;
    Body *body = NEW(Body);
    *body = (Body){.parameter_count = syntax->parameter_count, .at = syntax->at};
    t->out = (MirBuilder){.body = body};
    t->locals = NEW_ARRAY(LocalId, syntax->locals.count);
    t->blocks = NEW_ARRAY(BlockId, syntax->blocks.count);
    t->scope.at = syntax->at;
    for (LocalId local = 0; local <= syntax->parameter_count; local++) translate_local(t, local);
    translate_target(t, 0);
    for (uint32_t next = 0; next < t->reached.count; next++) translate_block(t, t->reached.items[next]);
    if (!translated_crate(t)->text->is_sysroot) evaluate_unreached(t);
    return body;
}

static uint32_t abandon(Scope *scope, const Syntax *name, uint32_t count) {
    (void)name, (void)count;
    longjmp(((FirstAttempt *)scope)->met_ambiguity, 1);
}

/* Nearly every body has one meaning, and so is translated straight through. */
static Body *translate(Translation start, Body *(*work)(Translation *t)) {
    FirstAttempt first;
    first.translation = start;
    first.translation.scope.choose = abandon;
    if (!setjmp(first.met_ambiguity)) return work(&first.translation);
    solver_begin(&start);
    return work(&start);
}

static BodySyntax *syntax_of(const Item *item, Phase phase) {
    const ItemRecord *record = item_record(item);
    if (item->is_foreign)
        fatal("`%s` is declared in an `extern` block, but no crate defines it\nhelp: define it in Rust, with "
              "`#[unsafe(no_mangle)]`",
              item->name);
    if (record->flags & IS_UNJOINED || !record->body)
        fatal_at(record->body ? item_location(item) : (Location){0},
                 "%s `%s`\nhelp: make the dump again with `mirc FILE.rs -o FILE.mir`, so that its declarations and "
                 "bodies agree",
                 record->body ? "cannot tell which body in the dump is that of" : "the dump has no body for",
                 item_path(item));
    uint32_t offset = phase == FOR_COMPILE_TIME && record->const_body ? record->const_body : record->body;
    return crate_body(item->crate, offset - 1);
}

/* A closure's own type is given, and need not be read from its header. */
static void remember_own_type(const Instance *instance) {
    enum { CLOSURE_ARGUMENTS = 3 };
    uint32_t hidden = instance->args.count - generics_of(instance->item)->count;
    if (instance->item->kind != ITEM_CLOSURE || hidden < CLOSURE_ARGUMENTS || hidden > instance->args.count) return;
    bool is_async = hidden == CLOSURE_ARGUMENTS && instance->args.items[instance->args.count - 2]->args.count > 2;
    remember_closure(type_of_item(hidden > CLOSURE_ARGUMENTS ? TYPE_COROUTINE
                                  : is_async                 ? TYPE_ASYNC_CLOSURE
                                                             : TYPE_CLOSURE,
                                  instance->item, instance->args));
}

const Body *instance_body(Instance *instance, Phase phase) {
    static Map bodies;
    bool is_shim = instance->kind != INSTANCE_ITEM;
    const Body *body = map_get(&bodies, instance, is_shim ? 0 : phase);
    if (body) return body;
    if (is_shim) {
        body = shim_body(instance);
    } else {
        remember_own_type(instance);
        Scope scope = mir_scope(instance->item, instance->args);
        body = translate((Translation){scope, phase, syntax_of(instance->item, phase), .solver = NULL}, translate_body);
    }
    map_put(&bodies, instance, is_shim ? 0 : phase, body);
    return body;
}

static BodySyntax *parse_text(Section text, Scope *scope) {
    scope->section = arena_copy(&text, sizeof text);
    return parse_body((Cursor){text.text.start, scope->section, true, 0}, false);
}

Body *instantiate_text(Section text, const Item *item, TypeList args) {
    Scope scope = mir_scope(item, args);
    BodySyntax *syntax = parse_text(text, &scope);
    return translate((Translation){scope, FOR_RUN_TIME, syntax, .solver = NULL}, translate_body);
}

static Body *translate_last_locals(Translation *t) {
    t->out = (MirBuilder){.body = NEW(Body)};
    t->locals = NEW_ARRAY(LocalId, t->syntax->locals.count);
    for (LocalId local = t->first_wanted; local < t->syntax->locals.count; local++) translate_local(t, local);
    return t->out.body;
}

TypeList resolve_local_types(Section text, const Item *item, TypeList args, LocalId first) {
    Scope scope = mir_scope(item, args);
    BodySyntax *syntax = parse_text(text, &scope);
    const Body *body =
        translate((Translation){scope, FOR_RUN_TIME, syntax, .first_wanted = first}, translate_last_locals);
    Types types = {0};
    vec_each (local, &body->locals) vec_push(&types, local->type);
    return type_list(types);
}

const Type *resolve_type_text(Text text, const Item *item, TypeList args) {
    Scope scope = mir_scope(item, args);
    Section *section = NEW(Section);
    *section = (Section){text_of(text_to_string(text)), scope.section->file, 0};
    scope.section = section;
    return resolve_type(&scope, parse_type(&(Cursor){section->text.start, section, true, 0}));
}
