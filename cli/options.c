#include "cli/options.h"
#include "cli/option_table.h"
#include "emit/architecture.h"
#include "support/file.h"
#include <getopt.h>
#include <string.h>

static const char see_help[] = "help: `mirc --help` lists the options";

/* In the order of `OutputKind` and of the choices of --emit. */
static const char *const extensions[] = {".ptx", ".cubin", ".fatbin", ".ll", ".mir", NULL, ".h"};
/* In the order of `Action`. */
static const char *const subcommands[] = {NULL, "run", "doctor", "catalog", "crates", "completion"};

typedef struct {
    Options options;
    Strings operands;
    bool was_given[OPTION_COUNT];
} Parse;

static unsigned choice_of(const OptionRow *option, const char *value) {
    unsigned number = 0;
    for (const char *choice = option->value; *choice; number++) {
        size_t length = strcspn(choice, "|");
        if (text_is((Text){choice, length}, value)) return number;
        choice += length + (choice[length] == '|');
    }
    fatal_usage("`%s` takes one of %s, not `%s`", option_spelling(option), option->value, value);
}

static void add_architectures(Options *options, const char *list) {
    for (char *rest = format("%s", list), *name; (name = strsep(&rest, ","));) {
        RowArchitecture architecture;
        if (!architecture_parse(name, &architecture))
            fatal_usage("unknown architecture `%s`\nhelp: the architectures are %s", name, architecture_names());
        bool is_new = true;
        vec_each (old, &options->architectures)
            is_new &= strcmp(architecture_name(*old), architecture_name(architecture)) != 0;
        if (is_new) vec_push(&options->architectures, architecture);
    }
}

static void add_cargo_option(Options *options, OptionTag tag, const char *value) {
    vec_push(&options->input.cargo_arguments, option_spelling(&option_rows[tag]));
    if (value) vec_push(&options->input.cargo_arguments, tag == OPTION_TARGET_DIR ? path_absolute(value) : value);
}

static void apply_option(Options *options, OptionTag tag, const char *value) {
    const OptionRow *option = &option_rows[tag];
    unsigned choice = option->value && strchr(option->value, '|') ? choice_of(option, value) : 0;
    if (value && !*value) fatal_usage("`%s` needs a value: %s", option_spelling(option), option->value);
    switch (tag) {
    case OPTION_OUTPUT: options->output = value; break;
    case OPTION_EMIT: options->output_kind = choice; break;
    case OPTION_LIST: options->output_kind = OUTPUT_LIST; break;
    case OPTION_ARCH: add_architectures(options, value); break;
    case OPTION_VERIFY: options->verifies = true; break;
    case OPTION_REMARKS: options->shows_remarks = true; break;
    case OPTION_DEPENDENCY_FILE: options->dependency_file = value; __attribute__((fallthrough));
    case OPTION_DEPENDENCIES: options->input.lists_sources = true; break;
    case OPTION_KERNEL: vec_push(&options->kernels, value); break;
    case OPTION_OPTIMIZATION: options->optimization = choice; break;
    case OPTION_LINES: options->has_lines = true; break;
    case OPTION_FMAD: options->fuses_multiply_add = true; break;
    case OPTION_PANIC_MESSAGES: options->formats_panics = true; break;
    case OPTION_INTRINSICS: vec_push(&options->intrinsics, value); break;
    case OPTION_DEBUG_ASSERTIONS: options->input.debug_assertions = true; break;
    case OPTION_CFG: vec_push(&options->input.cfgs, value); break;
    case OPTION_EDITION: options->input.edition = value; break;
    case OPTION_EXTERN:
        if (*value == '=' || !strchr(value, '=')) fatal_usage("`--extern` takes NAME=FILE, not `%s`", value);
        vec_push(&options->input.externs, value);
        break;
    case OPTION_CRATE_NAME: options->input.crate_name = value; break;
    case OPTION_WARNINGS: options->input.shows_warnings = true; break;
    case OPTION_GRID: options->run.grid = value; break;
    case OPTION_BLOCK: options->run.block = value; break;
    case OPTION_CLUSTER: options->run.cluster = value; break;
    case OPTION_DEVICE: options->run.device = value; break;
    case OPTION_SHARED_MEMORY: options->run.shared_memory = value; break;
    case OPTION_STACK_SIZE: options->run.stack_size = value; break;
    case OPTION_HEAP_SIZE: options->run.heap_size = value; break;
    case OPTION_SAVE: vec_push(&options->run.saves, value); break;
    case OPTION_TIME: options->run.times = true; break;
    case OPTION_COLOR:
        if (choice) diagnostic_set_colour(!strcmp(value, "always"));
        break;
    case OPTION_HELP: options->action = ACTION_HELP; break;
    case OPTION_VERSION: options->action = ACTION_VERSION; break;
    default: add_cargo_option(options, tag, value);
    }
}

static void read_words(Parse *parse, int count, char *const *words) {
    enum { OPERAND = 1, FIRST_LONG = 256 };
    struct option long_options[OPTION_COUNT + 1] = {0};
    Buffer letters = {0};
    buffer_puts(&letters, "-:");
    for (int tag = 0; tag < OPTION_COUNT; tag++) {
        const OptionRow *row = &option_rows[tag];
        long_options[tag] =
            (struct option){row->name, row->value ? required_argument : no_argument, NULL, FIRST_LONG + tag};
        if (row->letter) buffer_printf(&letters, "%c%s", row->letter, row->value ? ":" : "");
    }
    optind = 0;
    for (int found, word = 1; (found = getopt_long_only(count, words, letters.start, long_options, NULL)) != -1;
         word = optind) {
        if (found == '?') fatal_usage("unknown option `%s`\n%s", words[word], see_help);
        if (found == ':') fatal_usage("`%s` needs a value\n%s", words[word], see_help);
        if (found == OPERAND) vec_push(&parse->operands, optarg);
        for (int tag = 0; tag < OPTION_COUNT; tag++) {
            if (found != FIRST_LONG + tag && found != option_rows[tag].letter) continue;
            parse->was_given[tag] = true;
            apply_option(&parse->options, tag, option_rows[tag].value ? optarg : NULL);
        }
    }
    for (; optind < count; optind++) vec_push(&parse->operands, words[optind]);
}

static void read_operands(Parse *parse) {
    Options *options = &parse->options;
    const Strings *operands = &parse->operands;
    for (size_t action = ACTION_RUN; operands->count && action < COUNT_OF(subcommands); action++)
        if (!strcmp(operands->items[0], subcommands[action])) options->action = action;
    uint32_t next = options->action != ACTION_COMPILE;
    if (options->action != ACTION_DOCTOR && options->action != ACTION_CATALOG) {
        const char *wanted = options->action == ACTION_CRATES       ? "folder"
                             : options->action == ACTION_COMPLETION ? "shell"
                                                                    : "input";
        if (next == operands->count) fatal_usage("no %s was given\n%s", wanted, see_help);
        options->input.path = operands->items[next++];
    }
    for (; next < operands->count; next++) {
        const char *word = operands->items[next];
        if (options->action != ACTION_RUN)
            fatal_usage("unexpected argument `%s`\nhelp: mirc takes one input; a kernel's arguments go to `mirc run`",
                        word);
        vec_push(&options->run.arguments, word);
    }
}

static void check_groups(const Parse *parse) {
    Action action = parse->options.action;
    for (int tag = 0; tag < OPTION_COUNT; tag++) {
        const OptionRow *option = &option_rows[tag];
        if (!parse->was_given[tag] || option->group == GROUP_GENERAL) continue;
        if (action == ACTION_COMPILE && option->group == GROUP_RUN)
            fatal_usage("`%s` is an option of `mirc run`", option_spelling(option));
        if (action > ACTION_RUN || (action == ACTION_RUN && option->group == GROUP_OUTPUT && tag != OPTION_ARCH))
            fatal_usage("`%s` does not apply to `mirc %s`", option_spelling(option), subcommands[action]);
    }
    if (parse->was_given[OPTION_LIST] && parse->was_given[OPTION_EMIT]) fatal_usage("give either `--list` or `--emit`");
    if (action == ACTION_RUN && (parse->options.kernels.count > 1 || parse->options.architectures.count > 1))
        fatal_usage("`mirc run` takes one `--kernel` and one `--arch`");
}

static OutputKind kind_of_output(const Options *options) {
    const char *extension = options->output ? path_extension(options->output) : "";
    for (size_t kind = 0; kind < COUNT_OF(extensions); kind++)
        if (extensions[kind] && !strcmp(extension, extensions[kind])) return kind;
    if (*extension)
        fatal_usage("cannot tell the kind of output from `%s`\nhelp: end it in .ptx, .cubin, .fatbin, .ll, .mir or .h, "
                    "or give `--emit`",
                    options->output);
    return options->architectures.count > 1 ? OUTPUT_FATBIN : OUTPUT_PTX;
}

/* Text that was asked for by kind is shown. Anything else is named after the input, as compilers do. */
static const char *default_output(const Parse *parse, bool is_chosen) {
    const Options *options = &parse->options;
    const char *input = options->input.path;
    bool is_binary = options->output_kind == OUTPUT_CUBIN || options->output_kind == OUTPUT_FATBIN;
    if (!is_chosen && (options->verifies || options->shows_remarks)) return NULL;
    if ((is_chosen && !is_binary) || !strcmp(input, "-")) return "-";
    if (!strcmp(path_extension(input), ".toml")) input = path_folder(input);
    if (folder_exists(input)) input = path_resolve(input);
    return format("%s%s", path_stem(input), extensions[options->output_kind]);
}

static void refuse_overwriting(const char *output, const char *input) {
    if (output && file_is_plain(output) && file_is_same(output, input))
        fatal_usage("the output `%s` would replace the input", output);
}

static void choose_output(Parse *parse) {
    Options *options = &parse->options;
    bool is_chosen = parse->was_given[OPTION_EMIT] || parse->was_given[OPTION_LIST];
    if (!is_chosen) options->output_kind = kind_of_output(options);
    if (!options->output) options->output = default_output(parse, is_chosen);
    OutputKind kind = options->output_kind;
    if (options->architectures.count > 1 && (kind == OUTPUT_PTX || kind == OUTPUT_CUBIN || kind == OUTPUT_LLVM_IR))
        fatal_usage("only a fatbin holds several architectures\nhelp: write a .fatbin, or give one `--arch`");
    if ((options->verifies || options->shows_remarks) && kind > OUTPUT_FATBIN)
        fatal_usage("`%s` applies to PTX, cubin and fatbin output", options->verifies ? "--verify" : "--remarks");
    options->input.keeps_metadata = kind == OUTPUT_DUMP;
    refuse_overwriting(options->output, options->input.path);
    if (!options->input.lists_sources) return;
    const char *output = options->output;
    if (!output || !strcmp(output, "-"))
        fatal_usage("a dependency file needs an output file\nhelp: name one with `-o`");
    if (!options->dependency_file)
        options->dependency_file = path_join(path_folder(output), format("%s.d", path_stem(output)));
    refuse_overwriting(options->dependency_file, options->input.path);
}

Options options_read(int count, char *const *words) {
    Parse parse = {.options.optimization = 3};
    read_words(&parse, count, words);
    if (parse.options.action != ACTION_COMPILE) return parse.options;
    read_operands(&parse);
    check_groups(&parse);
    if (parse.options.action == ACTION_COMPILE) choose_output(&parse);
    if (!parse.options.architectures.count) vec_push(&parse.options.architectures, (RowArchitecture){0});
    return parse.options;
}
