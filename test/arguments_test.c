#include "runtime/arguments/npy.h"
#include "runtime/arguments/print.h"
#include "support/file.h"
#include "test/helpers/unit.h"
#include <stdlib.h>

#define TYPE(number, name, kind, size, rest)                                                                           \
    "// mirc: {type: " #number ", name: \"" name "\", kind: " #kind ", size: " #size ", align: 1" rest "}\n"

enum { F32, F64, F16, I8, CHAR, BOOL, PIXEL, TYPE_COUNT, MEMORY_LIMIT = 1 << 20 };
// clang-format off
static const char types[] =
    TYPE(0, "f32", float, 4, "") TYPE(1, "f64", float, 8, "") TYPE(2, "f16", float, 2, "") TYPE(3, "i8", int, 1, "")
    TYPE(4, "char", char, 4, "") TYPE(5, "bool", bool, 1, "")
    TYPE(6, "Pixel", struct, 8, ", variants: [{name: Pixel, fields: [{name: tag, type: 3, offset: 4},"
                                " {name: \"caf\\u00e9\", type: 0, offset: 0}]}]");
// clang-format on

typedef struct {
    const char *ptx, *value;
    const HostBuffer *buffer;
} Trial;

static void bind(void *context) {
    Trial *trial = context;
    Strings words = {0};
    vec_push(&words, format("x=%s", trial->value));
    trial->buffer =
        arguments_bind(signatures_from_ptx(text_of(trial->ptx), "k.ptx").items, &words, MEMORY_LIMIT).buffers.items[0];
}

/* Of a kernel whose one parameter is a slice of that type. */
static const char *ptx_with(int element) {
    return format(
        "%s" TYPE(7, "&mut [T]", slice, 16,
                  ", writable: 1, element: %d") "// mirc: {kernel: k, parameters: [{name: x, type: 7, pieces: [0]}]}\n",
        types, element);
}

static const HostBuffer *buffer_of(int element, const char *value) {
    Trial trial = {ptx_with(element), value, NULL};
    const char *error = diagnostic_attempt(bind, &trial);
    if (error) fail_msg("%s", error);
    return trial.buffer;
}

static const char *error_of(int element, const char *value) {
    return diagnostic_attempt(bind, &(Trial){ptx_with(element), value, NULL});
}

static const char *printed(const HostBuffer *buffer, bool shortens) {
    Text text;
    FILE *stream = open_memstream((char **)&text.start, &text.length);
    host_buffer_print(stream, buffer, shortens);
    fclose(stream);
    const char *line = text_to_string(text_trim(text));
    free((void *)text.start);
    return line;
}

static const char *echo(int element, const char *value) { return printed(buffer_of(element, value), false); }

static const char *saved(Text npy) {
    const char *path = file_scratch_path("a, b é.npy");
    file_write(path, npy);
    return format("@%s", path);
}

TEST(floats_print_as_rust_prints_them) {
    assert_string_equal(echo(F32, "0.1, -0, 1e16, 16777217, 1e-5, 0.0001, 1e-45, 3.4028235e38, inf, NaN"),
                        "x = [0.1, -0.0, 1e16, 16777216.0, 1e-5, 0.0001, 1e-45, 3.4028235e38, inf, NaN]");
    assert_string_equal(echo(F64, "0.30000000000000004,5e-324,1e23,123456.789"),
                        "x = [0.30000000000000004, 5e-324, 1e23, 123456.789]");
    assert_string_equal(echo(F16, "0.1,2049,6e-8"), "x = [0.1, 2048.0, 6e-8]");
}

TEST(values_out_of_range_are_refused_with_the_signature) {
    assert_string_equal(echo(I8, "[-128, 0x7f]"), "x = [-128, 127]");
    assert_contains(error_of(I8, "1,128"), "a value of type `i8` for `x[1]`");
    assert_contains(error_of(I8, "1,128"), "the kernel is k(x: &mut [T])");
    assert_contains(error_of(F32, "1e39"), "a value of type `f32`");
    assert_contains(error_of(CHAR, "\\u{d800}"), "a value of type `char`");
    assert_contains(error_of(F32, "zeros:99999999999999x99999999999999"), "too large");
}

TEST(lists_can_be_repeated_and_made_up) {
    assert_string_equal(echo(BOOL, "[true; 3]"), "x = [true, true, true]");
    assert_string_equal(echo(F32, ""), "x = []");
    assert_string_equal(echo(PIXEL, "iota:2"), "x = [Pixel { tag: 0, café: 1.0 }, Pixel { tag: 2, café: 3.0 }]");
    assert_string_equal(echo(F32, "random:4"), echo(F32, "random:2x2"));
    assert_contains(printed(buffer_of(F32, "iota:100"), true), "7.0, ... 84 more ..., 92.0");
}

TEST(npy_files_keep_values_and_dimensions) {
    Text matrix = npy_encode(buffer_of(F32, "iota:2x3"));
    assert_non_null(text_find(matrix, "{'descr': '<f4', 'fortran_order': False, 'shape': (2,3,), }"));
    assert_true(text_equal(npy_encode(buffer_of(F32, saved(matrix))), matrix));
    assert_string_equal(echo(PIXEL, saved(npy_encode(buffer_of(PIXEL, "(-1, 0.5)")))),
                        "x = [Pixel { tag: -1, café: 0.5 }]");
}

TEST(unsuitable_npy_files_are_refused) {
    Text singles = npy_encode(buffer_of(F32, "1,2"));
    assert_contains(error_of(F64, saved(singles)), "astype('<f8')");
    assert_contains(error_of(F32, saved((Text){singles.start, singles.length - 1})), "cut short");
    assert_contains(error_of(F32, saved(text_of("PK.."))), ".npz");
    Text flags = npy_encode(buffer_of(BOOL, "true"));
    ((char *)flags.start)[flags.length - 1] = 2;
    assert_contains(error_of(BOOL, saved(flags)), "no valid `bool`");
}

TEST(signatures_travel_as_ascii) {
    Signatures first = signatures_from_ptx(text_of(ptx_with(PIXEL)), "k.ptx");
    Text written = signatures_to_ptx(&first);
    assert_non_null(text_find(written, "caf\\u00e9"));
    Signatures second = signatures_from_ptx(written, "k.ptx");
    assert_true(text_equal(signatures_to_ptx(&second), written));
}

TEST(damaged_signatures_are_refused) {
    assert_contains(error_of(TYPE_COUNT, "1"), "damaged");
    assert_contains(diagnostic_attempt(bind, &(Trial){".version 8.0", "", NULL}), "carries no kernel signatures");
    char *brackets = memset(arena_alloc(1 << 20), '[', (1 << 20) - 1);
    assert_contains(diagnostic_attempt(bind, &(Trial){format("// mirc: %s", brackets), "", NULL}), "nested");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(floats_print_as_rust_prints_them),
        cmocka_unit_test(values_out_of_range_are_refused_with_the_signature),
        cmocka_unit_test(lists_can_be_repeated_and_made_up),
        cmocka_unit_test(npy_files_keep_values_and_dimensions),
        cmocka_unit_test(unsuitable_npy_files_are_refused),
        cmocka_unit_test(signatures_travel_as_ascii),
        cmocka_unit_test(damaged_signatures_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
