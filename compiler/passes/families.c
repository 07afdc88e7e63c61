#include "passes/families.h"
#include "ir/generic.h"
#include "oxrt/abi.h"

static const ExternalModel models[] = {
    {"caml_array_make", "ane"},     {"caml_make_array", "aa"},     {"caml_array_append", "aaa"},
    {"caml_array_concat", "al"},    {"caml_array_sub", "aain"},    {"caml_array_fill", "-aine"},
    {"caml_array_blit", "-aiain"},  {"caml_hash", "----r"},        {"oxrt_array_repeat", "anr"},
    {"oxrt_hash", "--r"},           {"oxrt_string_concat", "--r"}, {"oxrt_narrow_make", "---"},
    {"oxrt_narrow_append", "-rr"},  {"oxrt_narrow_sub", "-r--"},   {"oxrt_narrow_fill", "-r---"},
    {"oxrt_narrow_blit", "-r-r--"},
};

const char *external_roles(const IrExternal *external, uint32_t arg_count) {
    if (ir_comparison_of(external) && arg_count == 2) return "-cc";
    for (size_t i = 0; i < COUNT_OF(models); i++)
        if (symbol_is(external->name, models[i].name) && strlen(models[i].roles) == arg_count + 1)
            return models[i].roles;
    return NULL;
}

// A call through a closure, which is matched with functions as they turn up in its family.
typedef struct {
    const IrFunc *func;
    const IrExit *exit;
} Application;

typedef struct {
    Families *families;
    const IrFunc *func;
    VEC(Application) applications;
    bool changed;
} Finder;

Family *family_root(Family *family) {
    return family && family->parent ? family->parent = family_root(family->parent) : family;
}

static Family *family_new(Families *families) {
    Family *family = NEW(&families->arena, Family);
    family->id = families->all.count;
    VEC_PUSH(&families->arena, &families->all, family);
    return family;
}

static Family *family_for(Families *families, IrType type) {
    return ir_is_leaf(type) ? NULL : family_new(families);
}

Family *family_of(const Families *families, const IrFunc *func, const IrValue *value) {
    if (value->kind == IR_STATIC || value->kind == IR_GLOBAL)
        return value->id < families->data_count ? family_root(families->data[value->id]) : NULL;
    if (!func || value->kind != IR_VAR || value->id >= families->var_counts[func->id]) return NULL;
    return family_root(families->vars[func->id][value->id]);
}

Family *family_content(const Family *family, int tag, uint32_t index) {
    // An array literal may have very many slots, which it adds in order.
    for (uint32_t i = 0; index < family->index_limit && i < family->slots.count; i++) {
        FamilySlot slot = family->slots.items[(index + i) % family->slots.count];
        if (slot.tag == tag && slot.index == index) return family_root(slot.content);
    }
    return NULL;
}

static Family *content(Finder *f, Family *family, int tag, uint32_t index) {
    if (!family) return NULL;
    family = family_root(family);
    Family *known = family_content(family, tag, index);
    if (known) return known;
    VEC_PUSH(&f->families->arena, &family->slots, {tag, index, family_new(f->families)});
    family->index_limit = MAX(family->index_limit, index + 1);
    return VEC_LAST(family->slots).content;
}

static void add_form(Finder *f, Family *family, const IrForm *form) {
    if (!family) return;
    FOR_EACH (known, family->forms)
        if (known == form) return;
    VEC_PUSH(&f->families->arena, &family->forms, form);
}

static void unify(Finder *f, Family *a, Family *b) {
    a = family_root(a);
    b = family_root(b);
    if (!a || !b || a == b) return;
    if (a->slots.count + a->forms.count < b->slots.count + b->forms.count) {
        unify(f, b, a);
        return;
    }
    f->changed = true;
    b->parent = a;
    a->shapes |= b->shapes;
    a->flags |= b->flags;
    FOR_EACH (form, b->forms) add_form(f, a, form);
    FOR_EACH (slot, b->slots) unify(f, content(f, a, slot.tag, slot.index), slot.content);
}

static void flag(Finder *f, Family *family, unsigned flags) {
    family = family_root(family);
    if (!family || !(flags & ~family->flags)) return;
    family->flags |= flags;
    f->changed = true;
}

static void give_out(Finder *f, Family *family) {
    flag(f, family, FAMILY_OBSERVED | FAMILY_FOREIGN | FAMILY_COMPARED);
}

static void take_in(Finder *f, Family *family) {
    give_out(f, family);
    flag(f, family, FAMILY_SUPPLIED);
}

static void meet_shape(Family *family, IrShape shape) {
    if (family) family_root(family)->shapes |= 1U << shape;
}

static Family *of(const Finder *f, const IrValue *value) {
    return family_of(f->families, f->func, value);
}

static void flow_typed(Finder *f, Family *from, IrType type, Family *to) {
    if (from)
        unify(f, from, to);
    else if (type.layout == IR_VALUE)
        meet_shape(to, ir_is_leaf(type) ? type.shape : SHAPE_OTHER);
}

static void flow(Finder *f, const IrValue *value, Family *to) {
    if (value->kind == IR_SYMBOL) take_in(f, to);
    if (ir_is_null(value))
        meet_shape(to, SHAPE_ANY);
    else if (value->kind != IR_UNDEFINED)
        flow_typed(f, of(f, value), value->type, to);
}

static Family *param_family(const Finder *f, const IrFunc *func, uint32_t index) {
    return family_of(f->families, func, ir_func_params(func)->items[index]);
}

// A closure's fields are its function's first parameters.
static Family *field_family(Finder *f, Family *block, const IrForm *form, uint32_t index) {
    if (form && form->func)
        return form->func->has_closure ? param_family(f, form->func, index) : NULL;
    return content(f, block, form ? form->tag : TAG_ANY, index);
}

static void build(Finder *f, const IrValue *block, const IrForm *form, IrValues fields) {
    add_form(f, of(f, block), form);
    FOR_INDEX (i, fields)
        if (fields.items[i]->type.layout == IR_VALUE)
            flow(f, fields.items[i], field_family(f, of(f, block), form, i));
    if (form->tag == OXRT_TAG_DOUBLE_ARRAY) meet_shape(of(f, block), SHAPE_FLOAT_ARRAY);
}

static void visit_access(Finder *f, const IrInstr *instr) {
    const IrValue *word = instr->result ? instr->result : VEC_LAST(instr->args);
    Family *block = of(f, instr->args.items[0]);
    bool is_element = instr->op >= OP_ELEMENT;
    Family *held = is_element ? content(f, block, TAG_ELEMENTS, 0) : NULL;
    if (is_element && word->type.layout == IR_F64) meet_shape(held, SHAPE_FLOAT);
    if (word->type.layout != IR_VALUE) return;
    if (!is_element) held = field_family(f, block, instr->form, instr->index);
    // With no family, the field is a captured leaf, or Obj is looking inside one.
    const IrValue *captured = instr->form && instr->form->func && instr->form->func->has_closure
                                  ? ir_captured_param(instr->form, instr->index)
                                  : NULL;
    if (!held && captured) flow_typed(f, NULL, captured->type, of(f, word));
    if (!held && !captured && instr->args.items[0]->kind == IR_VAR) take_in(f, of(f, word));
    if (instr->result)
        unify(f, held, of(f, word));
    else
        flow(f, word, held);
}

static void visit_instr(Finder *f, const IrInstr *instr) {
    IrValue **args = instr->args.items;
    IrOp op = instr->op;
    if (op == OP_ALLOC) build(f, instr->result, instr->form, instr->args);
    if (op >= OP_FIELD && op <= OP_SET_ANY_ELEMENT) visit_access(f, instr);
    if (op == OP_OPAQUE || op == OP_MODULE_VALUE) flow(f, args[0], of(f, instr->result));
    if (op == OP_OPAQUE) flag(f, of(f, args[0]), FAMILY_OPAQUE);
    if (op == OP_SET_GLOBAL) flow(f, args[1], of(f, args[0]));
    if (op == OP_NEW_CONSTRUCTOR) take_in(f, of(f, instr->result));
    if (op == OP_LOAD || op == OP_STORE) flag(f, of(f, args[0]), FAMILY_OBSERVED);
    if ((op == OP_EQUAL || op == OP_NOT_EQUAL) && args[0]->kind != IR_BITS &&
        args[1]->kind != IR_BITS)
        FOR_EACH (arg, instr->args) flag(f, of(f, arg), FAMILY_COMPARED);
}

static void play_role(Finder *f, char role, const IrValue *value, Family *array) {
    if (role == 'a') unify(f, of(f, value), array);
    if (role == 'e') flow(f, value, content(f, array, TAG_ELEMENTS, 0));
    if (role == 'c') flow(f, value, array);
    if (role == 'r' || role == 'c' || role == 'l') flag(f, of(f, value), FAMILY_OBSERVED);
    if (role != 'l') return;
    unify(f, content(f, of(f, value), 0, 0), array);
    unify(f, content(f, of(f, value), 0, 1), of(f, value));
}

static void visit_external(Finder *f, const IrExit *exit) {
    const char *roles = external_roles(exit->call.external, exit->args.count);
    const IrValue *result = exit->call.next->params.items[0];
    if (!roles || roles[0] == '-') take_in(f, of(f, result));
    if (!roles) {
        FOR_EACH (arg, exit->args) give_out(f, of(f, arg));
        return;
    }
    Family *array = family_new(f->families);
    if (roles[1] != 'c') {
        content(f, array, TAG_ELEMENTS, 0);
        meet_shape(array, SHAPE_OTHER);
    }
    play_role(f, roles[0], result, array);
    FOR_INDEX (i, exit->args) play_role(f, roles[i + 1], exit->args.items[i], array);
}

static uint32_t result_count(const Finder *f, const IrCall *call) {
    return call->next ? call->next->params.count : f->func->results.count;
}

static Family *receiver(const Finder *f, const IrCall *call, uint32_t index) {
    return call->next ? of(f, call->next->params.items[index])
                      : f->families->results[f->func->id][index];
}

// Passes the arguments for the callee's last parameters, and takes its results.
static void connect(Finder *f, const IrCall *call, IrValues args, const IrFunc *callee) {
    uint32_t first = ir_func_params(callee)->count - args.count;
    FOR_INDEX (i, args) flow(f, args.items[i], param_family(f, callee, first + i));
    for (uint32_t i = 0; i < MIN(callee->results.count, result_count(f, call)); i++)
        flow_typed(f, f->families->results[callee->id][i], callee->results.items[i],
                   receiver(f, call, i));
}

static void visit_exit(Finder *f, const IrExit *exit) {
    FOR_INDEX (i, exit->args) {
        const IrValue *arg = exit->args.items[i];
        if (exit->kind == EXIT_JUMP) flow(f, arg, of(f, exit->target->params.items[i]));
        if (exit->kind == EXIT_RETURN) flow(f, arg, f->families->results[f->func->id][i]);
        if (exit->kind == EXIT_RAISE) give_out(f, of(f, arg));
    }
    if (exit->kind != EXIT_CALL) return;
    if (exit->call.handler) take_in(f, of(f, exit->call.handler->params.items[0]));
    switch (exit->call.kind) {
    case CALL_DIRECT: connect(f, &exit->call, exit->args, exit->call.func); break;
    case CALL_EXTERNAL: visit_external(f, exit); break;
    case CALL_CLOSURE: VEC_PUSH(&f->families->arena, &f->applications, {f->func, exit}); break;
    }
}

// The runtime handles a call with too few or too many arguments, out of the analysis's sight.
static void resolve_application(Finder *f, Application application) {
    const IrExit *exit = application.exit;
    f->func = application.func;
    Family *closure = of(f, exit->args.items[0]);
    IrValues args = ir_values_slice(exit->args, 1, exit->args.count);
    bool is_blind = !closure || closure->flags & FAMILY_SUPPLIED;
    for (uint32_t i = 0; closure && i < family_root(closure)->forms.count; i++) {
        const IrForm *form = family_root(closure)->forms.items[i];
        if (form->func && ir_func_params(form->func)->count == form->fields.count + args.count)
            connect(f, &exit->call, args, form->func);
        else if (form->func)
            is_blind = true;
    }
    if (is_blind) give_out(f, closure);
    FOR_EACH (arg, args) {
        flag(f, of(f, arg), FAMILY_PASSED);
        if (is_blind) give_out(f, of(f, arg));
    }
    for (uint32_t i = 0; i < result_count(f, &exit->call); i++) {
        flag(f, receiver(f, &exit->call, i), FAMILY_PASSED);
        if (is_blind) take_in(f, receiver(f, &exit->call, i));
    }
}

static void expose_function(Finder *f, const IrForm *form) {
    const IrFunc *func = form->func;
    for (uint32_t i = form->fields.count; i < ir_func_params(func)->count; i++)
        take_in(f, param_family(f, func, i));
    FOR_INDEX (i, func->results) give_out(f, f->families->results[func->id][i]);
}

static bool overlaps(FamilySlot wide, FamilySlot other) {
    return wide.tag == TAG_ELEMENTS || (wide.tag == TAG_ANY && wide.index == other.index);
}

static bool c_may_fill(const Family *family) {
    bool is_mutable = family_content(family, TAG_ELEMENTS, 0) != NULL;
    FOR_EACH (form, family->forms) is_mutable |= form->is_mutable;
    return family->flags & (is_mutable ? FAMILY_FOREIGN : FAMILY_SUPPLIED);
}

static void settle(Finder *f, Family *family) {
    bool is_filled = c_may_fill(family);
    FOR_EACH (slot, family->slots) {
        flag(f, slot.content, family->flags & FAMILY_OBSERVED);
        if (family->flags & FAMILY_FOREIGN) (is_filled ? take_in : give_out)(f, slot.content);
        if (slot.tag == TAG_ELEMENTS && family->shapes >> SHAPE_FLOAT_ARRAY & 1)
            meet_shape(slot.content, SHAPE_FLOAT);
        if (slot.tag < 0)
            FOR_EACH (other, family->slots)
                if (overlaps(slot, other)) unify(f, slot.content, other.content);
    }
    if (family->flags & FAMILY_FOREIGN)
        FOR_EACH (form, family->forms)
            if (form->func) expose_function(f, form);
}

static void create_for_func(Families *families, const IrFunc *func) {
    Family **vars = families->vars[func->id] =
        NEW_ARRAY(&families->arena, Family *, func->var_count);
    families->var_counts[func->id] = func->var_count;
    FOR_EACH (block, func->blocks) {
        FOR_EACH (param, block->params) vars[param->id] = family_for(families, param->type);
        FOR_EACH (instr, block->instrs)
            if (instr->result) vars[instr->result->id] = family_for(families, instr->result->type);
    }
    families->results[func->id] = NEW_ARRAY(&families->arena, Family *, func->results.count);
    FOR_INDEX (i, func->results)
        families->results[func->id][i] = family_for(families, func->results.items[i]);
}

static void create(Families *families, IrProgram *program) {
    *families = (Families){.program = program, .data_count = program->static_count};
    Arena *arena = &families->arena;
    families->vars = NEW_ARRAY(arena, Family **, program->func_count);
    families->results = NEW_ARRAY(arena, Family **, program->func_count);
    families->var_counts = NEW_ARRAY(arena, uint32_t, program->func_count);
    families->data = NEW_ARRAY(arena, Family *, program->static_count);
    FOR_EACH (func, program->funcs) create_for_func(families, func);
    // All empty arrays are one block, which must not tie their families together.
    FOR_EACH (value, program->data)
        if (value->kind == IR_GLOBAL || value->block.form->func || value->block.fields.count)
            families->data[value->id] = family_for(families, value->type);
}

void families_find(Families *families, IrProgram *program) {
    create(families, program);
    Finder f = {.families = families, .changed = true};
    FOR_EACH (value, program->data)
        if (value->kind == IR_STATIC) build(&f, value, value->block.form, value->block.fields);
    FOR_EACH (closure, program->checked) take_in(&f, of(&f, closure));
    FOR_EACH (func, program->funcs) {
        f.func = func;
        FOR_EACH (block, func->blocks) {
            FOR_EACH (instr, block->instrs) visit_instr(&f, instr);
            visit_exit(&f, &block->exit);
        }
    }
    while (f.changed) {
        f.changed = false;
        FOR_EACH (application, f.applications) resolve_application(&f, application);
        FOR_EACH (family, families->all)
            if (!family->parent) settle(&f, family);
    }
}

IrShape family_shape(const Family *family) {
    if (family->flags & FAMILY_SUPPLIED) return SHAPE_ANY;
    if (!family->forms.count && __builtin_popcount(family->shapes) == 1) {
        IrShape shape = __builtin_ctz(family->shapes);
        if (ir_is_leaf((IrType){IR_VALUE, shape})) return shape;
    }
    return family->shapes >> SHAPE_FLOAT & 1 ? SHAPE_ANY : SHAPE_OTHER;
}

const IrForm *family_only_form(const Family *family) {
    bool is_closed =
        !(family->flags & FAMILY_SUPPLIED) && !(family->shapes & ~(1U << SHAPE_FLOAT_ARRAY));
    return is_closed && family->forms.count == 1 ? family->forms.items[0] : NULL;
}
