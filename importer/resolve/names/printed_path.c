/* Paths as MIR prints them: `m::f::<A>`, `Type::<A>::f`, `<A as Trait>::f`, `m::<impl Trait for A>::f`, and any of
 * those followed by a closure, a constant, or an item declared in the body. */
#include "importer/resolve/instances/signature.h"
#include "importer/resolve/names/stock.h"
#include "importer/resolve/names/trial.h"
#include "importer/resolve/traits/builtin.h"
#include "importer/resolve/traits/impls.h"
#include "importer/resolve/traits/predicate.h"
#include "importer/resolve/traits/substitute.h"

/* What a member belongs to: `self` with or without `trait`, or else the type that a segment names. */
typedef struct {
    Syntax *self, *trait;
    Found type;
    uint32_t member; /* its segment */
} Owner;

static _Noreturn void refuse_path(const Scope *scope, const Syntax *path) {
    scope_error(scope, path, "cannot find `%.*s`", TEXT_ARG(path->text));
}

static uint32_t known_parameters(const Scope *scope) {
    uint32_t count = generics_of(scope->item)->count;
    return count < scope->args.count ? count : scope->args.count;
}

static bool equal_but_for_spaces(Text a, Text b) {
    const char *left = a.start, *right = b.start;
    for (;; left++, right++) {
        while (left < a.start + a.length && *left <= ' ') left++;
        while (right < b.start + b.length && *right <= ' ') right++;
        if (left == a.start + a.length || right == b.start + b.length)
            return left == a.start + a.length && right == b.start + b.length;
        if (*left != *right) return false;
    }
}

static void add_distinct(Types *types, const Type *type) {
    vec_each (old, types)
        if (*old == type) return;
    vec_push(types, type);
}

/* With no `name`, those of every `impl Trait` parameter. */
static Types impl_trait_arguments(const Scope *scope, Text name) {
    const Generics *generics = generics_of(scope->item);
    Types types = {0};
    for (uint32_t i = generics->first_own; i < known_parameters(scope); i++) {
        const ParameterSyntax *parameter = generics_parameter(generics, i);
        if (parameter->impl_trait && (!name.length || equal_but_for_spaces(parameter->name, name)))
            add_distinct(&types, scope->args.items[i]);
    }
    return types;
}

/* The name is printed before macros in it are expanded, so it can differ from the declaration's. */
const Type *printed_impl_trait(Scope *scope, const Syntax *type) {
    if (scope->kind == IN_PREFIX) return type_simple(TYPE_UNKNOWN);
    scope->local_uses++;
    Cursor position = {text_find(type->text, "/#"), scope->section, true, 0};
    for (; position.at && take(&position, "/#"); position.at = text_find(text_from(type->text, position.at), "/#")) {
        uint32_t index = expect_index(&position);
        if (position.at == type->text.start + type->text.length && index < known_parameters(scope))
            return scope->args.items[index];
    }
    Types types = impl_trait_arguments(scope, type->text);
    if (!types.count) types = impl_trait_arguments(scope, (Text){0});
    if (!types.count) refuse_path(scope, type);
    return types.items[scope_choose(scope, type, types.count)];
}

static Owner last_impl_segment(Scope *scope, const Syntax *path) {
    for (uint32_t i = path->segments.count - 1; i--;) {
        const Segment *segment = &path->segments.items[i];
        Syntax *impl = segment->args.count == 1 ? segment->args.items[0] : NULL;
        if (!impl || impl->kind != SYNTAX_IMPL || segment[1].kind != SEGMENT_NAME) continue;
        if (segment->kind != SEGMENT_IMPL && impl_trait_arguments(scope, impl->text).count) continue;
        if (!impl->self) {
            Cursor cursor = {impl->text.start + strlen("impl"), scope->section, true, 0};
            Syntax *first = parse_type(&cursor);
            impl->trait = take(&cursor, "for") ? first : NULL;
            impl->self = impl->trait ? parse_type(&cursor) : first;
        }
        return (Owner){impl->self, impl->trait, .member = i + 1};
    }
    return (Owner){path->self, path->trait, .member = 0};
}

static TypeList own_arguments(Scope *scope, const Item *item, TypeList inherited, const Syntax *path,
                              uint32_t segment) {
    return resolve_arguments(scope, item, inherited, &path->segments.items[segment], path);
}

static const Type *owner_type(Scope *scope, const Owner *owner, const Syntax *path) {
    if (owner->self) return resolve_type(scope, owner->self);
    if (!owner->type.item) return type_primitive(path->segments.items[0].name);
    if (owner->type.item->kind > ITEM_UNION) refuse_path(scope, path);
    return type_of_item(TYPE_ADT, owner->type.item,
                        own_arguments(scope, owner->type.item, (TypeList){0}, path, owner->type.segment));
}

/* The members that could be meant, and the header of their impl as the path gives it. */
static Items candidate_members(Scope *scope, const Owner *owner, const Syntax *path, TypeList *header) {
    Text name = path->segments.items[owner->member].name;
    const Type *self = owner_type(scope, owner, path);
    *header = type_tuple(TYPE_LIST(self))->args;
    if (!owner->trait) return inherent_candidates(self, name);
    ItemUse trait = resolve_bound(scope, owner->trait, self);
    Items impls = impl_candidates(trait.item, *header = trait.args), members = {0};
    vec_each (impl, &impls)
        if (member_named(*impl, name, false)) vec_push(&members, member_named(*impl, name, false));
    return members;
}

/* How well an impl fits a header printed with its own parameters: 2 if exactly, 1 but for associated types. */
static unsigned prefix_fit(const Item *impl, TypeList printed) {
    Types unknowns = {0};
    while (unknowns.count < generics_of(impl)->count) vec_push(&unknowns, type_simple(TYPE_UNKNOWN));
    if (type_lists_alike(substitute_all(impl_header(impl)->args, type_list(unknowns)), printed)) return 2;
    Match match = match_new(unknowns.count, true);
    return match_all(&match, impl_header(impl)->args, printed);
}

/* A constant in an impl's header is printed as its id, not its value. The impl is the one whose bodies print that id
 * in the paths of what they declare. */
static bool prints_same_constant(const Item *member, const Syntax *path) {
    const char *id = text_find(path->text, "UnevaluatedConst {"), *end = id ? strchr(id, '~') : NULL;
    const char *body = item_body_header(member).start, *body_end = body ? strstr(body, "\n}") : NULL;
    return end && body_end && text_find(text_between(body, body_end), text_to_string(text_between(id, end)));
}

/* The path of an item inside a method says which impl, but has no arguments for it. */
static Found find_in_member(Scope *scope, const Owner *owner, const Syntax *path, Namespace space) {
    if (owner->type.item && owner->type.item->kind == ITEM_TRAIT)
        return find_inside(owner->type.item, path, owner->member, space);
    TypeList printed;
    Scope prefix = *scope;
    prefix.kind = IN_PREFIX;
    Items members = candidate_members(&prefix, owner, path, &printed);
    Found best = {0};
    unsigned best_rank = 0, rivals = 0;
    vec_each (member, &members) {
        unsigned fit = prefix_fit((*member)->parent, printed),
                 rank = 4 * fit + 2 * prints_same_constant(*member, path) + item_encloses(*member, scope->item);
        Found found = fit && rank >= best_rank ? find_inside(*member, path, owner->member + 1, space) : (Found){0};
        if (!found.item) continue;
        rivals = rank == best_rank ? rivals + 1 : 0;
        best = found;
        best_rank = rank;
    }
    scope->local_uses += members.count > 1;
    if (rivals)
        scope_error(scope, path, "several impls declare a `%.*s`\nhelp: move it out of the method",
                    TEXT_ARG(path->text));
    return best;
}

static ItemUse member_of_unevaluated(Scope *scope, const Owner *owner, Syntax *path) {
    TypeList printed;
    Items members = candidate_members(scope, owner, path, &printed);
    ItemUse found = {0};
    vec_each (member, &members) {
        const Item *impl = (*member)->parent;
        Match match = match_new(generics_of(impl)->count, true);
        if (!match_all(&match, impl_header(impl)->args, printed) || !prints_same_constant(*member, path)) continue;
        satisfy_predicates(predicates_of(impl), &match, false);
        if (found.item || !match_covers(&match, identity_arguments(impl))) return (ItemUse){0};
        found = (ItemUse){*member, match_values(&match)};
    }
    return found;
}

static ItemUse member_use(Scope *scope, const Owner *owner, Syntax *path, bool is_type) {
    const Type *self = owner_type(scope, owner, path);
    Text name = path->segments.items[owner->member].name;
    if (scope->item->crate->text->is_stock) refuse_own_member(scope, owner->trait ? owner->trait : path, name);
    ItemUse use = owner->trait ? resolve_bound(scope, owner->trait, self) : (ItemUse){NULL, TYPE_LIST(self)};
    if (scope->kind == IN_MIR && type_tuple(use.args)->is_generic)
        use = member_of_unevaluated(scope, owner, path);
    else
        use = owner->trait ? (ItemUse){member_named(use.item, name, is_type), use.args} : select_inherent(self, name);
    if (!use.item) refuse_path(scope, path);
    bool is_opaque = owner->member + 2 == path->segments.count && vec_last(&path->segments).kind == SEGMENT_OPAQUE;
    use.args = own_arguments(scope, use.item, use.args, path, owner->member + is_opaque);
    return use;
}

static ItemUse named_use(Scope *scope, Syntax *path, Namespace space, uint32_t *segment) {
    Owner owner = last_impl_segment(scope, path);
    Found found = {0};
    if (!owner.self) found = find_definition(scope, path, space);
    if (!owner.self && (!found.item || found.item->is_foreign) && name_follows(path, 0) &&
        type_primitive(path->segments.items[0].name)) {
        owner.member = 1;
        found.item = NULL;
    } else if (!owner.self && !found.item) {
        refuse_path(scope, path);
    }
    for (;;) {
        if (found.item) {
            const Item *item = found.item;
            const Item *variant = item->kind == ITEM_ENUM && name_follows(path, found.segment)
                                      ? member_named(item, path->segments.items[found.segment + 1].name, false)
                                      : NULL;
            if (variant && !name_follows(path, found.segment + 1)) item = variant;
            *segment = found.segment + (item == variant);
            if (!name_follows(path, *segment)) {
                bool has_arguments = item != variant || *segment + 1 == path->segments.count;
                return (ItemUse){item, has_arguments ? own_arguments(scope, item, (TypeList){0}, path, found.segment)
                                                     : (TypeList){0}};
            }
            owner = (Owner){.type = found, .member = found.segment + 1};
        }
        *segment = owner.member;
        if (!name_follows(path, owner.member))
            return member_use(scope, &owner, path, space == TYPE_NAMES && owner.member + 1 == path->segments.count);
        found = find_in_member(scope, &owner, path, space);
        if (!found.item) refuse_path(scope, path);
    }
}

static const Item *follow_numbered(const Item *item, const Syntax *path, uint32_t first) {
    for (uint32_t i = first; item && i < path->segments.count; i++)
        item = item_numbered(item, path->segments.items[i].kind, path->segments.items[i].number);
    return item;
}

/* A closure, constant or promoted of the body being read has that body's arguments, however they are printed. */
static const Item *own_numbered(Scope *scope, const Syntax *path) {
    uint32_t named = path->segments.count - 1;
    while (named && path->segments.items[named].kind != SEGMENT_NAME) named--;
    const Item *root = item_body_root(scope->item),
               *body = scope->item->kind == ITEM_PROMOTED ? scope->item->parent : scope->item;
    if (vec_last(&path->segments).kind == SEGMENT_PROMOTED && !root->crate->text->is_stock)
        return follow_numbered(body, path, path->segments.count - 1);
    const Item *item =
        text_is(path->segments.items[named].name, root->name) ? follow_numbered(root, path, named + 1) : NULL;
    if (!item || root->crate->text->is_stock) return NULL;
    if (item->kind != ITEM_CLOSURE) return scope->trial || text_find(path->text, "UnevaluatedConst {") ? item : NULL;
    Text header = item_body_header(item);
    const char *self = text_find(header, "(_1: "), *brace = self ? strchr(self, '{') : NULL;
    while (brace && brace[-1] == '\'') brace = strchr(brace + 1, '{');
    if (brace) brace += starts_with(brace, "{static ") ? strlen("{static ") : 1;
    return brace && strncmp(brace, path->text.start, path->text.length) == 0 ? item : NULL;
}

ItemUse printed_path(Scope *scope, Syntax *path, Namespace space) {
    SegmentKind last = vec_last(&path->segments).kind;
    bool is_numbered = last != SEGMENT_NAME && last != SEGMENT_OPAQUE;
    const Item *own = is_numbered ? own_numbered(scope, path) : NULL;
    scope->local_uses += is_numbered;
    if (own) return (ItemUse){own, type_list_head(scope->args, known_parameters(scope))};
    uint32_t segment;
    ItemUse use = named_use(scope, path, space, &segment);
    if (!is_numbered) return use;
    if (use.item->parent && use.item->parent->kind == ITEM_TRAIT) use = select_member(use.item, use.args);
    use.item = follow_numbered(use.item, path, segment + 1);
    if (!use.item) refuse_path(scope, path);
    return use;
}

const Item *printed_trait(Scope *scope, Syntax *path) {
    Owner owner = last_impl_segment(scope, path);
    Found found =
        owner.self ? find_in_member(scope, &owner, path, TYPE_NAMES) : find_definition(scope, path, TYPE_NAMES);
    while (found.item && name_follows(path, found.segment + 1))
        found = find_in_member(scope, &(Owner){.type = found, .member = found.segment + 1}, path, TYPE_NAMES);
    return found.segment + 1 == path->segments.count ? found.item : NULL;
}

static const Type *parameter_named(const Scope *scope, Text name) {
    const Generics *generics = generics_of(scope->item);
    for (uint32_t i = known_parameters(scope); i--;) {
        const ParameterSyntax *parameter = generics_parameter(generics, i);
        if (parameter ? text_equal(parameter->name, name) : text_is(name, "Self")) return scope->args.items[i];
    }
    return NULL;
}

/* A type at the crate's root prints as a parameter or a primitive type does. */
static const Type *bare_name_type(Scope *scope, Syntax *path) {
    Text name = path->segments.items[0].name;
    const Type *primitive = type_primitive(name), *parameter = NULL;
    if (!primitive || scope->forgets) {
        scope->local_uses++;
        parameter = scope->kind == IN_MIR ? parameter_named(scope, name) : NULL;
    }
    if (parameter && parameter->kind == TYPE_CONST) return parameter;
    const Item *root = path->is_parameter ? NULL : member_named(crate_root(scope->item->crate), name, false);
    if (root && root->kind != ITEM_STRUCT && root->kind != ITEM_ENUM && root->kind != ITEM_UNION) {
        root = lookup_inside(crate_root(scope->item->crate), name, TYPE_NAMES);
        if (root &&
            (root->kind < ITEM_STRUCT || root->kind > ITEM_UNION || root->parent != crate_root(scope->item->crate)))
            root = NULL;
    }
    const Generics *generics = root ? generics_of(root) : NULL;
    if (root && (generics->syntax->lifetime_count || (generics->count && !generics_parameter(generics, 0)->fallback)))
        root = NULL;
    Types meanings = {0};
    if (parameter) add_distinct(&meanings, parameter);
    if (root) add_distinct(&meanings, type_of_item(TYPE_ADT, root, own_arguments(scope, root, (TypeList){0}, path, 0)));
    if (primitive) add_distinct(&meanings, primitive);
    if (scope->kind == IN_PREFIX) return meanings.count ? meanings.items[0] : type_simple(TYPE_UNKNOWN);
    if (parameter && root && !primitive) trial_note_shadowed(scope, root);
    return meanings.count ? meanings.items[scope_choose(scope, path, meanings.count)] : NULL;
}

const Type *printed_path_type(Scope *scope, Syntax *path) {
    const Type *bare = syntax_is_name(path) ? bare_name_type(scope, path) : NULL;
    if (bare) return bare;
    Segment *last = &vec_last(&path->segments);
    if (last->kind == SEGMENT_SYNTHETIC) last->kind = SEGMENT_OPAQUE; /* as older releases print it */
    ItemUse use = printed_path(scope, path, TYPE_NAMES);
    if (last->kind == SEGMENT_OPAQUE && use.item->kind == ITEM_FUNCTION)
        return opaque_result(use.item, use.args, last->number);
    switch (use.item->kind) {
    case ITEM_STRUCT:
    case ITEM_ENUM:
    case ITEM_UNION: return type_of_item(TYPE_ADT, use.item, use.args);
    case ITEM_VARIANT: { /* a const argument, as a stock dump prints it */
        const Type *variant = type_const(type_integer(32, false), item_record(use.item)->number);
        return type_of_item(TYPE_CONST, NULL, TYPE_LIST(type_of_item(TYPE_ADT, use.item->parent, use.args), variant));
    }
    case ITEM_FOREIGN_TYPE: return type_of_item(TYPE_FOREIGN, use.item, use.args);
    case ITEM_ALIAS:
        if (use.item->parent->kind != ITEM_TRAIT) return concretize(declared_type(use.item), use.args);
        return scope->kind == IN_PREFIX ? type_of_item(TYPE_PROJECTION, use.item, use.args)
                                        : associated_type(use.item, use.args);
    default: scope_error(scope, path, "cannot find the type `%.*s`", TEXT_ARG(path->text));
    }
}
