/* importer/dump/listing.h - A rough reading of rustc's MIR text, enough to find what it has left out. */
#ifndef MIRC_LISTING_H
#define MIRC_LISTING_H
#include "support/text.h"
#include "support/vec.h"

typedef struct {
    Text text; /* from its header to its closing brace */
    uint32_t ordinal;
    bool is_for_constants; /* the second body of a `const fn` */
} ListedBody;

typedef struct {
    Text code, comment;
    Text notes; /* the lines of comment below it */
    uint32_t block, index;
} ListedStatement;

typedef VEC(ListedBody) ListedBodies;
typedef VEC(ListedStatement) ListedStatements;
typedef VEC(Text) Texts;

/* The bodies in which `needle` occurs. */
ListedBodies listing_bodies_with(Text mir, const char *needle);
/* With the terminators, in the order of the text. */
ListedStatements listing_statements(Text body);
/* What follows "let _N: " for each local, by its number. It is empty for the arguments. */
Texts listing_locals(Text body);
/* The N of a text that starts with "_N", or else UINT32_MAX. */
uint32_t listing_local_number(Text text);
/* The parts between commas of the list whose opening bracket starts `text`. */
Texts listing_split(Text text);
#endif
