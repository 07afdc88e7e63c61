// Layouts, and the inference of those that a polymorphic definition leaves open.
#include "typing/checker.h"

static const Layout value_layout = {.kind = LAYOUT_VALUE};

static bool is_shared(Layout layout) {
    return layout.kind == LAYOUT_UNKNOWN && layout.shared;
}

// A cell that holds a plain LAYOUT_UNKNOWN is still undecided.
Layout layout_resolve(Layout layout) {
    while (is_shared(layout) && (layout.shared->kind != LAYOUT_UNKNOWN || layout.shared->shared))
        layout = *layout.shared;
    return layout;
}

static Layout map_factors(Checker *ck, Layout layout, Layout (*map)(Checker *, Layout)) {
    if (layout.kind != LAYOUT_PRODUCT) return layout;
    Layout *factors = NEW_ARRAY(ck->arena, Layout, layout.count);
    for (uint32_t i = 0; i < layout.count; i++) factors[i] = map(ck, layout.factors[i]);
    layout.factors = factors;
    return layout;
}

Layout layout_or_default(Checker *ck, Layout layout) {
    layout = layout_resolve(layout);
    return layout.kind == LAYOUT_UNKNOWN ? value_layout
                                         : map_factors(ck, layout, layout_or_default);
}

Layout layout_share(Checker *ck, Layout layout) {
    if (layout.kind != LAYOUT_UNKNOWN || layout.shared)
        return map_factors(ck, layout, layout_share);
    layout.shared = NEW(ck->arena, Layout);
    layout.shared->kind = LAYOUT_UNKNOWN;
    VEC_PUSH(ck->arena, &ck->unit.layouts, layout);
    return layout;
}

void layouts_settle(Checker *ck) {
    FOR_EACH (layout, ck->unit.layouts) {
        layout = layout_resolve(layout);
        if (is_shared(layout)) *layout.shared = value_layout;
    }
}

bool layout_is_sublayout(Layout specific, Layout general) {
    specific = layout_resolve(specific);
    general = layout_resolve(general);
    if (general.kind == LAYOUT_ANY) return true;
    if (general.kind == LAYOUT_UNKNOWN) return specific.kind != LAYOUT_ANY;
    if (specific.kind != general.kind || specific.count != general.count) return false;
    for (uint32_t i = 0; i < specific.count; i++)
        if (!layout_is_sublayout(specific.factors[i], general.factors[i])) return false;
    return true;
}

static bool mentions(Layout layout, const Layout *cell) {
    layout = layout_resolve(layout);
    for (uint32_t i = 0; i < layout.count; i++)
        if (mentions(layout.factors[i], cell)) return true;
    return is_shared(layout) && layout.shared == cell;
}

static bool decide(Checker *ck, Layout variable, Layout layout) {
    if (mentions(layout, variable.shared)) return layout.kind == LAYOUT_UNKNOWN;
    TRAIL(ck, variable.shared);
    *variable.shared = layout_share(ck, layout);
    return true;
}

static bool says_nothing(Layout layout) {
    return layout.kind == LAYOUT_ANY || (layout.kind == LAYOUT_UNKNOWN && !layout.shared);
}

bool layout_intersect(Checker *ck, Layout a, Layout b, Layout *both) {
    a = layout_resolve(a);
    b = layout_resolve(b);
    if (says_nothing(a) || says_nothing(b)) {
        *both = a.kind == LAYOUT_ANY || !says_nothing(b) ? b : a;
        return true;
    }
    *both = is_shared(b) ? b : a;
    if (is_shared(a) || is_shared(b)) return is_shared(b) ? decide(ck, b, a) : decide(ck, a, b);
    if (a.kind != b.kind || a.count != b.count) return false;
    if (a.kind != LAYOUT_PRODUCT) return true;
    Layout *factors = NEW_ARRAY(ck->arena, Layout, a.count);
    both->factors = factors;
    for (uint32_t i = 0; i < a.count; i++)
        if (!layout_intersect(ck, a.factors[i], b.factors[i], &factors[i])) return false;
    return true;
}
