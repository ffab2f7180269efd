/* importer/parse/printed_type.h - The forms of type that only MIR has, and skipping a printed type unread. */
#ifndef MIRC_PRINTED_TYPE_H
#define MIRC_PRINTED_TYPE_H
#include "importer/parse/type_syntax.h"

/* Returns the type's text. */
Text skip_printed_type(Cursor *cursor);
/* Where `:LINE:COLUMN: LINE:COLUMN` and then `closing` end on this line, or NULL. A file's name may hold anything. */
const char *span_end(const char *at, char closing);

/* `fn(A) -> B {path}`. Returns NULL, having taken nothing, for a function pointer. */
Syntax *take_function_item(Cursor *cursor);
/* From the brace of a closure, async closure or coroutine. */
Syntax *parse_closure_type(Cursor *cursor);
/* After the word `ValTree`. */
Syntax *parse_value_tree(Cursor *cursor);
#endif
