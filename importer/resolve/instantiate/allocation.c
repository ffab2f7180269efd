/* The memory that printed constants point into. */
#include "importer/resolve/instances/callee.h"
#include "importer/resolve/instances/vtable.h"
#include "importer/resolve/instantiate/translation.h"

enum { ALIAS_LIMIT = 1024 };

/* rustc prints `const A: &str = "a";` without the bytes, and `const B: &str = A;` as the same pointer, so they are read
 * from the declaration. */
static Allocation *literal_of(Translation *t, const Item *constant) {
    for (unsigned steps = 0; steps < ALIAS_LIMIT && constant->kind == ITEM_CONST && !item_has(constant, IS_UNDECLARED);
         steps++) {
        Cursor cursor = declaration_cursor(constant->crate, item_record(constant)->start);
        expect(&cursor, ":");
        parse_type(&cursor);
        expect(&cursor, "=");
        while (take(&cursor, "{") || take(&cursor, "(") || take(&cursor, "unsafe")) skip_attributes(&cursor);
        char first = peek(&cursor);
        const char *quote = cursor.at + (first == 'b' || first == 'c');
        if (*quote == '"' || (*quote == 'r' && quote[1 + strspn(quote + 1, "#")] == '"')) {
            cursor.at = quote;
            Text text = expect_quoted(&cursor);
            Allocation *bytes = allocation_new(text.length + (first == 'c'), 1);
            if (text.length) memcpy(bytes->bytes, text.start, text.length);
            return bytes;
        }
        Scope scope = source_scope(constant);
        constant = source_constant_path(&scope, parse_path(&cursor)).item;
    }
    translation_error(t, "the dump lacks the bytes that this constant points to");
}

Allocation *static_at(Translation *t, Syntax *path) {
    const Item *item = printed_path(&t->scope, path, VALUE_NAMES).item;
    if (item->kind != ITEM_STATIC) translation_error(t, "`%s` is not a static that the dump defines", item_path(item));
    const Item *defined = item->is_foreign ? item_exporting(item_symbol(item)) : NULL;
    return allocation_of_static(defined && defined->kind == ITEM_STATIC ? defined : item);
}

static Allocation *symbolic_allocation(Translation *t, const AllocationSyntax *printed) {
    if (printed->kind == PRINTED_STATIC) return static_at(t, printed->subject);
    if (printed->kind == PRINTED_TYPE_ID) return allocation_of_type_id(resolve_type(&t->scope, printed->subject));
    if (printed->kind == PRINTED_VTABLE)
        return vtable_of(resolve_type(&t->scope, printed->subject), resolve_type(&t->scope, printed->dyn_type));
    ItemUse function = printed_path(&t->scope, printed->subject, VALUE_NAMES);
    if (function.item->kind != ITEM_FUNCTION && !item_has(function.item, IS_TUPLE_LIKE))
        translation_error(t, "the dump does not say how `%s` is called", item_path(function.item));
    return allocation_of_function(resolve_pointee(type_of_item(TYPE_FN_DEF, function.item, function.args)));
}

Allocation *printed_allocation(Translation *t, uint32_t id) {
    static Map known;
    Crate *crate = translated_crate(t);
    Allocation *allocation = map_get(&known, crate, id);
    if (allocation) return allocation;
    TableRun found = table_find(&crate->names, name_key(KEY_ALLOCATION, id, (Text){0}));
    AllocationSyntax printed =
        found.count ? parse_allocation(body_cursor(crate, found.items[0].value)) : (AllocationSyntax){0};
    if (!found.count) {
        allocation = literal_of(t, t->scope.item);
    } else if (printed.kind != PRINTED_MEMORY) {
        allocation = symbolic_allocation(t, &printed);
    } else {
        allocation = allocation_new(printed.size, printed.align);
        allocation->bytes = printed.bytes;
    }
    map_put(&known, crate, id, allocation);
    vec_each (pointer, &printed.pointers)
        allocation_put_pointer(allocation, pointer->offset, printed_allocation(t, pointer->target),
                               pointer->target_offset);
    return allocation;
}
