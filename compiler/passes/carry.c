// Carrying: in a program that calls Jtrt, puts the IR of the closures that may reach it into an
// image (image.h). Any other program is left as it is.
//
// Specialised code is made from this IR, and does just what the program's own code would have
// done, so every fact that earlier passes recorded in it holds for both. Later passes must only
// change what the two do not share: the conventions of direct calls. They share the layout of data,
// and call each other only through closures.
//
// To leave a function out is always safe: specialised code then calls its closures as they are.

#include "ir/builder.h"
#include "ir/cfg.h"
#include "oxrt/abi.h"
#include "passes/families.h"
#include "passes/image.h"

// Compiling a smaller function again costs less than a door would.
enum { SMALLEST_WITH_DOOR = 24 };

typedef struct {
    ImageContents contents;
    Families families;
    IrFuncs funcs; // Those with a body.
    Map seen;      // Families and forms.
} Carrier;

static Carried *carried(const Carrier *c, const IrFunc *func) {
    return &c->contents.carried[func->id];
}

static bool is_first_visit(Carrier *c, const void *thing) {
    if (map_get(&c->seen, thing)) return false;
    map_put(&c->families.arena, &c->seen, thing, c);
    return true;
}

static void carry_func(Carrier *c, IrFunc *func) {
    if (carried(c, func)->has_body) return;
    carried(c, func)->has_body = true;
    VEC_PUSH(&c->families.arena, &c->funcs, func);
}

static void carry_family(Carrier *c, const Family *family) {
    if (!family || !is_first_visit(c, family)) return;
    FOR_EACH (form, family->forms) {
        if (!form->func || !is_first_visit(c, form)) continue;
        VEC_PUSH(&c->families.arena, &c->contents.closures, form);
        carry_func(c, form->func);
    }
}

// Jtrt's argument goes to C, so it is among the closures that C can see.
static void choose_funcs(Carrier *c) {
    FOR_EACH (family, c->families.all)
        if (!family->parent && family->flags & FAMILY_FOREIGN) carry_family(c, family);
    FOR_EACH (func, c->funcs) {
        FOR_EACH (block, func->blocks) {
            if (ir_calls(block, CALL_DIRECT)) carry_func(c, block->exit.call.func);
            if (ir_calls(block, CALL_CLOSURE))
                carry_family(c, family_of(&c->families, func, block->exit.args.items[0]));
        }
    }
}

// A function may name a global that is set long after: one closure can be the only thing that a
// reference will ever hold. `main` sets them in the order of its blocks, and says how far it is.
static void track_progress(Carrier *c, IrProgram *program) {
    IrValues zero = IR_LIST(ir_int(program, 0));
    const IrForm *form = ir_block_form(program, 0, true, zero);
    c->contents.progress = ir_static(program, form, zero);
    IrBuilder b = ir_builder_new(program, program->main);
    uintptr_t progress = 0;
    FOR_EACH (block, program->main->blocks) {
        IrInstrs instrs = block->instrs;
        block->instrs = (IrInstrs){0};
        b.block = block;
        FOR_EACH (instr, instrs) {
            VEC_PUSH(program->arena, &block->instrs, instr);
            if (instr->op != OP_SET_GLOBAL) continue;
            map_put(&c->families.arena, &c->contents.set_at, instr->args.items[0],
                    (void *)++progress);
            // Being opaque, the count cannot be stored before the global is.
            IrValue *count = ir_unary(&b, OP_OPAQUE, ir_int(program, (int64_t)progress));
            count->type = IR_INT;
            ir_set_field(&b, c->contents.progress, form, 0, count);
        }
    }
}

static bool names_user_data(const IrProgram *program, Span span, IrValues args) {
    FOR_EACH (arg, args)
        if (arg->kind == IR_GLOBAL || arg->kind == IR_STATIC)
            return program->is_user_source[span.source];
    return false;
}

static void find_readers(const Carrier *c, const IrProgram *program) {
    FOR_EACH (func, c->funcs) {
        bool *reads = &carried(c, func)->reads_user_data;
        FOR_EACH (block, func->blocks) {
            if (block->is_cold) continue;
            FOR_EACH (instr, block->instrs)
                *reads |= names_user_data(program, instr->span, instr->args);
            *reads |= names_user_data(program, block->exit.span, block->exit.args);
        }
    }
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t i = c->funcs.count; i-- > 0;) {
            bool *reads = &carried(c, c->funcs.items[i])->reads_user_data;
            FOR_EACH (block, c->funcs.items[i]->blocks)
                if (!*reads && !block->is_cold && ir_calls(block, CALL_DIRECT))
                    changed |= *reads = carried(c, block->exit.call.func)->reads_user_data;
        }
    }
}

static void add_door(const Carrier *c, IrProgram *program, IrFunc *func) {
    Carried *callee = carried(c, func);
    if (callee->door || ir_func_params(func)->count >= OXRT_MAX_ARGUMENTS) return;
    if (ir_func_size(func) < SMALLEST_WITH_DOOR) return;
    callee->door = ir_static(program, ir_closure_form(program, func, (IrValues){0}), (IrValues){0});
}

static void register_first(IrProgram *program, IrValue *image) {
    IrBuilder b = ir_builder_new(program, program->main);
    IrBlock *rest = ir_block_new(program, b.func);
    rest->instrs = b.block->instrs;
    rest->exit = b.block->exit;
    b.block->instrs = (IrInstrs){0};
    Symbol name = symbol_of(program->comp, "oxrt_jit_register");
    ir_call_external(&b, ir_external(program, name, true), IR_LIST(image), IR_INT);
    ir_jump(&b, rest, (IrValues){0});
    cfg_normalise(program, b.func);
}

static bool specialises(const IrProgram *program) {
    FOR_EACH (func, program->funcs)
        FOR_EACH (block, func->blocks)
            if (ir_calls(block, CALL_EXTERNAL) &&
                symbol_is(block->exit.call.external->name, "oxrt_jit_specialise"))
                return true;
    return false;
}

void carry_run(IrProgram *program, const PassOptions *options) {
    if (!specialises(program)) return;
    program->carries_ir = true;
    prune_program(program, NULL, NULL);
    // A loop cannot be unfolded while a region is open around it.
    idle_regions_run(program, options);
    prune_program(program, NULL, NULL);

    Carrier c = {.contents = {program, *options}};
    // The closures that only [@zero_alloc] keeps are never called, and doors could make them fail.
    IrValues checked = program->checked;
    program->checked = (IrValues){0};
    families_find(&c.families, program);
    program->checked = checked;
    c.contents.carried = NEW_ARRAY(&c.families.arena, Carried, program->func_count);
    choose_funcs(&c);
    track_progress(&c, program);
    find_readers(&c, program);
    FOR_EACH (func, c.funcs)
        FOR_EACH (block, func->blocks)
            if (ir_calls(block, CALL_DIRECT)) add_door(&c, program, block->exit.call.func);
    register_first(program, image_write(&c.contents));
    arena_free(&c.families.arena);
    prune_program(program, NULL, NULL);
}
