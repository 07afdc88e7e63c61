#include "typing/predef.h"
#include "typing/declare_constructor.h"

enum { INVARIANT = VARIANCE_POSITIVE | VARIANCE_NEGATIVE };
enum { PROMISES_FLOAT = PROMISES_VALUE | KIND_CROSSES_PORTABILITY | KIND_CROSSES_CONTENTION };

typedef struct {
    const char *name;
    TypeDeclKind kind;
    LayoutKind layout;
    unsigned promises; // Of a type that is not a variant.
    uint32_t arity;
    unsigned variance;
    Kind parameter;
} PredefRow;

#define ABSTRACT(type_name, layout_kind, promise_bits)                                             \
    {type_name, DECL_ABSTRACT, layout_kind, promise_bits, 0, 0, KIND_VALUE}
#define VARIANT(type_name, count, parameter_kind)                                                  \
    {type_name, DECL_VARIANT, LAYOUT_VALUE, 0, count, VARIANCE_POSITIVE, parameter_kind}
#define BLOCK(type_name, decl_kind, count, variance_bits)                                          \
    {type_name, decl_kind, LAYOUT_VALUE, PROMISES_BLOCK, count, variance_bits, KIND_VALUE}

static PredefRow predef_row(PredefType which) {
    const PredefRow rows[PREDEF_TYPE_COUNT] = {
        [PREDEF_INT] = ABSTRACT("int", LAYOUT_VALUE, PROMISES_ALL),
        [PREDEF_CHAR] = ABSTRACT("char", LAYOUT_VALUE, PROMISES_ALL),
        [PREDEF_STRING] = ABSTRACT("string", LAYOUT_VALUE, PROMISES_IMMUTABLE_DATA),
        [PREDEF_BYTES] = ABSTRACT("bytes", LAYOUT_VALUE, PROMISES_MUTABLE_DATA),
        [PREDEF_FLOAT] = ABSTRACT("float", LAYOUT_VALUE, PROMISES_FLOAT),
        [PREDEF_INT32] = ABSTRACT("int32", LAYOUT_VALUE, PROMISES_IMMUTABLE_DATA),
        [PREDEF_INT64] = ABSTRACT("int64", LAYOUT_VALUE, PROMISES_IMMUTABLE_DATA),
        [PREDEF_NATIVEINT] = ABSTRACT("nativeint", LAYOUT_VALUE, PROMISES_IMMUTABLE_DATA),
        [PREDEF_UNBOXED_FLOAT] = ABSTRACT("float#", LAYOUT_FLOAT64, PROMISES_ALL),
        [PREDEF_UNBOXED_INT32] = ABSTRACT("int32#", LAYOUT_BITS32, PROMISES_ALL),
        [PREDEF_UNBOXED_INT64] = ABSTRACT("int64#", LAYOUT_BITS64, PROMISES_ALL),
        [PREDEF_UNBOXED_NATIVEINT] = ABSTRACT("nativeint#", LAYOUT_WORD, PROMISES_ALL),
        [PREDEF_BOOL] = VARIANT("bool", 0, KIND_VALUE),
        [PREDEF_UNIT] = VARIANT("unit", 0, KIND_VALUE),
        [PREDEF_EXN] = BLOCK("exn", DECL_OPEN, 0, 0),
        [PREDEF_FLOATARRAY] = ABSTRACT("floatarray", LAYOUT_VALUE, PROMISES_MUTABLE_DATA),
        [PREDEF_EXTENSION_CONSTRUCTOR] =
            ABSTRACT("extension_constructor", LAYOUT_VALUE, PROMISES_IMMUTABLE_DATA),
        [PREDEF_ARRAY] = {"array", DECL_ABSTRACT, LAYOUT_VALUE, PROMISES_MUTABLE_DATA, 1, INVARIANT,
                          KIND_OF(LAYOUT_ANY, KIND_SEPARABLE)},
        [PREDEF_LIST] = VARIANT("list", 1, KIND_VALUE_OR_NULL),
        [PREDEF_OPTION] = VARIANT("option", 1, KIND_VALUE_OR_NULL),
        [PREDEF_OR_NULL] = VARIANT("or_null", 1, KIND_VALUE),
        [PREDEF_LAZY] = {"lazy_t", DECL_ABSTRACT, LAYOUT_VALUE, PROMISES_BLOCK, 1,
                         VARIANCE_POSITIVE, KIND_VALUE},
        [PREDEF_EFF] = BLOCK("eff", DECL_OPEN, 1, INVARIANT),
        [PREDEF_CONTINUATION] = BLOCK("continuation", DECL_ABSTRACT, 2, INVARIANT),
        [PREDEF_FORMAT6] = {"format6", DECL_ABSTRACT, LAYOUT_VALUE, PROMISES_IMMUTABLE_DATA, 6,
                            INVARIANT, KIND_ANY},
    };
    return rows[which];
}

static const Path *global_path(Checker *ck, Predef *predef, const char *name) {
    Symbol symbol = symbol_of(ck->comp, name);
    Ident *ident = map_get(&predef->idents, symbol);
    if (!ident) {
        ident = ident_new(ck, symbol);
        ident->is_global = true;
        map_put(ck->arena, &predef->idents, symbol, ident);
    }
    return path_ident(ck, ident);
}

static TypeDecl *create_type(Checker *ck, Predef *predef, PredefRow row) {
    TypeDecl *decl = NEW(ck->arena, TypeDecl);
    decl->kind = row.kind;
    decl->path = global_path(ck, predef, row.name);
    decl->declared_kind = KIND_OF(row.layout, row.promises);
    for (uint32_t i = 0; i < row.arity; i++) {
        Type *parameter = type_var(ck, row.parameter);
        parameter->level = LEVEL_GENERIC;
        VEC_PUSH(ck->arena, &decl->params, parameter);
        VEC_PUSH(ck->arena, &decl->variances, row.variance | VARIANCE_INJECTIVE);
    }
    return decl;
}

static void add_argument(Checker *ck, ConstructorDecl *constructor, Type *type) {
    FieldDecl argument = {.type = type, .position = constructor->arguments.count};
    VEC_PUSH(ck->arena, &constructor->arguments, arena_copy(ck->arena, &argument, sizeof argument));
}

static ConstructorDecl *create_constructor(Checker *ck, const TypeDecl *decl, const char *name,
                                           Type *argument) {
    ConstructorDecl *constructor = NEW(ck->arena, ConstructorDecl);
    constructor->name = symbol_of(ck->comp, name);
    constructor->result = type_constructor(ck, decl->path, decl->params);
    if (argument) add_argument(ck, constructor, argument);
    return constructor;
}

static ConstructorDecl *add_constructor(Checker *ck, TypeDecl *decl, const char *name,
                                        Type *argument) {
    ConstructorDecl *constructor = create_constructor(ck, decl, name, argument);
    variant_add_constructor(ck, decl, constructor);
    return constructor;
}

static void define_variants(Checker *ck, TypeDecl **decls) {
    add_constructor(ck, decls[PREDEF_BOOL], "false", NULL);
    add_constructor(ck, decls[PREDEF_BOOL], "true", NULL);
    add_constructor(ck, decls[PREDEF_UNIT], "()", NULL);

    TypeDecl *option = decls[PREDEF_OPTION];
    add_constructor(ck, option, "None", NULL);
    add_constructor(ck, option, "Some", option->params.items[0]);

    TypeDecl *list = decls[PREDEF_LIST];
    add_constructor(ck, list, "[]", NULL);
    ConstructorDecl *cons = add_constructor(ck, list, "::", list->params.items[0]);
    add_argument(ck, cons, cons->result);

    TypeDecl *or_null = decls[PREDEF_OR_NULL];
    add_constructor(ck, or_null, "Null", NULL)->form = CONSTRUCTOR_NULL;
    add_constructor(ck, or_null, "This", or_null->params.items[0])->form = CONSTRUCTOR_UNBOXED;
}

static void add_exception(Checker *ck, Predef *predef, const char *name, Type *argument) {
    ConstructorDecl *exception = create_constructor(ck, predef->decls[PREDEF_EXN], name, argument);
    exception->form = CONSTRUCTOR_EXTENSION;
    exception->extension = global_path(ck, predef, name);
    SigItem item = {
        .kind = SIG_EXTENSION, .ident = exception->extension->ident, .extension = exception};
    predef->env = env_add_item(ck, predef->env, &item);
}

static void define_exceptions(Checker *ck, Predef *predef) {
    static const char *const constant[] = {"Out_of_memory",    "End_of_file",    "Not_found",
                                           "Division_by_zero", "Stack_overflow", "Sys_blocked_io"};
    static const char *const with_message[] = {"Sys_error", "Failure", "Invalid_argument"};
    static const char *const with_place[] = {"Match_failure", "Assert_failure",
                                             "Undefined_recursive_module"};
    Type *string = predef->types[PREDEF_STRING], *integer = predef->types[PREDEF_INT];
    Types place = {0};
    for (int i = 0; i < 3; i++) VEC_PUSH(ck->arena, &place, i == 0 ? string : integer);

    for (size_t i = 0; i < COUNT_OF(constant); i++) add_exception(ck, predef, constant[i], NULL);
    for (size_t i = 0; i < COUNT_OF(with_message); i++)
        add_exception(ck, predef, with_message[i], string);
    for (size_t i = 0; i < COUNT_OF(with_place); i++)
        add_exception(ck, predef, with_place[i], type_tuple(ck, TYPE_TUPLE, place));
}

void predef_create(Checker *ck, const Predef *model) {
    Predef *predef = NEW(ck->arena, Predef);
    if (model) predef->idents = model->idents;
    ck->predef = predef;
    TypeDecl *decls[PREDEF_TYPE_COUNT];
    for (PredefType which = 0; which < PREDEF_TYPE_COUNT; which++) {
        TypeDecl *decl = create_type(ck, predef, predef_row(which));
        predef->decls[which] = decls[which] = decl;
        predef->paths[which] = decl->path;
        if (!decl->params.count)
            predef->types[which] = type_constructor(ck, decl->path, (Types){0});
    }
    define_variants(ck, decls);
    TypeDecl *array = decls[PREDEF_ARRAY];
    VEC_PUSH(ck->arena, &array->kind_bounds, {.type = array->params.items[0]});
    decls[PREDEF_CONTINUATION]->variances.items[0] &= ~VARIANCE_POSITIVE;
    decls[PREDEF_CONTINUATION]->variances.items[1] &= ~VARIANCE_NEGATIVE;

    predef->env = env_empty(ck);
    for (PredefType which = 0; which < PREDEF_TYPE_COUNT; which++)
        predef->env = env_add_type(ck, predef->env, decls[which]->path->ident, decls[which]);
    define_exceptions(ck, predef);
}
