// Narrowing: an array that only ever holds integers from 0 to 255, such as booleans or characters,
// takes a byte for each. Only a family that no C code can see is changed.
//     Array.make n true; a.(i)   ==>   oxrt_narrow_make n true; tag (load a (i + 8))

#include "ir/cfg.h"
#include "ir/generic.h"
#include "oxrt/abi.h"
#include "passes/passes.h"
#include "passes/small_values.h"

static const struct {
    const char *wide, *narrow;
} counterparts[] = {
    {"caml_array_make", "oxrt_narrow_make"},     {"caml_array_sub", "oxrt_narrow_sub"},
    {"caml_array_fill", "oxrt_narrow_fill"},     {"caml_array_blit", "oxrt_narrow_blit"},
    {"caml_array_append", "oxrt_narrow_append"},
};

typedef struct {
    const IrFunc *func;
    const IrValue *array, *element;
} Store;

typedef struct {
    Families families;
    bool *is_narrow; // By family.
    VEC(Store) stores;
    IrBuilder b;
    IrValue **replacements;
} Narrower;

static bool is_narrow(const Narrower *n, const IrFunc *func, const IrValue *array) {
    const Family *family = array ? family_of(&n->families, func, array) : NULL;
    return family && n->is_narrow[family->id];
}

static void rule_out(const Narrower *n, const IrFunc *func, const IrValue *array) {
    if (is_narrow(n, func, array)) n->is_narrow[family_of(&n->families, func, array)->id] = false;
}

// Its members come only from the runtime's array functions, or are `[||]`.
static bool is_candidate(const Family *family) {
    return !(family->flags & ~(FAMILY_PASSED | FAMILY_OPAQUE)) && !family->forms.count &&
           !(family->shapes & ~(1U << SHAPE_OTHER | 1U << SHAPE_IMMEDIATE)) &&
           family->slots.count == 1 && family->slots.items[0].tag == TAG_ELEMENTS;
}

static bool accesses_element(IrOp op) {
    return op >= OP_ELEMENT && op <= OP_SET_ANY_ELEMENT;
}

static void survey_instr(Narrower *n, const IrFunc *func, const IrInstr *instr) {
    IrOp op = instr->op;
    IrValue **args = instr->args.items;
    if (op == OP_TAG_OF || op == OP_CURRENT_TAG || (op >= OP_FIELD && op <= OP_ATOMIC_LOAD))
        rule_out(n, func, args[0]);
    if (!accesses_element(op)) return;
    if (instr->through_obj || (instr->result && instr->result->type.layout != IR_VALUE))
        rule_out(n, func, args[0]);
    if (!instr->result) VEC_PUSH(&n->families.arena, &n->stores, {func, args[0], args[2]});
}

// The value that has this role in a call of one of the runtime's array functions, or NULL.
static const IrValue *in_role(const IrBlock *block, char role) {
    const IrExit *exit = &block->exit;
    const char *roles = ir_calls(block, CALL_EXTERNAL)
                            ? external_roles(exit->call.external, exit->args.count)
                            : NULL;
    const char *place = roles ? strchr(roles, role) : NULL;
    if (!place) return NULL;
    return place == roles ? exit->call.next->params.items[0] : exit->args.items[place - roles - 1];
}

static const char *counterpart_of(const IrExternal *external) {
    for (size_t i = 0; i < COUNT_OF(counterparts); i++)
        if (symbol_is(external->name, counterparts[i].wide)) return counterparts[i].narrow;
    return NULL;
}

static void survey(Narrower *n, const IrFunc *func, const IrBlock *block) {
    FOR_EACH (instr, block->instrs) survey_instr(n, func, instr);
    const IrValue *array = in_role(block, 'a'), *element = in_role(block, 'e');
    if (!array) return;
    if (!counterpart_of(block->exit.call.external)) rule_out(n, func, array);
    if (element) VEC_PUSH(&n->families.arena, &n->stores, {func, array, element});
}

// Says whether any family is narrow.
static bool choose(Narrower *n) {
    FOR_EACH (family, n->families.all) n->is_narrow[family->id] = is_candidate(family);
    FOR_EACH (func, n->families.program->funcs)
        FOR_EACH (block, func->blocks) survey(n, func, block);
    SmallValues values = small_values_new(&n->families, n->is_narrow);
    bool any = false;
    for (bool changed = true; changed;) {
        changed = any = false;
        FOR_EACH (store, n->stores) {
            if (!is_narrow(n, store.func, store.array)) continue;
            any = true;
            if (is_small_value(&values, store.func, store.element)) continue;
            rule_out(n, store.func, store.array);
            changed = true;
        }
    }
    return any;
}

static void narrow_instr(Narrower *n, IrInstr *instr) {
    IrBuilder *b = &n->b;
    IrValue **args = instr->args.items;
    b->span = instr->span;
    if ((instr->op != OP_SIZE && !accesses_element(instr->op)) || !is_narrow(n, b->func, args[0])) {
        VEC_PUSH(b->program->arena, &b->block->instrs, instr);
    } else if (instr->op == OP_SIZE) {
        n->replacements[instr->result->id] = ir_field(b, args[0], NULL, 0, IR_INT);
    } else {
        IrValue *offset = ir_binary(b, OP_ADD, args[1], ir_int(b->program, OXRT_NARROW_START));
        if (instr->result)
            n->replacements[instr->result->id] =
                ir_unary(b, OP_TAG, ir_load(b, 1, args[0], offset));
        else
            ir_store(b, 1, args[0], offset, ir_unary(b, OP_UNTAG, args[2]));
    }
}

static void forget_shape(const Narrower *n, const IrFunc *func, IrValue *value) {
    if (is_narrow(n, func, value)) value->type.shape = SHAPE_OTHER;
}

static void narrow_func(Narrower *n, IrFunc *func) {
    IrProgram *program = n->families.program;
    uint32_t count = func->var_count;
    n->b = ir_builder_new(program, func);
    n->replacements = NEW_ARRAY(&n->families.arena, IrValue *, count);
    FOR_EACH (block, func->blocks) {
        IrInstrs old = block->instrs;
        (n->b.block = block)->instrs = (IrInstrs){0};
        FOR_EACH (param, block->params) forget_shape(n, func, param);
        FOR_EACH (instr, old) {
            forget_shape(n, func, instr->result);
            narrow_instr(n, instr);
        }
        if (!is_narrow(n, func, in_role(block, 'a'))) continue;
        const IrExternal **external = &block->exit.call.external;
        Symbol name = symbol_of(program->comp, counterpart_of(*external));
        *external = ir_external(program, name, (*external)->noalloc);
    }
    FOR_INDEX (i, func->results) {
        const Family *family = family_root(n->families.results[func->id][i]);
        if (family && n->is_narrow[family->id]) func->results.items[i].shape = SHAPE_OTHER;
    }
    cfg_substitute(func, n->replacements, count);
    tidy_func(program, func);
}

void narrow_arrays_run(IrProgram *program, const PassOptions *options) {
    if (!options->unbox_across_calls) return;
    prune_program(program, NULL, NULL);
    Narrower n = {0};
    families_find(&n.families, program);
    n.is_narrow = NEW_ARRAY(&n.families.arena, bool, n.families.all.count);
    if (choose(&n)) {
        FOR_EACH (value, program->data) forget_shape(&n, NULL, value);
        FOR_EACH (func, program->funcs) narrow_func(&n, func);
    }
    arena_free(&n.families.arena);
}
