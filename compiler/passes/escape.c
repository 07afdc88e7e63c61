#include "passes/escape.h"
#include "passes/families.h"

bool escape_can_hold(const IrValue *value) {
    return value->kind == IR_VAR && !ir_is_leaf(value->type);
}

static void derive(Arena *arena, Derivations *all, IrValue *from, IrValue *to) {
    if (from->kind == IR_VAR && from->type.layout == IR_VALUE) VEC_PUSH(arena, all, {from, to});
}

static void derive_in_exit(const Escapes *escapes, const IrExit *exit, Arena *arena,
                           Derivations *all) {
    FOR_INDEX (i, exit->args) {
        if (exit->kind == EXIT_JUMP)
            derive(arena, all, exit->args.items[i], exit->target->params.items[i]);
        if (exit->kind != EXIT_CALL || exit->call.kind != CALL_DIRECT || !exit->call.next) continue;
        if (!escapes->vars[exit->call.func->id][i].is_returned) continue;
        FOR_EACH (result, exit->call.next->params)
            if (escape_can_hold(result)) derive(arena, all, exit->args.items[i], result);
    }
}

Derivations escape_derivations(const Escapes *escapes, const IrFunc *func, Arena *arena) {
    Derivations all = {0};
    FOR_EACH (block, func->blocks) {
        FOR_EACH (instr, block->instrs)
            if (instr->result && escape_can_hold(instr->result))
                FOR_EACH (arg, instr->args) derive(arena, &all, arg, instr->result);
        derive_in_exit(escapes, &block->exit, arena, &all);
    }
    return all;
}

typedef struct {
    const Escapes *escapes;
    Escape *vars;
    bool changed;
} Marker;

static void mark(Marker *m, const IrValue *value, Escape cause) {
    if (value->kind != IR_VAR) return;
    Escape *known = &m->vars[value->id];
    if (known->escapes || (!cause.escapes && (known->is_returned || !cause.is_returned))) return;
    *known = cause;
    m->changed = true;
}

static Escape escaping(Span span, const char *how) {
    return (Escape){true, false, span, how};
}

static void mark_instr(Marker *m, const IrInstr *instr) {
    IrOp op = instr->op;
    const char *how = op == OP_OPAQUE       ? "passed to Sys.opaque_identity"
                      : op == OP_SET_GLOBAL ? "kept in a module"
                      : op == OP_SET_FIELD  ? "stored in a mutable field"
                      : op == OP_SET_ELEMENT || op == OP_SET_ANY_ELEMENT ? "stored in an array"
                                                                         : NULL;
    if (how) mark(m, VEC_LAST(instr->args), escaping(instr->span, how));
}

static Escape effect_of_call(const Marker *m, const IrExit *exit, uint32_t arg) {
    const IrCall *call = &exit->call;
    if (call->kind == CALL_CLOSURE)
        return escaping(exit->span,
                        arg ? "passed to an unknown function" : "called as an unknown function");
    if (call->kind == CALL_EXTERNAL) {
        const char *roles = external_roles(call->external, exit->args.count);
        return roles && strchr("rc", roles[arg + 1])
                   ? (Escape){0}
                   : escaping(exit->span, "passed to an external");
    }
    Escape in_callee = m->escapes->vars[call->func->id][arg];
    return in_callee.escapes || !call->next ? in_callee : (Escape){0};
}

static void mark_exit(Marker *m, const IrExit *exit) {
    FOR_INDEX (i, exit->args) {
        const IrValue *arg = exit->args.items[i];
        if (exit->kind == EXIT_RETURN) mark(m, arg, (Escape){false, true, exit->span, "returned"});
        if (exit->kind == EXIT_RAISE) mark(m, arg, escaping(exit->span, "raised"));
        if (exit->kind == EXIT_CALL) mark(m, arg, effect_of_call(m, exit, i));
    }
}

// Returns whether anything new was found.
static bool analyse(const Escapes *escapes, const IrFunc *func) {
    Marker m = {escapes, escapes->vars[func->id], false};
    FOR_EACH (block, func->blocks) {
        FOR_EACH (instr, block->instrs) mark_instr(&m, instr);
        mark_exit(&m, &block->exit);
    }
    Arena scratch = {0};
    Derivations all = escape_derivations(escapes, func, &scratch);
    for (uint32_t i = all.count; i-- > 0;) mark(&m, all.items[i].from, m.vars[all.items[i].to->id]);
    arena_free(&scratch);
    return m.changed;
}

void escapes_find(Escapes *escapes, const IrProgram *program) {
    *escapes = (Escapes){0};
    escapes->vars = NEW_ARRAY(&escapes->arena, Escape *, program->func_count);
    FOR_EACH (func, program->funcs)
        escapes->vars[func->id] = NEW_ARRAY(&escapes->arena, Escape, func->var_count);
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t i = program->funcs.count; i-- > 0;)
            while (analyse(escapes, program->funcs.items[i])) changed = true;
    }
}
