/* Paths in declarations: generic parameters, `Self`, aliases, associated types and const arguments. */
#include "importer/resolve/names/scope.h"
#include "importer/resolve/traits/impls.h"
#include "importer/resolve/traits/substitute.h"
#include "importer/resolve/traits/traits.h"

static VEC(Syntax *) unevaluated_arguments;

static const Type *parameter_named(const Item *item, Text name) {
    const Generics *generics = generics_of(item);
    for (uint32_t i = generics->count; i--;) {
        const ParameterSyntax *parameter = generics_parameter(generics, i);
        if (parameter ? text_equal(parameter->name, name) : text_is(name, "Self")) return type_parameter(i);
    }
    return NULL;
}

const Type *source_impl_trait(Scope *scope, const Syntax *type) {
    const Generics *generics = generics_of(scope->item);
    for (uint32_t i = generics->first_own; i < generics->count; i++) {
        const Syntax *declared = generics_parameter(generics, i)->impl_trait;
        if (declared && declared->text.start == type->text.start) return type_parameter(i);
    }
    const SyntaxList *opaques = &declaration_of(scope->item)->opaques;
    for (uint32_t i = 0; i < opaques->count; i++)
        if (opaques->items[i] == type) return type_parameter(generics->count + i);
    scope_error(scope, type, "`impl Trait` in a type alias is not supported\nhelp: name the type");
}

/* The impl, trait or type that `Self` refers to. */
static const Item *self_owner(const Item *item) {
    const Generics *generics = generics_of(item);
    return generics->parent ? generics->parent->item : generics->item;
}

static const Type *generic_named(Scope *scope, const Syntax *path) {
    Text name = path->segments.items[0].name;
    const Type *parameter = path->is_global ? NULL : parameter_named(scope->item, name);
    if (parameter || !text_is(name, "Self")) return parameter;
    const Item *owner = self_owner(scope->item);
    return owner->kind == ITEM_IMPL ? declared_type(owner) : type_of_item(TYPE_ADT, owner, identity_arguments(owner));
}

static bool syntax_is(const Syntax *syntax, Text name) {
    return syntax_is_name(syntax) && text_equal(syntax->segments.items[0].name, name);
}

/* The bound on `subject` that has the associated type. Others stay unread, since they may themselves mention it. */
static ItemUse bound_with_member(const Item *item, Text subject_name, const Type *subject, Text member) {
    for (const Generics *generics = generics_of(item); generics; generics = generics->parent) {
        Scope scope = source_scope(generics->item);
        const Declaration *declaration = declaration_of(generics->item);
        bool is_self = text_is(subject_name, "Self");
        if (is_self && generics->item->kind == ITEM_TRAIT && trait_has_type(generics->item, member))
            return (ItemUse){generics->item, identity_arguments(generics->item)};
        if (is_self && declaration->trait && trait_has_type(bound_trait(&scope, declaration->trait), member))
            return resolve_bound(&scope, declaration->trait, subject);
        vec_each (clause, &declaration->clauses) {
            if (!syntax_is(clause->subject, subject_name)) continue;
            vec_each (bound, &clause->bounds) {
                if ((*bound)->kind == SYNTAX_PATH && trait_has_type(bound_trait(&scope, *bound), member))
                    return resolve_bound(&scope, *bound, subject);
            }
        }
    }
    return (ItemUse){0};
}

static const Type *projection(Scope *scope, Syntax *path, ItemUse trait) {
    if (!trait.item) scope_error(scope, path, "cannot find the associated type `%.*s`", TEXT_ARG(path->text));
    ItemUse member = resolve_associated(scope, trait, &vec_last(&path->segments), path);
    return type_of_item(TYPE_PROJECTION, member.item, member.args);
}

static const Type *item_type(Scope *scope, const Item *item, const Segment *segment, Syntax *path) {
    switch (item ? item->kind : ITEM_MODULE) {
    case ITEM_STRUCT:
    case ITEM_ENUM:
    case ITEM_UNION: return type_of_item(TYPE_ADT, item, resolve_arguments(scope, item, (TypeList){0}, segment, path));
    case ITEM_ALIAS:
        return substitute(declared_type(item), resolve_arguments(scope, item, (TypeList){0}, segment, path));
    case ITEM_FOREIGN_TYPE: return type_of_item(TYPE_FOREIGN, item, (TypeList){0});
    case ITEM_TRAIT: { /* a trait object of the 2015 edition */
        Syntax *object = new_syntax(SYNTAX_DYN, path->text.start);
        vec_push(&object->parts, path);
        return resolve_type(scope, object);
    }
    default: break;
    }
    /* A module does not hide a primitive type, and `core::primitive` imports them by name. */
    const Type *primitive = type_primitive(segment->name);
    if (primitive) return primitive;
    /* No declaration can name a function's type, but `--kernel` may. */
    uint32_t taken;
    const Item *function = lookup_path(scope->item, path, VALUE_NAMES, &taken);
    if (!function || function->kind != ITEM_FUNCTION)
        scope_error(scope, path, "cannot find the type `%.*s`\nhelp: check its name, or give its path from `crate::`",
                    TEXT_ARG(path->text));
    return type_of_item(TYPE_FN_DEF, function, resolve_arguments(scope, function, (TypeList){0}, segment, path));
}

const Type *source_path_type(Scope *scope, Syntax *path) {
    Text member = vec_last(&path->segments).name;
    if (path->self) {
        const Type *self = resolve_type(scope, path->self);
        if (path->trait) return projection(scope, path, resolve_bound(scope, path->trait, self));
        Text name = syntax_is_name(path->self) ? path->self->segments.items[0].name : (Text){0};
        return projection(scope, path, bound_with_member(scope->item, name, self, member));
    }
    const Type *generic = generic_named(scope, path);
    if (generic && path->segments.count == 1) return generic;
    if (generic)
        return projection(scope, path, bound_with_member(scope->item, path->segments.items[0].name, generic, member));
    uint32_t taken;
    const Item *item = lookup_path(scope->item, path, TYPE_NAMES, &taken);
    return item_type(scope, taken == path->segments.count ? item : NULL, &vec_last(&path->segments), path);
}

static bool mentions_parameter(const Item *item, const Syntax *constant) {
    Cursor cursor = {constant->text.start, &item->crate->text->declarations, false, 0};
    for (; generics_of(item)->count && peek(&cursor) && cursor.at < constant->text.start + constant->text.length;
         skip_token(&cursor)) {
        Text word = take_word(&(Cursor){cursor.at, cursor.section, false, 0});
        if (text_is(word, "Self") || parameter_named(item, word)) return true;
    }
    return false;
}

const Type *source_constant(Scope *scope, Syntax *syntax) {
    const Type *parameter =
        syntax_is_name(syntax) ? parameter_named(scope->item, syntax->segments.items[0].name) : NULL;
    if (parameter) return parameter;
    if (!syntax->meaning) {
        TypeList args = mentions_parameter(scope->item, syntax) ? identity_arguments(scope->item) : (TypeList){0};
        syntax->meaning = type_intern(
            (Type){TYPE_UNEVALUATED, .item = scope->item, .args = args, .value = unevaluated_arguments.count});
        vec_push(&unevaluated_arguments, syntax);
    }
    return syntax->meaning;
}

static const Item *anonymous_constant(Scope *scope, const Syntax *expression) {
    Items constants = item_children(scope->item, ITEM_ANONYMOUS_CONST);
    vec_each (constant, &constants) {
        const ItemRecord *record = item_record(*constant);
        if (!record->body && record->number &&
            declaration_cursor(scope->item->crate, record->start).at == expression->text.start)
            return crate_item(scope->item->crate, record->number);
    }
    scope_error(scope, expression, "cannot tell which body in the dump computes `%.*s`\nhelp: make it a named `const`",
                TEXT_ARG(expression->text));
}

/* Imports are not consulted: the one trait that has the constant and that the type implements is meant. */
static ItemUse trait_constant(const Type *self, Text name) {
    ItemUse found = {0};
    TypeList args = type_tuple(TYPE_LIST(self))->args;
    vec_each (crate, &loaded_crates) {
        Items named = crate_find(*crate, name_key(KEY_NAMED, 0, name));
        vec_each (constant, &named) {
            const Item *trait = (*constant)->parent;
            if ((*constant)->kind != ITEM_CONST || trait->kind != ITEM_TRAIT || generics_of(trait)->count != 1 ||
                !trait_holds(trait, args))
                continue;
            if (found.item) return (ItemUse){0};
            found = (ItemUse){*constant, args};
        }
    }
    return found;
}

static ItemUse declared_constant(Scope *scope, Syntax *path) {
    uint32_t taken;
    const Item *item = path->self ? NULL : lookup_path(scope->item, path, VALUE_NAMES, &taken);
    if (item && item->kind == ITEM_CONST) return (ItemUse){item, {0}};
    Text name = vec_last(&path->segments).name;
    if (!path->self && path->segments.count == 1) return (ItemUse){0};
    Syntax owner = *path;
    owner.meaning = NULL;
    owner.segments.count--;
    const Type *self = concretize(resolve_type(scope, path->self ? path->self : &owner), scope->args);
    if (path->trait) {
        ItemUse trait = resolve_bound(scope, path->trait, self);
        return (ItemUse){member_named(trait.item, name, false), concretize_all(trait.args, scope->args)};
    }
    ItemUse inherent = select_inherent(self, name);
    return inherent.item ? inherent : trait_constant(self, name);
}

ItemUse source_constant_path(Scope *scope, Syntax *path) {
    ItemUse use = declared_constant(scope, path);
    if (use.item && use.item->parent->kind == ITEM_TRAIT) use = select_member(use.item, use.args);
    if (!use.item)
        scope_error(
            scope, path,
            "cannot tell which constant `%.*s` is\nhelp: write it as `<Type as Trait>::NAME`, or check its name",
            TEXT_ARG(path->text));
    return use;
}

const Type *evaluate_argument(const Type *unevaluated) {
    Syntax *syntax = unevaluated_arguments.items[unevaluated->value];
    Scope scope = source_scope(unevaluated->item);
    scope.args = unevaluated->args;
    if (syntax->kind == SYNTAX_PATH) return constant_argument(source_constant_path(&scope, syntax));
    return constant_argument((ItemUse){anonymous_constant(&scope, syntax), unevaluated->args});
}
