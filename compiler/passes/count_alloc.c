// Counting allocation. Before each allocation and each call, the program tells the runtime which
// site it is entering (runtime/prims/sites.c). Library code is no site of its own: it enters the
// site that was current when it was called, so its bytes go to the line that the user can change.
// This comes after every other pass, so what is counted is what the uncounted program allocates.

#include "passes/count_alloc.h"
#include "ir/builder.h"
#include "ir/cfg.h"

typedef struct {
    IrProgram *program;
    AllocSites *sites;
    Map numbers; // By description: the site's number, as a constant.
    Text descriptions;
    uint32_t count;
} Counting;

static IrValue *site_number(Counting *counting, const char *description) {
    IrValue *number = map_get_bytes(&counting->numbers, slice_of(description));
    if (number) return number;
    number = ir_int(counting->program, counting->count++);
    map_put_bytes(counting->program->arena, &counting->numbers, slice_of(description), number);
    for (const char *c = description; *c; c++)
        text_add_char(&counting->descriptions, *c == '\n' ? ' ' : *c);
    text_add_char(&counting->descriptions, '\n');
    return number;
}

static const char *callee_name(const IrCall *call) {
    switch (call->kind) {
    case CALL_DIRECT: return call->func->name->text;
    case CALL_EXTERNAL: return call->external->name->text;
    case CALL_CLOSURE: return "the function that is called here";
    }
    UNREACHABLE();
}

static const char *describe_call(const IrProgram *program, const IrExit *exit) {
    Position start = span_start(program->comp, exit->span);
    return arena_printf(program->arena, "%s:%u:%u: call: allocated inside %s", start.path,
                        start.line, start.column + 1, callee_name(&exit->call));
}

static IrValue *call_runtime(IrBuilder *b, const char *name, IrValues args) {
    Symbol symbol = symbol_of(b->program->comp, name);
    return ir_call_external(b, ir_external(b->program, symbol, true), args, IR_INT);
}

static void enter_site(IrBuilder *b, IrValue *site, uint32_t region_bytes) {
    call_runtime(b, "oxrt_sites_enter", IR_LIST(site, ir_int(b->program, region_bytes)));
}

// Empties the block and moves there. The caller puts its code back, with calls in between.
static IrBlock take_code(IrBuilder *b, IrBlock *block) {
    IrBlock code = *block;
    block->instrs = (IrInstrs){0};
    b->block = block;
    return code;
}

static void count_in_block(Counting *counting, IrBuilder *b, IrBlock code, IrValue *caller) {
    IrProgram *program = counting->program;
    const bool *is_users = program->is_user_source;
    FOR_EACH (instr, code.instrs) {
        if (instr->op == OP_ALLOC)
            enter_site(b,
                       is_users[instr->span.source]
                           ? site_number(counting, explain_alloc_describe(counting->sites, instr))
                           : caller,
                       instr->place == PLACE_HEAP ? 0 : ir_form_bytes(instr->form));
        VEC_PUSH(program->arena, &b->block->instrs, instr);
    }
    if (code.exit.kind == EXIT_CALL && ir_may_raise(&code.exit.call))
        enter_site(b,
                   is_users[code.exit.span.source]
                       ? site_number(counting, describe_call(program, &code.exit))
                       : caller,
                   0);
    b->block->exit = code.exit;
}

static void count_in_func(Counting *counting, IrFunc *func) {
    IrBuilder b = ir_builder_new(counting->program, func);
    IrValue *caller = NULL;
    for (uint32_t i = 0, count = func->blocks.count; i < count; i++) {
        IrBlock code = take_code(&b, func->blocks.items[i]);
        if (!caller) caller = call_runtime(&b, "oxrt_sites_current", (IrValues){0});
        count_in_block(counting, &b, code, caller);
    }
    cfg_normalise(counting->program, func);
}

static void start_counting(const Counting *counting) {
    IrProgram *program = counting->program;
    IrValue *lines = ir_string(program, text_slice(&counting->descriptions));
    IrBuilder b = ir_builder_new(program, program->main);
    IrBlock code = take_code(&b, b.block);
    call_runtime(&b, "oxrt_sites_start", IR_LIST(ir_int(program, counting->count), lines));
    b.block->instrs = code.instrs;
    b.block->exit = code.exit;
    cfg_normalise(program, program->main);
}

void count_alloc_run(IrProgram *program, AllocSites *sites) {
    Counting counting = {program, sites, .descriptions.arena = program->arena};
    site_number(&counting, "the library's start-up and exit");
    FOR_EACH (func, program->funcs) count_in_func(&counting, func);
    start_counting(&counting);
}
