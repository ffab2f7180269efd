/* importer/resolve/instantiate/ambiguity.h - Tells apart, by data flow, the types that a body prints alike: two
 * `impl Trait` parameters, or a parameter and a type at the crate's root.
 * Each local starts with every type that its text could mean, and keeps those with which each statement that uses it
 * can be well typed. What is still ambiguous then is refused. */
#ifndef MIRC_AMBIGUITY_H
#define MIRC_AMBIGUITY_H
#include "importer/resolve/instantiate/translation.h"

void solver_begin(Translation *t);
const Type *solver_local_type(Translation *t, LocalId printed);
/* Fixes the choices that translating the statement, or else the terminator, will meet. */
void solver_settle(Translation *t, StatementSyntax *statement, TerminatorSyntax *terminator);
#endif
