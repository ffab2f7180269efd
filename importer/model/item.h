/* importer/model/item.h - Named things: one node per item, made when it is first reached. */
#ifndef MIRC_ITEM_H
#define MIRC_ITEM_H
#include "importer/model/crate_text.h"
#include "support/diagnostic.h"

typedef enum {
    ITEM_MODULE,
    ITEM_BLOCK, /* a block of code that holds items */
    ITEM_USE,
    ITEM_GLOB,
    ITEM_EXTERN_CRATE,
    ITEM_STRUCT,
    ITEM_ENUM,
    ITEM_UNION,
    ITEM_VARIANT,
    ITEM_FIELD,
    ITEM_FOREIGN_TYPE,
    ITEM_ALIAS, /* also an associated type */
    ITEM_TRAIT,
    ITEM_TRAIT_ALIAS,
    ITEM_IMPL,
    ITEM_FUNCTION,
    ITEM_CONST,
    ITEM_STATIC,
    ITEM_CLOSURE,         /* also a coroutine */
    ITEM_ANONYMOUS_CONST, /* `{constant#N}` */
    ITEM_PROMOTED,
} ItemKind;

typedef struct Item {
    ItemKind kind;
    const char *name;
    const struct Item *parent; /* NULL for a crate's root module, whose name is the crate's */
    struct Crate *crate;
    uint32_t number;   /* in its crate's index */
    bool is_foreign;   /* declared in an `extern` block */
    bool is_mutable;   /* a `static mut` */
    bool is_intrinsic; /* `#[rustc_intrinsic]` */
    bool has_body;
} Item;
typedef VEC(const Item *) Items;

const CrateText *item_crate_text(const Item *item);
/* The path of the definition, such as `core::option::Option`. */
const char *item_path(const Item *item);
/* Where a user's item is defined, as nearly as the dump says. */
Location item_location(const Item *item);

/* Finds `#[name]`, `#[name(..)]`, `#[name = ".."]` or any of them inside `unsafe(..)`; `name` may be a path such as
 * `mirc::kernel`. `value`, unless NULL, gets the text between the parentheses or the quotes. */
bool item_attribute(const Item *item, const char *name, Text *value);
/* The ABI string of a function, such as "C" or "ptx-kernel"; "Rust" if it names none. */
const char *item_abi(const Item *item);
/* The `link_name` or `export_name`, or else the name, of a foreign or `no_mangle` item; NULL for any other. */
const char *item_symbol(const Item *item);

/* False for what only a stock dump's bodies show. */
bool item_is_declared(const Item *item);
/* Whether a function, or the trait method that it implements, has `#[track_caller]`. */
bool item_tracks_caller(const Item *item);
/* How many bodies precede the item's in its crate's dump, and the first line of its own. */
uint32_t item_body_ordinal(const Item *item);
Text item_body_header(const Item *item);

/* The item with `#[lang = name]`, or NULL. */
const Item *lang_item(const char *name);
/* The item at an absolute path of modules, such as "core::panicking::panic", or NULL. */
const Item *item_at(const char *path);
/* The variant, method, associated type or associated constant of that name, or NULL. */
const Item *item_member(const Item *owner, const char *name);
/* The function or static that some crate exports as `symbol`, or NULL. */
const Item *item_exporting(const char *symbol);
/* The item with `#[panic_handler]` or `#[global_allocator]` (given without brackets), or NULL. */
const Item *item_with_role(const char *attribute);
#endif
