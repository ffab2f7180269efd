/* lower/catalog_row.h - Reading rows from YAML, and the operands that a row's code names. */
#ifndef MIRC_CATALOG_ROW_H
#define MIRC_CATALOG_ROW_H
#include "lower/catalog.h"

typedef VEC(Row *) Rows;

/* Starts the symbols that `cuda_device` declares, so that no function that a user exports can be taken for a row. */
#define ROW_SYMBOL_PREFIX "mirc."

/* Reads a YAML list of rows, with every `each` expanded. If `only` is not NULL, keeps just the row of that name. */
Rows rows_read(Text yaml, const char *file, const char *only);

/* Fills the parameters and results from text such as `(address: *mut u8 in shared, const count: u32) -> bool`. */
void row_read_signature(Row *row, const char *signature, Location at);

/* The name inside `{name}` if the template has that at `cursor`; otherwise empty. */
Text row_placeholder_at(const char *cursor);
/* The parameter or result of that name, or NULL. */
const RowOperand *row_operand_named(const Row *row, Text name);

static inline unsigned row_scalar_count(const RowOperand *operand) { return operand->length ? operand->length : 1; }
/* In the order of their bits, then NULL. */
extern const char *const row_effect_names[];
/* Such as "sm_90a". */
const char *row_architecture_name(RowArchitecture architecture);

/* The leading letters, digits and underscores. */
Text row_word_at(const char *cursor);
#endif
