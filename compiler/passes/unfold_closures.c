// Once unfolding is over, a closure's form must not name its carried function, or the passes would
// compile that again. Each becomes a plain block with the same words.
//     alloc closure f (a); field 0   ==>   alloc block 247 (code of f, arity, a); field 2

#include "oxrt/abi.h"
#include "passes/unfolder.h"

typedef struct {
    Image *image;
    Arena *scratch;
    Map seen; // Static blocks.
} Closer;

static bool is_closure(const IrForm *form) {
    return form && form->kind == FORM_CLOSURE;
}

static const IrForm *plain_form(IrProgram *program, const IrForm *form) {
    if (!is_closure(form)) return form;
    IrForm plain = {.kind = FORM_BLOCK, .tag = OXRT_TAG_CLOSURE};
    for (int i = 0; i < OXRT_CLOSURE_CAPTURES; i++)
        VEC_PUSH(program->arena, &plain.fields, IR_VALUE);
    FOR_EACH (layout, form->fields) VEC_PUSH(program->arena, &plain.fields, layout);
    return ir_form(program, plain);
}

static IrValues plain_fields(const Image *image, const IrForm *form, IrValues captures) {
    IrProgram *program = image->program;
    const uintptr_t *prototype = image_prototype(image, form);
    IrValues leading = {0};
    for (int i = 0; i < OXRT_CLOSURE_CAPTURES; i++)
        VEC_PUSH(program->arena, &leading, ir_bits(program, IR_VALUE, (int64_t)prototype[i]));
    return ir_values_join(program, leading, captures);
}

static void close_values(Closer *c, IrValues values) {
    IrProgram *program = c->image->program;
    FOR_EACH (value, values) {
        if (value->kind == IR_VAR)
            value->var.known_form = plain_form(program, value->var.known_form);
        if (value->kind == IR_GLOBAL) value->global_form = NULL;
        if (value->kind != IR_STATIC || map_get(&c->seen, value)) continue;
        map_put(c->scratch, &c->seen, value, value);
        close_values(c, value->block.fields);
        const IrForm *form = value->block.form;
        if (is_closure(form))
            ir_static_rebuild(program, value, plain_form(program, form),
                              plain_fields(c->image, form, value->block.fields));
    }
}

static void close_instr(Closer *c, IrInstr *instr) {
    close_values(c, instr->args);
    if (instr->result) close_values(c, IR_LIST(instr->result));
    if (!is_closure(instr->form)) return;
    if (instr->op == OP_ALLOC)
        instr->args = plain_fields(c->image, instr->form, instr->args);
    else
        instr->index += OXRT_CLOSURE_CAPTURES;
    instr->form = plain_form(c->image->program, instr->form);
}

void unfold_close_over_program(Unfolder *u) {
    Closer c = {.image = u->image, .scratch = &u->s.scratch};
    FOR_EACH (func, u->s.program->funcs) {
        if (image_carried(u->image, func)) continue;
        FOR_EACH (block, func->blocks) {
            close_values(&c, block->params);
            FOR_EACH (instr, block->instrs) close_instr(&c, instr);
            close_values(&c, block->exit.args);
        }
    }
}
