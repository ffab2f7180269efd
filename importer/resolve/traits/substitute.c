#include "importer/resolve/traits/substitute.h"
#include "importer/resolve/names/scope.h"
#include "importer/resolve/traits/builtin.h"

enum { SHORT_LIST = 8 };

static const Type *replace(const Type *type, TypeList args, bool normalizes) {
    if (!type->is_generic || type->kind == TYPE_UNKNOWN) return type;
    if (type->kind == TYPE_PARAMETER) return type->value < args.count ? args.items[type->value] : type;
    const Type *short_list[SHORT_LIST];
    const Type **parts = type->args.count > SHORT_LIST ? NEW_ARRAY(const Type *, type->args.count) : short_list;
    bool is_generic = false;
    for (uint32_t i = 0; i < type->args.count; i++) {
        parts[i] = replace(type->args.items[i], args, normalizes);
        is_generic |= parts[i]->is_generic;
    }
    Type key = *type;
    key.args.items = parts;
    if (type->kind == TYPE_PROJECTION && normalizes && !is_generic) return associated_type(type->item, key.args);
    return type->kind == TYPE_UNEVALUATED && normalizes && !is_generic ? evaluate_argument(type_intern(key))
                                                                       : type_intern(key);
}

static TypeList replace_all(TypeList types, TypeList args, bool normalizes) {
    const Type **results = NEW_ARRAY(const Type *, types.count);
    for (uint32_t i = 0; i < types.count; i++) results[i] = replace(types.items[i], args, normalizes);
    return (TypeList){results, types.count};
}

const Type *substitute(const Type *type, TypeList args) { return replace(type, args, false); }
TypeList substitute_all(TypeList types, TypeList args) { return replace_all(types, args, false); }
const Type *concretize(const Type *type, TypeList args) { return replace(type, args, true); }
TypeList concretize_all(TypeList types, TypeList args) { return replace_all(types, args, true); }

static bool same_shape(const Type *a, const Type *b) {
    return a->kind == b->kind && a->item == b->item && a->bits == b->bits &&
           a->is_pointer_sized == b->is_pointer_sized && a->is_mutable == b->is_mutable &&
           a->is_unsafe == b->is_unsafe && a->is_variadic == b->is_variadic && a->abi == b->abi &&
           a->value == b->value && a->args.count == b->args.count;
}

bool types_alike(const Type *a, const Type *b) {
    return a == b || (same_shape(a, b) && type_lists_alike(a->args, b->args));
}

bool type_lists_alike(TypeList a, TypeList b) {
    if (a.count != b.count) return false;
    for (uint32_t i = 0; i < a.count; i++)
        if (!types_alike(a.items[i], b.items[i])) return false;
    return true;
}

Match match_new(uint32_t parameter_count, bool ignores_binders) {
    return (Match){NEW_ARRAY(const Type *, parameter_count), parameter_count, ignores_binders, false};
}

static bool same(const Match *match, const Type *a, const Type *b) {
    return match->ignores_binders ? types_alike(a, b) : a == b;
}

bool match_type(Match *match, const Type *pattern, const Type *type) {
    if (!pattern->is_generic) return same(match, pattern, type);
    if (pattern->kind == TYPE_PARAMETER && pattern->value < match->count) {
        const Type **value = &match->values[pattern->value];
        if (!*value) *value = type;
        return same(match, *value, type);
    }
    if (pattern->kind == TYPE_PROJECTION || pattern->kind == TYPE_UNEVALUATED) {
        match->skipped = true;
        return true;
    }
    return same_shape(pattern, type) && (match->ignores_binders || pattern->binder == type->binder) &&
           match_all(match, pattern->args, type->args);
}

bool match_all(Match *match, TypeList patterns, TypeList types) {
    if (patterns.count != types.count) return false;
    for (uint32_t i = 0; i < patterns.count; i++)
        if (!match_type(match, patterns.items[i], types.items[i])) return false;
    return true;
}

bool match_covers(const Match *match, TypeList types) {
    for (uint32_t i = 0; i < types.count; i++) {
        const Type *type = types.items[i];
        if (type->kind == TYPE_PARAMETER && (type->value >= match->count || !match->values[type->value])) return false;
        if (type->is_generic && !match_covers(match, type->args)) return false;
    }
    return true;
}

bool type_has_binder(TypeList types) {
    for (uint32_t i = 0; i < types.count; i++)
        if (types.items[i]->has_binder) return true;
    return false;
}
