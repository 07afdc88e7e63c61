#include "ir/cfg.h"
#include "ir/faults.h"

static const uint32_t unvisited = UINT32_MAX;

// Visiting the last successor first leaves the first one right after its predecessor.
static void list_postorder(IrBlock *block, IrBlocks *order) {
    block->id = 0;
    for (uint32_t i = ir_successor_count(&block->exit); i-- > 0;) {
        IrBlock *successor = *ir_successor(&block->exit, i);
        if (successor->id == unvisited) list_postorder(successor, order);
    }
    order->items[order->count++] = block;
}

static void sort_blocks(IrFunc *func) {
    IrBlock *entry = func->blocks.items[0];
    FOR_EACH (block, func->blocks) block->id = unvisited;
    func->blocks.count = 0;
    list_postorder(entry, &func->blocks);
    IrBlock **blocks = func->blocks.items;
    for (uint32_t low = 0, high = func->blocks.count - 1; low < high; low++, high--) {
        IrBlock *last = blocks[high];
        blocks[high] = blocks[low];
        blocks[low] = last;
    }
}

static void number(IrFunc *func) {
    func->var_count = 0;
    FOR_INDEX (i, func->blocks) {
        IrBlock *block = func->blocks.items[i];
        block->id = i;
        block->predecessors.count = block->loop_depth = 0;
        block->dominator = block->loop = block->outer_loop = NULL;
        FOR_EACH (param, block->params) param->id = func->var_count++;
        FOR_EACH (instr, block->instrs)
            if (instr->result) instr->result->id = func->var_count++;
    }
}

IrBlock *cfg_common_dominator(IrBlock *a, IrBlock *b) {
    while (a != b) {
        if (a->id > b->id)
            a = a->dominator;
        else
            b = b->dominator;
    }
    return a;
}

// The graph is reducible, so back edges add nothing to dominance and one pass is enough.
static void link_blocks(IrProgram *program, IrFunc *func) {
    FOR_EACH (block, func->blocks) {
        for (uint32_t i = block->predecessors.count; i-- > 0;) {
            IrBlock *from = block->predecessors.items[i];
            block->dominator =
                block->dominator ? cfg_common_dominator(block->dominator, from) : from;
        }
        for (uint32_t i = 0; i < ir_successor_count(&block->exit); i++)
            VEC_PUSH(program->arena, &(*ir_successor(&block->exit, i))->predecessors, block);
    }
}

static void claim_for_loop(IrBlock *block, IrBlock *header) {
    if (block->loop) {
        block = block->loop;
        while (block->outer_loop) block = block->outer_loop;
        if (block == header) return;
        block->outer_loop = header;
    } else {
        block->loop = header;
    }
    FOR_EACH (from, block->predecessors) claim_for_loop(from, header);
}

// Later headers go first, so inner loops are whole before outer ones take them in.
static void find_loops(IrFunc *func) {
    for (uint32_t i = func->blocks.count; i-- > 0;) {
        IrBlock *header = func->blocks.items[i];
        FOR_EACH (from, header->predecessors) {
            if (from->id < header->id) continue;
            header->loop = header;
            claim_for_loop(from, header);
        }
    }
    FOR_EACH (block, func->blocks) {
        if (cfg_is_loop_header(block))
            block->loop_depth = 1 + (block->outer_loop ? block->outer_loop->loop_depth : 0);
        else if (block->loop)
            block->loop_depth = block->loop->loop_depth;
    }
}

static bool leads_only_to_raise(IrBlock *block) {
    IrExit *exit = &block->exit;
    if (exit->kind == EXIT_RETURN) return false;
    if (exit->kind == EXIT_CALL && !exit->call.next)
        return exit->call.kind == CALL_DIRECT && exit->call.func->never_returns;
    for (uint32_t i = 0; i < ir_successor_count(exit); i++) {
        const IrBlock *successor = *ir_successor(exit, i);
        if (successor->id <= block->id || !successor->is_cold) return false;
    }
    return true;
}

// A handler that ignores the exception leaves only the test to go by. A range of characters is
// tested in the same way, but against a constant.
static bool follows_failed_bound(const IrBlock *block) {
    const IrExit *entry = block->id ? &block->predecessors.items[0]->exit : NULL;
    if (!entry || entry->kind != EXIT_SWITCH || entry->choice.otherwise == block) return false;
    const IrInstr *test = ir_defined_by(entry->args.items[0], OP_BELOW);
    return test && test->args.items[1]->kind == IR_VAR && entry->choice.cases.items[0].bits == 1;
}

static bool leads_only_to_fault(IrBlock *block) {
    IrExit *exit = &block->exit;
    if (follows_failed_bound(block)) return true;
    if (exit->kind == EXIT_JUMP)
        FOR_EACH (arg, exit->args)
            if (is_fault(arg)) return true;
    for (uint32_t i = 0; i < ir_successor_count(exit); i++) {
        const IrBlock *successor = *ir_successor(exit, i);
        if (successor->id <= block->id || !successor->is_rare) return false;
    }
    return ir_successor_count(exit);
}

void cfg_normalise(IrProgram *program, IrFunc *func) {
    sort_blocks(func);
    number(func);
    link_blocks(program, func);
    find_loops(func);
    for (uint32_t i = func->blocks.count; i-- > 0;) {
        IrBlock *block = func->blocks.items[i];
        block->is_cold = leads_only_to_raise(block);
        block->is_rare = block->is_cold || leads_only_to_fault(block);
    }
}

bool cfg_dominates(const IrBlock *above, const IrBlock *block) {
    while (block->id > above->id) block = block->dominator;
    return block == above;
}

int64_t cfg_step_of(const IrBlock *header, const IrValue *value) {
    FOR_INDEX (i, header->params) {
        const IrValue *next = header->predecessors.items[1]->exit.args.items[i];
        const IrInstr *sum = next->kind == IR_VAR ? next->var.definition : NULL;
        if (header->params.items[i] != value || !sum || (sum->op != OP_ADD && sum->op != OP_SUB))
            continue;
        if (sum->args.items[0] != value || sum->args.items[1]->kind != IR_BITS ||
            value->type.layout != IR_VALUE)
            continue;
        int64_t step = (sum->op == OP_ADD ? 1 : -1) * (sum->args.items[1]->bits >> 1);
        return step == 1 || step == -1 ? step : 0;
    }
    return 0;
}

bool cfg_in_loop(const IrBlock *block, const IrBlock *header) {
    const IrBlock *loop = block->loop;
    while (loop && loop != header) loop = loop->outer_loop;
    return loop != NULL;
}

IrValue *cfg_resolve(IrValue **replacements, uint32_t count, IrValue *value) {
    if (value->kind != IR_VAR || value->id >= count || !replacements[value->id]) return value;
    return replacements[value->id] = cfg_resolve(replacements, count, replacements[value->id]);
}

static void substitute_list(IrValues *values, IrValue **replacements, uint32_t count) {
    FOR_INDEX (i, *values) values->items[i] = cfg_resolve(replacements, count, values->items[i]);
}

void cfg_substitute_in(IrBlock *block, IrValue **replacements, uint32_t count) {
    FOR_EACH (instr, block->instrs) substitute_list(&instr->args, replacements, count);
    substitute_list(&block->exit.args, replacements, count);
}

void cfg_substitute(IrFunc *func, IrValue **replacements, uint32_t count) {
    FOR_EACH (block, func->blocks) cfg_substitute_in(block, replacements, count);
}
