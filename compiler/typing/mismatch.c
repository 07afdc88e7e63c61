// Puts the reason for a failed unification into words.
#include "typing/mode_error.h"
#include "typing/print_type.h"
#include "typing/scheme.h"
#include "typing/type_kind.h"

static void explain_layout(const char *name, Layout actual, Layout wanted, Text *out) {
    text_printf(out, "The layout of %s ", name);
    if (actual.kind == LAYOUT_ANY) {
        text_add(out, "is any, so its values cannot be handled");
    } else if (layout_is_sublayout(actual, wanted)) {
        text_add(out, "would have to contain itself");
    } else {
        text_add(out, "is ");
        layout_print(actual, out);
        text_add(out, ", but it must be ");
        layout_print(wanted, out);
        if (wanted.kind == LAYOUT_UNKNOWN)
            text_add(out, ": a function is compiled once, and another use of it has decided that");
    }
}

static void explain_kind(TypePrinter *printer, const Env *env, const Mismatch *why, Text *out) {
    Checker *ck = printer->ck;
    Kind actual = {type_layout(ck, env, why->actual),
                   type_promises(ck, env, why->actual, PROMISES_ALL)};
    const char *name = print_type(printer, why->actual);
    unsigned missing = why->wanted.promises & ~actual.promises;
    if (!missing || !layout_is_sublayout(actual.layout, why->wanted.layout)) {
        explain_layout(name, actual.layout, why->wanted.layout, out);
        return;
    }
    text_printf(out, "The kind of %s is ", name);
    kind_print(actual, out);
    text_add(out, ", but it must be a subkind of ");
    kind_print(why->wanted, out);
    if (missing & KIND_NON_NULL)
        text_add(out, ": its values may already be Null");
    else if (missing & KIND_SEPARABLE)
        text_add(out, ": arrays store floats flat, so their elements are all floats or none is");
}

static void explain_mode(const Mismatch *why, Text *out) {
    const ModeConflict *conflict = &why->conflict;
    text_printf(out, "%s %s where %s is expected",
                why->actual ? "The modes of the functions differ: a value would be"
                            : "The value is",
                mode_point_name(conflict->axis, conflict->actual),
                mode_allowed_name(conflict->axis, conflict->allowed));
}

static void explain_tag(TypePrinter *printer, const Mismatch *why, Text *out) {
    const Type *variant = type_resolve(why->actual);
    const Tag *homonym =
        variant->kind == TYPE_VARIANT ? row_find_homonym(&variant->row, why->tag) : NULL;
    if (homonym)
        text_printf(out, "The tags `%s and `%s have the same hash value; rename one of them",
                    homonym->name->text, why->tag->text);
    else if (variant->kind == TYPE_VARIANT && row_find(&variant->row, why->tag))
        text_printf(out, "The types for the tag `%s are incompatible", why->tag->text);
    else
        text_printf(out, "The type %s does not allow the tag `%s", print_type(printer, why->actual),
                    why->tag->text);
}

static void explain_escape(TypePrinter *printer, Type *type, Text *out) {
    if (type_is_rigid(type))
        text_printf(out,
                    "The universal variable %s would escape its scope, so the type is less general",
                    print_type(printer, type));
    else
        text_printf(out, "The type constructor %s would escape its scope",
                    path_text(printer->ck, type_path(type)));
}

static void explain_pair(TypePrinter *printer, const char *relation, const Mismatch *why,
                         Text *out) {
    text_printf(out, "Type %s %s ", print_type(printer, why->actual), relation);
    text_add(out, print_type(printer, why->expected));
}

static Type *rigid_side(const Mismatch *why) {
    if (type_is_rigid(type_resolve(why->actual))) return why->actual;
    return type_is_rigid(type_resolve(why->expected)) ? why->expected : NULL;
}

static void explain_types(TypePrinter *printer, const Mismatch *why, Text *out) {
    Type *rigid = rigid_side(why);
    if (rigid)
        text_printf(out, "The type is less general than required: %s must remain polymorphic",
                    print_type(printer, rigid));
    else
        explain_pair(printer, "is not compatible with type", why, out);
}

const char *mismatch_explain(Checker *ck, const Env *env, const Mismatch *why, Type *actual,
                             Type *expected) {
    TypePrinter printer = {.ck = ck};
    if (actual && expected) {
        if (why->kind == MISMATCH_TYPES && type_resolve(why->actual) == type_resolve(actual) &&
            !rigid_side(why))
            return "";
        // The variables get the names that they have in the message that this one ends.
        print_type(&printer, actual);
        print_type(&printer, expected);
    }
    Text out = {.arena = ck->arena};
    text_add(&out, "\n");
    switch (why->kind) {
    case MISMATCH_TYPES: explain_types(&printer, why, &out); break;
    case MISMATCH_OCCURS: explain_pair(&printer, "occurs inside", why, &out); break;
    case MISMATCH_ESCAPE: explain_escape(&printer, why->actual, &out); break;
    case MISMATCH_KIND: explain_kind(&printer, env, why, &out); break;
    case MISMATCH_MODE: explain_mode(why, &out); break;
    case MISMATCH_TAG: explain_tag(&printer, why, &out); break;
    }
    return text_string(&out);
}

void mismatch_add_notes(Checker *ck, Diag *diag, const Mismatch *why) {
    if (why->kind == MISMATCH_MODE) mode_error_add_notes(ck, diag, &why->conflict);
}
