// Builds the LLVM module, optimises it and writes it out.

#include "backend/emitter.h"
#include "support/text.h"
#include <llvm-c/Analysis.h>
#include <llvm-c/Target.h>
#include <llvm-c/TargetMachine.h>
#include <llvm-c/Transforms/PassBuilder.h>

static const char triple[] = "x86_64-pc-linux-gnu";

// LLVM's -O3 without what our own passes have done, such as inlining, or what OCaml never needs.
static const char llvm_passes[] =
    "function(early-cse,instcombine<no-verify-fixpoint>,simplifycfg,jump-threading,"
    "correlated-propagation,simplifycfg,reassociate,"
    "loop-mssa(loop-instsimplify,loop-simplifycfg,loop-rotate,licm,simple-loop-unswitch),"
    "simplifycfg,loop(loop-idiom,indvars,loop-deletion,loop-unroll-full),gvn,sccp,bdce,"
    "instcombine<no-verify-fixpoint>,jump-threading,correlated-propagation,dse,loop-mssa(licm),"
    "adce,simplifycfg,loop(loop-rotate),loop-vectorize,instcombine<no-verify-fixpoint>,"
    "simplifycfg<switch-to-lookup;no-keep-loops;hoist-common-insts;sink-common-insts>,"
    "loop-unroll<O3>,instcombine<no-verify-fixpoint>,loop-sink,div-rem-pairs,simplifycfg)";

// Copies a message that LLVM allocated.
static const char *adopt(Arena *arena, char *message) {
    const char *copy = arena_printf(arena, "%s", message ? message : "");
    LLVMDisposeMessage(message);
    return copy;
}

static LLVMTargetMachineRef create_machine(Arena *arena, const BackendOptions *options) {
    LLVMInitializeX86TargetInfo();
    LLVMInitializeX86Target();
    LLVMInitializeX86TargetMC();
    LLVMInitializeX86AsmPrinter();
    LLVMInitializeX86AsmParser();
    const char *cpu = options->cpu ? options->cpu : adopt(arena, LLVMGetHostCPUName());
    const char *features = options->cpu ? "" : adopt(arena, LLVMGetHostCPUFeatures());
    LLVMCodeGenOptLevel level = options->level ? LLVMCodeGenLevelDefault : LLVMCodeGenLevelNone;
    return LLVMCreateTargetMachine(LLVMGetTargetFromName("x86-64"), triple, cpu, features, level,
                                   LLVMRelocStatic, LLVMCodeModelSmall);
}

static void build_module(Emitter *e, LLVMTargetMachineRef machine) {
    LLVMContextSetDiscardValueNames(e->context, true);
    LLVMSetTarget(e->module, triple);
    LLVMTargetDataRef layout = LLVMCreateTargetDataLayout(machine);
    LLVMSetModuleDataLayout(e->module, layout);
    LLVMDisposeTargetData(layout);
    e->i64 = LLVMInt64TypeInContext(e->context);
    e->f64 = LLVMDoubleTypeInContext(e->context);
    e->pointer = LLVMPointerTypeInContext(e->context, 0);
    e->prototypes = prototypes_of(e->program);
    e->functions = NEW_ARRAY(&e->arena, LLVMValueRef, e->program->func_count);
    e->statics = NEW_ARRAY(&e->arena, LLVMValueRef, e->program->static_count);
    emitter_define_memory_classes(e);
    lines_start(e);
    emit_declare_functions(e);
    emit_program_data(e);
    FOR_EACH (func, e->program->funcs) emit_func(e, func);
    lines_finish(e);
}

static void optimise(const Emitter *e, LLVMTargetMachineRef machine) {
    if (!e->options->level) return;
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    LLVMPassBuilderOptionsSetLoopVectorization(options, true);
    LLVMPassBuilderOptionsSetLoopInterleaving(options, true);
    LLVMErrorRef error = LLVMRunPasses(e->module, llvm_passes, machine, options);
    assert(!error);
    LLVMDisposePassBuilderOptions(options);
}

static const char *compile(Emitter *e, LLVMTargetMachineRef machine, const char *path) {
    const BackendOptions *options = e->options;
    char *message = NULL;
    build_module(e, machine);
    if (options->verify && LLVMVerifyModule(e->module, LLVMReturnStatusAction, &message))
        return adopt(e->program->arena, message);
    LLVMDisposeMessage(message);
    stopwatch_lap(options->stopwatch, "llvm-build");
    optimise(e, machine);
    stopwatch_lap(options->stopwatch, "llvm-optimise");
    LLVMCodeGenFileType type = options->assembly ? LLVMAssemblyFile : LLVMObjectFile;
    bool failed = (options->llvm_ir_path &&
                   LLVMPrintModuleToFile(e->module, options->llvm_ir_path, &message)) ||
                  LLVMTargetMachineEmitToFile(machine, e->module, path, type, &message);
    stopwatch_lap(options->stopwatch, "llvm-generate");
    return failed ? adopt(e->program->arena, message) : NULL;
}

const char *backend_emit(IrProgram *program, const BackendOptions *options, const char *path) {
    Emitter e = {.program = program, .options = options, .context = LLVMContextCreate()};
    e.module = LLVMModuleCreateWithNameInContext("program", e.context);
    e.builder = LLVMCreateBuilderInContext(e.context);
    LLVMTargetMachineRef machine = create_machine(&e.arena, options);
    const char *problem = compile(&e, machine, path);
    LLVMDisposeTargetMachine(machine);
    LLVMDisposeBuilder(e.builder);
    LLVMDisposeModule(e.module);
    LLVMContextDispose(e.context);
    arena_free(&e.arena);
    return problem;
}
