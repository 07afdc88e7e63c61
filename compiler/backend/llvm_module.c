#include "backend/llvm_module.h"
#include "backend/emitter.h"
#include <llvm-c/Support.h>
#include <llvm-c/Target.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <pthread.h>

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

static void run_passes(LLVMModuleRef module, const char *passes, LLVMTargetMachineRef machine) {
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    LLVMPassBuilderOptionsSetLoopVectorization(options, true);
    LLVMPassBuilderOptionsSetLoopInterleaving(options, true);
    LLVMErrorRef error = LLVMRunPasses(module, passes, machine, options);
    assert(!error);
    LLVMDisposePassBuilderOptions(options);
}

// LLVM's first run of any passes makes a lock that later runs use. That is safe on any thread, but
// ThreadSanitizer cannot see why, and would report a race to those who embed the compiler.
static void make_shared_state(void) {
    LLVMContextRef context = LLVMContextCreate();
    run_passes(LLVMModuleCreateWithNameInContext("", context), "no-op-module", NULL);
    LLVMContextDispose(context);
}

static void register_target(void) {
    LLVMInitializeX86TargetInfo();
    LLVMInitializeX86Target();
    LLVMInitializeX86TargetMC();
    LLVMInitializeX86AsmPrinter();
    LLVMInitializeX86AsmParser();
    // It moves integer code to AVX-512's mask registers, in time quadratic in a chain's length.
    LLVMParseCommandLineOptions(2, (const char *[]){"oxopt", "-disable-x86-domain-reassignment"},
                                "");
    make_shared_state();
}

// LLVM ends the process over a name that it does not know, and its C API has no way to ask first.
// This is llvm::X86::parseArchX86, which gives 0 for such a name.
int llvm_parse_cpu(const char *name, size_t length,
                   bool only_64_bit) __asm__("_ZN4llvm3X8612parseArchX86ENS_9StringRefEb");

bool backend_knows_cpu(const char *name) {
    return llvm_parse_cpu(name, strlen(name), true) != 0;
}

LLVMTargetMachineRef llvm_machine_new(const BackendOptions *options) {
    static pthread_once_t registration = PTHREAD_ONCE_INIT;
    pthread_once(&registration, register_target);
    char *host = LLVMGetHostCPUName(), *features = LLVMGetHostCPUFeatures();
    LLVMTargetMachineRef machine = LLVMCreateTargetMachine(
        LLVMGetTargetFromName("x86-64"), triple, options->cpu ? options->cpu : host,
        options->cpu ? "" : features,
        options->level ? LLVMCodeGenLevelDefault : LLVMCodeGenLevelNone,
        options->position_independent ? LLVMRelocPIC : LLVMRelocStatic, LLVMCodeModelSmall);
    LLVMDisposeMessage(host);
    LLVMDisposeMessage(features);
    return machine;
}

static LLVMModuleRef module_new(LLVMContextRef context, LLVMTargetMachineRef machine) {
    LLVMContextSetDiscardValueNames(context, true);
    LLVMModuleRef module = LLVMModuleCreateWithNameInContext("program", context);
    LLVMSetTarget(module, triple);
    LLVMTargetDataRef layout = LLVMCreateTargetDataLayout(machine);
    LLVMSetModuleDataLayout(module, layout);
    LLVMDisposeTargetData(layout);
    return module;
}

LLVMModuleRef llvm_module_build(const CodePlan *plan, const Partition *partition,
                                const BackendOptions *options, LLVMContextRef context,
                                LLVMTargetMachineRef machine) {
    Emitter e = {.program = plan->program,
                 .options = options,
                 .plan = plan,
                 .partition = partition,
                 .context = context,
                 .module = module_new(context, machine),
                 .builder = LLVMCreateBuilderInContext(context),
                 .i64 = LLVMInt64TypeInContext(context),
                 .f64 = LLVMDoubleTypeInContext(context),
                 .pointer = LLVMPointerTypeInContext(context, 0),
                 .prototypes = plan->prototypes};
    emitter_define_memory_classes(&e);
    lines_start(&e);
    // Code is laid out in the order of declaration.
    FOR_EACH (func, partition->funcs) emit_function(&e, func);
    emit_partition_data(&e);
    if (partition->has_main) {
        emit_program_data(&e);
        emit_shared_sequences(&e);
    }
    FOR_EACH (func, partition->funcs) emit_func(&e, func);
    lines_finish(&e);
    LLVMDisposeBuilder(e.builder);
    arena_free(&e.arena);
    return e.module;
}

// Elsewhere this pass would load neighbouring fields as one vector, which stalls when they have
// just been stored apart. It passes over functions that forbid implicit floating point.
static void vectorise_lanes(LLVMModuleRef module, LLVMTargetMachineRef machine) {
    const char *forbid = "noimplicitfloat";
    unsigned kind = LLVMGetEnumAttributeKindForName(forbid, strlen(forbid));
    LLVMAttributeRef attribute = LLVMCreateEnumAttribute(LLVMGetModuleContext(module), kind, 0);
    bool is_wanted = false;
    for (LLVMValueRef f = LLVMGetFirstFunction(module); f; f = LLVMGetNextFunction(f)) {
        if (LLVMGetStringAttributeAtIndex(f, LLVMAttributeFunctionIndex, LANES_ATTRIBUTE,
                                          strlen(LANES_ATTRIBUTE)))
            is_wanted = true;
        else
            LLVMAddAttributeAtIndex(f, LLVMAttributeFunctionIndex, attribute);
    }
    if (is_wanted)
        run_passes(module, "function(slp-vectorizer,instcombine<no-verify-fixpoint>)", machine);
    for (LLVMValueRef f = LLVMGetFirstFunction(module); f; f = LLVMGetNextFunction(f))
        LLVMRemoveEnumAttributeAtIndex(f, LLVMAttributeFunctionIndex, kind);
}

void llvm_module_optimise(LLVMModuleRef module, LLVMTargetMachineRef machine) {
    run_passes(module, llvm_passes, machine);
    vectorise_lanes(module, machine);
}
