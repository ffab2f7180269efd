/* lower/catalog_write.c - What is generated from the rows: the Rust declarations and the reference page. */
#include "lower/catalog_row.h"
#include <string.h>

static const char *on_one_line(const char *text) {
    char *line = format("%s", text);
    for (char *newline = line; (newline = strchr(newline, '\n'));) *newline = ' ';
    return line;
}

/* The row's description, then what it needs of the caller. */
static const char *description(const Row *row) {
    Buffer text = {0};
    buffer_puts(&text, on_one_line(row->doc));
    vec_each (parameter, &row->parameters) {
        if (parameter->is_constant) buffer_printf(&text, " `%s` must be a constant.", parameter->name);
    }
    return buffer_string(&text);
}

static void declare_row(Buffer *rust, const Row *row) {
    buffer_printf(rust, "        /// %s\n", description(row));
    if (row->oldest.number)
        buffer_printf(rust, "        ///\n        /// Needs %s.\n", row_architecture_name(row->oldest));
    if (row->safety)
        buffer_printf(rust, "        ///\n        /// # Safety\n        /// %s\n", on_one_line(row->safety));
    buffer_printf(rust, "        #[link_name = \"" ROW_SYMBOL_PREFIX "%s\"]\n", row->name);
    buffer_printf(rust, "        pub %s fn %s%s;\n", row->safety ? "unsafe" : "safe", row->name,
                  catalog_signature(row));
}

Text catalog_declarations(void) {
    Buffer rust = {0};
    buffer_puts(&rust, "//! Every row of mirc's catalog, under its own name. mirc writes this file from the rows.\n");
    Families families = catalog_families();
    vec_each (family, &families) {
        buffer_printf(&rust, "\n/// %s\npub mod %s {\n    #[allow(unused_imports)]\n    use crate::pointees::*;\n\n",
                      family->doc, family->name);
        buffer_puts(&rust, "    unsafe extern \"Rust\" {\n");
        vec_each (row, &family->rows) {
            declare_row(&rust, *row);
        }
        buffer_puts(&rust, "    }\n}\n");
    }
    return buffer_text(&rust);
}

static void add_cell(Buffer *page, const char *text) {
    buffer_puts(page, " ");
    for (; *text; text++) buffer_printf(page, "%s%c", *text == '|' ? "\\" : "", *text);
    buffer_puts(page, " |");
}

static const char *effects_of(const Row *row) {
    Buffer list = {0};
    for (unsigned bit = 0; row_effect_names[bit]; bit++)
        if (row->effects & 1U << bit) buffer_printf(&list, "%s%s", list.length ? ", " : "", row_effect_names[bit]);
    return list.length ? buffer_string(&list) : "none";
}

static void describe_row(Buffer *page, const Row *row) {
    buffer_puts(page, "|");
    add_cell(page, format("`%sfn %s%s`", row->safety ? "unsafe " : "", row->name, catalog_signature(row)));
    add_cell(page, row->safety ? format("%s %s", description(row), on_one_line(row->safety)) : description(row));
    add_cell(page, row->oldest.number ? row_architecture_name(row->oldest) : "any");
    add_cell(page, effects_of(row));
    add_cell(page, row->form == ROW_BUILTIN || !*row->code ? "built in" : format("`%s`", on_one_line(row->code)));
    buffer_puts(page, "\n");
}

Text catalog_reference(void) {
    Buffer page = {0};
    buffer_puts(&page, "# Catalog of GPU operations\n\n"
                       "`mirc catalog` writes this page from the rows. Each function is in `cuda_device::ops::FAMILY`; "
                       "a kernel that uses no crate may declare it in an `extern \"C\"` block instead.\n");
    Families families = catalog_families();
    vec_each (family, &families) {
        buffer_printf(&page, "\n## %s\n\n%s\n\n", family->name, family->doc);
        buffer_puts(&page, "| Function | Meaning | Needs | Effects | Becomes |\n|---|---|---|---|---|\n");
        vec_each (row, &family->rows) {
            describe_row(&page, *row);
        }
    }
    return buffer_text(&page);
}
