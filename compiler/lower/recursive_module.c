// A module is safe if it has only functions and lazy values, in itself and in its submodules. Such
// a module gets a stand-in, whose fields forward to the real module through a cell, and raise
// Undefined_recursive_module until that is set. The other modules are evaluated first, each before
// those that name it. Each right side is lifted to a function, whose captures tell which it names.
#include "lower/recursive_module.h"
#include "lower/block.h"
#include "lower/data.h"
#include "lower/module.h"
#include "lower/path.h"
#include "typing/predef.h"
#include "typing/scheme.h"

typedef enum { MEMBER_WAITING, MEMBER_STARTED, MEMBER_DONE } MemberState;

typedef struct {
    ModuleBinding binding;
    Local *local;
    const Local *cell; // The real module, then the stand-in. NULL if it is not safe.
    Frame *builder;
    MemberState state;
} Member;

typedef VEC(Member) Members;

// The way from a recursive module to one of its fields.
typedef struct Route Route;
struct Route {
    const Route *outer; // NULL at the module itself.
    uint32_t position;
};

static bool is_lazy(Checker *ck, const Env *env, Type *type) {
    return type_is(ck, env, type, predef_path(ck, PREDEF_LAZY));
}

static bool is_safe(Checker *ck, const Env *env, const ModuleType *type) {
    type = module_type_expand(ck, env, type);
    if (type->kind != MODULE_TYPE_SIGNATURE) return false;
    env = env_add_paths(ck, env, type->signature);
    FOR_EACH (item, type->signature) {
        if (!sig_item_has_field(&item)) continue;
        if (item.kind == SIG_EXTENSION) return false;
        if (item.kind == SIG_MODULE) {
            if (item.module->kind != MODULE_TYPE_ALIAS && !is_safe(ck, env, item.module))
                return false;
            continue;
        }
        Type *value = type_expand(ck, env, sig_item_value(&item)->type);
        if (value->kind != TYPE_ARROW && !is_lazy(ck, env, value)) return false;
    }
    return true;
}

static IrValue *follow(Frame *frame, IrValue *module, const Route *route) {
    return route ? module_field(frame, follow(frame, module, route->outer), route->position)
                 : module;
}

// The real field. One that is still the stand-in's own, even by `let f = M.f`, is undefined.
static IrValue *real_field(Frame *frame, const Member *member, const Route *route) {
    IrType types[] = {IR_ANY, IR_ANY};
    IrValue *cell = local_read(frame, member->cell).items[0];
    IrValues modules = cell_get(frame, cell, (IrTypes){types, 2, 0});
    IrValue *field = follow(frame, modules.items[0], route);
    IrValue *own = follow(frame, modules.items[1], route);
    IrBranch undefined = ir_branch(&frame->b, ir_binary(&frame->b, OP_EQUAL, field, own));
    frame->b.block = undefined.yes;
    raise_located(frame, "Undefined_recursive_module", member->binding.module->span);
    frame->b.block = undefined.no;
    return field;
}

static IrValue *forwarding_value(Frame *frame, const Member *member, const Route *route,
                                 const Env *env, const SigItem *item) {
    Lowerer *lowerer = frame->lowerer;
    Type *type = type_expand(lowerer->ck, env, sig_item_value(item)->type);
    Frame *inner = frame_nested(frame, item->ident->name->text, item->span);
    if (type->kind == TYPE_ARROW) {
        IrValues argument =
            frame_add_params(inner, repr_of(lowerer, env, type->arrow.parameter)->words);
        frame_set_results(inner, repr_of(lowerer, env, type->arrow.result)->words);
        ir_tail_apply(&inner->b, real_field(inner, member, route), argument);
        return frame_close(inner, frame, PLACE_HEAP);
    }
    frame_add_params(inner, IR_ONE_TYPE(IR_INT));
    frame_set_results(inner, IR_ONE_TYPE(IR_ANY));
    ir_return(&inner->b, IR_LIST(lazy_force(inner, real_field(inner, member, route), IR_ANY)));
    return lazy_new(frame, frame_close(inner, frame, PLACE_HEAP));
}

static IrValue *stand_in(Frame *frame, const Member *member, const Route *route, const Env *env,
                         const ModuleType *type) {
    Checker *ck = frame->lowerer->ck;
    if (type->kind == MODULE_TYPE_ALIAS) return lower_module_path(frame, env, type->path);
    Signature signature = module_type_expand(ck, env, type)->signature;
    env = env_add_paths(ck, env, signature);
    IrValues fields = {0};
    FOR_EACH (item, signature) {
        if (!sig_item_has_field(&item)) continue;
        Route next = {route, fields.count};
        VEC_PUSH(frame->lowerer->arena, &fields,
                 item.kind == SIG_MODULE ? stand_in(frame, member, &next, env, item.module)
                                         : forwarding_value(frame, member, &next, env, &item));
    }
    return alloc_tuple(frame, fields);
}

// Until an unsafe module is evaluated, a variable that is never defined stands for it.
static void declare_member(Frame *frame, const Env *env, Member *member) {
    const ModuleType *type = member->binding.module->type;
    const Ident *ident = member->binding.ident;
    if (!is_safe(frame->lowerer->ck, env, type)) {
        IrValue *unknown = ir_var_new(frame->b.program, frame->b.func, IR_ANY);
        member->local = local_bind(frame, ident, IR_LIST(unknown));
        return;
    }
    IrValue *cell = cell_new(frame, IR_LIST(unit_value(frame), unit_value(frame)));
    member->cell = local_new(frame, IR_LIST(cell));
    IrValue *module = stand_in(frame, member, NULL, env, type);
    cell_set(frame, cell, IR_LIST(module, module));
    bind_module_value(frame, ident, IR_LIST(module));
    member->local = local_of(frame, ident);
}

static Frame *lift_member(Frame *frame, ModuleBinding binding, const char *path) {
    Frame *builder = frame_nested(frame, binding.ident->name->text, binding.module->span);
    builder->scope = frame->scope;
    builder->b.func->builds_module = true;
    frame_set_results(builder, IR_ONE_TYPE(IR_ANY));
    ir_return(&builder->b, IR_LIST(lower_named_module(builder, binding, path)));
    return builder;
}

static void evaluate_member(Frame *frame, Members members, Member *member) {
    if (member->state == MEMBER_STARTED)
        diag_error(frame->lowerer->comp, member->binding.module->span,
                   "Cannot safely evaluate the definition of the recursively-defined module %s: "
                   "its cycle has no module with only functions and lazy values",
                   member->binding.ident->name->text);
    if (member->state != MEMBER_WAITING) return;
    member->state = MEMBER_STARTED;
    FOR_INDEX (i, members) {
        Member *other = &members.items[i];
        bool is_needed = !other->cell && map_get(&member->builder->captures->seen, other->local);
        if (is_needed) evaluate_member(frame, members, other);
    }
    member->state = MEMBER_DONE;
    IrValues arguments = frame_finish(member->builder, frame);
    frame->b.span = member->binding.module->span;
    IrValue *module = ir_call(&frame->b, member->builder->b.func, arguments).items[0];
    bind_module_value(frame, member->binding.ident, IR_LIST(module));
    if (member->cell)
        cell_set(frame, member->cell->words.items[0],
                 IR_LIST(module, member->local->words.items[0]));
    else
        member->local->words = local_of(frame, member->binding.ident)->words;
}

void lower_recursive_modules(Frame *frame, const TypedItem *item, const char *path) {
    Members members = {0};
    FOR_EACH (binding, item->recursive_modules)
        VEC_PUSH(frame->lowerer->arena, &members, (Member){.binding = binding});
    FOR_INDEX (i, members) declare_member(frame, item->env, &members.items[i]);
    FOR_INDEX (i, members)
        members.items[i].builder = lift_member(frame, members.items[i].binding, path);
    FOR_INDEX (i, members)
        if (!members.items[i].cell) evaluate_member(frame, members, &members.items[i]);
    FOR_INDEX (i, members) evaluate_member(frame, members, &members.items[i]);
}
