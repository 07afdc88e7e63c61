#include "typing/declare_value.h"
#include "typing/scheme.h"
#include "typing/translate_type.h"
#include "typing/type_kind.h"
#include "typing/zero_alloc_claim.h"

// Beyond this, the first name is of a bytecode stub, which takes an array of its arguments.
enum { MOST_BYTECODE_ARGUMENTS = 5 };

static NativeForm native_form(AstAttributes attributes, NativeForm otherwise) {
    if (ast_find_attribute(attributes, "unboxed")) return NATIVE_UNBOXED;
    return ast_find_attribute(attributes, "untagged") ? NATIVE_UNTAGGED : otherwise;
}

// A type such as float# is passed as it is, so [@unboxed] changes nothing about it.
static PrimitiveSlot declare_slot(Checker *ck, const Env *env, const AstType *written, Type *type,
                                  NativeForm everywhere, bool is_in_c) {
    PrimitiveSlot slot = {native_form(written->attributes, everywhere),
                          ast_find_attribute(written->attributes, "local_opt")};
    if (is_in_c && type_layout(ck, env, type).kind == LAYOUT_ANY)
        diag_error(ck->comp, written->span, "A C function cannot handle values of layout any");
    if (slot.form == NATIVE_VALUE || type_resolve(type)->kind == TYPE_ERROR) return slot;
    if (type_layout(ck, env, type).kind != LAYOUT_VALUE)
        slot.form = NATIVE_VALUE;
    else if (slot.form == NATIVE_UNBOXED && !type_is_boxed_number(ck, env, type))
        diag_error(ck->comp, written->span,
                   "Only float, int32, int64 and nativeint can be unboxed");
    else if (slot.form == NATIVE_UNTAGGED && !type_promises(ck, env, type, KIND_EXTERNAL))
        diag_error(ck->comp, written->span, "Only int and other immediate types can be untagged");
    return slot;
}

// The names may be followed by "noalloc" and "float", as before there were attributes. Returns the
// form that all slots have unless they say otherwise.
static NativeForm read_names(Checker *ck, const AstValueDecl *written, Primitive *primitive) {
    NativeForm form = native_form(written->attributes, NATIVE_VALUE);
    primitive->noalloc = ast_find_attribute(written->attributes, "noalloc");
    FOR_EACH (text, written->primitives) {
        Symbol name = symbol_intern(ck->comp, text);
        if (!primitive->name)
            primitive->name = name;
        else if (symbol_is(name, "noalloc"))
            primitive->noalloc = true;
        else if (primitive->native_name && symbol_is(name, "float"))
            form = NATIVE_UNBOXED;
        else if (!primitive->native_name && name->length)
            primitive->native_name = name;
    }
    return form;
}

static void check_c_function(Checker *ck, const Primitive *primitive, Span span) {
    bool converts = primitive->result.form != NATIVE_VALUE;
    FOR_EACH (slot, primitive->parameters) converts |= slot.form != NATIVE_VALUE;
    if (!primitive->parameters.count)
        diag_error(ck->comp, span, "An external that names a C function must have a function type");
    else if (!primitive->native_name && converts)
        diag_error(ck->comp, span,
                   "An external with [@unboxed] or [@untagged] needs a second name, that of the "
                   "native-code stub");
    else if (!primitive->native_name && primitive->parameters.count > MOST_BYTECODE_ARGUMENTS)
        diag_error(ck->comp, span,
                   "An external with more than %d arguments needs a second name, that of the "
                   "native-code stub",
                   MOST_BYTECODE_ARGUMENTS);
}

// The arity is the number of arrows that are written, whatever abbreviations hide.
static const Primitive *declare_primitive(Checker *ck, const Env *env, const AstValueDecl *written,
                                          Type *type) {
    Primitive *primitive = NEW(ck->arena, Primitive);
    NativeForm everywhere = read_names(ck, written, primitive);
    bool is_in_c = primitive->name->text[0] != '%';
    const AstType *rest = written->type;
    if (rest->kind == AST_TYPE_POLY) rest = rest->poly.body;
    for (; rest->kind == AST_TYPE_ARROW; rest = rest->arrow.result) {
        const Arrow *arrow = &type_resolve(type)->arrow;
        VEC_PUSH(
            ck->arena, &primitive->parameters,
            declare_slot(ck, env, rest->arrow.parameter, arrow->parameter, everywhere, is_in_c));
        type = arrow->result;
    }
    primitive->result = declare_slot(ck, env, rest, type, everywhere, is_in_c);
    if (is_in_c) check_c_function(ck, primitive, written->span);
    return primitive;
}

SigItem declare_value(Checker *ck, const Env *env, const AstValueDecl *written,
                      ModeWords defaults) {
    ValueDecl *value = NEW(ck->arena, ValueDecl);
    value->span = written->span;
    value->zero_alloc = zero_alloc_claim_read(ck, written->attributes);
    value->in_library = ck->unit.is_library;
    value->modality = mode_words_merge(mode_words_read(ck, written->modalities), defaults);
    value->mode = mode_of_words(ck, value->modality);

    // The library's functions take `or_null` values wherever the types that they use allow.
    TypeVarScope *outer = declaration_vars_open(ck, NULL);
    value->type = translate_poly_type(ck, env, written->type, &(Types){0});
    translate_require_kind(ck, env, value->type, KIND_UNKNOWN, written->type->span);
    declaration_vars_close(ck, outer, ck->unit.is_library ? 0 : PROMISES_VALUE);
    type_generalize(ck, value->type);

    if (written->primitives.count)
        value->primitive = declare_primitive(ck, env, written, value->type);
    return (SigItem){SIG_VALUE, .ident = ident_new(ck, written->name.symbol), .span = written->span,
                     .stored_value = value};
}
