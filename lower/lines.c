#include "lower/lines.h"
#include "support/file.h"
#include <llvm-c/DebugInfo.h>
#include <string.h>

/* The C API has no name for this kind. The two that it names make ptxas give up optimizing. */
enum { EMIT_DIRECTIVES_ONLY = 3, DWARF_VERSION = 2 };

struct Lines {
    LLVMDIBuilderRef builder;
    Map files;
    bool is_for_tools;
    LLVMMetadataRef function, scope;
    const char *function_file, *scope_file;
};

static LLVMMetadataRef file_node(struct Lines *lines, const char *file) {
    LLVMMetadataRef node = map_get(&lines->files, file, 0);
    if (node) return node;
    const char *name = file ? source_path(file) : "library";
    /* Debuggers and profilers open the file from wherever they run. */
    if (file && lines->is_for_tools && file_exists(name)) name = path_resolve(name);
    map_put(&lines->files, file, 0, node = LLVMDIBuilderCreateFile(lines->builder, name, strlen(name), "", 0));
    return node;
}

static void add_module_flag(Lowering *l, const char *name, unsigned number) {
    LLVMAddModuleFlag(l->module, LLVMModuleFlagBehaviorWarning, name, strlen(name),
                      LLVMValueAsMetadata(ir_i32(l, number)));
}

void lines_begin(Lowering *l) {
    LineInformation wanted = l->lowered->options.lines;
    if (wanted == LINES_NONE) return;
    struct Lines *lines = l->lines = NEW(struct Lines);
    lines->is_for_tools = wanted == LINES_IN_PTX;
    lines->builder = LLVMCreateDIBuilder(l->module);
    const Program *program = l->lowered->program;
    const char *file = program->kernels.count ? program->kernels.items[0].instance->body->at.file : NULL;
    LLVMDWARFEmissionKind kind =
        wanted == LINES_IN_PTX ? (LLVMDWARFEmissionKind)EMIT_DIRECTIVES_ONLY : LLVMDWARFEmissionNone;
    LLVMDIBuilderCreateCompileUnit(lines->builder, LLVMDWARFSourceLanguageRust, file_node(lines, file), "mirc",
                                   strlen("mirc"), true, "", 0, 0, "", 0, kind, 0, false, false, "", 0, "", 0);
    add_module_flag(l, "Debug Info Version", LLVMDebugMetadataVersion());
    add_module_flag(l, "Dwarf Version", DWARF_VERSION);
}

void lines_enter_function(Lowering *l) {
    struct Lines *lines = l->lines;
    if (!lines) return;
    Location at = l->frame.body->at;
    LLVMMetadataRef file = file_node(lines, at.file);
    LLVMMetadataRef type = LLVMDIBuilderCreateSubroutineType(lines->builder, file, NULL, 0, LLVMDIFlagZero);
    size_t length;
    const char *name = LLVMGetValueName2(l->frame.function, &length);
    lines->function = lines->scope =
        LLVMDIBuilderCreateFunction(lines->builder, file, name, length, name, length, file, at.line, type,
                                    !l->frame.is_kernel, true, at.line, LLVMDIFlagZero, true);
    lines->function_file = lines->scope_file = at.file;
    LLVMSetSubprogram(l->frame.function, lines->function);
}

void lines_move_to(Lowering *l, Location at) {
    l->frame.at = at;
    struct Lines *lines = l->lines;
    if (!lines) return;
    if (at.file && at.file != lines->scope_file) {
        lines->scope_file = at.file;
        lines->scope =
            at.file == lines->function_file
                ? lines->function
                : LLVMDIBuilderCreateLexicalBlockFile(lines->builder, lines->function, file_node(lines, at.file), 0);
    }
    LLVMSetCurrentDebugLocation2(
        l->builder, LLVMDIBuilderCreateDebugLocation(l->context, at.file ? at.line : 0, at.column, lines->scope, NULL));
}

void lines_finish(Lowering *l) {
    if (!l->lines) return;
    LLVMDIBuilderFinalize(l->lines->builder);
    LLVMDisposeDIBuilder(l->lines->builder);
}
