/* test/helpers/fixture.h - A file that states in its comments what mirc must do with it. See docs/testing.md. */
#ifndef MIRC_TEST_FIXTURE_H
#define MIRC_TEST_FIXTURE_H
#include "support/string_list.h"

/* Those below `fixtures` whose path holds one of the words between the commas of `filter`, sorted. */
Strings fixture_paths(const char *filter);

/* Each of these ends in `fatal` at the first expectation that `mirc` does not meet. */
void fixture_check(const char *mirc, const char *path);
/* Sends the PTX through ptxas, unless the fixture expects an error. */
void fixture_assemble(const char *mirc, const char *path);
#endif
