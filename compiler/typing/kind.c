#include "typing/checker.h"
#include "typing/mode_solver.h"

typedef struct {
    const char *name;
    LayoutKind layout;
    unsigned promises;
} NamedKind;

// For each layout, later rows promise more.
static const NamedKind named_kinds[] = {
    {"value_or_null", LAYOUT_VALUE, 0},
    {"value", LAYOUT_VALUE, PROMISES_VALUE},
    {"mutable_data", LAYOUT_VALUE, PROMISES_MUTABLE_DATA},
    {"sync_data", LAYOUT_VALUE, PROMISES_IMMUTABLE_DATA},
    {"immutable_data", LAYOUT_VALUE, PROMISES_IMMUTABLE_DATA},
    {"immediate_or_null", LAYOUT_VALUE, PROMISES_ALL & ~KIND_NON_NULL},
    {"immediate64", LAYOUT_VALUE, PROMISES_ALL},
    {"immediate", LAYOUT_VALUE, PROMISES_ALL},
    {"float64", LAYOUT_FLOAT64, PROMISES_BLOCK},
    {"bits64", LAYOUT_BITS64, PROMISES_BLOCK},
    {"bits32", LAYOUT_BITS32, PROMISES_BLOCK},
    {"word", LAYOUT_WORD, PROMISES_BLOCK},
    {"any", LAYOUT_ANY, 0},
    {"any_non_null", LAYOUT_ANY, PROMISES_VALUE},
};

static const char *const unsupported_kinds[] = {
    "void", "float32", "bits8", "bits16", "vec128", "vec256", "vec512", "untagged_immediate"};

// The words after `mod`.
static const struct {
    const char *name;
    unsigned promises;
} modifiers[] = {
    {"global", KIND_CROSSES_LOCALITY},
    {"portable", KIND_CROSSES_PORTABILITY},
    {"contended", KIND_CROSSES_CONTENTION},
    {"non_null", KIND_NON_NULL},
    {"separable", KIND_SEPARABLE},
    {"non_float", KIND_NON_FLOAT | KIND_SEPARABLE},
    {"external_", KIND_EXTERNAL},
    {"external64", KIND_EXTERNAL},
    {"everything", PROMISES_CROSSING | KIND_EXTERNAL},
    {"maybe_null", 0},
    {"maybe_separable", 0},
    {"internal", 0},
};

static Kind read_name(Checker *ck, Symbol name, Span span) {
    for (size_t i = 0; i < COUNT_OF(named_kinds); i++) {
        if (!symbol_is(name, named_kinds[i].name)) continue;
        if (named_kinds[i].layout == LAYOUT_ANY && !ck->unit.is_library) ck->saw_layout_any = true;
        return KIND_OF(named_kinds[i].layout, named_kinds[i].promises);
    }
    for (size_t i = 0; i < COUNT_OF(unsupported_kinds); i++) {
        if (!symbol_is(name, unsupported_kinds[i])) continue;
        diag_error(ck->comp, span, "The layout %s is not supported", name->text);
        return KIND_ANY;
    }
    diag_error(ck->comp, span, "Unknown kind %s", name->text);
    return KIND_ANY;
}

static unsigned read_modifier(Checker *ck, AstName word) {
    for (size_t i = 0; i < COUNT_OF(modifiers); i++)
        if (symbol_is(word.symbol, modifiers[i].name)) return modifiers[i].promises;
    Axis axis;
    Point point;
    if (!mode_word_find(word.symbol, &axis, &point) && !mode_word_is_foreign(word.symbol))
        diag_error(ck->comp, word.span, "Unrecognized kind modifier %s", word.symbol->text);
    return 0;
}

static Kind read_product(Checker *ck, const AstKind *annotation) {
    Layout *factors = NEW_ARRAY(ck->arena, Layout, annotation->factors.count);
    Kind product = {{LAYOUT_PRODUCT, annotation->factors.count, .factors = factors}, PROMISES_ALL};
    FOR_INDEX (i, annotation->factors) {
        Kind factor = kind_read(ck, annotation->factors.items[i], KIND_VALUE);
        factors[i] = factor.layout;
        product.promises &= factor.promises;
    }
    return product;
}

Kind kind_read(Checker *ck, const AstKind *annotation, Kind otherwise) {
    if (!annotation) return otherwise;
    switch (annotation->kind) {
    case AST_KIND_DEFAULT: return otherwise;
    case AST_KIND_NAME: return read_name(ck, annotation->name, annotation->span);
    case AST_KIND_PRODUCT: return read_product(ck, annotation);
    case AST_KIND_WITH: return kind_read(ck, annotation->bounded.base, otherwise);
    case AST_KIND_MOD: {
        Kind kind = kind_read(ck, annotation->bounded.base, otherwise);
        FOR_EACH (word, annotation->bounded.modes) kind.promises |= read_modifier(ck, word);
        return kind;
    }
    }
    UNREACHABLE();
}

// The named kind of that layout that promises the most, but no more than `promises`.
static const NamedKind *nearest_named(LayoutKind layout, unsigned promises) {
    if (layout == LAYOUT_UNKNOWN) layout = LAYOUT_ANY;
    const NamedKind *nearest = NULL;
    for (size_t i = 0; i < COUNT_OF(named_kinds); i++)
        if (named_kinds[i].layout == layout && (!nearest || !(named_kinds[i].promises & ~promises)))
            nearest = &named_kinds[i];
    return nearest;
}

void layout_print(Layout layout, Text *out) {
    layout = layout_resolve(layout);
    if (layout.kind != LAYOUT_PRODUCT) {
        unsigned usual = layout.kind == LAYOUT_VALUE ? PROMISES_VALUE : 0;
        text_add(out, nearest_named(layout.kind, usual)->name);
        return;
    }
    for (uint32_t i = 0; i < layout.count; i++) {
        bool nested = layout_resolve(layout.factors[i]).kind == LAYOUT_PRODUCT;
        text_printf(out, "%s%s", i ? " & " : "", nested ? "(" : "");
        layout_print(layout.factors[i], out);
        if (nested) text_add(out, ")");
    }
}

void kind_print(Kind kind, Text *out) {
    unsigned told = PROMISES_BLOCK;
    kind.layout = layout_resolve(kind.layout);
    if (kind.layout.kind == LAYOUT_PRODUCT) {
        layout_print(kind.layout, out);
    } else {
        const NamedKind *named = nearest_named(kind.layout.kind, kind.promises);
        text_add(out, named->name);
        told = named->promises;
    }
    const char *separator = " mod ";
    for (size_t i = 0; i < COUNT_OF(modifiers); i++) {
        unsigned promises = modifiers[i].promises;
        if ((promises & ~kind.promises) || !(promises & ~told)) continue;
        text_printf(out, "%s%s", separator, modifiers[i].name);
        told |= promises;
        separator = " ";
    }
}

bool kind_is_subkind(Kind specific, Kind general) {
    return !(general.promises & ~specific.promises) &&
           layout_is_sublayout(specific.layout, general.layout);
}
