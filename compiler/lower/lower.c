#include "lower/lower.h"
#include "lower/module.h"
#include "lower/primitive.h"

// The library's exceptions print as OCaml's do, such as `Stdlib.Queue.Empty`.
static const char *exception_path(Lowerer *lowerer, const Unit *unit) {
    Symbol name = unit->ident->name;
    if (!unit->in_library || symbol_is(name, "Stdlib")) return name->text;
    return arena_printf(lowerer->arena, "Stdlib.%s", name->text);
}

// The units that it imports are variables of `main`, so it takes them as its captures.
static void lower_unit(Frame *main, const Unit *unit) {
    main->lowerer->ck = unit->checker;
    Frame *frame = frame_new(main->lowerer, unit->ident->name, unit->module->span);
    frame->b.func->builds_module = true;
    frame->b.func->in_library = unit->in_library;
    frame_set_results(frame, IR_ONE_TYPE(IR_ANY));
    IrValue *contents = lower_module(frame, unit->module, exception_path(main->lowerer, unit));
    bool returns = frame_is_reachable(frame);
    ir_return(&frame->b, IR_LIST(contents));

    IrValues imports = frame_finish(frame, main);
    main->b.span = unit->module->span;
    bind_module_value(main, unit->ident, ir_call(&main->b, frame->b.func, imports));
    if (returns) local_of(main, unit->ident)->contents = contents;
}

static IrProgram *lower_units(Compilation *comp, const Project *project, LowerOptions options,
                              Map *exposed, bool interrupts_loops) {
    IrProgram *program = ir_program_new(comp);
    program->traces_raises = options.traces_raises;
    program->interrupts_loops = interrupts_loops;
    Lowerer lowerer = {comp,
                       program->arena,
                       program,
                       project,
                       project->units.items[0]->checker,
                       .options = options,
                       .exposed = exposed};
    repr_prepare(&lowerer);
    primitive_prepare(&lowerer);

    Frame *main = frame_new(&lowerer, symbol_of(comp, "Program.toplevel"), (Span){0});
    frame_add_params(main, IR_ONE_TYPE(IR_INT));
    frame_set_results(main, IR_ONE_TYPE(IR_INT));
    FOR_EACH (unit, project->units)
        if (unit->module) lower_unit(main, unit);
    ir_return(&main->b, IR_LIST(unit_value(main)));
    program->main = main->b.func;
    return program;
}

// A block may be built before the external that exposes it is met, and a loop before the signal
// handler that interrupts it. The few programs that have either are therefore lowered again.
IrProgram *lower_program(Compilation *comp, const Project *project, LowerOptions options) {
    Map exposed = {0};
    IrProgram *program = lower_units(comp, project, options, &exposed, false);
    if ((exposed.count == 0 && !program->interrupts_loops) || comp->error_count) return program;
    return lower_units(comp, project, options, &exposed, program->interrupts_loops);
}
