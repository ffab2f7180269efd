#include "emit/toolkit.h"
#include "emit/architecture.h"
#include "support/file.h"
#include "support/process.h"
#include <stdlib.h>

const char toolkit_remedy[] = "install the CUDA Toolkit, or set CUDA_HOME to its folder";

static Strings toolkit_folders(void) {
    static const char *const variables[] = {"CUDA_HOME", "CUDA_PATH"};
    Strings folders = {0};
    for (size_t i = 0; i < COUNT_OF(variables); i++) {
        const char *folder = getenv(variables[i]);
        if (folder && *folder) vec_push(&folders, folder);
    }
    const char *ptxas = program_find("ptxas");
    const char *resolved = ptxas ? path_resolve(ptxas) : NULL;
    if (resolved) vec_push(&folders, path_folder(path_folder(resolved)));
    STRINGS_ADD(&folders, "/usr/local/cuda", "/opt/cuda", "/usr/lib/cuda");
    /* Where scripts/setup puts the parts that it installs. */
    const char *data = environment_value("XDG_DATA_HOME"), *home = environment_value("HOME");
    if (data || home)
        vec_push(&folders, format("%s/mirc/cuda/nvidia/cu13", data ? data : format("%s/.local/share", home)));
    return folders;
}

static const char *find_file(const char *relative_path) {
    Strings folders = toolkit_folders();
    vec_each (folder, &folders) {
        const char *path = format("%s/%s", *folder, relative_path);
        if (file_exists(path)) return path;
    }
    return NULL;
}

const char *toolkit_find_program(const char *name) {
    const char *chosen = getenv("CUDA_HOME") || getenv("CUDA_PATH") ? NULL : program_find(name);
    if (!chosen) chosen = find_file(format("bin/%s", name));
    return chosen ? chosen : program_find(name);
}

const char *toolkit_find_libdevice(void) { return find_file("nvvm/libdevice/libdevice.10.bc"); }

static Command command_for(const char *program) {
    const char *path = toolkit_find_program(program);
    if (!path) fatal("cannot find `%s`\nhelp: %s", program, toolkit_remedy);
    Command command = {0};
    vec_push(&command.arguments, path);
    return command;
}

static const char *write_scratch(const char *name, Text contents) {
    const char *path = file_scratch_path(name);
    file_write(path, contents);
    return path;
}

Assembled toolkit_assemble(Text ptx, RowArchitecture architecture) {
    const char *name = architecture_name(architecture);
    const char *input = write_scratch(format("%s.ptx", name), ptx);
    const char *output = file_scratch_path(format("%s.cubin", name));
    Command command = command_for("ptxas");
    /* Bare names keep the scratch folder out of the output. */
    command.folder = path_folder(input);
    STRINGS_ADD(&command.arguments, "--verbose", "--gpu-name", name, path_name(input), "-o", path_name(output));
    if (text_find(ptx, "\t.loc\t")) STRINGS_ADD(&command.arguments, "--generate-line-info");
    ProcessResult result = process_run(&command);
    if (result.status != 0)
        fatal("ptxas failed on the PTX for %s (exit status %d)\nnote: %.*s\n"
              "help: check any inline PTX, and that the CUDA Toolkit knows %s; `-o FILE.ptx` shows the lines",
              name, result.status, TEXT_ARG(text_trim(result.errors)), name);
    return (Assembled){architecture, ptx, file_read(output), result.errors};
}

Text toolkit_make_fatbin(const Assembled *parts, size_t count) {
    const char *output = file_scratch_path("kernels.fatbin");
    Command command = command_for("fatbinary");
    command.folder = path_folder(output);
    STRINGS_ADD(&command.arguments, "--64", format("--create=%s", path_name(output)));
    for (size_t i = 0; i < count; i++) {
        const char *version = architecture_name(parts[i].architecture) + sizeof "sm_" - 1;
        const char *cubin = path_name(write_scratch(format("part%zu.cubin", i), parts[i].cubin));
        const char *ptx = path_name(write_scratch(format("part%zu.ptx", i), parts[i].ptx));
        STRINGS_ADD(&command.arguments, format("--image3=kind=elf,sm=%s,file=%s", version, cubin),
                    format("--image3=kind=ptx,sm=%s,file=%s", version, ptx));
    }
    ProcessResult result = process_run(&command);
    if (result.status != 0)
        fatal("fatbinary failed (exit status %d)\nnote: %.*s\nhelp: %s", result.status,
              TEXT_ARG(text_trim(result.errors)), toolkit_remedy);
    return file_read(output);
}
