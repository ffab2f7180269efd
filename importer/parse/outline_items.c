/* Finds the items in a crate's expanded source, those inside bodies too. */
#include "importer/parse/outline.h"

typedef struct {
    Cursor cursor;
    Outline *outline;
} Scanner;

/* What stands in front of an item's keyword. */
typedef struct {
    uint32_t parent, flags, visible_in, attributes, abi;
    VEC(Mark) marks; /* a symbol with no name takes the item's */
} Prefix;

/* A block becomes an item only when one is found inside it. */
typedef struct OpenBlock {
    struct OpenBlock *outer;
    uint32_t item;
    bool is_made, is_closure;
} OpenBlock;

static void scan_item(Scanner *scanner, Prefix prefix);

uint32_t outline_add_string(Outline *outline, Text string) {
    if (!outline->strings.length) buffer_add(&outline->strings, "", 1);
    if (!string.length) return 0;
    uint32_t offset = (uint32_t)outline->strings.length;
    buffer_add(&outline->strings, string.start, string.length);
    buffer_add(&outline->strings, "", 1);
    return offset;
}

uint32_t outline_add(Outline *outline, ItemKind kind, uint32_t parent, Text name) {
    uint32_t number = outline->items.count;
    vec_push(&outline->items, (ItemRecord){.kind = kind, .name = outline_add_string(outline, name), .parent = parent});
    vec_push(&outline->last_children, 0);
    if (!number) return 0;
    ItemRecord *items = outline->items.items;
    uint32_t *last = &outline->last_children.items[parent];
    *(*last ? &items[*last].next_sibling : &items[parent].first_child) = number;
    *last = number;
    bool in_block = items[parent].kind == ITEM_BLOCK;
    items[number].owner = in_block ? items[parent].owner : parent;
    if (in_block) items[number].flags = items[parent].flags & IS_IN_CLOSURE;
    return number;
}

static ItemRecord *record(const Scanner *scanner, uint32_t item) { return &scanner->outline->items.items[item]; }

static uint32_t here(Scanner *scanner) {
    peek(&scanner->cursor);
    return (uint32_t)(scanner->cursor.at - scanner->cursor.section->text.start);
}

static uint32_t enclosing_module(const Scanner *scanner, uint32_t item) {
    while (record(scanner, item)->kind != ITEM_MODULE) item = record(scanner, item)->parent;
    return item;
}

static uint32_t add_item(Scanner *scanner, const Prefix *prefix, ItemKind kind, Text name) {
    uint32_t item = outline_add(scanner->outline, kind, prefix->parent, name);
    ItemRecord *added = record(scanner, item);
    added->flags |= prefix->flags;
    added->visible_in = prefix->visible_in;
    added->attributes = prefix->attributes;
    added->abi = prefix->abi;
    added->start = here(scanner);
    vec_each (mark, &prefix->marks) {
        if (mark->kind == MARK_SYMBOL && (prefix->flags & IS_FOREIGN)) continue;
        vec_push(&scanner->outline->marks, (Mark){mark->kind, mark->name.length ? mark->name : name, item});
    }
    return item;
}

static void note_attribute(Cursor attribute, Prefix *prefix) {
    static const struct {
        const char *name;
        uint32_t flag; /* or else it is a mark */
        MarkKind mark;
    } notable[] = {
        {"rustc_intrinsic", .flag = IS_INTRINSIC},
        {"track_caller", .flag = TRACKS_CALLER},
        {"prelude_import", .flag = IS_PRELUDE},
        {"rustc_reservation_impl", .flag = IS_RESERVED},
        {"lang", .mark = MARK_LANG},
        {"no_mangle", .mark = MARK_SYMBOL},
        {"export_name", .mark = MARK_SYMBOL},
        {"rustc_std_internal_symbol", .mark = MARK_SYMBOL},
        {"panic_handler", .mark = MARK_ROLE},
        {"global_allocator", .mark = MARK_ROLE},
    };
    expect(&attribute, "[");
    if (take(&attribute, "unsafe")) expect(&attribute, "(");
    Text name = take_word(&attribute);
    if (text_is(name, "mirc") && take(&attribute, "::") && take(&attribute, "kernel")) prefix->flags |= IS_KERNEL;
    for (size_t i = 0; i < COUNT_OF(notable); i++) {
        if (!text_is(name, notable[i].name)) continue;
        prefix->flags |= notable[i].flag;
        if (notable[i].flag) continue;
        Text value = take(&attribute, "=") && peek(&attribute) == '"' ? expect_quoted(&attribute) : (Text){0};
        vec_push(&prefix->marks, (Mark){.kind = notable[i].mark, .name = notable[i].mark == MARK_ROLE ? name : value});
    }
}

static void scan_attributes(Scanner *scanner, Prefix *prefix) {
    Cursor *cursor = &scanner->cursor;
    for (bool seen = false;;) {
        if (!seen) prefix->attributes = here(scanner);
        if (!take(cursor, "#")) return;
        if (!take(cursor, "!") && !looking_at(cursor, "[doc")) {
            seen = true;
            note_attribute(*cursor, prefix);
        }
        skip_group(cursor);
    }
}

static uint32_t ancestor_named(const Scanner *scanner, uint32_t module, Text name) {
    while (module && !text_is(name, scanner->outline->strings.start + record(scanner, module)->name))
        module = enclosing_module(scanner, record(scanner, module)->parent);
    return module;
}

static void scan_visibility(Scanner *scanner, Prefix *prefix) {
    Cursor *cursor = &scanner->cursor;
    uint32_t module = prefix->visible_in = enclosing_module(scanner, prefix->parent);
    if (!take(cursor, "pub")) return;
    Cursor inside = *cursor;
    bool is_restricted = take(&inside, "(") && (take(&inside, "in") || looking_at(&inside, "crate)") ||
                                                looking_at(&inside, "super)") || looking_at(&inside, "self)"));
    if (!is_restricted) {
        prefix->flags |= IS_PUBLIC;
        return;
    }
    while (!take(&inside, ")")) {
        take(&inside, "::");
        Text name = expect_word(&inside);
        if (text_is(name, "super"))
            prefix->visible_in = enclosing_module(scanner, record(scanner, prefix->visible_in)->parent);
        else if (!text_is(name, "self"))
            prefix->visible_in = ancestor_named(scanner, module, name);
    }
    *cursor = inside;
}

static uint32_t block_item(Scanner *scanner, OpenBlock *block) {
    if (!block->is_made) {
        block->item = outline_add(scanner->outline, ITEM_BLOCK, block_item(scanner, block->outer), (Text){0});
        if (block->is_closure) record(scanner, block->item)->flags |= IS_IN_CLOSURE;
        block->is_made = true;
    }
    return block->item;
}

static bool looking_at_item(Cursor cursor) {
    static const char *const certain[] = {"pub",  "fn",  "struct", "enum", "trait",
                                          "impl", "mod", "use",    "type", "extern"};
    skip_attributes(&cursor);
    if (!is_word_start(peek(&cursor))) return false;
    if (looking_at(&cursor, "use |")) return false;
    for (size_t i = 0; i < COUNT_OF(certain); i++)
        if (looking_at(&cursor, certain[i])) return true;
    if (take(&cursor, "macro_rules")) return peek(&cursor) == '!';
    if (take(&cursor, "auto")) return looking_at(&cursor, "trait");
    if (take(&cursor, "union") || take(&cursor, "macro"))
        return !looking_at(&cursor, "as") && take_word(&cursor).length && stops_at(&cursor, "{<(w");
    if (take(&cursor, "const") || take(&cursor, "static") || take(&cursor, "unsafe") || take(&cursor, "async"))
        return is_word_start(peek(&cursor)) && !looking_at(&cursor, "move") && !looking_at(&cursor, "gen");
    return false;
}

/* Whether the braces that open here follow the parameters of a closure, `async` or `const`. */
static bool opens_closure(const char *previous_token) {
    return *previous_token == '|' || starts_with(previous_token, "async ") || starts_with(previous_token, "move ") ||
           starts_with(previous_token, "const ");
}

/* In `f::<A, B>()` the comma ends nothing. */
static bool ends_code(const Cursor *cursor, char closing) {
    if (*cursor->at != closing) return *cursor->at == '}';
    if (closing != ',') return true;
    Cursor after = {cursor->at + 1, cursor->section, false, 0};
    if (stops_at(&after, "}#")) return true;
    return take_word(&after).length && !looking_at(&after, "::") && !stops_at(&after, "><");
}

/* Up to `closing` or a closing brace, which is not taken. */
static void scan_code(Scanner *scanner, OpenBlock *outer, char closing) {
    Cursor *cursor = &scanner->cursor;
    const char *previous = "{";
    cursor_descend(cursor);
    for (char next; next = peek(cursor), !ends_code(cursor, closing);) {
        bool starts_statement = closing == '}' && (*previous == '{' || *previous == ';');
        if (starts_statement && looking_at_item(*cursor)) {
            scan_item(scanner, (Prefix){.parent = block_item(scanner, outer)});
            continue;
        }
        if (starts_statement && next == '#') {
            skip_attributes(cursor);
            continue;
        }
        OpenBlock block = {outer, .is_closure = opens_closure(previous)};
        previous = cursor->at;
        skip_token(cursor);
        const char *partner = next == '{' ? "}" : next == '(' ? ")" : next == '[' ? "]" : NULL;
        if (!partner) continue;
        scan_code(scanner, next == '{' ? &block : outer, *partner);
        expect(cursor, partner);
    }
    cursor_ascend(cursor);
}

static void scan_value(Scanner *scanner, uint32_t item, char closing, bool is_closure) {
    OpenBlock owner = {.item = item, .is_made = true};
    scan_code(scanner, &(OpenBlock){&owner, .is_closure = is_closure}, closing);
}

static void add_anonymous_constant(Scanner *scanner, uint32_t owner, uint32_t flags) {
    uint32_t added = outline_add(scanner->outline, ITEM_ANONYMOUS_CONST, owner, (Text){0});
    record(scanner, added)->start = here(scanner);
    record(scanner, added)->flags |= flags;
}

static void scan_const_argument(Scanner *scanner, uint32_t item, uint32_t flags, bool is_length) {
    Cursor *cursor = &scanner->cursor, ahead = *cursor;
    const Syntax *constant = is_length ? parse_const_argument(&ahead) : parse_generic_argument(&ahead);
    add_anonymous_constant(scanner, item, flags | (constant->kind == SYNTAX_EXPRESSION ? 0 : IS_SIMPLE));
    if (!is_length) expect(cursor, "{");
    scan_value(scanner, item, is_length ? ']' : '}', true);
    if (!is_length) expect(cursor, "}");
}

/* The ends of a pattern type are constants too. */
static void scan_pattern_end(Scanner *scanner, uint32_t item) {
    Cursor *cursor = &scanner->cursor;
    take(cursor, "const");
    peek(cursor);
    const char *start = cursor->at;
    Cursor end = *cursor;
    while (!stops_at(&end, ",)>;|") && !looking_at(&end, "..")) skip_group(&end);
    if (end.at == start || *start == '!') return;
    Cursor simple = *cursor;
    bool is_simple = parse_generic_argument(&simple)->kind != SYNTAX_EXPRESSION && (peek(&simple), simple.at == end.at);
    add_anonymous_constant(scanner, item, is_simple ? IS_SIMPLE : 0);
    *cursor = end;
}

/* Skips types, generics and where-clauses up to one of `stops` outside all brackets, noting the constants in them. */
static void scan_types(Scanner *scanner, uint32_t item, const char *stops) {
    Cursor *cursor = &scanner->cursor;
    uint32_t flags = 0;
    for (size_t depth = 0;;) {
        char next = peek(cursor);
        if (!depth && next && strchr(stops, next) && (next != '(' || !flags)) return;
        if (next == '#') {
            skip_attributes(cursor);
        } else if (next == '{') {
            scan_const_argument(scanner, item, flags, false);
        } else if (record(scanner, item)->kind == ITEM_FIELD &&
                   (take(cursor, "is ") || take(cursor, "|") || take(cursor, "..=") || take(cursor, ".."))) {
            scan_pattern_end(scanner, item);
        } else {
            if (!depth && looking_at(cursor, "where")) flags = IS_IN_WHERE_CLAUSE;
            depth += next == '(' || next == '[' || next == '<';
            depth -= depth && (next == ')' || next == ']' || next == '>');
            skip_token(cursor);
            if (next == ';') scan_const_argument(scanner, item, flags, true);
        }
    }
}

static void scan_members(Scanner *scanner, Prefix inherited) {
    expect(&scanner->cursor, "{");
    while (list_continues(&scanner->cursor, "}")) scan_item(scanner, inherited);
}

static void scan_fields(Scanner *scanner, uint32_t owner) {
    Cursor *cursor = &scanner->cursor;
    bool is_tuple = take(cursor, "(");
    if (!is_tuple && !take(cursor, "{")) {
        record(scanner, owner)->flags |= IS_UNIT_LIKE;
        return;
    }
    if (is_tuple) record(scanner, owner)->flags |= IS_TUPLE_LIKE;
    for (uint32_t position = 0; list_continues(cursor, is_tuple ? ")" : "}"); position++) {
        Prefix prefix = {.parent = owner};
        scan_attributes(scanner, &prefix);
        scan_visibility(scanner, &prefix);
        if (!is_tuple) take(cursor, "unsafe");
        Text name = is_tuple ? text_of(format("%u", position)) : expect_word(cursor);
        if (!is_tuple) expect(cursor, ":");
        uint32_t field = add_item(scanner, &prefix, ITEM_FIELD, name);
        record(scanner, field)->number = position;
        if (stops_at(cursor, ",)}=")) cursor_expected(cursor, "a type");
        scan_types(scanner, field, ",)}=");
        if (take(cursor, "=")) scan_value(scanner, field, ',', true);
    }
}

static void scan_variants(Scanner *scanner, uint32_t owner) {
    Cursor *cursor = &scanner->cursor;
    expect(cursor, "{");
    for (uint32_t position = 0; list_continues(cursor, "}"); position++) {
        Prefix prefix = {.parent = owner, .flags = IS_PUBLIC};
        scan_attributes(scanner, &prefix);
        uint32_t variant = add_item(scanner, &prefix, ITEM_VARIANT, expect_word(cursor));
        record(scanner, variant)->number = position;
        scan_fields(scanner, variant);
        if (!take(cursor, "=")) continue;
        add_anonymous_constant(scanner, variant, 0);
        scan_value(scanner, variant, ',', true);
    }
}

static void add_import(Scanner *scanner, const Prefix *prefix, ItemKind kind, Text name, const char *path) {
    bool is_renamed = take(&scanner->cursor, "as");
    uint32_t item = add_item(scanner, prefix, kind, is_renamed ? expect_word(&scanner->cursor) : name);
    uint32_t start = outline_add_string(scanner->outline, text_of(path));
    record(scanner, item)->start = start;
    if (is_renamed) record(scanner, item)->flags |= IS_RENAMED;
}

static void scan_use_tree(Scanner *scanner, const Prefix *prefix, const char *path, Text last) {
    Cursor *cursor = &scanner->cursor;
    cursor_descend(cursor);
    if (take(cursor, "::")) path = "::";
    if (take(cursor, "*")) {
        add_import(scanner, prefix, ITEM_GLOB, (Text){0}, path);
    } else if (take(cursor, "{")) {
        while (list_continues(cursor, "}")) scan_use_tree(scanner, prefix, path, last);
    } else {
        Text name = expect_word(cursor);
        bool is_parent = text_is(name, "self") && last.length;
        path = format("%s%s%.*s", path, *path && strcmp(path, "::") != 0 ? "::" : "", TEXT_ARG(name));
        if (take(cursor, "::"))
            scan_use_tree(scanner, prefix, path, name);
        else
            add_import(scanner, prefix, ITEM_USE, is_parent ? last : name, path);
    }
    cursor_ascend(cursor);
}

static void skip_macro(Cursor *cursor) {
    while (!stops_at(cursor, "({[")) skip_token(cursor);
    bool is_braced = *cursor->at == '{';
    skip_group(cursor);
    if (!is_braced && peek(cursor) == '{') skip_group(cursor);
}

static bool take_modifier(Scanner *scanner, Prefix *prefix) {
    static const struct {
        const char *word;
        uint32_t flag;
    } modifiers[] = {{"default", IS_DEFAULT},
                     {"unsafe", IS_UNSAFE},
                     {"async", IS_ASYNC},
                     {"auto", IS_AUTO},
                     {"safe", 0},
                     {"final", 0},
                     {"gen", 0}};
    Cursor *cursor = &scanner->cursor, ahead = *cursor;
    for (size_t i = 0; i < COUNT_OF(modifiers); i++) {
        if (!take(cursor, modifiers[i].word)) continue;
        prefix->flags |= modifiers[i].flag;
        return true;
    }
    if (take(&ahead, "extern") && !looking_at(&ahead, "crate")) {
        *cursor = ahead;
        Text abi = peek(cursor) == '"' ? expect_quoted(cursor) : text_of("C");
        if (text_is(abi, "ptx-kernel") || text_is(abi, "gpu-kernel")) prefix->flags |= IS_KERNEL;
        prefix->abi = outline_add_string(scanner->outline, abi);
        return true;
    }
    ahead = *cursor;
    if (!take(&ahead, "const")) return false;
    Cursor after = ahead;
    bool is_modifier = looking_at(&ahead, "impl") || (take_word(&ahead).length && !stops_at(&ahead, ":<"));
    if (is_modifier) *cursor = after;
    return is_modifier;
}

static void scan_impl(Scanner *scanner, const Prefix *prefix) {
    uint32_t impl = add_item(scanner, prefix, ITEM_IMPL, (Text){0});
    scan_types(scanner, impl, "{");
    scan_members(scanner, (Prefix){.parent = impl, .flags = prefix->flags & IS_DEFAULT});
}

static void scan_definition(Scanner *scanner, uint32_t item) {
    Cursor *cursor = &scanner->cursor;
    ItemKind kind = record(scanner, item)->kind;
    scan_types(scanner, item, kind == ITEM_STRUCT ? "({;" : kind == ITEM_FUNCTION ? "{;" : "{;=");
    if (kind == ITEM_STRUCT || kind == ITEM_UNION) {
        scan_fields(scanner, item);
        if (record(scanner, item)->flags & IS_TUPLE_LIKE) scan_types(scanner, item, ";");
    } else if (kind == ITEM_ENUM) {
        scan_variants(scanner, item);
    } else if (take(cursor, "=")) {
        record(scanner, item)->flags |= IS_DEFINED;
        if (kind == ITEM_TRAIT) record(scanner, item)->kind = ITEM_TRAIT_ALIAS;
        if (kind == ITEM_CONST || kind == ITEM_STATIC)
            scan_value(scanner, item, ';', false);
        else
            scan_types(scanner, item, ";");
    } else if (kind == ITEM_FUNCTION && take(cursor, "{")) {
        record(scanner, item)->flags |= IS_DEFINED;
        scan_value(scanner, item, '}', record(scanner, item)->flags & IS_ASYNC);
        expect(cursor, "}");
    } else if (peek(cursor) == '{') {
        scan_members(scanner, (Prefix){.parent = item});
    }
}

/* `-Zunpretty=expanded,identified` follows each item with its id in a comment. */
static void note_expansion_order(Scanner *scanner, uint32_t item) {
    const char *end = scanner->cursor.at;
    if (*end == ';') end++;
    Cursor comment = {end + strspn(end, " \n"), scanner->cursor.section, false, 0};
    if (!starts_with(comment.at, "/*")) return;
    comment.at += strlen("/*");
    if (is_digit(peek(&comment))) record(scanner, item)->expansion = expect_index(&comment);
}

static void scan_named_item(Scanner *scanner, Prefix *prefix) {
    static const struct {
        const char *keyword;
        ItemKind kind;
    } kinds[] = {{"fn", ITEM_FUNCTION},   {"const", ITEM_CONST}, {"type", ITEM_ALIAS},
                 {"struct", ITEM_STRUCT}, {"enum", ITEM_ENUM},   {"union", ITEM_UNION},
                 {"trait", ITEM_TRAIT},   {"mod", ITEM_MODULE},  {"static", ITEM_STATIC}};
    Cursor *cursor = &scanner->cursor;
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (!take(cursor, kinds[i].keyword)) continue;
        if (take(cursor, "mut")) prefix->flags |= IS_MUTABLE;
        ItemKind kind = kinds[i].kind == ITEM_ALIAS && (prefix->flags & IS_FOREIGN) ? ITEM_FOREIGN_TYPE : kinds[i].kind;
        uint32_t item = add_item(scanner, prefix, kind, expect_word(cursor));
        scan_definition(scanner, item);
        note_expansion_order(scanner, item);
        return;
    }
    if (!is_word_start(peek(cursor)) && *cursor->at != ':') cursor_expected(cursor, "an item");
    skip_macro(cursor);
}

static void scan_item(Scanner *scanner, Prefix prefix) {
    Cursor *cursor = &scanner->cursor;
    scan_attributes(scanner, &prefix);
    if (stops_at(cursor, "}") || take(cursor, ";")) return;
    cursor_descend(cursor);
    scan_visibility(scanner, &prefix);
    while (take_modifier(scanner, &prefix)) {
    }
    if (peek(cursor) == '{') {
        scan_members(scanner, (Prefix){.parent = prefix.parent, .flags = IS_FOREIGN, .abi = prefix.abi});
    } else if (take(cursor, "use")) {
        scan_use_tree(scanner, &prefix, "", (Text){0});
    } else if (take(cursor, "extern")) {
        expect(cursor, "crate");
        Text name = expect_word(cursor);
        add_import(scanner, &prefix, ITEM_EXTERN_CRATE, name, text_to_string(name));
    } else if (take(cursor, "impl")) {
        scan_impl(scanner, &prefix);
    } else {
        scan_named_item(scanner, &prefix);
    }
    cursor_ascend(cursor);
}

void outline_declarations(const CrateText *crate, Outline *outline) {
    Scanner scanner = {{crate->declarations.text.start, &crate->declarations, false, 0}, outline};
    outline_add(outline, ITEM_MODULE, 0, text_of(crate->name));
    record(&scanner, 0)->flags = IS_PUBLIC;
    while (crate->declarations.text.length && peek(&scanner.cursor)) {
        if (*scanner.cursor.at == '}') cursor_expected(&scanner.cursor, "an item");
        scan_item(&scanner, (Prefix){0});
    }
}
