/* test/helpers/unit.h - cmocka, and what most tests want with it. */
#ifndef MIRC_TEST_UNIT_H
#define MIRC_TEST_UNIT_H
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#define TEST(name) static void name(void **state __attribute__((unused)))

#define assert_contains(string, part)                                                                                  \
    do {                                                                                                               \
        const char *whole_ = string;                                                                                   \
        if (!whole_ || !strstr(whole_, part)) fail_msg("`%s` is not in `%s`", part, whole_ ? whole_ : "(null)");       \
    } while (0)
#endif
