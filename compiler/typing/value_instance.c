#include "typing/value_instance.h"
#include "typing/mode_solver.h"
#include "typing/scheme.h"

static const char *const projections[] = {
    "%field0",         "%field1",           "%field0_immut", "%field1_immut",
    "%array_safe_get", "%array_unsafe_get", "%identity",     "%opaque",
};

bool primitive_is_projection(const Primitive *primitive) {
    for (size_t i = 0; i < COUNT_OF(projections); i++)
        if (symbol_is(primitive->name, projections[i])) return true;
    return false;
}

bool value_is_primitive(const ValueDecl *decl, const char *name) {
    return decl->primitive && symbol_is(decl->primitive->name, name);
}

// A mode variable above `mode`, or below it. Both include legacy whenever it would do.
static Mode *relax(Checker *ck, Mode *mode, bool upward) {
    if (mode == ck->legacy_mode) return mode;
    Mode *relaxed = mode_fresh(ck);
    mode_submode(ck, upward ? mode : relaxed, upward ? relaxed : mode, (Reason){0}, NULL);
    return relaxed;
}

static Type *loosen(Checker *ck, Type *type, bool upward, uint32_t *arrows) {
    type = type_resolve(type);
    if (type->kind != TYPE_ARROW || ++*arrows > MOST_FLEXIBLE_ARROWS) return type;
    Arrow old = type->arrow;
    Type *parameter = loosen(ck, old.parameter, !upward, arrows);
    Arrow new = {old.label, parameter, loosen(ck, old.result, upward, arrows),
                 relax(ck, old.parameter_mode, !upward), relax(ck, old.result_mode, upward)};
    bool same = new.parameter == type_resolve(old.parameter) &&
                new.result == type_resolve(old.result) &&
                new.parameter_mode == old.parameter_mode &&new.result_mode == old.result_mode;
    return same ? type : type_arrow(ck, new);
}

Type *type_loosen(Checker *ck, Type *type, bool upward) {
    return loosen(ck, type, upward, &(uint32_t){0});
}

// A walk along the arrows of one instance.
typedef struct {
    Checker *ck;
    const Primitive *primitive; // May be NULL.
    bool is_projection;
    Mode *common;    // The locality of the places marked [@local_opt].
    Mode *projected; // The mode of a projection's first argument.
    Mode *held;      // The locality of the arguments so far, if one of them may be local.
} Spine;

static void tie(const Spine *spine, Mode *from, Mode *to, Axis axis) {
    mode_constrain(spine->ck, &from->axes[axis], map_coarsen_on(axis), &to->axes[axis], (Reason){0},
                   NULL);
}

static Mode *common_mode(Spine *spine) {
    if (!spine->common) spine->common = mode_fresh(spine->ck);
    return spine->common;
}

// Reading from a reference or an array needs shared access; the other projections need none.
static void limit_projected(const Spine *spine, const Arrow *arrow) {
    bool reads = type_resolve(arrow->parameter)->kind == TYPE_CONSTRUCTOR &&
                 !symbol_is(spine->primitive->name, "%identity");
    if (reads)
        mode_at_most(spine->ck, &spine->projected->axes[AXIS_CONTENTION], map_same, MODE_SHARED,
                     (Reason){.kind = REASON_READ}, NULL);
}

static Mode *parameter_mode(Spine *spine, const Arrow *arrow, uint32_t position) {
    bool local_opt = spine->primitive && spine->primitive->parameters.items[position].local_opt;
    bool projected = spine->is_projection && position == 0;
    Mode *declared = arrow->parameter_mode;
    if (!local_opt && !projected && declared->axes[AXIS_LOCALITY].upper == MODE_GLOBAL)
        return declared;
    Mode *mode = mode_fresh(spine->ck);
    tie(spine, mode, local_opt ? common_mode(spine) : declared, AXIS_LOCALITY);
    if (projected) {
        spine->projected = mode;
        limit_projected(spine, arrow);
    } else {
        tie(spine, mode, declared, AXIS_PORTABILITY);
        tie(spine, mode, declared, AXIS_CONTENTION);
    }
    return mode;
}

// A partial application is local only if one of its arguments is.
static Mode *partial_mode(Spine *spine, const Arrow *arrow, Mode *parameter) {
    if (!spine->held && parameter == arrow->parameter_mode) return arrow->result_mode;
    Mode *mode = mode_fresh(spine->ck);
    tie(spine, parameter, mode, AXIS_LOCALITY);
    if (spine->held) tie(spine, spine->held, mode, AXIS_LOCALITY);
    tie(spine, arrow->result_mode, mode, AXIS_PORTABILITY);
    tie(spine, arrow->result_mode, mode, AXIS_CONTENTION);
    spine->held = mode;
    return mode;
}

static Mode *final_mode(Spine *spine, Mode *declared) {
    bool local_opt = spine->primitive && spine->primitive->result.local_opt;
    if (!local_opt && !spine->projected) return declared;
    Mode *mode = mode_fresh(spine->ck);
    tie(spine, local_opt ? common_mode(spine) : declared, mode, AXIS_LOCALITY);
    tie(spine, spine->projected ? spine->projected : declared, mode, AXIS_PORTABILITY);
    tie(spine, spine->projected ? spine->projected : declared, mode, AXIS_CONTENTION);
    return mode;
}

static Type *adapt_arrows(Spine *spine, Type *type, uint32_t position) {
    const Arrow *old = &type->arrow;
    Arrow new = *old;
    Type *result = type_resolve(old->result);
    bool is_last = result->kind != TYPE_ARROW ||
                   (spine->primitive && position + 1 == spine->primitive->parameters.count);
    new.parameter = type_loosen(spine->ck, old->parameter, false);
    new.parameter_mode = parameter_mode(spine, old, position);
    new.result_mode = is_last ? final_mode(spine, old->result_mode)
                              : partial_mode(spine, old, new.parameter_mode);
    new.result = is_last ? result : adapt_arrows(spine, result, position + 1);
    bool same = new.parameter_mode == old->parameter_mode &&new.result_mode ==
                    old->result_mode &&new.parameter == type_resolve(old->parameter) &&
                new.result == result;
    return same ? type : type_arrow(spine->ck, new);
}

Type *value_instance(Checker *ck, const ValueDecl *decl) {
    Type *type = type_resolve(type_instance(ck, decl->type));
    const Primitive *primitive = decl->primitive;
    bool adapts = primitive ? primitive->parameters.count > 0 : decl->in_library;
    if (!adapts || type->kind != TYPE_ARROW) return type;
    Spine spine = {ck, primitive, .is_projection = primitive && primitive_is_projection(primitive)};
    return adapt_arrows(&spine, type, 0);
}
