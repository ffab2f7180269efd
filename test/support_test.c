#include "support/diagnostic.h"
#include "support/file.h"
#include "support/map.h"
#include "support/process.h"
#include "support/scratch.h"
#include "test/helpers/unit.h"
#include <errno.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

TEST(map_keeps_entries_while_it_grows) {
    static const char values[1000];
    Map map = {0};
    for (size_t i = 0; i < sizeof values; i++) map_put(&map, NULL, i, &values[i]);
    for (size_t i = 0; i < sizeof values; i++) assert_ptr_equal(map_get(&map, NULL, i), &values[i]);
    assert_null(map_get(&map, values, 0));
}

TEST(buffer_prints_128_bit_integers) {
    Buffer buffer = {0};
    buffer_add_integer(&buffer, (uint128)1 << 127, true);
    assert_string_equal(buffer_string(&buffer), "-170141183460469231731687303715884105728");
}

TEST(scratch_memory_is_reused_and_zeroed) {
    ScratchMark mark = scratch_mark();
    int *first = SCRATCH_ARRAY(int, 4);
    first[3] = 7;
    scratch_release(mark);
    assert_ptr_equal(SCRATCH_ARRAY(int, 4), first);
    assert_int_equal(first[3], 0);
}

TEST(paths_split_into_their_parts) {
    assert_string_equal(path_folder("a.d/b.rs"), "a.d");
    assert_string_equal(path_folder("b.rs"), ".");
    assert_string_equal(path_folder("/b"), "/");
    assert_string_equal(path_stem("a.d/b.c.rs"), "b.c");
    assert_string_equal(path_extension("a.d/.hidden"), "");
}

TEST(text_is_read_without_mark_and_carriage_returns) {
    const char *path = file_scratch_path("windows.txt");
    file_write(path, text_of("\xef\xbb\xbfone\r\ntwo\rthree\r\n"));
    assert_string_equal(file_read_text(path).start, "one\ntwo\rthree\n");
}

static void read_as_text(void *path) { file_read_text(path); }

TEST(utf16_is_refused_by_name) {
    const char *path = file_scratch_path("wide.txt");
    file_write(path, (Text){"\xff\xfex\0", 4});
    assert_contains(diagnostic_attempt(read_as_text, (void *)path), "UTF-16");
}

TEST(a_mapped_file_of_whole_pages_ends_in_nul) {
    enum { SIZE = 1 << 17 };
    const char *path = file_scratch_path("pages");
    file_write(path, (Text){memset(arena_alloc(SIZE), 'x', SIZE), SIZE});
    assert_int_equal(strlen(file_read(path).start), SIZE);
}

TEST(writing_goes_through_a_link_and_keeps_the_mode) {
    const char *target = file_scratch_path("target"), *link = file_scratch_path("link");
    file_write(target, text_of("old"));
    assert_false(chmod(target, S_IRUSR | S_IWUSR) || symlink(target, link));
    file_write(link, text_of("new"));
    struct stat status;
    assert_false(stat(target, &status));
    assert_int_equal(status.st_mode & ACCESSPERMS, S_IRUSR | S_IWUSR);
    assert_string_equal(file_read(target).start, "new");
}

TEST(a_full_device_is_reported) {
    assert_false(file_try_write("/dev/full", text_of("x")));
    assert_int_equal(errno, ENOSPC);
}

TEST(a_process_gets_its_input_and_environment) {
    Command command = {.input = text_of("in ")};
    STRINGS_ADD(&command.arguments, "sh", "-c", "cat; printf %s \"$WORD$HOME\"; printf oops >&2; exit 3");
    STRINGS_ADD(&command.environment, "WORD=a b", "HOME");
    ProcessResult result = process_run(&command);
    assert_int_equal(result.status, 3);
    assert_string_equal(result.output.start, "in a b");
    assert_string_equal(result.errors.start, "oops");
}

TEST(a_missing_or_killed_process_has_its_own_status) {
    Command missing = {0}, killed = {0};
    STRINGS_ADD(&missing.arguments, "mirc-no-such-program");
    STRINGS_ADD(&killed.arguments, "sh", "-c", "kill -KILL $$");
    assert_int_equal(process_run(&missing).status, PROCESS_NOT_STARTED);
    assert_int_equal(process_run(&killed).status, PROCESS_SIGNALLED + SIGKILL);
}

int main(void) {
    const struct CMUnitTest support[] = {
        cmocka_unit_test(map_keeps_entries_while_it_grows),
        cmocka_unit_test(buffer_prints_128_bit_integers),
        cmocka_unit_test(scratch_memory_is_reused_and_zeroed),
        cmocka_unit_test(paths_split_into_their_parts),
        cmocka_unit_test(text_is_read_without_mark_and_carriage_returns),
        cmocka_unit_test(utf16_is_refused_by_name),
        cmocka_unit_test(a_mapped_file_of_whole_pages_ends_in_nul),
        cmocka_unit_test(writing_goes_through_a_link_and_keeps_the_mode),
        cmocka_unit_test(a_full_device_is_reported),
        cmocka_unit_test(a_process_gets_its_input_and_environment),
        cmocka_unit_test(a_missing_or_killed_process_has_its_own_status),
    };
    return cmocka_run_group_tests(support, NULL, NULL);
}
