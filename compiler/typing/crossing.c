#include "typing/crossing.h"
#include "typing/env.h"
#include "typing/mode_solver.h"
#include "typing/type_kind.h"

enum { CROSSES_DEEP = KIND_CROSSES_PORTABILITY | KIND_CROSSES_CONTENTION };

// The summary of a declaration: it crosses the axes `crossed`, provided that each argument crosses
// those of them that are in its `needs`. Recursive declarations get the greatest fixed point.
struct Crossing {
    const TypeDecl *decl;
    unsigned crossed;
    unsigned *needs;
    bool changed;
};

// The axes on which a modality makes its contents irrelevant.
static unsigned modality_crossing(ModeWords modality) {
    unsigned crossed = 0;
    for (int axis = 0; axis < AXIS_COUNT; axis++)
        if (modality_point(modality, axis) == POINT_COUNT - 1 - mode_axes[axis].neutral)
            crossed |= 1U << axis;
    return crossed;
}

static unsigned crossing_under(CrossingQuery *query, Type *type, ModeWords modality,
                               unsigned wanted) {
    unsigned free = modality_crossing(modality) & wanted;
    return free | type_crossing(query, type, wanted & ~free);
}

static unsigned fields_crossing(CrossingQuery *query, FieldDecls fields, unsigned wanted) {
    FOR_EACH (field, fields) {
        if (field->is_mutable) wanted &= ~KIND_CROSSES_CONTENTION;
        wanted = crossing_under(query, field->type, field->modality, wanted);
    }
    return wanted;
}

static unsigned variant_decl_crossing(CrossingQuery *query, const TypeDecl *decl, unsigned wanted) {
    FOR_EACH (constructor, decl->constructors) {
        const TypeDecl *record = constructor->inline_record;
        query->params = type_resolve(constructor->result)->constructor.arguments;
        if (constructor->form == CONSTRUCTOR_BLOCK) wanted &= CROSSES_DEEP;
        wanted = fields_crossing(query, record ? record->fields : constructor->arguments, wanted);
    }
    return wanted;
}

static unsigned definition_crossing(CrossingQuery *query, const TypeDecl *decl, unsigned wanted) {
    if (decl->manifest) return type_crossing(query, decl->manifest, wanted);
    switch (decl->kind) {
    case DECL_ABSTRACT:
        wanted &= decl->declared_kind.promises;
        FOR_EACH (bound, decl->kind_bounds)
            wanted = crossing_under(query, bound.type, bound.modality, wanted);
        return wanted;
    case DECL_VARIANT: return variant_decl_crossing(query, decl, wanted);
    case DECL_RECORD: {
        bool unboxed =
            decl->record_form == RECORD_TRANSPARENT || decl->record_form == RECORD_PRODUCT;
        return fields_crossing(query, decl->fields, unboxed ? wanted : wanted & CROSSES_DEEP);
    }
    case DECL_OPEN: return 0;
    }
    UNREACHABLE();
}

static void finish_summaries(CrossingQuery *query) {
    CrossingQuery inner = {query->ck, query->env, .assuming = query->assuming,
                           .assumed_summaries = query->assumed_summaries,
                           .unfinished = query->unfinished};
    for (bool changed = true; changed;) {
        changed = false;
        FOR_EACH (summary, inner.unfinished) {
            inner.summary = summary;
            inner.params = summary->decl->params;
            summary->changed = false;
            unsigned crossed = definition_crossing(&inner, summary->decl, summary->crossed);
            changed |= summary->changed || crossed != summary->crossed;
            summary->crossed = crossed;
        }
    }
    query->assumed_summaries = inner.assumed_summaries;
    query->unfinished.count = 0;
}

// Summaries that rest on assumptions are kept apart from those that declarations cache.
static Crossing *known_summary(const CrossingQuery *query, const TypeDecl *decl) {
    if (query->assuming) return map_get(&query->assumed_summaries, decl);
    return decl->crossing && decl->crossing->decl == decl ? decl->crossing : NULL;
}

static const Crossing *summary_of(CrossingQuery *query, const TypeDecl *decl) {
    Crossing *summary = known_summary(query, decl);
    if (summary) return summary;
    Arena *arena = query->ck->arena;
    summary = NEW(arena, Crossing);
    *summary =
        (Crossing){decl, PROMISES_CROSSING, NEW_ARRAY(arena, unsigned, decl->params.count), false};
    if (query->assuming)
        map_put(arena, &query->assumed_summaries, decl, summary);
    else
        ((TypeDecl *)decl)->crossing = summary;
    VEC_PUSH(arena, &query->unfinished, summary);
    if (!query->summary) finish_summaries(query);
    return summary;
}

static unsigned constructor_crossing(CrossingQuery *query, Type *type, unsigned wanted) {
    const TypeDecl *decl = env_find_type(query->ck, query->env, type_path(type));
    // An equation holds only for a while, so it must not reach a summary.
    if (decl->is_local_abstract) {
        unsigned declared = decl->kind_bounds.count ? 0 : wanted & decl->declared_kind.promises;
        if (!decl->manifest || query->summary) return declared;
        return declared | type_crossing(query, decl->manifest, wanted & ~declared);
    }
    const Crossing *summary = summary_of(query, decl);
    wanted &= summary->crossed;
    Types arguments = type->constructor.arguments;
    for (uint32_t i = 0; i < MIN(arguments.count, decl->params.count); i++) {
        unsigned needed = wanted & summary->needs[i];
        wanted &= ~needed | type_crossing(query, arguments.items[i], needed);
    }
    return wanted;
}

static unsigned variable_crossing(CrossingQuery *query, Type *var, unsigned wanted) {
    Crossing *summary = query->summary;
    if (summary) {
        FOR_INDEX (i, query->params) {
            if (type_resolve(query->params.items[i]) != var) continue;
            summary->changed |= (wanted & ~summary->needs[i]) != 0;
            summary->needs[i] |= wanted;
            return wanted;
        }
    }
    if (query->narrows) type_var_narrow(query->ck, var, KIND_OF(LAYOUT_ANY, wanted));
    return wanted & var->var.kind.promises;
}

static unsigned all_crossing(CrossingQuery *query, Types types, unsigned wanted) {
    FOR_EACH (type, types) wanted = type_crossing(query, type, wanted);
    return wanted;
}

static unsigned row_crossing(CrossingQuery *query, Type *variant, unsigned wanted) {
    if (!variant->row.closed) return 0;
    if (row_is_immediate(&variant->row)) return wanted;
    wanted &= CROSSES_DEEP;
    FOR_EACH (open, query->open_variants)
        if (open == variant) return wanted;
    VEC_PUSH(query->ck->arena, &query->open_variants, variant);
    FOR_EACH (tag, variant->row.tags) wanted = all_crossing(query, tag.arguments, wanted);
    query->open_variants.count--;
    return wanted;
}

static unsigned own_crossing(CrossingQuery *query, Type *type, unsigned wanted) {
    switch (type->kind) {
    case TYPE_VAR: return variable_crossing(query, type, wanted);
    case TYPE_ARROW: return wanted & KIND_CROSSES_CONTENTION;
    case TYPE_TUPLE: return all_crossing(query, type->elements, wanted & CROSSES_DEEP);
    case TYPE_UNBOXED_TUPLE: return all_crossing(query, type->elements, wanted);
    case TYPE_CONSTRUCTOR: return constructor_crossing(query, type, wanted);
    case TYPE_VARIANT: return row_crossing(query, type, wanted);
    case TYPE_PACKAGE: return 0;
    case TYPE_LINK:
    case TYPE_ERROR: return wanted;
    }
    UNREACHABLE();
}

static unsigned assumed_crossing(const CrossingQuery *query, Type *type) {
    unsigned assumed = 0;
    FOR_EACH (bound, query->assuming->kind_bounds)
        if (type_equal(query->ck, query->env, bound.type, type))
            assumed |= ~modality_crossing(bound.modality);
    return assumed;
}

unsigned type_crossing(CrossingQuery *query, Type *type, unsigned wanted) {
    if (!wanted) return 0;
    type = type_resolve(type);
    // The answer is the intersection of those for all parts, and this part has had its say.
    if (!query->summary && memo_revisits(query->ck, &query->memo, type, (void *)(uintptr_t)wanted))
        return wanted;
    unsigned assumed = query->assuming ? assumed_crossing(query, type) & wanted : 0;
    return assumed | own_crossing(query, type, wanted & ~assumed);
}
