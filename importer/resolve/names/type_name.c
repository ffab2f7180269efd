/* Spells types and paths as `core::any::type_name` does. */
#include "importer/resolve/interpret/arithmetic.h"
#include "importer/resolve/names/scope.h"
#include "importer/resolve/traits/builtin.h"
#include "importer/resolve/traits/substitute.h"
#include "importer/resolve/traits/traits.h"
#include "support/utf8.h"
#include <string.h>

/* A type's name can be exponentially longer than the code that makes it. */
enum { NAME_LIMIT = 1 << 20 };

/* A bit for each lifetime still to come in the innermost function pointer or bound, set if it is bound there. */
static uint32_t bound_lifetimes;

static void put_type(Buffer *out, const Type *type);

static void put_list(Buffer *out, TypeList types) {
    for (uint32_t i = 0; i < types.count; i++) {
        if (i) buffer_puts(out, ", ");
        put_type(out, types.items[i]);
    }
}

static bool is_default(const Generics *generics, TypeList args, uint32_t position) {
    const ParameterSyntax *parameter = generics_parameter(generics, position);
    if (!parameter->fallback) return false;
    Scope scope = source_scope(generics->item);
    const Type *fallback = parameter->const_type
                               ? resolve_const(&scope, parameter->fallback, resolve_type(&scope, parameter->const_type))
                               : resolve_type(&scope, parameter->fallback);
    return substitute(fallback, args) == args.items[position];
}

/* `extra` is what a `dyn` binds. */
static void put_arguments(Buffer *out, const Item *item, TypeList args, const char *extra) {
    if (!args.count && item->kind != ITEM_STRUCT && item->kind != ITEM_ENUM && item->kind != ITEM_UNION) return;
    const Generics *generics = generics_of(item);
    if (generics->item != item || args.count < generics->count) return;
    uint32_t end = generics->count, lifetimes = item->kind == ITEM_FUNCTION ? 0 : generics->syntax->lifetime_count;
    while (end > generics->first_own && is_default(generics, args, end - 1)) end--;
    const char *separator = "<";
    bound_lifetimes >>= lifetimes % 32;
    for (uint32_t i = 0; i < lifetimes; i++, separator = ", ") buffer_printf(out, "%s'_", separator);
    for (uint32_t i = generics->first_own; i < end; i++, separator = ", ") {
        buffer_puts(out, separator);
        put_type(out, args.items[i]);
    }
    if (*extra) buffer_printf(out, "%s%s", separator, extra);
    if (*extra || *separator == ',') buffer_puts(out, ">");
}

static void put_path(Buffer *out, const Item *item, TypeList args, const char *extra);

static void put_qualified(Buffer *out, const Item *trait, TypeList args) {
    const Type *self = args.items[0];
    bool is_bare = !trait && (self->kind == TYPE_ADT || self->kind <= TYPE_STR);
    if (!is_bare) buffer_puts(out, "<");
    put_type(out, self);
    if (trait) {
        buffer_puts(out, " as ");
        put_path(out, trait, args, "");
    }
    if (!is_bare) buffer_puts(out, ">");
}

static const Item *owner_of(const Item *item) { return crate_item(item->crate, item_record(item)->owner); }

/* The item that a type is mainly about, or NULL. */
static const Item *subject_of(const Type *type) {
    if (type->kind == TYPE_DYN) return type->args.items[0]->item;
    if (type->item || type->kind == TYPE_FN_PTR) return type->kind < TYPE_PARAMETER ? type->item : NULL;
    for (uint32_t i = 0; type->kind != TYPE_CONST && i < type->args.count; i++)
        if (subject_of(type->args.items[i])) return subject_of(type->args.items[i]);
    return NULL;
}

/* An impl that is beside neither its type nor its trait is named by where it is. */
static void put_impl(Buffer *out, const Item *impl, TypeList args) {
    const Item *trait = impl_header(impl)->trait;
    args = substitute_all(impl_header(impl)->args, args);
    const Item *subject = subject_of(args.items[0]);
    if ((subject && owner_of(subject) == owner_of(impl)) || (trait && owner_of(trait) == owner_of(impl))) {
        put_qualified(out, trait, args);
        return;
    }
    put_path(out, owner_of(impl), (TypeList){0}, "");
    buffer_puts(out, "::<impl ");
    if (trait) put_path(out, trait, args, "");
    if (trait) buffer_puts(out, " for ");
    put_type(out, args.items[0]);
    buffer_puts(out, ">");
}

static void put_path(Buffer *out, const Item *item, TypeList args, const char *extra) {
    if (item->kind == ITEM_IMPL) {
        put_impl(out, item, args);
        return;
    }
    if (item->parent) {
        const Item *owner = owner_of(item);
        bool inherits = owner == item->parent;
        if (owner->kind == ITEM_TRAIT && args.count)
            put_qualified(out, owner, args);
        else
            put_path(out, owner, inherits ? args : (TypeList){0}, "");
        buffer_puts(out, "::");
    }
    buffer_puts(out, item->kind == ITEM_CLOSURE           ? "{{closure}}"
                     : item_kind_is_anonymous(item->kind) ? "{{constant}}"
                                                          : item->name);
    if (item_has(item, IS_SYNTHETIC)) buffer_puts(out, "::{{call_once}}");
    put_arguments(out, item, args, extra);
}

static void put_signature(Buffer *out, TypeList parameters, const Type *result, bool is_variadic) {
    buffer_puts(out, "(");
    put_list(out, parameters);
    buffer_puts(out, is_variadic ? ", ...)" : ")");
    if (result == type_unit()) return;
    buffer_puts(out, " -> ");
    put_type(out, result);
}

static void put_dyn(Buffer *out, const Type *type) {
    ItemUse principal = dyn_principal(type, type);
    Buffer bindings = {0};
    uint32_t next = principal.item != NULL;
    for (; next < type->args.count && type->args.items[next]->kind == TYPE_BINDING; next++) {
        buffer_printf(&bindings, "%s%s = ", bindings.length ? ", " : "", type->args.items[next]->item->name);
        put_type(&bindings, type_element(type->args.items[next]));
    }
    buffer_puts(out, "dyn ");
    if (principal.item && trait_call_kind(principal.item) && bindings.length) {
        put_path(out, principal.item, (TypeList){0}, "");
        put_signature(out, principal.args.items[1]->args, type_element(type->args.items[1]), false);
    } else if (principal.item) {
        put_path(out, principal.item, principal.args, buffer_string(&bindings));
    }
    for (; next < type->args.count; next++)
        buffer_printf(out, "%s%s", next ? " + " : "", item_path(type->args.items[next]->item));
}

/* As `{:?}` does, but for the characters above U+00A0 that Unicode's tables call unprintable. */
static void put_character(Buffer *out, uint32_t code) {
    static const char escaped[] = "\t\n\r'\\", letters[] = "tnr'\\0";
    const char *found = code < 0x80 ? strchr(escaped, (int)code) : NULL;
    buffer_puts(out, "'");
    if (found)
        buffer_printf(out, "\\%c", letters[found - escaped]);
    else if (code < ' ' || (code > '~' && code <= 0xa0))
        buffer_printf(out, "\\u{%x}", code);
    else
        utf8_add(out, code);
    buffer_puts(out, "'");
}

static void put_constant(Buffer *out, const Type *constant) {
    const Type *type = constant->args.items[0];
    if (type->kind == TYPE_BOOL) {
        buffer_puts(out, constant->value ? "true" : "false");
    } else if (type->kind == TYPE_CHAR) {
        put_character(out, (uint32_t)constant->value);
    } else if (type_is_integer(type)) {
        bool is_signed = type->kind == TYPE_INT;
        buffer_add_integer(out, is_signed ? (uint128)bits_sign_extend(constant->value, type->bits) : constant->value,
                           is_signed);
    } else {
        buffer_puts(out, "{");
        put_list(out, type_list_tail(constant->args, 1));
        buffer_puts(out, "}");
    }
}

static void put_pointer(Buffer *out, const Type *type) {
    const Type *pointee = type_element(type);
    if (type->kind == TYPE_REF) {
        buffer_printf(out, "&%s%s", bound_lifetimes & 1 ? "'_ " : "", type->is_mutable ? "mut " : "");
        bound_lifetimes >>= 1;
    } else {
        buffer_puts(out, type->is_mutable ? "*mut " : "*const ");
    }
    put_type(out, pointee);
}

static void put_type(Buffer *out, const Type *type) {
    static const char *const words[] = {[TYPE_BOOL] = "bool", [TYPE_CHAR] = "char", [TYPE_INT] = "i",
                                        [TYPE_UINT] = "u",    [TYPE_FLOAT] = "f",   [TYPE_STR] = "str",
                                        [TYPE_NEVER] = "!"};
    if (out->length > NAME_LIMIT) return;
    if (type->kind < COUNT_OF(words)) {
        buffer_puts(out, words[type->kind]);
        if (type->bits) buffer_puts(out, type->is_pointer_sized ? "size" : format("%u", type->bits));
        return;
    }
    uint32_t outer_lifetimes = bound_lifetimes;
    bool binds = type->kind == TYPE_FN_PTR || type->kind == TYPE_DYN;
    if (binds) bound_lifetimes = (uint32_t)(type->kind == TYPE_DYN ? type->args.items[0] : type)->binder;
    switch (type->kind) {
    case TYPE_TUPLE:
        buffer_puts(out, "(");
        put_list(out, type->args);
        buffer_puts(out, type->args.count == 1 ? ",)" : ")");
        break;
    case TYPE_ARRAY:
    case TYPE_SLICE:
        for (uint32_t i = 0; i < type->args.count; i++) {
            buffer_puts(out, i ? "; " : "[");
            put_type(out, type->args.items[i]);
        }
        buffer_puts(out, "]");
        break;
    case TYPE_REF:
    case TYPE_PTR: put_pointer(out, type); break;
    case TYPE_FN_PTR:
        if (type->is_unsafe) buffer_puts(out, "unsafe ");
        if (type->abi) buffer_printf(out, "extern \"%s\" ", type->abi);
        buffer_puts(out, "fn");
        put_signature(out, type_list_head(type->args, type->args.count - 1), type_last(type->args), type->is_variadic);
        break;
    case TYPE_DYN: put_dyn(out, type); break;
    case TYPE_CONST: put_constant(out, type); break;
    case TYPE_PATTERN:
        for (uint32_t i = 0; i < type->args.count; i++) {
            buffer_puts(out, !i ? "(" : i == 1 ? ") is " : "..=");
            put_type(out, type->args.items[i]);
        }
        if (type->args.count == 1) buffer_puts(out, ") is !null");
        break;
    case TYPE_PARAMETER:
    case TYPE_UNEVALUATED:
    case TYPE_UNKNOWN: buffer_puts(out, "_"); break;
    default: put_path(out, type->item, type->args, "");
    }
    if (type->kind == TYPE_FN_DEF && type->item->kind != ITEM_FUNCTION) buffer_puts(out, "::{{constructor}}");
    if (binds) bound_lifetimes = outer_lifetimes;
}

const char *type_name(const Type *type) {
    Buffer name = {0};
    put_type(&name, type);
    return buffer_string(&name);
}

const char *item_use_name(const Item *item, TypeList args) {
    Buffer name = {0};
    put_path(&name, item, args, "");
    return buffer_string(&name);
}
