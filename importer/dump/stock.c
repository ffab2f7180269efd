#include "importer/dump/stock.h"
#include "importer/dump/rustc.h"
#include "importer/dump/source.h"
#include "support/file.h"
#include <string.h>

static const char *const editions[] = {"2024", "2021", "2015", "2018"};

typedef struct {
    const char *flag;
    bool debug_assertions;
} Profile;

static const Profile profiles[] = {{"-O", false}, {"-Copt-level=0", true}};

bool stock_is_from_rustc(Text mir) { return text_starts_with(mir, "// WARNING: This output format"); }

/* What stands before the file's name in the dump's spans, which shows how rustc was given it. */
static Text folder_in_spans(Text mir, const char *name) {
    const char *found = text_find(mir, format("/%s:", name));
    for (const char *start = found; found && start > mir.start + 3 && start[-1] != '\n'; start--)
        if (start[-1] == '@' || !memcmp(start - 4, " at ", 4)) return text_between(start, found + 1);
    return text_of("");
}

static Text without_folder(Text mir, Text folder) {
    if (!folder.length) return mir;
    Buffer out = {0};
    const char *needle = text_to_string(folder), *copied = mir.start;
    for (const char *at = mir.start; (at = text_find(text_from(mir, at), needle)); at += folder.length) {
        if (at[-1] != '@' && at[-1] != ' ') continue;
        buffer_add(&out, copied, (size_t)(at - copied));
        copied = at + folder.length;
    }
    buffer_add(&out, copied, text_from(mir, copied).length);
    return buffer_text(&out);
}

/* The dump itself shows the kind of crate and how it panics. */
static Command stock_command(Text mir, const Toolchain *toolchain, const InputOptions *source, bool aborts) {
    Command command = rustc_command(toolchain);
    command.folder = path_folder(source->path);
    const char *name = path_name(source->path);
    STRINGS_ADD(&command.arguments, *name == '-' ? format("./%s", name) : name, "--emit=mir=-", "-Awarnings",
                "--out-dir", path_folder(file_scratch_path("")), "--crate-name", source_crate_name(name));
    if (!text_find(mir, "\nfn main(")) STRINGS_ADD(&command.arguments, "--crate-type=lib");
    if (aborts) STRINGS_ADD(&command.arguments, "-Cpanic=abort");
    vec_each (cfg, &source->cfgs) STRINGS_ADD(&command.arguments, "--cfg", *cfg);
    return command;
}

static bool is_made_in_edition(Text wanted, const Command *command, const char *edition, InputOptions *source) {
    Process runs[COUNT_OF(profiles)];
    for (size_t i = 0; i < COUNT_OF(profiles); i++) {
        Strings more = {0};
        STRINGS_ADD(&more, "--edition", edition, profiles[i].flag);
        runs[i] = rustc_start(command, &more);
    }
    const Profile *found = NULL;
    for (size_t i = 0; i < COUNT_OF(profiles); i++)
        if (text_equal(text_trim(process_finish(runs[i]).output), wanted) && !found) found = &profiles[i];
    if (!found) return false;
    source->edition = edition;
    source->debug_assertions |= found->debug_assertions;
    return true;
}

bool stock_is_reproduced(Text mir, const Toolchain *toolchain, InputOptions *source) {
    Text wanted = text_trim(without_folder(mir, folder_in_spans(mir, path_name(source->path))));
    bool may_abort = !text_find(mir, "unwind continue") && !text_find(mir, "(cleanup)");
    for (int aborts = 0; aborts <= may_abort; aborts++) {
        Command command = stock_command(mir, toolchain, source, aborts);
        for (size_t i = 0; i < COUNT_OF(editions); i++)
            if ((!source->edition || !strcmp(source->edition, editions[i])) &&
                is_made_in_edition(wanted, &command, editions[i], source))
                return true;
    }
    return false;
}
