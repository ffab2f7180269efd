#include "cli/pipeline.h"
#include "cli/dependency_file.h"
#include "emit/architecture.h"
#include "emit/emit.h"
#include "emit/optimize.h"
#include "emit/toolkit.h"
#include "importer/model/print.h"
#include "support/file.h"
#include <string.h>

static const Program *import(const Options *options, CrateText *root, LowerDevice device) {
    ImportOptions import_options = {.optimization = options->optimization,
                                    .prunes_panics = device == LOWER_FOR_GPU && !options->formats_panics};
    vec_each (kernel, &options->kernels) vec_push(&import_options.kernels, *kernel);
    import_crates(root);
    return import_program(&import_options);
}

static Lowered *lower(const Options *options, const Program *program, LowerDevice device,
                      RowArchitecture architecture) {
    bool needs_lines = options->shows_remarks || device == LOWER_FOR_CPU;
    return lower_program(program, &(LowerOptions){
                                      .device = device,
                                      .architecture = architecture,
                                      .fuses_multiply_add = options->fuses_multiply_add,
                                      .formats_panics = options->formats_panics || device == LOWER_FOR_CPU,
                                      .lines = options->has_lines ? LINES_IN_PTX
                                               : needs_lines      ? LINES_IN_IR
                                                                  : LINES_NONE,
                                  });
}

static void try_compiling(const void *context, CrateText *root) {
    const Options *options = context;
    const Program *program = import(options, root, LOWER_FOR_CPU);
    signatures_of_program(program);
    lower(options, program, LOWER_FOR_CPU, options->architectures.items[0]);
}

static Input load(const Options *options) {
    vec_each (file, &options->intrinsics) catalog_add_file(*file);
    InputOptions input_options = options->input;
    input_options.try_compiling = try_compiling;
    input_options.context = options;
    return input_load(&input_options);
}

/* The PTX, with its kernels' signatures. There is no machine code yet. */
static Assembled emit(const Options *options, const Program *program, RowArchitecture chosen, Remarks *remarks) {
    Lowered *lowered = lower(options, program, LOWER_FOR_GPU, chosen);
    RowArchitecture architecture = architecture_or_default(chosen, lowered->oldest);
    Signatures signatures = signatures_of_program(program);
    Text parts[] = {emit_ptx(lowered, &(EmitOptions){options->optimization, architecture, remarks}),
                    signatures_to_ptx(&signatures)};
    Buffer ptx = {0};
    for (size_t i = 0; i < COUNT_OF(parts); i++) buffer_add(&ptx, parts[i].start, parts[i].length);
    return (Assembled){.architecture = architecture, .ptx = buffer_text(&ptx)};
}

static Text llvm_ir(const Options *options, const Program *program) {
    RowArchitecture chosen = options->architectures.items[0];
    Lowered *lowered = lower(options, program, LOWER_FOR_GPU, chosen);
    return emit_llvm_ir(lowered,
                        &(EmitOptions){options->optimization, architecture_or_default(chosen, lowered->oldest), NULL});
}

static Text device_code(const Options *options, const Program *program) {
    bool assembles = options->output_kind != OUTPUT_PTX || options->verifies ||
                     (options->shows_remarks && toolkit_find_program("ptxas"));
    VEC(Assembled) parts = {0};
    vec_each (architecture, &options->architectures) {
        Remarks remarks = {0};
        Assembled part = emit(options, program, *architecture, options->shows_remarks ? &remarks : NULL);
        if (assembles) part = toolkit_assemble(part.ptx, part.architecture);
        if (options->shows_remarks) {
            if (assembles) remarks_add_resources(&remarks, part.report);
            diagnostic_pass_on(remarks_text(&remarks));
        }
        vec_push(&parts, part);
    }
    if (options->output_kind == OUTPUT_FATBIN) return toolkit_make_fatbin(parts.items, parts.count);
    return options->output_kind == OUTPUT_CUBIN ? parts.items[0].cubin : parts.items[0].ptx;
}

static Text interface(const Options *options, const Signatures *signatures) {
    if (options->output_kind == OUTPUT_HEADER) {
        bool has_name = strcmp(options->output, "-") != 0;
        return signatures_to_header(signatures, has_name ? path_name(options->output) : "kernels.h");
    }
    Buffer list = {0};
    vec_each (signature, signatures) buffer_printf(&list, "%s\n", signature_spelling(signature));
    return buffer_text(&list);
}

static bool is_ptx(const Options *options) { return !strcasecmp(path_extension(options->input.path), ".ptx"); }

static bool wants_interface(const Options *options) {
    return options->output_kind == OUTPUT_HEADER || options->output_kind == OUTPUT_LIST;
}

static Text describe_ptx(const Options *options) {
    if (!wants_interface(options))
        fatal_usage("`%s` is already compiled\nhelp: PTX is an input of `mirc run`, `--list` and `--emit header`",
                    options->input.path);
    Signatures signatures = signatures_from_ptx(file_read_text(options->input.path), options->input.path);
    return interface(options, &signatures);
}

static Text product(const Options *options, const Input *input) {
    if (options->output_kind == OUTPUT_DUMP) {
        if (input->root->is_stock)
            fatal("a full dump cannot be made from `%s` alone\nhelp: give mirc the Rust source", options->input.path);
        return dump_write(&input->dump);
    }
    const Program *program = import(options, input->root, LOWER_FOR_GPU);
    if (options->output_kind == OUTPUT_IMPORTED_MIR)
        return print_instances(program->instances.items, program->instances.count);
    if (options->output_kind == OUTPUT_LLVM_IR) return llvm_ir(options, program);
    if (!wants_interface(options)) return device_code(options, program);
    Signatures signatures = signatures_of_program(program);
    return interface(options, &signatures);
}

void pipeline_compile(const Options *options) {
    Input input = is_ptx(options) ? (Input){0} : load(options);
    if (!input.root) vec_push(&input.sources, options->input.path);
    Text output = input.root ? product(options, &input) : describe_ptx(options);
    /* First, so that Make never sees a new output with old dependencies. */
    if (options->dependency_file) {
        strings_append(&input.sources, &options->intrinsics);
        file_write(options->dependency_file, dependency_file_text(options->output, &input.sources));
    }
    if (options->output) file_write(options->output, output);
}

static void run_ptx(const Options *options) {
    const char *path = options->input.path;
    Text ptx = file_read_text(path);
    Signatures signatures = signatures_from_ptx(ptx, path);
    const Signature *kernel = run_choose_kernel(&signatures, options->kernels.count ? options->kernels.items[0] : NULL);
    RunOptions run = options->run;
    if (!run.device || !strcmp(run.device, "auto")) run.device = "gpu";
    if (!run_uses_gpu(&run)) fatal_usage("the CPU device cannot run PTX\nhelp: give it the Rust source or the dump");
    run_on_gpu(&run, kernel, ptx);
}

static RowArchitecture architecture_of_gpu(void) {
    RowArchitecture architecture = architecture_for_capability(run_gpu_architecture());
    if (!architecture.number)
        fatal("this GPU is an sm_%u, older than any that mirc compiles for\nhelp: use `--device cpu`",
              run_gpu_architecture());
    return architecture;
}

void pipeline_run(const Options *options) {
    if (is_ptx(options)) {
        run_ptx(options);
        return;
    }
    LowerDevice device = run_uses_gpu(&options->run) ? LOWER_FOR_GPU : LOWER_FOR_CPU;
    const Program *program = import(options, load(options).root, device);
    Signatures signatures = signatures_of_program(program);
    const Signature *kernel = run_choose_kernel(&signatures, NULL);
    RowArchitecture chosen = options->architectures.items[0];
    if (device == LOWER_FOR_GPU) {
        run_on_gpu(&options->run, kernel,
                   emit(options, program, chosen.number ? chosen : architecture_of_gpu(), NULL).ptx);
    } else {
        Lowered *lowered = lower(options, program, device, chosen);
        optimize_for_cpu(lowered, options->optimization);
        run_on_cpu(&options->run, kernel, lowered);
    }
}
