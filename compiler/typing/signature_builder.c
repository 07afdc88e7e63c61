#include "typing/signature_builder.h"
#include "typing/eliminate.h"
#include "typing/env.h"
#include "typing/subst.h"

typedef struct {
    const Ident *ident;
    bool may_be_shadowed;
} Definition;

static void hide(SignatureBuilder *builder, const Ident *ident) {
    map_put(builder->ck->arena, &builder->hidden, ident, (void *)ident);
}

void builder_record(SignatureBuilder *builder, SigItem item, Origin origin, Span span) {
    Checker *ck = builder->ck;
    VEC_PUSH(ck->arena, &builder->items, item);
    if (origin == ORIGIN_HIDDEN || symbol_is(item.ident->name, "_")) {
        hide(builder, item.ident);
        return;
    }
    const void *key = name_key(sig_item_namespace(&item), item.ident->name);
    Definition *latest = map_get(&builder->latest, key);
    if (latest) {
        hide(builder, latest->ident);
        if (!latest->may_be_shadowed)
            diag_error(ck->comp, span,
                       "Multiple definition of the %s name %s\n"
                       "       Names must be unique in a given structure or signature.",
                       sig_item_noun(&item), item.ident->name->text);
    } else {
        latest = NEW(ck->arena, Definition);
        map_put(ck->arena, &builder->latest, key, latest);
    }
    *latest = (Definition){item.ident, item.kind == SIG_VALUE || origin == ORIGIN_INCLUDED};
}

void builder_add(SignatureBuilder *builder, SigItem item, Origin origin) {
    builder_add_all(builder, (Signature){&item, 1, 1}, origin);
}

void builder_add_all(SignatureBuilder *builder, Signature items, Origin origin) {
    FOR_EACH (item, items) builder_record(builder, item, origin, item.span);
    builder->env = env_add_signature(builder->ck, builder->env, items);
}

void builder_add_extensions(SignatureBuilder *builder, ExtensionBindings extensions) {
    FOR_EACH (binding, extensions) {
        SigItem item = {SIG_EXTENSION, .ident = binding.ident, .span = binding.decl->span,
                        .extension = binding.decl};
        builder_add(builder, item, ORIGIN_DEFINED);
    }
}

Signature builder_include(SignatureBuilder *builder, const ModuleType *type, Origin origin,
                          Span span) {
    Checker *ck = builder->ck;
    type = module_type_expand(ck, builder->env, type);
    if (type->kind != MODULE_TYPE_SIGNATURE) {
        if (type->kind != MODULE_TYPE_ERROR)
            diag_error(ck->comp, span, "This is %s, so it has no components",
                       type->kind == MODULE_TYPE_FUNCTOR ? "a functor" : "abstract");
        builder->env = env_mark_incomplete(ck, builder->env);
        builder->is_incomplete = true;
        return (Signature){0};
    }
    Signature items = subst_signature(&(Subst){.ck = ck}, type->signature);
    FOR_EACH (item, items) builder_record(builder, item, origin, span);
    builder->env = env_add_signature(ck, builder->env, items);
    return items;
}

const ModuleType *builder_finish(SignatureBuilder *builder) {
    Checker *ck = builder->ck;
    if (builder->is_incomplete || ck->unit.work.is_exceeded) return module_type_error();
    if (!builder->hidden.count) return module_type_signature(ck, builder->items);
    Elimination elimination = {.ck = ck};
    Signature visible = {0};
    FOR_EACH (item, builder->items) {
        if (!map_get(&builder->hidden, item.ident))
            VEC_PUSH(ck->arena, &visible, item);
        else if (item.kind != SIG_VALUE && item.kind != SIG_EXTENSION)
            elimination_add(&elimination, item.ident);
    }
    if (elimination.idents.count)
        visible = eliminate_in_signature(&elimination, builder->env, visible);
    if (!elimination.stuck) return module_type_signature(ck, visible);
    elimination_report(&elimination, elimination.needed_by->span, "is shadowed or hidden here");
    return module_type_error();
}
