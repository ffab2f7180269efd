/* Checks the fixtures on every core, then reports each as a cmocka test.
 * usage: fixture_runner MIRC check|assemble FILTER */
#include "support/diagnostic.h"
#include "support/file.h"
#include "support/process.h"
#include "test/helpers/fixture.h"
#include "test/helpers/unit.h"
#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct {
    const char *path;
    bool has_passed;
    char failure[2048];
} Verdict;

/* Shared between the workers. */
typedef struct {
    atomic_uint next;
    uint32_t count;
    Verdict verdicts[];
} Board;

static const char *mirc;
static void (*check)(const char *mirc, const char *path);

static void judge(void *verdict) { check(mirc, ((Verdict *)verdict)->path); }

static _Noreturn void work(Board *board) {
    for (unsigned number; (number = atomic_fetch_add(&board->next, 1)) < board->count;) {
        Verdict *verdict = &board->verdicts[number];
        const char *failure = diagnostic_attempt(judge, verdict);
        verdict->has_passed = !failure;
        snprintf(verdict->failure, sizeof verdict->failure, "%s", failure ? failure : "");
    }
    quick_exit(EXIT_SUCCESS);
}

static void report(void **state) {
    const Verdict *verdict = *state;
    if (verdict->has_passed) return;
    fprintf(stderr, "%s\n", verdict->failure);
    fail();
}

/* Alone and in the open, so that no fixture sees or waits for the filling of the cache. */
static void warm_cache(void) {
    Command command = {.shares_errors = true};
    STRINGS_ADD(&command.arguments, mirc, "-", "--emit", "mir");
    if (process_run(&command).status) fatal("mirc cannot prepare its libraries");
}

int main(int count, char **words) {
    if (count != 4 || !(mirc = path_resolve(words[1]))) fatal_usage("usage: fixture_runner MIRC check|assemble FILTER");
    check = strcmp(words[2], "assemble") ? fixture_check : fixture_assemble;
    Strings paths = fixture_paths(words[3]);
    if (!paths.count) fatal("no fixture's path holds `%s`", words[3]);
    warm_cache();

    Board *board = mmap(NULL, sizeof(Board) + (paths.count * sizeof(Verdict)), PROT_READ | PROT_WRITE,
                        MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (board == MAP_FAILED) fatal("out of memory");
    board->count = paths.count;
    struct CMUnitTest *tests = NEW_ARRAY(struct CMUnitTest, paths.count);
    for (uint32_t i = 0; i < paths.count; i++) {
        board->verdicts[i] = (Verdict){.path = paths.items[i], .failure = "the worker died"};
        tests[i] =
            (struct CMUnitTest){.name = paths.items[i], .test_func = report, .initial_state = &board->verdicts[i]};
    }
    cpu_set_t cores;
    for (int workers = sched_getaffinity(0, sizeof cores, &cores) ? 1 : CPU_COUNT(&cores); workers > 0; workers--)
        if (!fork()) work(board);
    while (wait(NULL) > 0) continue;
    return _cmocka_run_group_tests("fixtures", tests, paths.count, NULL, NULL) != 0;
}
