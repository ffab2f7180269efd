#include "importer/resolve/instances/signature.h"
#include "importer/parse/body_syntax.h"
#include "importer/resolve/instances/callee.h"
#include "importer/resolve/instantiate/instantiate.h"
#include "importer/resolve/layout/fields.h"
#include "importer/resolve/names/scope.h"
#include "importer/resolve/traits/builtin.h"
#include "importer/resolve/traits/predicate.h"

static BodySyntax *header_of(const Item *item) {
    static Map known;
    BodySyntax *header = map_get(&known, item, 0);
    if (!item_record(item)->body)
        fatal("the type of `%s` is not known\nhelp: compile the source, or a full dump of it", item_path(item));
    if (!header)
        map_put(&known, item, 0, header = parse_body_signature(body_cursor(item->crate, item_record(item)->body - 1)));
    return header;
}

static uint32_t note_choice(Scope *scope, const Syntax *name, uint32_t count) {
    (void)name, (void)count;
    scope->forgets = true;
    return 0;
}

const Type *header_type(const Item *item, TypeList args, uint32_t local) {
    BodySyntax *header = header_of(item);
    if (local > header->parameter_count)
        fatal_at(item_location(item), "`%s` lacks a parameter\nhelp: a closure's first is itself", item_path(item));
    Scope scope = mir_scope(item, args);
    scope.choose = note_choice;
    scope.is_tentative = true;
    const Type *type =
        resolve_type(&scope, lazy_type_tree(&header->locals.items[local].type, scope.section, &item->crate->trees));
    if (!scope.choice_count) return type;
    /* The header alone is ambiguous, and the body's data flow decides. */
    return instance_body(instance_intern((Instance){INSTANCE_ITEM, item, args, .slot = 0}), FOR_RUN_TIME)
        ->locals.items[local]
        .type;
}

static bool hides_result(const Item *function) {
    return declaration_of(function)->opaques.count || item_has(function, IS_ASYNC);
}

/* Constants in the signature of a function with a body are not paired with theirs, since its header has their values.
 */
static bool needs_header(const Type *declared) {
    if (declared->kind == TYPE_UNEVALUATED) return declared->item->has_body;
    for (uint32_t i = 0; declared->is_generic && i < declared->args.count; i++)
        if (needs_header(declared->args.items[i])) return true;
    return false;
}

static const Type *function_signature(ItemUse function) {
    if (function.item->parent->kind == ITEM_TRAIT && hides_result(function.item)) {
        ItemUse defined = select_member(function.item, function.args);
        if (!defined.item) refuse_missing_impl(function.item, function.args);
        function = defined;
    }
    const Item *item = function.item;
    const Declaration *declaration = declaration_of(item);
    bool is_declared = !item_has(item, IS_UNDECLARED);
    uint32_t count = is_declared ? declaration->inputs.count : header_of(item)->parameter_count;
    Types types = {0};
    for (uint32_t i = 0; i <= count; i++) {
        const Type *declared = NULL;
        if (is_declared && (i < count || !hides_result(item)))
            declared = source_type(item, i < count ? declaration->inputs.items[i] : declaration->type);
        vec_push(&types, declared && !needs_header(declared) ? concretize(declared, function.args)
                                                             : header_type(item, function.args, i < count ? i + 1 : 0));
    }
    return type_function_pointer(type_list(types), text_of(item_abi(item)), item_has(item, IS_UNSAFE));
}

static const Type *signature_of(TypeList parameters, const Type *result) {
    Types types = {0};
    for (uint32_t i = 0; i < parameters.count; i++) vec_push(&types, parameters.items[i]);
    vec_push(&types, result);
    return type_function_pointer(type_list(types), (Text){0}, false);
}

static const Type *find_signature(const Type *callable) {
    const Item *item = callable->item;
    if (callable->kind == TYPE_FN_DEF && item->kind == ITEM_FUNCTION)
        return function_signature((ItemUse){item, callable->args});
    if (callable->kind == TYPE_FN_DEF) {
        const Type *built = type_of_item(TYPE_ADT, item->kind == ITEM_VARIANT ? item->parent : item, callable->args);
        return signature_of(type_fields(built, variant_index(item)), built);
    }
    if (callable->kind != TYPE_CLOSURE && callable->kind != TYPE_ASYNC_CLOSURE)
        fatal("`%s` cannot be called\nhelp: call a function, a function pointer or a closure", type_name(callable));
    TypeList tupled = callable->args.items[callable->args.count - 2]->args;
    const Type *result = callable->kind == TYPE_CLOSURE ? type_last(tupled) : header_type(item, callable->args, 0);
    return signature_of(tupled.items[tupled.count - 2]->args, result);
}

const Type *type_signature(const Type *callable) {
    static Map known;
    if (callable->kind == TYPE_FN_PTR) return callable;
    const Type *signature = map_get(&known, callable, 0);
    if (!signature) map_put(&known, callable, 0, signature = find_signature(callable));
    return signature;
}

const Type *type_in_header(const Item *closure, TypeList args) {
    const Type *self = header_type(closure, args, 1);
    while (self->item != closure && self->args.count) self = self->args.items[0];
    return self;
}

const Type *consuming_future(const Type *closure) {
    const Item *by_move = item_numbered(closure->item, SEGMENT_SYNTHETIC, 0);
    if (!by_move) return type_last(type_signature(closure)->args);
    return type_in_header(by_move, closure->args);
}

const Type *opaque_result(const Item *method, TypeList args, uint32_t number) {
    const Type *result = type_last(type_signature(type_of_item(TYPE_FN_DEF, method, args))->args);
    if (item_has(method, IS_ASYNC)) {
        if (!number--) return result;
        result = associated_type(item_member(lang_item("future_trait"), "Output"), TYPE_LIST(result));
    }
    const SyntaxList *opaques = &declaration_of(method)->opaques;
    Match match = match_new(args.count + opaques->count, true);
    for (uint32_t i = 0; i < args.count; i++) match.values[i] = args.items[i];
    Predicates bounds = {0};
    for (uint32_t i = 0; i < opaques->count; i++)
        add_predicates(&bounds, method, type_parameter(args.count + i), &opaques->items[i]->parts);
    if (number >= opaques->count || !match_type(&match, declared_type(method), result) ||
        !satisfy_predicates(&bounds, &match, false) || !match.values[args.count + number])
        fatal("cannot tell what the `impl Trait` result of `%s` is\nhelp: return an associated type instead",
              item_use_name(method, args));
    return match.values[args.count + number];
}
