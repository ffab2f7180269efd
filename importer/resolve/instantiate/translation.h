/* importer/resolve/instantiate/translation.h - Turns the syntax of a generic body into monomorphic MIR. Only the blocks
 * that can run, and the locals that those use, are ever resolved. */
#ifndef MIRC_TRANSLATION_H
#define MIRC_TRANSLATION_H
#include "importer/model/build.h"
#include "importer/parse/body_syntax.h"
#include "importer/resolve/instantiate/instantiate.h"
#include "importer/resolve/names/scope.h"

typedef struct {
    Scope scope; /* first, so that a choice can find its translation */
    Phase phase;
    BodySyntax *syntax;
    MirBuilder out;
    LocalId *locals;       /* for each printed local, its new number plus one; 0 until it is used */
    BlockId *blocks;       /* likewise */
    VEC(BlockId) reached;  /* printed numbers */
    BlockId printed_block; /* being translated */
    uint32_t position;     /* of the statement in it */
    LocalId first_wanted;  /* by `resolve_local_types` */
    struct Solver *solver; /* set if the body has names that print alike: see ambiguity.h */
} Translation;

/* While meanings are being tried, nothing is evaluated or selected, and the result is thrown away. */
static inline bool is_trial(const Translation *t) { return t->scope.is_tentative; }
static inline bool has_debug_assertions(void) { return vec_last(&loaded_crates)->text->debug_assertions; }
static inline Crate *translated_crate(const Translation *t) { return t->scope.item->crate; }

_Noreturn void translation_error(const Translation *t, const char *pattern, ...) __attribute__((format(printf, 2, 3)));
/* Fails the trial, if this is one, unless the two are alike. */
void expect_alike(const Translation *t, const Type *a, const Type *b);
const Type *translate_type(Translation *t, LazyType *type);
BlockId translate_target(Translation *t, BlockId printed);

MirPlace translate_local(Translation *t, LocalId printed);
MirPlace translate_place(Translation *t, PlaceSyntax *syntax);
/* May add statements, which build a compound constant. */
Operand translate_operand(Translation *t, ValueSyntax *value);
/* `expected`, if not NULL, is the type of a constant that is printed without one. */
Operand translate_constant(Translation *t, ValueSyntax *value, const Type *expected);
/* Evaluates the named constants in a value that will not be translated. */
void evaluate_mentioned(Translation *t, ValueSyntax *value);
Rvalue translate_aggregate(Translation *t, ValueSyntax *value, const Type *type);
void translate_statement(Translation *t, StatementSyntax *syntax);
void translate_terminator(Translation *t, TerminatorSyntax *syntax);

const Constant *constant_string(Text text);
/* The value of a const argument. */
const Constant *constant_of_argument(const Type *argument);
Allocation *static_at(Translation *t, Syntax *path);
Allocation *printed_allocation(Translation *t, uint32_t id);
#endif
