// Compiles the partitions side by side, the largest first, or takes them from an earlier build.

#include "backend/llvm_module.h"
#include "support/text.h"
#include "support/workers.h"
#include <llvm-c/Analysis.h>
#include <llvm-c/BitWriter.h>
#include <llvm-c/Core.h>
#include <llvm-c/blake3.h>
#include <stdatomic.h>

// One partition's work. Only the thread that takes it writes here.
typedef struct {
    const Partition *partition;
    CodeFile *file;
    LLVMMemoryBufferRef output; // NULL if the file was taken over, or there is a problem.
    char *problem;
} Job;

typedef struct {
    const CodePlan *plan;
    const BackendOptions *options;
    bool makes_keys;
    Map earlier; // From a key to its CodeFile.
    Job *jobs;
    atomic_uint taken;
} Generation;

static void make_key(LLVMModuleRef module, const BackendOptions *options, char *key) {
    const char *cpu = options->cpu ? options->cpu : "";
    uint8_t settings[] = {options->level, options->assembly, options->position_independent};
    LLVMMemoryBufferRef bitcode = LLVMWriteBitcodeToMemoryBuffer(module);
    llvm_blake3_hasher hasher;
    llvm_blake3_hasher_init(&hasher);
    llvm_blake3_hasher_update(&hasher, settings, sizeof settings);
    llvm_blake3_hasher_update(&hasher, cpu, strlen(cpu) + 1);
    llvm_blake3_hasher_update(&hasher, LLVMGetBufferStart(bitcode), LLVMGetBufferSize(bitcode));
    llvm_blake3_hasher_finalize(&hasher, (uint8_t *)key, CODE_KEY_BYTES);
    LLVMDisposeMemoryBuffer(bitcode);
}

static bool take_over(const Generation *generation, const BackendOptions *options,
                      LLVMModuleRef module, CodeFile *file) {
    if (!generation->makes_keys) return false;
    make_key(module, options, file->key);
    const CodeFile *same = map_get_bytes(&generation->earlier, (Slice){file->key, CODE_KEY_BYTES});
    if (same) file->bytes = same->bytes;
    return same;
}

static void compile(const BackendOptions *options, LLVMModuleRef module,
                    LLVMTargetMachineRef machine, Job *job) {
    if (options->verify && LLVMVerifyModule(module, LLVMReturnStatusAction, &job->problem)) return;
    LLVMDisposeMessage(job->problem);
    job->problem = NULL;
    if (options->level) llvm_module_optimise(module, machine);
    const char *dump = options->llvm_ir_path;
    if (dump && LLVMPrintModuleToFile(module, dump, &job->problem)) return;
    LLVMCodeGenFileType type = options->assembly ? LLVMAssemblyFile : LLVMObjectFile;
    if (LLVMTargetMachineEmitToMemoryBuffer(machine, module, type, &job->problem, &job->output))
        return;
    job->file->bytes = (Slice){LLVMGetBufferStart(job->output), LLVMGetBufferSize(job->output)};
}

// A context remembers what it has seen, so each job has its own. Otherwise the code could depend
// on which thread made it.
static void do_job(const Generation *generation, const BackendOptions *options,
                   LLVMTargetMachineRef machine, Job *job) {
    LLVMContextRef context = LLVMContextCreate();
    LLVMModuleRef module =
        llvm_module_build(generation->plan, job->partition, options, context, machine);
    if (!take_over(generation, options, module, job->file)) compile(options, module, machine, job);
    LLVMDisposeModule(module);
    LLVMContextDispose(context);
}

static void do_hasty_job(const Generation *generation, Job *job) {
    BackendOptions options = *generation->options;
    options.level = 0;
    LLVMTargetMachineRef machine = llvm_machine_new(&options);
    do_job(generation, &options, machine, job);
    LLVMDisposeTargetMachine(machine);
}

static void take_jobs(void *argument) {
    Generation *generation = argument;
    LLVMTargetMachineRef machine = llvm_machine_new(generation->options);
    for (uint32_t next; (next = generation->taken++) < generation->plan->partitions.count;) {
        Job *job = &generation->jobs[next];
        if (job->partition->is_hasty)
            do_hasty_job(generation, job);
        else
            do_job(generation, generation->options, machine, job);
    }
    LLVMDisposeTargetMachine(machine);
}

static int compare_sizes(const void *a, const void *b) {
    uint32_t first = ((const Job *)a)->partition->size, second = ((const Job *)b)->partition->size;
    return (first < second) - (first > second);
}

static Job *list_jobs(const CodePlan *plan, Code *code) {
    code->files.count = plan->partitions.count;
    code->files.items = NEW_ARRAY(&code->arena, CodeFile, code->files.count);
    Job *jobs = NEW_ARRAY(plan->program->arena, Job, code->files.count);
    FOR_INDEX (i, code->files)
        jobs[i] = (Job){plan->partitions.items[i], .file = &code->files.items[i]};
    qsort(jobs, code->files.count, sizeof(Job), compare_sizes);
    return jobs;
}

static const char *collect(Arena *arena, const Job *jobs, Code *code) {
    const char *problem = NULL;
    FOR_INDEX (i, code->files) {
        Slice *bytes = &jobs[i].file->bytes;
        bytes->data = arena_copy(&code->arena, bytes->data, bytes->length);
        code->generated_count += jobs[i].output != NULL;
        if (jobs[i].problem && !problem) problem = arena_printf(arena, "%s", jobs[i].problem);
        LLVMDisposeMessage(jobs[i].problem);
        LLVMDisposeMemoryBuffer(jobs[i].output);
    }
    return problem;
}

const char *backend_emit(IrProgram *program, const BackendOptions *options, const Code *earlier,
                         Code *code) {
    const CodePlan *plan =
        code_plan(program, options->whole || options->assembly || options->llvm_ir_path);
    Generation generation = {plan, options, earlier && !options->llvm_ir_path,
                             .jobs = list_jobs(plan, code)};
    for (uint32_t i = 0; earlier && i < earlier->files.count; i++) {
        CodeFile *file = &earlier->files.items[i];
        map_put_bytes(program->arena, &generation.earlier, (Slice){file->key, CODE_KEY_BYTES},
                      file);
    }
    workers_run(MIN(options->jobs, plan->partitions.count), take_jobs, &generation);
    return collect(program->arena, generation.jobs, code);
}
