/* The printed types of closures, async closures and coroutines: a path, then `name=type` for each hidden argument. */
#include "importer/parse/printed_type.h"
#include "importer/resolve/instances/signature.h"
#include "importer/resolve/names/stock.h"
#include "importer/resolve/traits/builtin.h"

static Map known_closures;

static uint64_t parent_key(const Item *closure, TypeList args) {
    uint32_t count = generics_of(closure)->count;
    return type_tuple(type_list_head(args, count < args.count ? count : args.count))->id;
}

void remember_closure(const Type *closure) {
    map_put(&known_closures, closure->item, parent_key(closure->item, closure->args), closure);
}

static const Type *hidden_argument(Scope *scope, Syntax *closure, const char *name) {
    if (!closure->parts.count) {
        Cursor cursor = {closure->name.start, scope->section, true, 0};
        while (peek(&cursor) != '}') {
            Syntax *part = new_syntax(SYNTAX_BINDING, cursor.at);
            part->name = expect_word(&cursor);
            expect(&cursor, "=");
            part->text = skip_printed_type(&cursor);
            vec_push(&closure->parts, part);
        }
    }
    vec_each (part, &closure->parts) {
        if (!text_is((*part)->name, name)) continue;
        if (!(*part)->self) (*part)->self = parse_type(&(Cursor){(*part)->text.start, scope->section, true, 0});
        return resolve_type(scope, (*part)->self);
    }
    return NULL;
}

static bool is_signature(const Type *type, uint32_t least_count) {
    return type && type->kind == TYPE_FN_PTR && type->args.count >= least_count &&
           type->args.items[type->args.count - 2]->kind == TYPE_TUPLE;
}

static const Type *read_suffix(Scope *scope, Syntax *syntax, ItemUse closure, const Type *coroutine_kind) {
    Types args = {0};
    for (uint32_t i = 0; i < closure.args.count; i++) vec_push(&args, closure.args.items[i]);
    const Type *kind = hidden_argument(scope, syntax, "closure_kind_ty");
    TypeKind type_kind = kind ? TYPE_CLOSURE : TYPE_COROUTINE;
    vec_push(&args, kind ? kind : coroutine_kind);
    if (kind) {
        const Type *signature = hidden_argument(scope, syntax, "closure_sig_as_fn_ptr_ty");
        if (!signature) type_kind = TYPE_ASYNC_CLOSURE;
        vec_push(&args, signature ? signature : hidden_argument(scope, syntax, "signature_parts_ty"));
        if (kind->kind != TYPE_INT || !is_signature(vec_last(&args), 2)) vec_last(&args) = NULL;
    } else {
        vec_push(&args, hidden_argument(scope, syntax, "resume_ty"));
        vec_push(&args, hidden_argument(scope, syntax, "yield_ty"));
        vec_push(&args, hidden_argument(scope, syntax, "return_ty"));
    }
    vec_push(&args, hidden_argument(scope, syntax, "upvar_tys"));
    vec_each (argument, &args) {
        if (!*argument)
            scope_error(scope, syntax,
                        "the type of `%s` is incomplete\nhelp: it needs `closure_kind_ty=`, "
                        "`closure_sig_as_fn_ptr_ty=` and `upvar_tys=`",
                        item_path(closure.item));
    }
    return type_of_item(type_kind, closure.item, type_list(args));
}

static const Type *type_from_header(Scope *scope, const Syntax *syntax, ItemUse closure) {
    if (closure.item->crate->text->is_stock)
        scope_error(scope, syntax, "the dump does not say what `%s` captures", item_path(closure.item));
    return type_in_header(closure.item, closure.args);
}

const Type *printed_closure(Scope *scope, Syntax *syntax) {
    if (!syntax->self) return spanned_closure(scope, syntax);
    ItemUse closure = printed_path(scope, syntax->self, VALUE_NAMES);
    if (closure.item->kind != ITEM_CLOSURE)
        scope_error(scope, syntax, "`%s` is not a closure", item_path(closure.item));
    /* The future of an async closure has a second body, for when the call consumes the closure. */
    const SyntaxList *kinds = &vec_last(&syntax->self->segments).args;
    const Type *coroutine_kind = kinds->count ? resolve_type(scope, kinds->items[0]) : type_unit();
    const Item *by_move =
        coroutine_kind->bits == CALL_ONCE ? item_numbered(closure.item->parent, SEGMENT_SYNTHETIC, 0) : NULL;
    if (by_move) closure.item = by_move;

    const Type *type = map_get(&known_closures, closure.item, parent_key(closure.item, closure.args));
    if (type) return type;
    if (!syntax->name.length) return type_from_header(scope, syntax, closure);
    uint32_t choices = scope->choice_count;
    type = read_suffix(scope, syntax, closure, coroutine_kind);
    if (choices == scope->choice_count || !scope->is_tentative) remember_closure(type);
    return type;
}
