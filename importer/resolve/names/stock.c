#include "importer/resolve/names/stock.h"
#include "importer/parse/body_syntax.h"
#include "importer/parse/printed_type.h"
#include "importer/resolve/traits/builtin.h"

static const char *const LIBRARIES[] = {"core", "alloc", "std"};

static bool names_library(const Syntax *path) {
    for (size_t i = 0; i < COUNT_OF(LIBRARIES); i++)
        if (path->segments.count > 1 && text_is(path->segments.items[0].name, LIBRARIES[i])) return true;
    return false;
}

static bool is_exported(const Item *item) {
    const Item *outer = item->kind == ITEM_VARIANT ? item->parent : item;
    Namespace space = item_is_in(outer, TYPE_NAMES) ? TYPE_NAMES : VALUE_NAMES;
    for (const Item *module = outer->parent; item_has(outer, IS_PUBLIC) && module && module->kind == ITEM_MODULE;
         module = module->parent) {
        bool is_public = true;
        for (const Item *step = module; step; step = step->parent) is_public &= item_has(step, IS_PUBLIC);
        if (is_public && lookup_inside(module, text_of(outer->name), space) == outer) return true;
    }
    return false;
}

/* The one item of that name, in the first library that has any. */
static const Item *unique_item(Text name, Namespace space, bool only_exported) {
    for (size_t i = 0; i < COUNT_OF(LIBRARIES); i++) {
        Crate *crate = crate_named(text_of(LIBRARIES[i]));
        Items named = crate ? crate_find(crate, name_key(KEY_NAMED, 0, name)) : (Items){0}, fitting = {0};
        vec_each (item, &named) {
            bool is_printed = (*item)->kind != ITEM_ALIAS && (*item)->kind != ITEM_MODULE &&
                              (*item)->parent->kind != ITEM_TRAIT &&
                              ((*item)->kind != ITEM_VARIANT || space == VALUE_NAMES);
            if (is_printed && item_is_in(*item, space) && (!only_exported || is_exported(*item)))
                vec_push(&fitting, *item);
        }
        if (fitting.count) return fitting.count == 1 ? fitting.items[0] : NULL;
    }
    return NULL;
}

static Found continue_from(const Item *item, const Syntax *path, uint32_t segment, Namespace space) {
    bool holds_rest = item && name_follows(path, segment) && !item_is_in(item, TYPE_NAMES);
    return holds_rest ? find_inside(item, path, segment + 1, space) : (Found){item, segment};
}

static Found find_by_name(const Syntax *path, uint32_t segment, Namespace space, bool only_exported) {
    Text name = path->segments.items[segment].name;
    bool is_last = segment + 1 == path->segments.count;
    const Item *item = unique_item(name, is_last ? space : TYPE_NAMES, only_exported);
    return continue_from(item || is_last ? item : unique_item(name, VALUE_NAMES, only_exported), path, segment, space);
}

/* The host's `std` exports more of `core` than mirc's does, and in places of its own. */
static Found find_in_libraries(const Syntax *path, Namespace space) {
    Found found = {0};
    for (size_t i = 0; i < COUNT_OF(LIBRARIES) && !found.item; i++) {
        Crate *crate = crate_named(text_of(LIBRARIES[i]));
        if (crate) found = find_inside(crate_root(crate), path, 1, space);
    }
    bool is_runtime = path->segments.count > 2 && text_is(path->segments.items[1].name, "rt");
    return found.item || !is_runtime ? found : find_by_name(path, 2, space, false);
}

/* Inlined code names items that no library exports, from the innermost module or function that has a unique name. */
static Found find_private(const Syntax *path, Namespace space) {
    Found found = {0};
    for (size_t i = 0; i < COUNT_OF(LIBRARIES) && !found.item; i++) {
        Crate *crate = crate_named(text_of(LIBRARIES[i]));
        Items named = crate ? crate_find(crate, name_key(KEY_NAMED, 0, path->segments.items[0].name)) : (Items){0};
        vec_each (outer, &named) {
            bool holds_items = (*outer)->kind == ITEM_MODULE || (*outer)->kind == ITEM_FUNCTION;
            Found inner = holds_items ? find_inside(*outer, path, 1, space) : (Found){0};
            if (!inner.item || is_exported(inner.item)) continue;
            if (found.item && found.item != inner.item) return (Found){0};
            found = inner;
        }
    }
    return found;
}

/* How the dump spells the words that could name a type. */
enum { BARE_IN_LET = 1, IN_PATH = 2 };

static unsigned spellings_of(const Crate *crate, Text name) {
    static Map words;
    static const char marks[(BARE_IN_LET | IN_PATH) + 1];
    if (!map_get(&words, crate, 0)) {
        map_put(&words, crate, 0, marks);
        bool in_let = false;
        for (const char *at = crate->text->bodies.text.start, *start = at; *at;) {
            if (!is_word_start(*at)) {
                in_let &= *at != '\n' && *at != '{' && *at != '/';
                at++;
                continue;
            }
            Text word = {at, 0};
            while (is_word_part(*at)) at++;
            word.length = (size_t)(at - word.start);
            in_let |= text_is(word, "let");
            if (*word.start < 'A' || *word.start > 'Z') continue;
            bool follows_path = word.start > start && word.start[-1] == ':';
            const char *old = map_get(&words, crate, text_hash(word));
            unsigned seen = follows_path || starts_with(at, "::") ? IN_PATH : in_let ? BARE_IN_LET : 0;
            map_put(&words, crate, text_hash(word), &marks[seen | (unsigned)(old ? old - marks : 0)]);
        }
    }
    const char *mark = map_get(&words, crate, text_hash(name));
    return mark ? (unsigned)(mark - marks) : 0;
}

/* A type of the user's can have the name of one in `core`. rustc never trims a path in a `let`, so a bare name there is
 * the user's; and elsewhere something must show that the library's is meant. */
static bool may_be_own_type(Scope *scope, const Item *item) {
    const Crate *crate = scope->item->crate;
    if (item->kind < ITEM_STRUCT || item->kind > ITEM_UNION) return false;
    Text name = text_of(item->name);
    bool is_plain = item_has(item, IS_UNIT_LIKE) || lookup_around(scope->item, name, TYPE_NAMES) == item;
    unsigned spellings = spellings_of(crate, name);

    return !is_hand_written(crate->text) && (spellings & BARE_IN_LET || !(is_plain || spellings & IN_PATH));
}

/* Headers are trimmed too, so the user's `a::b::f` may be defined as just `f`. */
static Found find_by_suffix(Scope *scope, const Syntax *path, Namespace space) {
    Found found = {0};
    for (uint32_t first = 0;
         first < path->segments.count && !found.item && path->segments.items[first].kind == SEGMENT_NAME; first++)
        found = find_inside(crate_root(scope->item->crate), path, first, space);
    return found;
}

Found find_in_stock_dump(Scope *scope, const Syntax *path, Namespace space) {
    if (names_library(path)) return find_in_libraries(path, space);
    Found found = find_private(path, space);
    if (!found.item) found = find_by_suffix(scope, path, space);
    if (found.item) return found;
    Text first = path->segments.items[0].name;
    if (table_find(&scope->item->crate->names, name_key(KEY_CHILD, 0, first)).count) return (Found){0};
    const Item *familiar = lookup_around(scope->item, first, name_follows(path, 0) ? TYPE_NAMES : space);
    found = familiar && familiar->kind != ITEM_MODULE ? continue_from(familiar, path, 0, space)
                                                      : find_by_name(path, 0, space, true);
    if (found.item) return may_be_own_type(scope, found.item) ? (Found){0} : found;
    const Segment *last = &vec_last(&path->segments);
    bool is_plain_function = space == VALUE_NAMES && last->kind == SEGMENT_NAME &&
                             (*first.start < 'A' || *first.start > 'Z') &&
                             (*last->name.start < 'A' || *last->name.start > 'Z');
    vec_each (segment, &path->segments) is_plain_function &= !segment->args.count;
    return is_plain_function ? (Found){crate_foreign_function(scope->item->crate, last->name), path->segments.count - 1}
                             : (Found){0};
}

void refuse_own_member(Scope *scope, const Syntax *owner, Text member) {
    if (owner->kind != SYNTAX_PATH || names_library(owner)) return;
    Items named = crate_find(scope->item->crate, name_key(KEY_NAMED, 0, member));
    vec_each (item, &named) {
        if (item_has(*item, IS_UNDECLARED) && starts_with((*item)->parent->name, "<impl") &&
            !lookup_around(scope->item, owner->segments.items[0].name, TYPE_NAMES))
            scope_error(scope, owner, "`%.*s` may come from one of this dump's own impls", TEXT_ARG(member));
    }
}

/* Each capture has a `debug` line, which projects it out of the first parameter and so gives its type. */
static TypeList captured_types(Scope *scope, const Item *closure, const Syntax *where) {
    Cursor cursor = body_cursor(closure->crate, item_record(closure)->body - 1);
    const char *end = strstr(cursor.at, "\n}");
    Types types = {0};
    for (const char *at = cursor.at; (at = strstr(at, "_1")) && (!end || at < end); at++) {
        cursor.at = at + strlen("_1");
        if (at[-1] == '*' && *cursor.at == ')') cursor.at++;
        if (*cursor.at != '.' || !is_digit(cursor.at[1]) || (at[-1] != '(' && at[-1] != '*')) continue;
        cursor.at++;
        uint32_t index = expect_index(&cursor);
        if (!take(&cursor, ":") || index > UINT16_MAX) continue;
        while (types.count <= index) vec_push(&types, NULL);
        if (!types.items[index]) types.items[index] = resolve_type(scope, parse_type(&cursor));
    }
    vec_each (type, &types)
        if (!*type) scope_error(scope, where, "the dump does not say what `%s` captures", item_path(closure));
    return type_list(types);
}

static const Type *type_of_closure(Scope *scope, const Item *closure, const Syntax *where) {
    BodySyntax *header = parse_body_signature(body_cursor(closure->crate, item_record(closure)->body - 1));
    Text self = header->locals.items[1].type.text;
    CallKind kind = text_starts_with(self, "&mut ") ? CALL_BY_MUTABLE
                    : text_starts_with(self, "&")   ? CALL_BY_REFERENCE
                                                    : CALL_ONCE;
    Types types = {0};
    for (uint32_t local = 2; local <= header->parameter_count + 1; local++) {
        LazyType *type = &header->locals.items[local > header->parameter_count ? 0 : local].type;
        vec_push(&types, resolve_type(scope, lazy_type_tree(type, scope->section, &closure->crate->trees)));
    }
    const Type *inputs = type_tuple(type_list_head(type_list(types), types.count - 1));
    const Type *signature = type_function_pointer(TYPE_LIST(inputs, vec_last(&types)), text_of("rust-call"), false);
    Types args = {0};
    for (uint32_t i = 0; i < generics_of(closure)->count && i < scope->args.count; i++)
        vec_push(&args, scope->args.items[i]);
    vec_push(&args, type_integer(kind, true));
    vec_push(&args, signature);
    vec_push(&args, type_tuple(captured_types(scope, closure, where)));
    return type_of_item(TYPE_CLOSURE, closure, type_list(args));
}

const Type *spanned_closure(Scope *scope, const Syntax *closure) {
    static Map known;
    static const char in_progress;
    Items items = crate_find(scope->item->crate, name_key(KEY_SPAN, 0, closure->name));
    if (items.count != 1)
        scope_error(scope, closure,
                    items.count ? "several closures are printed as `%.*s`" : "the dump does not define `%.*s`",
                    TEXT_ARG(closure->name));
    const Item *item = items.items[0];
    bool is_generic = generics_of(item)->count;
    if (is_generic && item_body_root(item) != item_body_root(scope->item))
        scope_error(scope, closure, "the dump does not give the generic arguments of `%.*s`", TEXT_ARG(closure->name));
    scope->local_uses += is_generic;
    uint64_t key = is_generic ? scope->id : 0;
    const void *type = map_get(&known, item, key);
    if (type == &in_progress) scope_error(scope, closure, "`%.*s` captures itself", TEXT_ARG(closure->name));
    if (type) return type;
    map_put(&known, item, key, &in_progress);
    map_put(&known, item, key, type = type_of_closure(scope, item, closure));
    return type;
}
