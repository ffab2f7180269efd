#include "importer/model/mir.h"

#define AS_SPELLING(tag, spelling) [BINARY_##tag] = (spelling),
const char *const binary_op_spellings[BINARY_OP_COUNT] = {BINARY_OPS(AS_SPELLING)};

#define AS_ASSERT_INFO(tag, message, lang) [ASSERT_##tag] = {message, lang},
const AssertInfo assert_kinds[ASSERT_KIND_COUNT] = {ASSERT_KINDS(AS_ASSERT_INFO)};
