#include "importer/resolve/names/generics.h"
#include "importer/resolve/names/scope.h"

static const Declaration *parse_item(const Item *item, bool generics_only) {
    bool has_header = item->kind >= ITEM_STRUCT && item->kind != ITEM_VARIANT && !item_kind_is_anonymous(item->kind);
    if (!has_header || item_has(item, IS_UNDECLARED)) return NEW(Declaration);
    return parse_declaration(declaration_cursor(item->crate, item_record(item)->start), item->kind, generics_only);
}

const Declaration *declaration_of(const Item *item) {
    static Map known;
    const Declaration *declaration = map_get(&known, item, 0);
    if (!declaration) map_put(&known, item, 0, declaration = parse_item(item, false));
    return declaration;
}

static void refuse_repeated_names(const Generics *generics) {
    Map seen = {0};
    for (uint32_t i = 0; i < generics->count; i++) {
        const ParameterSyntax *parameter = generics_parameter(generics, i);
        if (!parameter || parameter->impl_trait) continue;
        if (map_get(&seen, NULL, text_hash(parameter->name)))
            fatal_at(item_location(generics->item),
                     "two generic parameters are named `%.*s`, which only macro hygiene tells apart\nhelp: rename one "
                     "of them",
                     TEXT_ARG(parameter->name));
        map_put(&seen, NULL, text_hash(parameter->name), parameter);
    }
}

const Generics *generics_of(const Item *item) {
    static Map known;
    while (item->kind == ITEM_VARIANT || item->kind == ITEM_FIELD || item_kind_is_anonymous(item->kind))
        item = item->parent;
    Generics *generics = map_get(&known, item, 0);
    if (generics) return generics;
    generics = NEW(Generics);
    generics->item = item;
    if (item->parent && (item->parent->kind == ITEM_IMPL || item->parent->kind == ITEM_TRAIT))
        generics->parent = generics_of(item->parent);
    generics->syntax = item->kind == ITEM_FUNCTION ? parse_item(item, true) : declaration_of(item);
    generics->first_own =
        generics->parent ? generics->parent->count : item->kind == ITEM_TRAIT || item->kind == ITEM_TRAIT_ALIAS;
    generics->count = generics->first_own + generics->syntax->parameters.count;
    if (generics->count > 1 && !item->crate->text->is_sysroot) refuse_repeated_names(generics);
    map_put(&known, item, 0, generics);
    return generics;
}

const ParameterSyntax *generics_parameter(const Generics *generics, uint32_t position) {
    while (generics && position < generics->first_own) generics = generics->parent;
    return generics ? &generics->syntax->parameters.items[position - generics->first_own] : NULL;
}

const Type *type_parameter(uint32_t position) { return type_intern((Type){.kind = TYPE_PARAMETER, .value = position}); }

TypeList identity_arguments(const Item *item) {
    Types parameters = {0};
    while (parameters.count < generics_of(item)->count) vec_push(&parameters, type_parameter(parameters.count));
    return type_list(parameters);
}

const Type *declared_type(const Item *item) {
    Syntax *type = declaration_of(item)->type;
    if (!type)
        fatal("`%s` is declared without a type\nhelp: give it one in the declarations, or compile its source",
              item_path(item));
    return source_type(item, type);
}

const ImplHeader *impl_header(const Item *impl) {
    static Map known;
    ImplHeader *header = map_get(&known, impl, 0);
    if (header) return header;
    const Declaration *declaration = declaration_of(impl);
    Scope scope = source_scope(impl);
    const Type *self = declared_type(impl);
    ItemUse trait = declaration->trait ? resolve_bound(&scope, declaration->trait, self)
                                       : (ItemUse){NULL, type_tuple(TYPE_LIST(self))->args};
    header = NEW(ImplHeader);
    *header = (ImplHeader){trait.item, trait.args, declaration->is_negative};
    map_put(&known, impl, 0, header);
    return header;
}

void add_predicates(Predicates *predicates, const Item *scope_item, const Type *subject, const SyntaxList *bounds) {
    Scope scope = source_scope(scope_item);
    vec_each (bound, bounds) {
        if ((*bound)->kind != SYNTAX_PATH || (*bound)->is_optional) continue;
        ItemUse trait = resolve_bound(&scope, *bound, subject);
        vec_push(predicates, (Predicate){trait, NULL});
        vec_each (argument, &vec_last(&(*bound)->segments).args) {
            Syntax *binding = *argument;
            if (binding->kind != SYNTAX_BINDING && binding->kind != SYNTAX_CONSTRAINT) continue;
            ItemUse member = resolve_associated(&scope, trait, &binding->segments.items[0], binding);
            if (binding->kind == SYNTAX_BINDING)
                vec_push(predicates, (Predicate){member, resolve_type(&scope, binding->parts.items[0])});
            else
                add_predicates(predicates, scope_item, type_of_item(TYPE_PROJECTION, member.item, member.args),
                               &binding->parts);
        }
    }
}

static bool relaxes_sized(const Item *item, const Clause *clause) {
    Scope scope = source_scope(item);
    vec_each (bound, &clause->bounds) {
        if ((*bound)->kind != SYNTAX_PATH) continue;
        const char *name = lang_name(bound_trait(&scope, *bound));
        if ((*bound)->is_optional || strcmp(name, "meta_sized") == 0 || strcmp(name, "pointee_sized") == 0) return true;
    }
    return false;
}

const Predicates *predicates_of(const Item *item) {
    static Map known;
    Predicates *predicates = map_get(&known, item, 0);
    if (predicates) return predicates;
    predicates = NEW(Predicates);
    const Generics *generics = generics_of(item);
    bool *may_be_unsized = NEW_ARRAY(bool, generics->count);
    vec_each (clause, &declaration_of(item)->clauses) {
        const Type *subject = source_type(item, clause->subject);
        add_predicates(predicates, item, subject, &clause->bounds);
        if (subject->kind == TYPE_PARAMETER && relaxes_sized(item, clause)) may_be_unsized[subject->value] = true;
    }
    for (uint32_t i = generics->first_own; i < generics->count; i++) {
        if (may_be_unsized[i] || generics_parameter(generics, i)->const_type) continue;
        vec_push(predicates, (Predicate){{lang_item("sized"), type_tuple(TYPE_LIST(type_parameter(i)))->args}, NULL});
    }
    map_put(&known, item, 0, predicates);
    return predicates;
}

static void add_trait_bounds(SyntaxList *traits, const SyntaxList *bounds) {
    vec_each (bound, bounds)
        if ((*bound)->kind == SYNTAX_PATH && !(*bound)->is_optional) vec_push(traits, *bound);
}

SyntaxList supertrait_bounds(const Item *trait) {
    const Declaration *declaration = declaration_of(trait);
    SyntaxList bounds = {0};
    add_trait_bounds(&bounds, &declaration->bounds);
    vec_each (clause, &declaration->clauses) {
        if (syntax_is_name(clause->subject) && text_is(clause->subject->segments.items[0].name, "Self"))
            add_trait_bounds(&bounds, &clause->bounds);
    }
    return bounds;
}

const Item *member_named(const Item *owner, Text name, bool is_type) {
    TableRun run = table_find(&owner->crate->names, name_key(KEY_CHILD, owner->number, name));
    vec_each (entry, &run) {
        if ((owner->crate->records[entry->value].kind == ITEM_ALIAS) == is_type)
            return crate_item(owner->crate, entry->value);
    }
    return NULL;
}

const char *lang_name(const Item *item) {
    static Map known;
    const char *name = map_get(&known, item, 0);
    if (name) return name;
    Text value;
    name = item->crate->text->is_sysroot && item_attribute(item, "lang", &value) ? text_to_string(value) : "";
    map_put(&known, item, 0, name);
    return name;
}
