#include "importer/dump/rustc.h"
#include "importer/dump/captures.h"
#include "importer/dump/item_numbers.h"
#include "importer/dump/panic_lines.h"
#include "support/diagnostic.h"
#include "support/file.h"
#include <ctype.h>
#include <string.h>

const char *const section_names[SECTION_COUNT] = {"declarations", "mir", "captures", "coroutines"};

Section *crate_section(CrateText *crate, size_t number) {
    Section *sections[SECTION_COUNT] = {&crate->declarations, &crate->bodies, &crate->captures, &crate->coroutines};
    return sections[number];
}

Command rustc_command(const Toolchain *toolchain) {
    Command command = {0};
    STRINGS_ADD(&command.arguments, toolchain->rustc);
    /* Make keeps its job server from a command that it does not know for one of its own, and rustc would warn. */
    STRINGS_ADD(&command.environment, "RUSTC_BOOTSTRAP=1", "RUSTC_ICE=0", "MAKEFLAGS", "MFLAGS");
    /* Its allocator then faults in far fewer pages. */
    if (!environment_value("MALLOC_CONF")) vec_push(&command.environment, "MALLOC_CONF=thp:always");
    return command;
}

Process rustc_start(const Command *common, const Strings *more) {
    Command command = *common;
    command.arguments = (Strings){0};
    strings_append(&command.arguments, &common->arguments);
    strings_append(&command.arguments, more);
    return process_start(&command);
}

static Process start_declarations(const RustcJob *job, bool numbers_items) {
    Strings more = {0};
    vec_push(&more, numbers_items ? "-Zunpretty=expanded,identified" : "-Zunpretty=expanded");
    strings_append(&more, &job->for_declarations);
    return rustc_start(&job->command, &more);
}

/* Higher levels fold away facts that the importer needs. */
static Strings bodies_arguments(const char *form) {
    Strings more = {0};
    STRINGS_ADD(&more, format("-Zunpretty=%s", form), "-Zmir-opt-level=0", "-Zverbose-internals",
                "-Ztrim-diagnostic-paths=no", "-Zspan-free-formats");
    return more;
}

static bool is_name_part(char letter) { return isalnum((unsigned char)letter) || letter == '_' || (letter & 0x80); }

/* Whether a path has a `Name#1`, as opposed to `{closure#1}`, `'_#1`, `N/#1` or `variant#1`. */
static bool has_numbered_names(Text mir) {
    const char *end = mir.start + mir.length;
    for (const char *at = mir.start; (at = memchr(at, '#', (size_t)(end - at))); at++) {
        const char *name = at;
        while (name > mir.start && is_name_part(name[-1])) name--;
        if (name == at || name == mir.start || !isdigit((unsigned char)at[1]) || name[-1] == '\'') continue;
        bool is_anonymous = name[-1] == '{' && at[1 + strspn(at + 1, "0123456789")] == '}';
        if (!is_anonymous && !text_is(text_between(name, at), "variant")) return true;
    }
    return false;
}

static Text collect_coroutines(const char *folder) {
    Buffer all = {0};
    Strings names = folder_list(folder);
    vec_each (name, &names) {
        if (!text_ends_with(text_of(*name), ".coroutine_resume.0.mir") &&
            !text_ends_with(text_of(*name), ".coroutine_drop.0.mir"))
            continue;
        Text contents = file_read(format("%s/%s", folder, *name));
        buffer_add(&all, contents.start, contents.length);
    }
    file_remove(folder);
    return buffer_text(&all);
}

/* Keeps the first failure in `outcome`. */
static Text finish(Process process, ProcessResult *outcome) {
    ProcessResult result = process_finish(process);
    if (result.status && !outcome->status) *outcome = result;
    return result.output;
}

static const char *coroutine_folder(void) { return file_scratch_path("coroutines"); }

static Process start_bodies(const RustcJob *job, bool writes_coroutines) {
    Strings more = bodies_arguments("mir");
    if (job->has_spans) STRINGS_ADD(&more, "-Zmir-include-spans=on");
    if (writes_coroutines)
        STRINGS_ADD(&more, "-Zdump-mir=coroutine_resume|coroutine_drop",
                    format("-Zdump-mir-dir=%s", coroutine_folder()));
    Command command = job->command;
    command.ends_early = job->is_awaited;
    if (command.ends_early) STRINGS_ADD(&more, "-o", PROCESS_RESULT_FILE);
    return rustc_start(&command, &more);
}

/* Each of these costs a run of rustc, which few crates need. */
static void add_supplements(const RustcJob *job, CrateText *crate, ProcessResult *outcome) {
    Text mir = crate->bodies.text;
    bool needs_operands = !captures_find(mir, (Text){0}, &crate->captures.text);
    bool needs_numbers = !job->is_large && has_numbered_names(mir);
    bool needs_coroutines = !job->is_large && text_find(mir, " = {coroutine@");

    Strings stable = bodies_arguments("stable-mir");
    Process operands = needs_operands ? rustc_start(&job->command, &stable) : (Process){0};
    Process numbers = needs_numbers ? start_declarations(job, true) : (Process){0};
    Process coroutines = needs_coroutines ? start_bodies(&(RustcJob){.command = job->command}, true) : (Process){0};

    /* What stays short is refused by the importer, and only if a kernel reaches it. */
    if (needs_operands) captures_find(mir, process_finish(operands).output, &crate->captures.text);
    if (needs_numbers) crate->declarations.text = finish(numbers, outcome);
    if (needs_numbers || job->is_large) crate->declarations.text = keep_item_numbers(crate->declarations.text);
    if (needs_coroutines) finish(coroutines, outcome);
    if (needs_coroutines || job->is_large) crate->coroutines.text = collect_coroutines(coroutine_folder());
}

ProcessResult rustc_print_crate(const RustcJob *job, CrateText *crate) {
    Process bodies = start_bodies(job, job->is_large);
    Process declarations = start_declarations(job, job->is_large);
    Process metadata = job->for_metadata.count ? rustc_start(&job->command, &job->for_metadata) : (Process){0};

    for (size_t i = 0; i < SECTION_COUNT; i++)
        *crate_section(crate, i) = (Section){text_of(""), format("<%s of %s>", section_names[i], crate->name), 1};
    ProcessResult outcome = process_finish(bodies);
    crate->bodies.text = outcome.output;
    crate->declarations.text = finish(declarations, &outcome);
    if (!outcome.status) add_supplements(job, crate, &outcome);
    if (job->for_metadata.count) {
        ProcessResult plain = process_finish(metadata);
        if (plain.status || !outcome.status) outcome = plain;
    }
    if (!outcome.status && job->has_spans) crate->bodies.text = panic_lines_restore(crate->bodies.text, &job->command);
    for (size_t i = 0; i < SECTION_COUNT; i++)
        diagnostic_add_source(crate_section(crate, i)->file, crate_section(crate, i)->text);
    return outcome;
}

void rustc_fail(const ProcessResult *result, const char *subject) {
    diagnostic_pass_on(result->errors);
    if (result->status == 1 && result->errors.length) fatal("could not compile `%s`", subject);
    if (result->status > PROCESS_SIGNALLED)
        fatal("rustc was stopped while compiling `%s`: %s", subject, strsignal(result->status - PROCESS_SIGNALLED));
    fatal("rustc failed with status %d while compiling `%s`\nhelp: `mirc doctor` checks the toolchain", result->status,
          subject);
}
