#include "lower/catalog_row.h"
#include "support/file.h"
#include "support/process.h"
#include "test/helpers/unit.h"

TEST(every_row_is_found_by_its_name) {
    Families families = catalog_families();
    vec_each (family, &families) {
        vec_each (row, &family->rows) {
            const Row *found = catalog_find((*row)->name);
            if (!found) fail_msg("`%s` is not found", (*row)->name);
            /* Another row of the same name would differ here. */
            assert_string_equal(found->code, (*row)->code);
            assert_string_equal(found->doc, (*row)->doc);
        }
    }
    assert_null(catalog_find("thread_idx_w"));
}

static const char *constant_for(const RowOperand *parameter) {
    if (parameter->kind == OPERAND_BOOL) return "true";
    if (strcmp(parameter->name, "ordering") == 0) return "0";
    return strcmp(parameter->name, "count") == 0 ? "64" : "1";
}

/* The operands come from memory and the result goes there, so that nothing folds away. */
static void write_kernel(Buffer *rust, const Family *family, const Row *row) {
    buffer_printf(rust, "#[kernel] unsafe fn %s(memory: *mut u128) { let result = ops::%s::%s(", row->name,
                  family->name, row->name);
    vec_each (parameter, &row->parameters) {
        if (parameter->is_constant)
            buffer_printf(rust, "%s, ", constant_for(parameter));
        else
            buffer_printf(rust, "*(memory.add(%td) as *mut _), ", 64 * (parameter - row->parameters.items));
    }
    buffer_puts(rust, row->never_returns ? "); }\n" : "); *(memory as *mut _) = result; }\n");
}

/* Each row is assembled for the oldest architecture that it claims. */
TEST(every_row_compiles_and_assembles) {
    static const char *const architectures[] = {"sm_75", "sm_80", "sm_89", "sm_90", "sm_90a"};
    Families families = catalog_families();
    unsigned rows_left = 0;
    vec_each (family, &families) rows_left += family->rows.count;
    for (size_t i = 0; i < COUNT_OF(architectures); i++) {
        Buffer rust = {0};
        buffer_puts(&rust, "#![feature(f16)] #![allow(warnings)] use cuda_device::{kernel, ops};\n");
        Strings entries = {0};
        vec_each (family, &families) {
            vec_each (row, &family->rows) {
                RowArchitecture oldest = (*row)->oldest;
                if (oldest.number ? strcmp(row_architecture_name(oldest), architectures[i]) != 0 : i > 0) continue;
                write_kernel(&rust, family, *row);
                vec_push(&entries, format(".entry %s(", (*row)->name));
            }
        }
        const char *source = file_scratch_path("rows.rs");
        file_write(source, buffer_text(&rust));
        Command command = {0};
        STRINGS_ADD(&command.arguments, environment_value("MIRC") ? environment_value("MIRC") : "build/mirc", source,
                    "--arch", architectures[i], "--verify", "-o", "-");
        ProcessResult result = process_run(&command);
        if (result.status) fail_msg("%s: %s", architectures[i], result.errors.start);
        vec_each (entry, &entries) assert_non_null(text_find(result.output, *entry));
        rows_left -= entries.count;
    }
    assert_int_equal(rows_left, 0);
}

TEST(the_reference_page_is_current) {
    if (!text_equal(file_read("docs/catalog.md"), catalog_reference()))
        fail_msg("run `build/mirc catalog > docs/catalog.md`");
}

static void read_rows(void *yaml) { rows_read(text_of(yaml), "rows.yaml", NULL); }

TEST(a_wrong_row_is_refused_with_its_cause) {
    static const char *const cases[][2] = {
        {"name: a", "expected a list of rows"},
        {"- {name: a, ptx: exit;}", "no `signature`"},
        {"- {name: a, signature: ()}", "needs either `ptx` or `llvm`"},
        {"- {name: a-b, signature: (), ptx: exit;}", "not a name that Rust can declare"},
        {"- {name: a, signature: '(x: u8)', ptx: exit;}", "of at least 16 bits"},
        {"- {name: a, signature: (), ptx: 'mov {y};'}", "has no operand `y`"},
        {"- {name: a, signature: '(mut x: u32)', ptx: exit;}", "must return its `mut` parameter"},
        {"- {name: a, signature: (), ptx: exit;, arch: hopper}", "not an architecture"},
        {"- {name: a, signature: (), ptx: exit;, effects: [slow]}", "unknown effect `slow`"},
        {"- {name: a, signature: (), ptx: exit;, each: {x y: [1]}}", "one value for each of `x y`"},
        {"- name: a\n  signature: (x: u32)\n  ptx: exit;", "this is not YAML"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_contains(diagnostic_attempt(read_rows, format("%s", cases[i][0])), cases[i][1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_row_is_found_by_its_name),
        cmocka_unit_test(every_row_compiles_and_assembles),
        cmocka_unit_test(the_reference_page_is_current),
        cmocka_unit_test(a_wrong_row_is_refused_with_its_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
