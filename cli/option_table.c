#include "cli/option_table.h"
#include "emit/architecture.h"
#include "support/diagnostic.h"
#include <string.h>

#define AS_OPTION_ROW(tag, group, ...) [OPTION_##tag] = {GROUP_##group, __VA_ARGS__},
const OptionRow option_rows[OPTION_COUNT] = {OPTIONS(AS_OPTION_ROW)};

enum { HELP_COLUMN = 28 };

static const char *const group_titles[GROUP_COUNT] = {"Output",         "Code",    "Rust source",
                                                      "Cargo packages", "Running", "General"};
static const char subcommands[] = "run doctor catalog crates completion";

static const char usage[] =
    "mirc compiles Rust kernels to NVIDIA PTX.\n"
    "\n"
    "Usage:\n"
    "  mirc INPUT [-o OUTPUT] [OPTION...]        compile\n"
    "  mirc run INPUT [OPTION...] NAME=VALUE...  run one kernel and print what it wrote\n"
    "  mirc doctor                               check the tools that mirc needs\n"
    "  mirc catalog                              print the reference of GPU operations\n"
    "  mirc crates FOLDER                        write the source of the device crates\n"
    "  mirc completion bash|zsh|fish             print a completion script\n"
    "\n"
    "INPUT is a .rs file, a .mir dump, a Cargo.toml or -; `run` and --list also take a .ptx file.\n"
    "A VALUE is a number, or for a buffer 1,2,3, zeros:N, iota:N, random:N or @FILE.npy.\n";

/* As in C compilers, -MD and -MF have one dash. */
const char *option_spelling(const OptionRow *option) {
    return format("%s%s", *option->name == 'M' ? "-" : "--", option->name);
}

Text help_text(void) {
    Buffer out = {0};
    buffer_puts(&out, usage);
    for (const OptionRow *option = option_rows; option < option_rows + OPTION_COUNT; option++) {
        if (option == option_rows || option->group != option[-1].group)
            buffer_printf(&out, "\n%s:\n", group_titles[option->group]);
        const char *form =
            format("  %s%s%s%s", option->letter ? format("-%c, ", option->letter) : "", option_spelling(option),
                   option->value ? " " : "", option->value ? option->value : "");
        if (strlen(form) >= HELP_COLUMN) buffer_printf(&out, "%s\n", form);
        buffer_printf(&out, "%-*s%s\n", HELP_COLUMN, strlen(form) < HELP_COLUMN ? form : "", option->help);
    }
    buffer_puts(&out,
                "\nThe exit status is 0, 1 for an error in the input, or 2 for wrong usage. See also `man mirc`.\n");
    return buffer_text(&out);
}

/* Separated by spaces; or NULL if the value is free. */
static const char *choices_of(const OptionRow *option) {
    const char *list = option == &option_rows[OPTION_ARCH] ? architecture_names() : option->value;
    if (!list || !strpbrk(list, "| ")) return NULL;
    char *choices = format("%s", list);
    for (char *at = choices; (at = strpbrk(at, "|,"));) *at = ' ';
    return choices;
}

static void add_bash_completion(Buffer *out) {
    Buffer names = {0};
    buffer_puts(out, "_mirc() {\n    local words=\n    case ${COMP_WORDS[COMP_CWORD - 1]} in\n");
    for (const OptionRow *option = option_rows; option < option_rows + OPTION_COUNT; option++) {
        buffer_printf(&names, " %s", option_spelling(option));
        if (choices_of(option))
            buffer_printf(out, "    %s) words='%s' ;;\n", option_spelling(option), choices_of(option));
    }
    buffer_printf(
        out,
        "    completion) words='bash zsh fish' ;;\n"
        "    *) if [[ ${COMP_WORDS[COMP_CWORD]} == -* ]]; then words='%s'\n"
        "       elif ((COMP_CWORD == 1)) && [[ -z $(compgen -f -- \"${COMP_WORDS[1]}\") ]]; then words='%s'; fi ;;\n"
        "    esac\n"
        "    COMPREPLY=($(compgen -W \"$words\" -- \"${COMP_WORDS[COMP_CWORD]}\"))\n"
        "}\n"
        "complete -o default -F _mirc mirc\n",
        buffer_string(&names) + 1, subcommands);
}

static void add_zsh_completion(Buffer *out) {
    buffer_puts(out, "#compdef mirc\n_arguments \\\n");
    for (const OptionRow *option = option_rows; option < option_rows + OPTION_COUNT; option++) {
        const char *value = !option->value       ? ""
                            : choices_of(option) ? format(":value:(%s)", choices_of(option))
                                                 : ":value:_files";
        buffer_printf(out, "    \"*%s[%s]%s\" \\\n", option_spelling(option), option->help, value);
    }
    buffer_printf(out, "    '1: :{compadd %s; _files}' '*:input:_files'\n", subcommands);
}

static void add_fish_completion(Buffer *out) {
    buffer_printf(out, "complete -c mirc -n __fish_use_subcommand -a '%s'\n", subcommands);
    for (const OptionRow *option = option_rows; option < option_rows + OPTION_COUNT; option++) {
        const char *value = !option->value       ? ""
                            : choices_of(option) ? format(" -x -a '%s'", choices_of(option))
                                                 : " -r";
        buffer_printf(out, "complete -c mirc -%c %s%s -d \"%s\"\n", option_spelling(option)[1] == '-' ? 'l' : 'o',
                      option->name, value, option->help);
    }
}

Text completion_script(const char *shell) {
    Buffer out = {0};
    if (!strcmp(shell, "bash"))
        add_bash_completion(&out);
    else if (!strcmp(shell, "zsh"))
        add_zsh_completion(&out);
    else if (!strcmp(shell, "fish"))
        add_fish_completion(&out);
    else
        fatal_usage("there is no completion for `%s`\nhelp: the shells are bash, zsh and fish", shell);
    return buffer_text(&out);
}
