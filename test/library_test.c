/* Holds the parser and the join against all of `core` and `alloc`. */
#include "importer/dump/sysroot.h"
#include "importer/import.h"
#include "importer/parse/body_syntax.h"
#include "importer/resolve/instances/callee.h"
#include "importer/resolve/instantiate/instantiate.h"
#include "importer/resolve/names/scope.h"
#include "importer/resolve/traits/substitute.h"
#include "lower/catalog.h"
#include "test/helpers/unit.h"

typedef struct {
    unsigned checked, failed;
} Tally;

static int load_libraries(void **state __attribute__((unused))) {
    static CrateText root = {.name = "root", .edition = 2024};
    sysroot_set_generator(catalog_declarations);
    sysroot_add_dependencies(sysroot_require(toolchain_current()), &root);
    import_crates(&root);
    return 0;
}

static Tally check_each(bool (*is_wanted)(const Item *item), void (*check)(void *item)) {
    Tally tally = {0};
    vec_each (crate, &loaded_crates) {
        for (uint32_t number = 1; number < (*crate)->record_count; number++) {
            const Item *item = crate_item(*crate, number);
            if (!is_wanted(item)) continue;
            const char *error = diagnostic_attempt(check, (void *)item);
            tally.checked++;
            if (error && tally.failed++ < 40) print_error("%s: %s\n", item_path(item), error);
        }
    }
    return tally;
}

static bool is_defined(const Item *item) {
    bool is_code = item->kind == ITEM_FUNCTION || item->kind == ITEM_CONST || item->kind == ITEM_STATIC;
    return item->has_body || (is_code && item_has(item, IS_DEFINED));
}

static void parse_types(Crate *crate, const ValueSyntax *value) {
    LazyType type = value->type;
    if (type.text.length) lazy_type_tree(&type, &crate->text->bodies, &crate->trees);
    vec_each (operand, &value->operands) parse_types(crate, *operand);
}

static void check_body(void *subject) {
    const Item *item = subject;
    Crate *crate = item->crate;
    if (!item->has_body || item_has(item, IS_UNJOINED)) fatal("not joined");
    BodySyntax *body = parse_body(body_cursor(crate, item_record(item)->body - 1), false);
    if (item_record(item)->const_body) parse_body(body_cursor(crate, item_record(item)->const_body - 1), false);
    if (item->kind == ITEM_FUNCTION &&
        body->parameter_count != declaration_of(item)->inputs.count + declaration_of(item)->is_variadic)
        fatal("joined to a body with other parameters");
    vec_each (local, &body->locals) lazy_type_tree(&local->type, &crate->text->bodies, &crate->trees);
    vec_each (block, &body->blocks) {
        if (!*block) continue;
        vec_each (statement, &(*block)->statements) parse_types(crate, statement->value);
        if ((*block)->terminator.operand) parse_types(crate, (*block)->terminator.operand);
    }
}

TEST(every_body_parses_and_joins_its_declaration) {
    vec_each (crate, &loaded_crates) assert_int_equal((*crate)->orphan_count, 0);
    Tally tally = check_each(is_defined, check_body);
    print_message("%u bodies\n", tally.checked);
    assert_true(tally.checked > 20000);
    assert_int_equal(tally.failed, 0);
}

static bool has_header(const Item *item) {
    return item->kind >= ITEM_STRUCT && item->kind != ITEM_VARIANT && !item_kind_is_anonymous(item->kind);
}

static void check_declaration(void *subject) {
    const Item *item = subject;
    const Declaration *declaration = declaration_of(item);
    if (item->kind != ITEM_FIELD) predicates_of(item);
    if (declaration->type) declared_type(item);
    vec_each (input, &declaration->inputs) source_type(item, *input);
}

TEST(every_declaration_resolves) {
    Tally tally = check_each(has_header, check_declaration);
    assert_true(tally.checked > 20000);
    assert_int_equal(tally.failed, 0);
}

static bool is_plain_function(const Item *item) {
    return item->kind == ITEM_FUNCTION && item->has_body && !generics_of(item)->count;
}

/* A body paired with the wrong one of a macro's many impls would have other types than its declaration. */
static void check_instance(void *subject) {
    const Item *item = subject;
    const Body *body = instance_body(instance_intern((Instance){.kind = INSTANCE_ITEM, .item = item}), FOR_RUN_TIME);
    TypeList declared = type_signature(type_of_item(TYPE_FN_DEF, item, (TypeList){0}))->args;
    for (uint32_t i = 0; i < declared.count; i++) {
        const Type *printed = body->locals.items[(i + 1) % declared.count].type;
        if (!types_alike(printed, declared.items[i]))
            fatal("`%s` is declared as `%s`", type_name(printed), type_name(declared.items[i]));
    }
}

TEST(every_plain_function_has_the_types_it_declares) {
    Tally tally = check_each(is_plain_function, check_instance);
    assert_true(tally.checked > 10000);
    assert_int_equal(tally.failed, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_body_parses_and_joins_its_declaration),
        cmocka_unit_test(every_declaration_resolves),
        cmocka_unit_test(every_plain_function_has_the_types_it_declares),
    };
    return cmocka_run_group_tests_name("library", tests, load_libraries, NULL);
}
