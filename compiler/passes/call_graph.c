// Tarjan, "Depth-First Search and Linear Graph Algorithms" (1972).

#include "passes/call_graph.h"

typedef struct {
    const IrProgram *program;
    Arena *arena;
    uint32_t *components; // Zero while the node is unfinished.
    uint32_t *order;      // Zero until the node is found.
    uint32_t found;
    VEC(uint32_t) stack;
} Search;

static uint32_t node_of(const Search *search, const IrFunc *func) {
    return func ? func->id : search->program->func_count;
}

// An external that is handed a closure may call it.
static bool may_run_closure(const IrExit *exit) {
    if (exit->call.kind != CALL_EXTERNAL) return exit->call.kind == CALL_CLOSURE;
    FOR_EACH (arg, exit->args)
        if (ir_may_raise(&exit->call) && ir_known_form(arg) && ir_known_form(arg)->func)
            return true;
    return false;
}

// Returns the earliest unfinished node that this one reaches. NULL is the node for closures.
static uint32_t visit(Search *search, const IrFunc *func) {
    uint32_t node = node_of(search, func);
    if (search->order[node]) return search->components[node] ? UINT32_MAX : search->order[node];
    uint32_t earliest = search->order[node] = ++search->found;
    VEC_PUSH(search->arena, &search->stack, node);
    for (uint32_t i = 0; i < (func ? func->blocks.count : search->program->funcs.count); i++) {
        const IrBlock *block = func ? func->blocks.items[i] : NULL;
        uint32_t reached = UINT32_MAX;
        if (!block && search->program->funcs.items[i]->has_closure)
            reached = visit(search, search->program->funcs.items[i]);
        else if (block && ir_calls(block, CALL_DIRECT))
            reached = visit(search, block->exit.call.func);
        else if (block && block->exit.kind == EXIT_CALL && may_run_closure(&block->exit))
            reached = visit(search, NULL);
        earliest = MIN(earliest, reached);
    }
    while (earliest == search->order[node] && !search->components[node])
        search->components[search->stack.items[--search->stack.count]] = earliest;
    return earliest;
}

CallGraph call_graph_find(const IrProgram *program, Arena *arena) {
    Search search = {program,
                     arena,
                     NEW_ARRAY(arena, uint32_t, program->func_count + 1),
                     NEW_ARRAY(arena, uint32_t, program->func_count + 1),
                     0,
                     {0}};
    FOR_EACH (func, program->funcs) visit(&search, func);
    return (CallGraph){search.components, search.components[program->func_count]};
}

bool call_graph_may_recur(CallGraph graph, const IrFunc *caller, const IrExit *call) {
    uint32_t own = graph.components[caller->id];
    if (call->call.kind == CALL_DIRECT) return graph.components[call->call.func->id] == own;
    return may_run_closure(call) && graph.closures == own;
}
