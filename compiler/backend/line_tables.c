// Line tables, so that assembly, debuggers and profilers can name the source line of each
// instruction. They do not change the code, unless the program is to have backtraces.

#include "backend/emitter.h"
#include <llvm-c/DebugInfo.h>

enum { DWARF_VERSION = 5 };

struct LineTables {
    LLVMDIBuilderRef builder;
    Map files; // By path.
    LLVMMetadataRef subprogram;
    Map scopes; // Within the current function, by file.
};

static LLVMMetadataRef file_of(Emitter *e, const char *path) {
    LLVMMetadataRef file = map_get(&e->lines->files, path);
    if (file) return file;
    file = LLVMDIBuilderCreateFile(e->lines->builder, path, strlen(path), "", 0);
    map_put(&e->arena, &e->lines->files, path, file);
    return file;
}

static void add_flag(const Emitter *e, const char *name, unsigned number) {
    LLVMValueRef value = LLVMConstInt(LLVMInt32TypeInContext(e->context), number, false);
    LLVMAddModuleFlag(e->module, LLVMModuleFlagBehaviorWarning, name, strlen(name),
                      LLVMValueAsMetadata(value));
}

void lines_start(Emitter *e) {
    if (!e->options->line_tables) return;
    e->lines = NEW(&e->arena, LineTables);
    e->lines->builder = LLVMCreateDIBuilder(e->module);
    // Readers join each relative path to this folder, and would take an empty one for the root.
    LLVMMetadataRef unit =
        LLVMDIBuilderCreateFile(e->lines->builder, "program", strlen("program"), ".", 1);
    LLVMDIBuilderCreateCompileUnit(e->lines->builder, LLVMDWARFSourceLanguageOCaml, unit, "oxopt",
                                   strlen("oxopt"), e->options->level > 0, "", 0, 0, "", 0,
                                   LLVMDWARFEmissionLineTablesOnly, 0, false, false, "", 0, "", 0);
    add_flag(e, "Debug Info Version", LLVMDebugMetadataVersion());
    add_flag(e, "Dwarf Version", DWARF_VERSION);
}

void lines_enter_function(Emitter *e) {
    LineTables *lines = e->lines;
    if (!lines) return;
    Position start = span_start(e->program->comp, e->func->span);
    LLVMMetadataRef file = file_of(e, start.path);
    LLVMMetadataRef type =
        LLVMDIBuilderCreateSubroutineType(lines->builder, file, NULL, 0, LLVMDIFlagZero);
    Symbol name = e->func->name;
    lines->subprogram = LLVMDIBuilderCreateFunction(
        lines->builder, file, name->text, name->length, "", 0, file, start.line, type, true, true,
        start.line, LLVMDIFlagZero, e->options->level > 0);
    LLVMSetSubprogram(e->function, lines->subprogram);
    lines->scopes = (Map){0};
    lines_set_place(e, e->func->span);
}

void lines_set_place(Emitter *e, Span span) {
    LineTables *lines = e->lines;
    if (!lines) return;
    Position start = span_start(e->program->comp, span.source ? span : e->func->span);
    LLVMMetadataRef scope = map_get(&lines->scopes, start.path);
    if (!scope) {
        scope = LLVMDIBuilderCreateLexicalBlockFile(lines->builder, lines->subprogram,
                                                    file_of(e, start.path), 0);
        map_put(&e->arena, &lines->scopes, start.path, scope);
    }
    LLVMSetCurrentDebugLocation2(
        e->builder,
        LLVMDIBuilderCreateDebugLocation(e->context, start.line, start.column + 1, scope, NULL));
}

// A call that LLVM merged with its like would have no line.
void lines_keep_call_apart(Emitter *e, LLVMValueRef call) {
    if (e->program->traces_raises) emit_attribute(e, call, "nomerge", 0);
}

void lines_finish(Emitter *e) {
    if (!e->lines) return;
    LLVMDIBuilderFinalize(e->lines->builder);
    LLVMDisposeDIBuilder(e->lines->builder);
}
