#include "backend/partition.h"
#include "backend/effort.h"
#include "support/text.h"
#include <ctype.h>

// Sizes are those of `ir_func_size`. A partition costs LLVM as much as a few dozen instructions.
enum { SMALLEST_AIM = 256, LARGEST_AIM = 4096, PARTITIONS_WANTED = 6 };

// Assemblers and linkers give other characters a meaning, so those are written as `$` and a code.
static Slice plain_name(Arena *arena, Symbol name) {
    Text text = {.arena = arena};
    for (const char *c = name->text; *c; c++) {
        if (isalnum((uint8_t)*c) || *c == '_' || *c == '.')
            text_add_char(&text, *c);
        else
            text_printf(&text, "$%02x", (uint8_t)*c);
    }
    return text_slice(&text);
}

// Copies of one function are told apart by a number. The plain name goes to the first.
static void name_func(CodePlan *plan, Map *counts, const IrFunc *func) {
    Arena *arena = plan->program->arena;
    const char *name = plain_name(arena, func->name).data;
    uint32_t *count = map_get(counts, func->name);
    if (!count) map_put(arena, counts, func->name, count = NEW(arena, uint32_t));
    // A name without a dot could be that of a C function.
    bool is_plain = !(*count)++ && strchr(name, '.');
    plan->func_names[func->id] = is_plain ? name : arena_printf(arena, "%s.%u", name, *count - 1);
}

static void name_funcs(CodePlan *plan) {
    Map counts = {0};
    FOR_EACH (func, plan->program->funcs)
        if (!func->is_closure_entry) name_func(plan, &counts, func);
    FOR_EACH (func, plan->program->funcs)
        if (func->is_closure_entry) name_func(plan, &counts, func);
}

static int compare_names(const void *a, const void *b, void *context) {
    const CodePlan *plan = context;
    return strcmp(plan->func_names[(*(IrFunc *const *)a)->id],
                  plan->func_names[(*(IrFunc *const *)b)->id]);
}

// It moves in large steps, so that few edits change it.
static uint32_t size_to_aim_at(const IrProgram *program) {
    uint64_t total = 0;
    FOR_EACH (func, program->funcs) total += ir_func_size(func);
    uint32_t aim = SMALLEST_AIM;
    while (aim < LARGEST_AIM && (uint64_t)aim * 2 * PARTITIONS_WANTED <= total) aim *= 2;
    return aim;
}

// Cuts are chosen by the hashes of names, so those after an edit fall where they did before.
static bool ends_partition(const Partition *partition, const char *name, uint32_t size,
                           uint32_t aim) {
    if (partition->size < aim / 2) return false;
    return partition->size >= 2 * aim || map_hash_bytes(slice_of(name)) % (aim / 2) < size;
}

static void deal_funcs(CodePlan *plan, bool whole) {
    IrProgram *program = plan->program;
    IrFuncs funcs = program->funcs;
    funcs.items = arena_copy(program->arena, funcs.items, funcs.count * sizeof(IrFunc *));
    qsort_r(funcs.items, funcs.count, sizeof(IrFunc *), compare_names, plan);
    uint32_t aim = size_to_aim_at(program);
    Partition *open = NULL;
    FOR_EACH (func, funcs) {
        bool is_hasty = !whole && effort_for(func) == EFFORT_LEAST;
        plan->has_hasty |= is_hasty;
        if (!open || open->is_hasty != is_hasty)
            VEC_PUSH(program->arena, &plan->partitions, open = NEW(program->arena, Partition));
        uint32_t size = ir_func_size(func) + 1;
        VEC_PUSH(program->arena, &open->funcs, func);
        open->size += size;
        open->is_hasty = is_hasty;
        open->has_main |= func == program->main;
        if (!whole && ends_partition(open, plan->func_names[func->id], size, aim)) open = NULL;
    }
}

// Data belongs to the first function that uses it, and is named after that.
typedef struct {
    CodePlan *plan;
    Partition *partition;
    const char *name;
    uint32_t count;
} Claimant;

static void claim(Claimant *claimant, IrValues values) {
    Arena *arena = claimant->plan->program->arena;
    FOR_EACH (value, values) {
        if (value->kind != IR_STRING && value->kind != IR_STATIC && value->kind != IR_GLOBAL)
            continue;
        DataPlan *data = &claimant->plan->data[value->id];
        if (data->owner) continue;
        data->owner = claimant->partition;
        data->name = arena_printf(arena, "%s$s%u", claimant->name, claimant->count++);
        VEC_PUSH(arena, &claimant->partition->data, value);
        if (value->kind == IR_STATIC) claim(claimant, value->block.fields);
    }
}

static void claim_for_func(CodePlan *plan, Partition *partition, const IrFunc *func) {
    Claimant claimant = {plan, partition, plan->func_names[func->id], 0};
    FOR_EACH (block, func->blocks) {
        FOR_EACH (instr, block->instrs) claim(&claimant, instr->args);
        claim(&claimant, block->exit.args);
    }
}

static void deal_data(CodePlan *plan) {
    FOR_EACH (partition, plan->partitions)
        FOR_EACH (func, partition->funcs) claim_for_func(plan, partition, func);
    FOR_EACH (partition, plan->partitions)
        if (partition->has_main)
            claim(&(Claimant){plan, partition, "Program", 0}, plan->program->data);
}

static void find_copies(CodePlan *plan, IrValue *block) {
    FOR_INDEX (i, block->block.fields) {
        const IrValue *field = block->block.fields.items[i];
        if (field->kind == IR_GLOBAL)
            VEC_PUSH(plan->program->arena, &plan->data[field->id].copies, {block, i});
    }
}

const CodePlan *code_plan(IrProgram *program, bool whole) {
    CodePlan *plan = NEW(program->arena, CodePlan);
    *plan = (CodePlan){program, prototypes_of(program),
                       NEW_ARRAY(program->arena, const char *, program->func_count),
                       .data = NEW_ARRAY(program->arena, DataPlan, program->static_count)};
    name_funcs(plan);
    deal_funcs(plan, whole);
    deal_data(plan);
    FOR_EACH (value, program->data)
        if (value->kind == IR_STATIC) find_copies(plan, value);
    return plan;
}
