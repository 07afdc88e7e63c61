// Separation: each call of a polymorphic function gets a copy of its own. Otherwise all that goes
// through the function would be one family, and two tables' keys would seem able to meet.

#include "ir/clone.h"
#include "passes/call_graph.h"
#include "passes/passes.h"

// Copies cost build time: about a tenth more within these sizes.
enum { MOST_ADDED = 3000, LARGEST_COPIED = 150 };

typedef struct {
    IrProgram *program;
    Arena scratch;
    CallGraph graph;
    int64_t budget;
} Separator;

static bool is_separable(const IrFunc *func) {
    bool must_stay = func->zero_alloc || (func->inlining == INLINE_NEVER && !func->in_library);
    return func->is_polymorphic && !must_stay && ir_func_size(func) <= LARGEST_COPIED;
}

// Gives the copy its own copies of what it calls. `twins` maps those of its cycle to theirs.
static void separate_calls(Separator *s, const IrFunc *original, IrFunc *copy, Map *twins) {
    FOR_EACH (block, copy->blocks) {
        if (!ir_calls(block, CALL_DIRECT) || block->is_cold) continue;
        IrFunc *callee = block->exit.call.func;
        bool in_cycle = s->graph.components[callee->id] == s->graph.components[original->id];
        Map fresh = {0}, *group = in_cycle ? twins : &fresh;
        IrFunc *twin = map_get(group, callee);
        if (!twin && s->budget > 0 && is_separable(callee)) {
            s->budget -= ir_func_size(callee);
            map_put(&s->scratch, group, callee, twin = ir_clone(s->program, callee));
            separate_calls(s, callee, twin, group);
        }
        if (twin) block->exit.call.func = twin;
    }
}

void separate_run(IrProgram *program, const PassOptions *options) {
    (void)options;
    prune_program(program, NULL, NULL);
    Separator s = {.program = program, .budget = MOST_ADDED};
    s.graph = call_graph_find(program, &s.scratch);
    for (uint32_t i = 0, count = program->funcs.count; i < count; i++) {
        IrFunc *func = program->funcs.items[i];
        if (!func->in_library && !is_separable(func)) separate_calls(&s, func, func, &(Map){0});
    }
    arena_free(&s.scratch);
    prune_program(program, NULL, NULL);
}
