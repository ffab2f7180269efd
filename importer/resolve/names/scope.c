/* The forms of type that mean the same in declarations and in MIR. */
#include "importer/resolve/names/scope.h"
#include "importer/resolve/interpret/arithmetic.h"
#include "importer/resolve/layout/fields.h"
#include "importer/resolve/traits/substitute.h"
#include "importer/resolve/traits/traits.h"
#include <stdlib.h>

enum { LAST_CHARACTER = 0x10ffff };

Scope source_scope(const Item *item) {
    return (Scope){.kind = IN_SOURCE, .item = item, .section = &item->crate->text->declarations};
}

static uint32_t refuse_choice(Scope *scope, const Syntax *name, uint32_t count) {
    scope_error(
        scope, name,
        "`%.*s` can mean %u types in `%s`, and MIR prints them alike\nhelp: give each `impl Trait` a named type "
        "parameter, and no parameter or module the name of a type or crate",
        TEXT_ARG(name->text), count, item_path(scope->item));
}

Scope mir_scope(const Item *item, TypeList args) {
    static uint32_t scope_count;
    Scope scope = {IN_MIR, item, args, &item->crate->text->bodies, .id = ++scope_count, .choose = refuse_choice};
    const Generics *generics = generics_of(item);
    for (uint32_t i = 0; i < generics->count && !item->crate->text->is_sysroot; i++) {
        const ParameterSyntax *parameter = generics_parameter(generics, i);
        scope.forgets |= parameter && type_primitive(parameter->name);
    }
    return scope;
}

void scope_error(const Scope *scope, const Syntax *where, const char *pattern, ...) {
    Buffer message = {0};
    va_list arguments;
    va_start(arguments, pattern);
    buffer_vprintf(&message, pattern, arguments);
    va_end(arguments);
    if (!strstr(buffer_string(&message), "\nhelp: "))
        buffer_puts(&message, scope->item->crate->text->is_stock
                                  ? "\nhelp: a stock dump has no declarations; put its source beside it, or make a "
                                    "full dump with `mirc FILE.rs -o FILE.mir`"
                                  : "\nhelp: make the dump again with `mirc FILE.rs -o FILE.mir`; if that does not "
                                    "help, report this as a fault of mirc");
    Location at = scope->at;
    if (!at.file && where && !scope->trial) at = section_location(scope->section, where->text.start);
    fatal_at(at, "%s", buffer_string(&message));
}

uint32_t scope_choose(Scope *scope, const Syntax *name, uint32_t count) {
    if (count == 1) return 0;
    scope->choice_count++;
    return scope->choose(scope, name, count);
}

static TypeList resolve_all(Scope *scope, const SyntaxList *parts) {
    const Type **types = NEW_ARRAY(const Type *, parts->count);
    for (uint32_t i = 0; i < parts->count; i++) types[i] = resolve_type(scope, parts->items[i]);
    return (TypeList){types, parts->count};
}

static const char *intern_abi(Text abi) {
    static Map known;
    if (!abi.length || text_is(abi, "Rust")) return NULL;
    if (!map_get(&known, NULL, text_hash(abi))) map_put(&known, NULL, text_hash(abi), text_to_string(abi));
    return map_get(&known, NULL, text_hash(abi));
}

const Type *type_function_pointer(TypeList signature, Text abi, bool is_unsafe) {
    return type_intern((Type){.kind = TYPE_FN_PTR, .is_unsafe = is_unsafe, .abi = intern_abi(abi), .args = signature});
}

static const Type *resolve_function_pointer(Scope *scope, Syntax *syntax) {
    Type key = {TYPE_FN_PTR, .is_unsafe = syntax->is_unsafe, .is_variadic = syntax->is_variadic,
                .abi = intern_abi(syntax->name), .args = resolve_all(scope, &syntax->parts)};
    key.binder = binder_digest(scope, syntax);
    return type_intern(key);
}

static bool is_argument(const Syntax *syntax) {
    return syntax->kind != SYNTAX_LIFETIME && syntax->kind != SYNTAX_BINDING && syntax->kind != SYNTAX_CONSTRAINT;
}

static const Type *resolve_argument(Scope *scope, Syntax *syntax, const Item *item, const ParameterSyntax *parameter) {
    if (!parameter->const_type) return resolve_type(scope, syntax);
    bool needs_type = syntax->kind != SYNTAX_PATH && !syntax->self;
    return resolve_const(scope, syntax, needs_type ? source_type(item, parameter->const_type) : NULL);
}

TypeList resolve_arguments(Scope *scope, const Item *item, TypeList inherited, const Segment *segment,
                           const Syntax *path) {
    const Generics *generics = generics_of(item);
    const Type **args = NEW_ARRAY(const Type *, generics->count);
    uint32_t count = 0;
    if (inherited.count != generics->first_own)
        scope_error(scope, path, "`%.*s` lacks the type that it belongs to", TEXT_ARG(path->text));
    for (; count < inherited.count; count++) args[count] = inherited.items[count];
    vec_each (argument, &segment->args) {
        if (!is_argument(*argument)) continue;
        if (count == generics->count)
            scope_error(scope, path,
                        item_has(item, IS_UNDECLARED)
                            ? "the dump does not give the generic parameters of `%s`"
                            : "`%s` is given too many generic arguments\nhelp: give one for each of its parameters",
                        item_path(item));
        args[count] = resolve_argument(scope, *argument, generics->item, generics_parameter(generics, count));
        count++;
    }
    for (; count < generics->count; count++) {
        const ParameterSyntax *parameter = generics_parameter(generics, count);
        if (!parameter->fallback)
            scope_error(scope, path,
                        "`%s` needs an argument for its parameter `%.*s`\nhelp: give one for each, as in `%s::<..>`",
                        item_path(item), TEXT_ARG(parameter->name), item->name);
        Scope declaring = source_scope(generics->item);
        const Type *fallback = resolve_argument(&declaring, parameter->fallback, generics->item, parameter);
        args[count] = (scope->kind == IN_MIR ? concretize : substitute)(fallback, (TypeList){args, count});
    }
    return (TypeList){args, count};
}

const Item *bound_trait(Scope *scope, Syntax *bound) {
    uint32_t taken;
    const Item *trait = bound->kind != SYNTAX_PATH || bound->self ? NULL
                        : scope->kind == IN_SOURCE                ? lookup_path(scope->item, bound, TYPE_NAMES, &taken)
                                                                  : printed_trait(scope, bound);
    if (!trait || (trait->kind != ITEM_TRAIT && trait->kind != ITEM_TRAIT_ALIAS))
        scope_error(scope, bound, "cannot find the trait `%.*s`", TEXT_ARG(bound->text));
    return trait;
}

ItemUse resolve_bound(Scope *scope, Syntax *bound, const Type *self) {
    const Item *trait = bound_trait(scope, bound);
    return (ItemUse){trait, resolve_arguments(scope, trait, TYPE_LIST(self), &vec_last(&bound->segments), bound)};
}

ItemUse resolve_associated(Scope *scope, ItemUse trait, const Segment *segment, const Syntax *path) {
    ItemUse owner = trait_declaring(trait, segment->name);
    if (!owner.item)
        scope_error(scope, path, "`%s` has no associated type `%.*s`", item_path(trait.item), TEXT_ARG(segment->name));
    const Item *member = member_named(owner.item, segment->name, true);
    return (ItemUse){member, resolve_arguments(scope, member, owner.args, segment, path)};
}

static int compare_dyn_parts(const void *left, const void *right) {
    const Type *a = *(const Type *const *)left, *b = *(const Type *const *)right;
    int ranks[2];
    for (int i = 0; i < 2; i++) {
        const Type *part = i ? b : a;
        ranks[i] = part->kind == TYPE_BINDING ? 1 : trait_is_auto(part->item) ? 2 : 0;
    }
    if (ranks[0] != ranks[1]) return ranks[0] - ranks[1];
    int by_name = strcmp(a->item->name, b->item->name);
    return by_name
               ? by_name
               : (item_identity(a->item) > item_identity(b->item)) - (item_identity(a->item) < item_identity(b->item));
}

static const Type *resolve_dyn(Scope *scope, Syntax *syntax) {
    Types parts = {0};
    vec_each (bound, &syntax->parts) {
        if ((*bound)->kind == SYNTAX_LIFETIME) continue;
        ItemUse trait = resolve_bound(scope, *bound, type_simple(TYPE_UNKNOWN));
        vec_each (argument, &vec_last(&(*bound)->segments).args) {
            if ((*argument)->kind != SYNTAX_BINDING) continue;
            const Item *member = resolve_associated(scope, trait, &(*argument)->segments.items[0], *argument).item;
            vec_push(&parts,
                     type_of_item(TYPE_BINDING, member, TYPE_LIST(resolve_type(scope, (*argument)->parts.items[0]))));
        }
        const Type *part = type_intern((Type){TYPE_BOUND, .item = trait.item, .args = type_list_tail(trait.args, 1),
                                              .binder = binder_digest(scope, *bound)});
        bool is_repeated = false;
        vec_each (earlier, &parts) is_repeated |= *earlier == part;
        if (!is_repeated) vec_push(&parts, part);
    }
    if (!parts.count) scope_error(scope, syntax, "this `dyn` names no trait");
    qsort((void *)parts.items, parts.count, sizeof(const Type *), compare_dyn_parts);
    return type_of_item(TYPE_DYN, NULL, type_list(parts));
}

static const Type *resolve_pattern(Scope *scope, Syntax *syntax) {
    const Type *base = resolve_type(scope, syntax->parts.items[0]);
    if (syntax->parts.count == 1) return type_of_item(TYPE_PATTERN, NULL, TYPE_LIST(base));
    if (!type_is_integer(base) && base->kind != TYPE_CHAR)
        scope_error(scope, syntax, "only integers and `char` have ranges");
    uint128 least = base->kind == TYPE_INT ? (uint128)1 << (base->bits - 1) : 0;
    uint128 most = base->kind == TYPE_CHAR ? LAST_CHARACTER : bits_truncate(least - 1, base->bits);
    Syntax *low = syntax->parts.items[1], *high = syntax->parts.items[2];
    const Type *first = low ? resolve_const(scope, low, base) : type_const(base, least);
    const Type *last = high ? resolve_const(scope, high, base) : type_const(base, most);
    if (high && syntax->is_exclusive)
        last = type_const(base, bits_truncate(concretize(last, (TypeList){0})->value - 1, scalar_width(base)));
    return type_of_item(TYPE_PATTERN, NULL, TYPE_LIST(base, first, last));
}

/* Older releases print no types for the parts of a compound constant. An enum's first part is its variant's index. */
static const Type *type_of_part(const Type *type, const Syntax *branch, uint32_t number) {
    if (type->kind == TYPE_REF) type = type_element(type);
    if (type->kind == TYPE_STR) return type_integer(8, false);
    if (type->kind == TYPE_ARRAY || type->kind == TYPE_SLICE) return type_element(type);
    if (type->is_generic || (type->kind != TYPE_ADT && type->kind != TYPE_TUPLE)) return NULL;
    bool is_enum = type->kind == TYPE_ADT && type->item->kind == ITEM_ENUM;
    if (is_enum && !number--) return type_integer(32, false);
    uint128 variant = is_enum ? branch->parts.items[0]->value : 0;
    TypeList fields = variant < type_variant_count(type) ? type_fields(type, (uint32_t)variant) : (TypeList){0};
    return number < fields.count ? fields.items[number] : NULL;
}

static const Type *resolve_branch(Scope *scope, Syntax *syntax, const Type *type) {
    Types args = {0};
    vec_push(&args, type);
    for (uint32_t i = 0; i < syntax->parts.count; i++) {
        Syntax *part = syntax->parts.items[i];
        vec_push(&args, resolve_const(scope, part, part->self ? NULL : type_of_part(type, syntax, i)));
    }
    return type_of_item(TYPE_CONST, NULL, type_list(args));
}

const Type *resolve_const(Scope *scope, Syntax *syntax, const Type *expected) {
    if (syntax->kind != SYNTAX_LITERAL && syntax->kind != SYNTAX_BRANCH)
        return scope->kind == IN_SOURCE ? source_constant(scope, syntax) : resolve_type(scope, syntax);
    const Type *type = syntax->self ? resolve_type(scope, syntax->self) : expected;
    if (!type) scope_error(scope, syntax, "the constant `%.*s` has no type", TEXT_ARG(syntax->text));
    if (syntax->kind == SYNTAX_BRANCH) return resolve_branch(scope, syntax, type);
    return type_const(type, type_is_integer(type) ? bits_truncate(syntax->value, type->bits) : syntax->value);
}

static const Type *resolve_anew(Scope *scope, Syntax *syntax) {
    Syntax **parts = syntax->parts.items;
    bool in_source = scope->kind == IN_SOURCE;
    switch (syntax->kind) {
    case SYNTAX_PATH: return in_source ? source_path_type(scope, syntax) : printed_path_type(scope, syntax);
    case SYNTAX_IMPL: return in_source ? source_impl_trait(scope, syntax) : printed_impl_trait(scope, syntax);
    case SYNTAX_REF: return type_ref(resolve_type(scope, parts[0]), syntax->is_mutable);
    case SYNTAX_PTR: return type_ptr(resolve_type(scope, parts[0]), syntax->is_mutable);
    case SYNTAX_TUPLE: return type_tuple(resolve_all(scope, &syntax->parts));
    case SYNTAX_SLICE: return type_slice(resolve_type(scope, parts[0]));
    case SYNTAX_NEVER: return type_simple(TYPE_NEVER);
    case SYNTAX_EXPRESSION: return printed_unevaluated(scope, syntax);
    case SYNTAX_FN_PTR: return resolve_function_pointer(scope, syntax);
    case SYNTAX_DYN: return resolve_dyn(scope, syntax);
    case SYNTAX_PATTERN: return resolve_pattern(scope, syntax);
    case SYNTAX_CLOSURE:
        if (in_source) break;
        return printed_closure(scope, syntax);
    case SYNTAX_ARRAY: {
        const Type *element = resolve_type(scope, parts[0]), *length = resolve_const(scope, parts[1], type_usize());
        if (!length->is_generic && length->kind != TYPE_CONST)
            scope_error(scope, syntax, "an array's length must be a number");
        return type_of_item(TYPE_ARRAY, NULL, TYPE_LIST(element, length));
    }
    case SYNTAX_FN_DEF: {
        ItemUse function = printed_path(scope, parts[0], VALUE_NAMES);
        return type_of_item(TYPE_FN_DEF, function.item, function.args);
    }
    default: break;
    }
    scope_error(scope, syntax, "`%.*s` is not a type that mirc knows", TEXT_ARG(syntax->text));
}

const Type *resolve_type(Scope *scope, Syntax *syntax) {
    bool remembers = scope->kind != IN_PREFIX && !scope->forgets;
    if (remembers && syntax->meaning && (!syntax->meaning_scope || syntax->meaning_scope == scope->id)) {
        scope->local_uses += syntax->meaning_scope != 0;
        return syntax->meaning;
    }
    if (syntax->is_being_resolved && scope->kind == IN_SOURCE)
        scope_error(scope, syntax, "`%.*s` is defined in terms of itself", TEXT_ARG(syntax->text));
    uint32_t local_uses = scope->local_uses, choices = scope->choice_count;
    syntax->is_being_resolved = true;
    const Type *type = resolve_anew(scope, syntax);
    syntax->is_being_resolved = false;
    if (remembers && choices == scope->choice_count) {
        syntax->meaning = type;
        syntax->meaning_scope = local_uses == scope->local_uses ? 0 : scope->id;
    }
    return type;
}

const Type *source_type(const Item *item, Syntax *syntax) {
    Scope scope = source_scope(item);
    return resolve_type(&scope, syntax);
}
