#include "importer/resolve/instances/kernels.h"
#include "importer/parse/body_syntax.h"
#include "importer/resolve/names/scope.h"
#include "importer/resolve/traits/predicate.h"

static bool is_users(const Crate *crate) { return !crate->text->is_sysroot; }

static Items marked_kernels(void) {
    Items kernels = {0};
    vec_each (crate, &loaded_crates) {
        Items marked = is_users(*crate) ? crate_find(*crate, name_key(KEY_KERNEL, 0, (Text){0})) : (Items){0};
        vec_each (item, &marked)
            if ((*item)->kind == ITEM_FUNCTION) vec_push(&kernels, *item);
    }
    return kernels;
}

/* The words that stand where a dump names a function that it uses: `{f}` if verbose, otherwise after `=`, `(` or `,`.
 */
static Map used_names(const CrateText *crate) {
    Map names = {0};
    const char *start = crate->bodies.text.start;
    for (const char *at = start; at && *at; at++) {
        if (starts_with(at, "//")) at = line_end(at) - 1;
        if (*at != '{' && (!crate->is_stock || (*at != '=' && *at != '(' && *at != ','))) continue;
        const char *word = at + 1 + (at[1] == ' '), *end = word;
        while (is_word_part(*end)) end++;
        if (end > word && *end && strchr(*at == '{' ? "}" : "(),; ", *end))
            map_put(&names, NULL, text_hash(text_between(word, end)), word);
    }
    return names;
}

static Items unused_procedures(Crate *root) {
    Items functions = item_children(crate_root(root), ITEM_FUNCTION), kernels = {0};
    Map used = used_names(root->text);
    vec_each (function, &functions) {
        const Item *item = *function;
        if (!item->has_body || generics_of(item)->count || map_get(&used, NULL, text_hash(text_of(item->name))))
            continue;
        const BodySyntax *header = parse_body_signature(body_cursor(root, item_record(item)->body - 1));
        if (text_is(text_trim(header->locals.items[0].type.text), "()")) vec_push(&kernels, item);
    }
    return kernels;
}

static const char *plain_name(const Item *function) {
    return item_symbol(function) ? item_symbol(function) : function->name;
}

/* `power::<u64, 3>` becomes `power_u64_3`. */
static const char *entry_name(const Item *function, const Segment *written) {
    Buffer name = {0};
    buffer_puts(&name, plain_name(function));
    vec_each (argument, &written->args) {
        bool starts_word = true;
        for (const char *at = (*argument)->text.start; at < (*argument)->text.start + (*argument)->text.length; at++) {
            if (*at == '-') buffer_puts(&name, "_minus");
            if (is_word_part(*at)) buffer_printf(&name, "%s%c", starts_word ? "_" : "", *at);
            starts_word = !is_word_part(*at);
        }
    }
    return buffer_string(&name);
}

static void refuse_unmet_bounds(const Item *function, TypeList args) {
    const Predicate *unmet = args.count ? unmet_predicate(function, args) : NULL;
    if (!unmet) return;
    const char *cause = unmet->value
                            ? format("`%s` is not `%s`", item_use_name(unmet->subject.item, unmet->subject.args),
                                     type_name(unmet->value))
                            : format("`%s` does not implement `%s`", type_name(unmet->subject.args.items[0]),
                                     item_path(unmet->subject.item));
    fatal_at(item_location(function), "`%s` does not meet its bounds: %s\nhelp: choose generic arguments that do",
             item_use_name(function, args), cause);
}

static void check_const_arguments(const Item *function, TypeList args) {
    for (uint32_t i = 0; i < args.count; i++) {
        const ParameterSyntax *parameter = generics_parameter(generics_of(function), i);
        const Type *type = parameter && parameter->const_type ? source_type(function, parameter->const_type) : NULL;
        if (type && (args.items[i]->kind != TYPE_CONST || args.items[i]->args.items[0] != type))
            fatal_at(item_location(function), "`%.*s` of `%s` is a `%s`\nhelp: give it a value of that type",
                     TEXT_ARG(parameter->name), function->name, type_name(type));
    }
}

static void check_literals(const Item *function, const Segment *written, TypeList args) {
    for (uint32_t i = 0; i < written->args.count && i < args.count; i++) {
        const Syntax *literal = written->args.items[i];
        if (literal->kind != SYNTAX_LITERAL || args.items[i]->kind != TYPE_CONST) continue;
        const Type *type = args.items[i]->args.items[0];
        uint128 value = args.items[i]->value, sign = type->kind == TYPE_INT ? (uint128)1 << (type->bits - 1) : 0;
        bool is_number = is_digit(*literal->text.start) || *literal->text.start == '-' || *literal->text.start == 'b';
        if (is_number != type_is_integer(type) || (value ^ sign) - sign != literal->value)
            fatal_at(item_location(function), "`%.*s` is not a `%s`\nhelp: give a value of that type",
                     TEXT_ARG(literal->text), type_name(type));
    }
}

/* `power::<T, N>` */
static const char *generic_form(const Item *function) {
    Buffer form = {0};
    buffer_puts(&form, function->name);
    vec_each (parameter, &generics_of(function)->syntax->parameters)
        buffer_printf(&form, "%s%.*s", form.length == strlen(function->name) ? "::<" : ", ", TEXT_ARG(parameter->name));
    if (generics_of(function)->syntax->parameters.count) buffer_puts(&form, ">");
    return buffer_string(&form);
}

static Text cause_of(const char *error) { return text_between(error, line_end(error)); }

typedef struct {
    const Item *function;
    const Syntax *path;
    const Segment *written;
    TypeList args;
} Request;

static void resolve_request(void *context) {
    Request *request = context;
    Scope scope = source_scope(request->function->parent);
    request->args = concretize_all(
        resolve_arguments(&scope, request->function, (TypeList){0}, request->written, request->path), (TypeList){0});
}

static TypeList requested_arguments(const Item *function, const Syntax *path, const Segment *written) {
    Request request = {function, path, written, {0}};
    const char *error = diagnostic_attempt(resolve_request, &request);
    if (error)
        fatal_at(item_location(function),
                 "%.*s\nhelp: in `--kernel '%s'`, give each parameter a type that is in scope there, or a literal or "
                 "named constant",
                 TEXT_ARG(cause_of(error)), generic_form(function));
    return request.args;
}

static void add_kernel(Program *program, const char *name, const Item *function, const Syntax *path,
                       const Segment *written) {
    static Map entries;
    if (function->parent->kind == ITEM_IMPL && generics_of(function->parent)->count)
        fatal_at(item_location(function),
                 "`%s` is in a generic impl, and so cannot be a kernel\nhelp: call it from a free function",
                 item_path(function));
    TypeList args = requested_arguments(function, path, written);
    check_const_arguments(function, args);
    check_literals(function, written, args);
    refuse_unmet_bounds(function, args);
    Kernel kernel = {name ? name : entry_name(function, written),
                     instance_intern((Instance){INSTANCE_ITEM, function, args, .slot = 0}),
                     item_attribute(function, "mirc::kernel", NULL)};
    const Instance *taken = map_get(&entries, program, text_hash(text_of(kernel.name)));
    if (taken == kernel.instance) return;
    if (taken)
        fatal_at(item_location(function),
                 "`%s` and `%s` would both be the kernel `%s`\nhelp: rename one, or choose with `--kernel NAME=PATH`",
                 instance_name(taken), instance_name(kernel.instance), kernel.name);
    map_put(&entries, program, text_hash(text_of(kernel.name)), kernel.instance);
    vec_push(&program->kernels, kernel);
}

typedef struct {
    Section text;
    Syntax *path;
} KernelPath;

static void parse_whole_path(void *context) {
    KernelPath *kernel = context;
    Cursor cursor = {kernel->text.text.start, &kernel->text, false, 0};
    kernel->path = parse_path(&cursor);
    if (peek(&cursor)) cursor_expected(&cursor, "the end of the path");
}

static Syntax *parse_kernel_path(const char *text) {
    KernelPath kernel = {{text_of(text), "--kernel", 1}, NULL};
    const char *error = diagnostic_attempt(parse_whole_path, &kernel);
    if (error)
        fatal("in `--kernel '%s'`: %.*s\nhelp: write a name, or a path such as `power::<u64, 3>`", text,
              TEXT_ARG(cause_of(error)));
    return kernel.path;
}

/* With `wanted`, only the entry of that name. A generic function has those that `#[mirc::instances]` lists. */
static void add_entries(Program *program, const Item *function, const char *wanted) {
    Text list;
    Syntax *path = new_syntax(SYNTAX_PATH, "");
    if (!generics_of(function)->count && (!wanted || strcmp(wanted, plain_name(function)) == 0))
        add_kernel(program, NULL, function, path, &(Segment){0});
    if (!generics_of(function)->count || !item_attribute(function, "mirc::instances", &list)) return;
    for (Cursor cursor = {list.start, &function->crate->text->declarations, false, 0}; list_continues(&cursor, ")");) {
        Segment written = {0};
        vec_push(&written.args, parse_generic_argument(&cursor));
        if (!wanted || strcmp(wanted, entry_name(function, &written)) == 0)
            add_kernel(program, NULL, function, path, &written);
    }
}

static const char *list_names(const Items *functions) {
    Buffer names = {0};
    vec_each (function, functions) buffer_printf(&names, "%s`%s`", names.length ? ", " : "", plain_name(*function));
    return buffer_string(&names);
}

static Items functions_named(const Syntax *path) {
    Items found = {0}, marked = {0};
    uint32_t taken;
    const Item *exact =
        path->self ? NULL : lookup_path(crate_root(vec_last(&loaded_crates)), path, VALUE_NAMES, &taken);
    if (exact && taken == path->segments.count && exact->kind == ITEM_FUNCTION && exact->has_body &&
        is_users(exact->crate))
        vec_push(&found, exact);
    if (path->segments.count > 1 || (found.count && item_has(exact, IS_KERNEL))) return found;
    vec_each (crate, &loaded_crates) {
        Items named =
            is_users(*crate) ? crate_find(*crate, name_key(KEY_NAMED, 0, path->segments.items[0].name)) : (Items){0};
        vec_each (item, &named) {
            if ((*item)->kind != ITEM_FUNCTION || !(*item)->has_body || (*item)->parent->kind == ITEM_TRAIT) continue;
            if (item_has(*item, IS_KERNEL)) vec_push(&marked, *item);
            if (!found.count || found.items[0] != exact) vec_push(&found, *item);
        }
    }
    return marked.count ? marked : found;
}

static void add_requested(Program *program, const char *request, const Items *marked) {
    const char *equals = request + strcspn(request, "=<"),
               *name = *equals == '=' ? text_to_string(text_trim(text_between(request, equals))) : NULL;
    uint32_t count = program->kernels.count;
    vec_each (function, marked)
        if (!name) add_entries(program, *function, request);
    if (program->kernels.count > count) return;
    Syntax *path = parse_kernel_path(name ? equals + 1 : request);
    Items functions = functions_named(path);
    if (!functions.count) {
        vec_each (kernel, &program->kernels)
            if (strcmp(kernel->name, request) == 0) return;
        Items known = marked->count ? *marked : unused_procedures(vec_last(&loaded_crates));
        fatal("there is no function `%.*s`\nhelp: %s%s", TEXT_ARG(path->text),
              known.count ? "the kernels are " : "check its name", list_names(&known));
    }
    if (functions.count > 1)
        fatal("`%s` can be `%s` or `%s`\nhelp: give its path from the crate's root", request,
              item_path(functions.items[0]), item_path(functions.items[1]));
    if (name && !*name) fatal("`%s` has no name before its `=`\nhelp: write `--kernel NAME=PATH`", request);
    add_kernel(program, name, functions.items[0], path, &vec_last(&path->segments));
}

void find_kernels(const ImportOptions *options, Program *program) {
    Items functions = marked_kernels();
    vec_each (request, &options->kernels) add_requested(program, *request, &functions);
    if (options->kernels.count) return;
    bool has_marks = functions.count;
    if (!has_marks) functions = unused_procedures(vec_last(&loaded_crates));
    vec_each (function, &functions) add_entries(program, *function, NULL);
    if (program->kernels.count) return;
    if (has_marks)
        fatal_at(item_location(functions.items[0]),
                 "every kernel here is generic\nhelp: choose its arguments with `--kernel '%s'`",
                 generic_form(functions.items[0]));
    const CrateText *root = vec_last(&loaded_crates)->text;
    fatal("there is no kernel in `%s`\nhelp: mark a function with `#[kernel]` or `extern \"ptx-kernel\"`, or name one "
          "with `--kernel`",
          root->is_stock ? root->bodies.file : root->name);
}
