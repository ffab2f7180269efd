#include "test/helpers/fixture.h"
#include "support/diagnostic.h"
#include "support/file.h"
#include "support/process.h"
#include <regex.h>
#include <string.h>

enum { LONGEST_EXCERPT = 1500 };

typedef struct {
    const char *key, *value;
    uint32_t line;
    bool follows_code;
} Directive;

typedef struct {
    const char *mirc, *path;
    const char *input; /* as seen from the fixture's folder: the fixture, or its stock dump */
    Strings flags;
    VEC(Directive) directives;
} Fixture;

static bool passes(const char *filter, const char *path) {
    for (char *rest = format("%s", filter), *word; (word = strsep(&rest, ","));)
        if (strstr(path, word)) return true;
    return false;
}

static void add_fixtures(Strings *paths, const char *folder, const char *filter) {
    Strings names = folder_list(folder);
    vec_each (name, &names) {
        const char *path = path_join(folder, *name), *extension = path_extension(path);
        if (folder_exists(path) && strcmp(*name, "support") != 0) add_fixtures(paths, path, filter);
        if ((!strcmp(extension, ".rs") || !strcmp(extension, ".mir")) && passes(filter, path)) vec_push(paths, path);
    }
}

Strings fixture_paths(const char *filter) {
    Strings paths = {0};
    add_fixtures(&paths, "fixtures", filter);
    return paths;
}

/* At spaces, but not between single quotes. */
static void add_words(Strings *words, const char *text) {
    for (text += strspn(text, " "); *text; text += strspn(text, " ")) {
        Buffer word = {0};
        for (bool is_quoted = false; *text && (is_quoted || *text != ' '); text++) {
            if (*text == '\'')
                is_quoted = !is_quoted;
            else
                buffer_add(&word, text, 1);
        }
        vec_push(words, buffer_string(&word));
    }
}

static bool is_known_key(Text key) {
    static const char keys[] =
        " flags stock run expect-output expect-failure expect-error expect-mir expect-ir expect-ptx "
        "expect-stderr reject-mir reject-ir reject-ptx reject-stderr ";
    return strstr(keys, format(" %.*s ", TEXT_ARG(key)));
}

static Fixture read_fixture(const char *mirc, const char *path) {
    Fixture fixture = {.mirc = mirc, .path = path, .input = path_name(path)};
    Text rest = file_read_text(path), line;
    for (uint32_t number = 1; text_next_line(&rest, &line); number++) {
        for (const char *comment = line.start; (comment = text_find(text_from(line, comment), "// ")); comment++) {
            Text key = {comment + 3, strspn(comment + 3, "abcdefghijklmnopqrstuvwxyz-")};
            if (key.start[key.length] != ':') continue;
            if (!is_known_key(key) && (text_starts_with(key, "expect-") || text_starts_with(key, "reject-")))
                fatal("%s:%u: unknown directive `%.*s`", path, number, TEXT_ARG(key));
            if (!is_known_key(key)) continue;
            const char *value = text_to_string(text_trim(text_from(line, key.start + key.length + 1)));
            if (text_is(key, "flags")) add_words(&fixture.flags, value);
            bool follows_code = text_trim(text_between(line.start, comment)).length;
            vec_push(&fixture.directives, (Directive){text_to_string(key), value, number, follows_code});
            break;
        }
    }
    return fixture;
}

static bool has_key(const Directive *directive, const char *key) { return !strcmp(directive->key, key); }

static const Directive *first_with_key(const Fixture *fixture, const char *key) {
    vec_each (directive, &fixture->directives) {
        if (has_key(directive, key)) return directive;
    }
    return NULL;
}

static _Noreturn void fail(const Fixture *fixture, const Directive *directive, const char *problem, Text evidence) {
    if (evidence.length > LONGEST_EXCERPT) evidence.length = LONGEST_EXCERPT;
    fatal("%s:%u: %s: %s\n%s%s\n%.*s", fixture->path, directive->line, directive->key, directive->value, problem,
          *fixture->input == '/' ? ", as a stock dump" : "", TEXT_ARG(evidence));
}

static ProcessResult run_in_folder(const Fixture *fixture, const Strings *words) {
    Command command = {.folder = path_folder(fixture->path)};
    STRINGS_ADD(&command.arguments, "timeout", "120");
    strings_append(&command.arguments, words);
    return process_run(&command);
}

static ProcessResult run_mirc(const Fixture *fixture, const char *arguments) {
    Strings words = {0};
    vec_push(&words, fixture->mirc);
    bool is_run = text_starts_with(text_of(arguments), "run ");
    if (is_run) vec_push(&words, "run");
    vec_push(&words, fixture->input);
    vec_each (flag, &fixture->flags) {
        bool needs_ptx = !strcmp(*flag, "--remarks") || !strcmp(*flag, "--verify");
        if (!needs_ptx || text_starts_with(text_of(arguments), "--emit ptx")) vec_push(&words, *flag);
    }
    add_words(&words, is_run ? arguments + strlen("run ") : arguments);
    return run_in_folder(fixture, &words);
}

static void require_status(const Fixture *fixture, const Directive *directive, const ProcessResult *result,
                           int status) {
    if (result->status != status)
        fail(fixture, directive, format("mirc exited with %d", result->status), result->errors);
}

/* The end of the first match in `text`, or NULL. A pattern is literal but for regular expressions in `{{..}}`. */
static const char *find_pattern(const char *text, const char *pattern) {
    Buffer expression = {0};
    for (const char *at = pattern, *close; *at; at++) {
        if (at[0] == '{' && at[1] == '{' && (close = strstr(at, "}}"))) {
            close += strspn(close, "}") - 2;
            buffer_printf(&expression, "(%.*s)", (int)(close - at - 2), at + 2);
            at = close + 1;
        } else {
            buffer_printf(&expression, "%s%c", strchr("\\.[(){*+?|^$", *at) ? "\\" : "", *at);
        }
    }
    regex_t compiled;
    regmatch_t match;
    if (!*pattern || regcomp(&compiled, expression.start, REG_EXTENDED | REG_NEWLINE))
        fatal("bad pattern `%s`", pattern);
    bool is_found = !regexec(&compiled, text, 1, &match, 0);
    regfree(&compiled);
    return is_found ? text + match.rm_eo : NULL;
}

static void match_text(const Fixture *fixture, const char *subject, Text text) {
    const char *rest = text.start;
    vec_each (directive, &fixture->directives) {
        if (has_key(directive, format("reject-%s", subject))) {
            const char *end = find_pattern(text.start, directive->value);
            const char *line = end ? memrchr(text.start, '\n', (size_t)(end - text.start)) : NULL;
            if (end) fail(fixture, directive, "it is there", text_from(text, line ? line + 1 : text.start));
        } else if (has_key(directive, format("expect-%s", subject))) {
            const char *end = find_pattern(rest, directive->value);
            if (!end) fail(fixture, directive, "it is not in what follows the last match", text_from(text, rest));
            rest = end;
        }
    }
}

static const Directive *first_about(const Fixture *fixture, const char *subject) {
    const Directive *expects = first_with_key(fixture, format("expect-%s", subject));
    return expects ? expects : first_with_key(fixture, format("reject-%s", subject));
}

static void check_output(const Fixture *fixture, const char *subject, const char *kind) {
    bool is_ptx = !strcmp(subject, "ptx");
    const Directive *directive = first_about(fixture, subject);
    if (!directive && is_ptx) directive = first_about(fixture, "stderr");
    if (!directive) return;
    ProcessResult result = run_mirc(fixture, format("--emit %s", kind));
    require_status(fixture, directive, &result, 0);
    match_text(fixture, subject, result.output);
    if (is_ptx) match_text(fixture, "stderr", result.errors);
}

static void check_errors(const Fixture *fixture) {
    ProcessResult result = run_mirc(fixture, "--emit ptx");
    vec_each (directive, &fixture->directives) {
        if (!has_key(directive, "expect-error")) continue;
        require_status(fixture, directive, &result, EXIT_INPUT_ERROR);
        /* The error quotes the source line, directive and all. */
        Buffer own_words = {0};
        for (Text rest = result.errors, line; text_next_line(&rest, &line);) {
            const char *quoted = text_find(line, "// expect-error:");
            buffer_printf(&own_words, "%.*s\n", TEXT_ARG(quoted ? text_between(line.start, quoted) : line));
        }
        if (!find_pattern(buffer_string(&own_words), directive->value))
            fail(fixture, directive, "the error differs", result.errors);
        if (directive->follows_code &&
            !text_find(result.errors, format("%s:%u:", path_name(fixture->path), directive->line)))
            fail(fixture, directive, "the error names another line", result.errors);
    }
    match_text(fixture, "stderr", result.errors);
}

static bool take_line(Text *rest, const char *pattern) {
    for (Text line; text_next_line(rest, &line);)
        if (find_pattern(text_to_string(line), format("{{^}}%s{{$}}", pattern))) return true;
    return false;
}

static void check_run(const Fixture *fixture, const Directive *run) {
    ProcessResult result = run_mirc(fixture, format("run --device cpu %s", run->value));
    const Directive *end = run + 1;
    bool must_fail = false;
    for (; end <= &vec_last(&fixture->directives) && !has_key(end, "run"); end++)
        must_fail |= has_key(end, "expect-failure");
    if (!must_fail || !result.status || result.status > EXIT_USAGE) require_status(fixture, run, &result, must_fail);
    Text rest = result.output;
    for (const Directive *directive = run + 1; directive < end; directive++) {
        if (has_key(directive, "expect-output") && !take_line(&rest, directive->value))
            fail(fixture, directive, "the output differs", result.output);
        if (has_key(directive, "expect-failure") && !find_pattern(result.errors.start, directive->value))
            fail(fixture, directive, "the failure differs", result.errors);
    }
}

static void check_input(const Fixture *fixture) {
    bool has_run = false, has_expectation = false;
    vec_each (directive, &fixture->directives) {
        has_expectation |= !has_key(directive, "flags") && !has_key(directive, "stock");
        has_run |= has_key(directive, "run");
        if (!has_run && (has_key(directive, "expect-output") || has_key(directive, "expect-failure")))
            fail(fixture, directive, "it belongs after a `run`", text_of(""));
        if (has_key(directive, "run")) check_run(fixture, directive);
    }
    if (!has_expectation) fatal("%s: a fixture must state what it expects", fixture->path);
    check_output(fixture, "mir", "imported-mir");
    if (first_with_key(fixture, "expect-error")) {
        check_errors(fixture);
        return;
    }
    check_output(fixture, "ir", "ll");
    check_output(fixture, "ptx", "ptx");
}

static void assemble_input(const Fixture *fixture) {
    if (first_with_key(fixture, "expect-error")) return;
    ProcessResult result =
        run_mirc(fixture, strings_contain(&fixture->flags, "--arch") ? "--verify" : "--verify --arch sm_80");
    if (text_find(result.errors, "this compilation is for sm_80")) result = run_mirc(fixture, "--verify");
    require_status(fixture, &(Directive){"smoketest", "ptxas", 1, false}, &result, 0);
}

static void for_each_input(Fixture fixture, void (*check)(const Fixture *)) {
    if (!first_with_key(&fixture, "stock")) check(&fixture);
    vec_each (directive, &fixture.directives) {
        if (!has_key(directive, "stock")) continue;
        fixture.input = file_scratch_path("stock.mir");
        Strings words = {0};
        STRINGS_ADD(&words, environment_value("RUSTC") ? environment_value("RUSTC") : "rustc", path_name(fixture.path),
                    "--crate-type=lib", "--emit=mir", "-Awarnings", "-o", fixture.input);
        if (!strstr(directive->value, "--edition")) vec_push(&words, "--edition=2024");
        add_words(&words, directive->value);
        ProcessResult result = run_in_folder(&fixture, &words);
        if (result.status) fail(&fixture, directive, "rustc failed", result.errors);
        check(&fixture);
    }
}

void fixture_check(const char *mirc, const char *path) { for_each_input(read_fixture(mirc, path), check_input); }

void fixture_assemble(const char *mirc, const char *path) { for_each_input(read_fixture(mirc, path), assemble_input); }
