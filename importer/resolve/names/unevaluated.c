/* Const arguments that MIR prints as `UnevaluatedConst { def: DefId(.. crate[hash]::f::{constant#0}), args: [N/#0] }`.
 * Those with arguments are generic constant expressions. Those without stand only in the header of an impl. */
#include "importer/parse/body_syntax.h"
#include "importer/resolve/interpret/evaluate.h"
#include "importer/resolve/names/scope.h"

typedef struct {
    const Syntax *path;
    uint32_t argument_count;
    Items found;
} Search;

/* A definition's path numbers an impl in a way that no declaration shows, so each is tried. */
static void search_from(Search *search, const Item *item, uint32_t next) {
    if (next == search->path->segments.count) {
        if (item->has_body && generics_of(item)->count == search->argument_count) vec_push(&search->found, item);
        return;
    }
    const Segment *segment = &search->path->segments.items[next];
    Items inner = {0};
    if (segment->kind == SEGMENT_NAME) {
        inner = crate_find(item->crate, name_key(KEY_CHILD, item->number, segment->name));
        if (!inner.count) inner = crate_find(item->crate, name_key(KEY_NESTED, item->number, segment->name));
    } else if (text_is(segment->name, "impl")) {
        inner = item_children(item, ITEM_IMPL);
    } else if (item_numbered(item, segment->kind, segment->number)) {
        vec_push(&inner, item_numbered(item, segment->kind, segment->number));
    }
    Items fields = item_children(item, ITEM_FIELD);
    vec_each (field, &fields)
        if (text_is(segment->name, (*field)->name)) vec_push(&inner, *field);
    vec_each (candidate, &inner) search_from(search, *candidate, next + 1);
}

const Type *constant_argument(ItemUse use) {
    const Constant *value =
        evaluate_constant(instance_intern((Instance){INSTANCE_ITEM, use.item, use.args, .slot = 0}));
    if (value->kind != CONSTANT_SCALAR || value->type->kind > TYPE_UINT)
        fatal_at(item_location(use.item),
                 "a computed const argument of type `%s` is not supported\nhelp: use an integer, `bool` or `char`",
                 type_name(value->type));
    return type_const(value->type, value->bits);
}

const Type *printed_unevaluated(Scope *scope, const Syntax *constant) {
    if (scope->kind == IN_PREFIX ||
        text_find(constant->text, "args: [] }") == constant->text.start + constant->text.length - strlen("args: [] }"))
        return type_simple(TYPE_UNKNOWN);
    Cursor cursor = {constant->text.start, scope->section, true, 0};
    while (!take(&cursor, "~")) skip_token(&cursor);
    Crate *crate = crate_named(expect_word(&cursor));
    Search search = {parse_definition_id(&cursor), .argument_count = 0};
    Types args = {0};
    expect(&cursor, ", args: [");
    while (list_continues(&cursor, "]")) {
        Syntax *argument = parse_generic_argument(&cursor);
        if (argument->kind != SYNTAX_LIFETIME) vec_push(&args, resolve_const(scope, argument, type_usize()));
    }
    search.argument_count = args.count;
    if (crate) search_from(&search, crate_root(crate), 0);
    if (search.found.count != 1)
        scope_error(scope, constant,
                    "cannot tell which constant `%.*s` is\nhelp: pass its value as one more const parameter",
                    TEXT_ARG(search.path->text));
    return constant_argument((ItemUse){search.found.items[0], type_list(args)});
}
