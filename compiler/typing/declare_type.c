// A group is declared in three steps. Its types are first bound as abstract ones; their definitions
// are translated beside them; and once these are in place and free of cycles, come the checks that
// look into definitions.
#include "typing/declare_type.h"
#include "typing/declare_constructor.h"
#include "typing/include_type.h"
#include "typing/predef.h"
#include "typing/print_type.h"
#include "typing/private_row.h"
#include "typing/scheme.h"
#include "typing/type_cycles.h"
#include "typing/type_kind.h"
#include "typing/variance.h"

// Higher tags belong to the runtime's own blocks.
enum { MOST_BLOCK_CONSTRUCTORS = 244 };

typedef struct {
    const AstTypeDecl *written;
    TypeDecl *decl;
    TypeVarScope *vars;
    TypeDecl definition; // Its parts already point to `decl`.
} Member;

typedef struct {
    Checker *ck;
    const Env *env; // In which definitions are translated.
    VEC(Member) members;
    Requirements requirements;
} Group;

static Kind written_kind(Checker *ck, const AstTypeDecl *written) {
    bool is_immediate = ast_find_attribute(written->attributes, "immediate") ||
                        ast_find_attribute(written->attributes, "immediate64");
    return kind_read(ck, written->annotation, is_immediate ? KIND_IMMEDIATE : KIND_VALUE);
}

static bool states_kind(const AstTypeDecl *written) {
    return (written->annotation && written->annotation->kind != AST_KIND_DEFAULT) ||
           ast_find_attribute(written->attributes, "immediate");
}

// Leaves the scope of the declaration's variables open.
static TypeDecl *start_declaration(Checker *ck, const Env *env, const AstTypeDecl *written,
                                   Requirements *postponed, TypeVarScope **outer) {
    TypeDecl *decl = NEW(ck->arena, TypeDecl);
    decl->path = path_ident(ck, ident_new(ck, written->name.symbol));
    decl->span = written->span;
    decl->is_private = written->is_private;
    decl->declared_kind = written_kind(ck, written);
    *outer = declaration_vars_open(ck, postponed);
    decl->params = declare_params(ck, env, written->params);
    return decl;
}

static SigItem item_of(const TypeDecl *decl) {
    return (SigItem){SIG_TYPE, .ident = decl->path->ident, .span = decl->span, .type = decl};
}

static void generalize_declaration(Checker *ck, const TypeDecl *decl) {
    FOR_EACH (param, decl->params) type_generalize(ck, param);
    if (decl->manifest) type_generalize(ck, decl->manifest);
    FOR_EACH (field, decl->fields) type_generalize(ck, field->type);
    FOR_EACH (constructor, decl->constructors) constructor_generalize(ck, constructor);
    FOR_EACH (bound, decl->kind_bounds) type_generalize(ck, bound.type);
}

SigItem declare_abstract_type(Checker *ck, const Env *env, const AstTypeDecl *written) {
    TypeVarScope *outer = NULL;
    TypeDecl *decl = start_declaration(ck, env, written, NULL, &outer);
    declaration_vars_close(ck, outer, 0);
    generalize_declaration(ck, decl);
    variances_start(ck, decl, written->params);
    return item_of(decl);
}

static void define_constraints(const Group *group, const AstTypeDecl *written) {
    Checker *ck = group->ck;
    FOR_EACH (constraint, written->constraints) {
        Type *left = translate_type(ck, group->env, constraint.left);
        Type *right = translate_type(ck, group->env, constraint.right);
        if (unify(ck, group->env, left, right, NULL)) continue;
        TypePrinter printer = {.ck = ck};
        const char *first = print_type(&printer, left);
        diag_error(ck->comp, constraint.span,
                   "The constraints are not consistent: the type %s is not compatible with %s",
                   first, print_type(&printer, right));
    }
}

static void define_kind_bounds(const Group *group, const AstKind *kind, TypeDecl *definition) {
    for (; kind && (kind->kind == AST_KIND_WITH || kind->kind == AST_KIND_MOD);
         kind = kind->bounded.base) {
        if (kind->kind == AST_KIND_MOD) continue;
        KindBound bound = {translate_type(group->ck, group->env, kind->bounded.type),
                           mode_words_read(group->ck, kind->bounded.modes)};
        VEC_PUSH(group->ck->arena, &definition->kind_bounds, bound);
    }
}

// Whether the declaration says [@@unboxed], and may.
static bool is_unboxed(Checker *ck, const AstTypeDecl *written, FieldDecls fields) {
    const AstAttribute *attribute = ast_find_attribute(written->attributes, "unboxed");
    if (!attribute) return false;
    if (written->constructors.count <= 1 && fields.count == 1 && !fields.items[0]->is_mutable)
        return true;
    diag_error(ck->comp, attribute->span,
               "This type cannot be unboxed: it must hold exactly one field or argument, which "
               "must be immutable");
    return false;
}

static void define_variant(Group *group, Member *member) {
    Checker *ck = group->ck;
    const AstTypeDecl *written = member->written;
    TypeDecl *definition = &member->definition;
    definition->kind = DECL_VARIANT;
    Map seen = {0};
    ConstructorDecl *constructor = NULL;
    FOR_EACH (source, written->constructors) {
        if (map_get(&seen, source.name.symbol))
            diag_error(ck->comp, source.name.span, "Two constructors are named %s",
                       source.name.symbol->text);
        constructor =
            declare_constructor(ck, group->env, &source, member->decl, NULL, &group->requirements);
        variant_add_constructor(ck, definition, constructor);
        constructor->owner = member->decl;
        map_put(ck->arena, &seen, constructor->name, constructor);
    }
    if (definition->block_count > MOST_BLOCK_CONSTRUCTORS)
        diag_error(ck->comp, written->span,
                   "A type may have at most %d constructors with arguments",
                   MOST_BLOCK_CONSTRUCTORS);
    if (constructor && is_unboxed(ck, written, constructor_fields(constructor)))
        constructor->form = CONSTRUCTOR_UNBOXED;
}

static RecordForm record_form(const Group *group, const AstTypeDecl *written, FieldDecls fields) {
    Checker *ck = group->ck;
    if (written->kind == AST_DECL_UNBOXED_RECORD) {
        FOR_EACH (field, fields)
            if (field->is_mutable)
                diag_error(ck->comp, field->span, "A field of an unboxed record cannot be mutable");
        return RECORD_PRODUCT;
    }
    if (is_unboxed(ck, written, fields)) return RECORD_TRANSPARENT;
    FOR_EACH (field, fields) {
        Type *type = type_expand_private(ck, group->env, field->type);
        if (!type_is(ck, group->env, type, predef_path(ck, PREDEF_FLOAT))) return RECORD_BOXED;
    }
    return RECORD_FLOAT;
}

static void require_bound_in_fields(Checker *ck, Types params, FieldDecls fields) {
    FOR_EACH (field, fields)
        if (!require_bound_variables(ck, params, field->quantified, field->type, field->span))
            field->type = type_error(ck);
}

static void require_closed(Checker *ck, const AstTypeDecl *written, TypeDecl *decl) {
    Type *row = private_row_declared(decl);
    Types hidden = row ? types_of_one(ck, row) : (Types){0};
    if (written->manifest &&
        !require_bound_variables(ck, decl->params, hidden, decl->manifest, written->manifest->span))
        decl->manifest = type_error(ck);
    require_bound_in_fields(ck, decl->params, decl->fields);
    FOR_EACH (constructor, decl->constructors)
        if (!constructor->is_gadt)
            require_bound_in_fields(ck, decl->params, constructor_fields(constructor));
}

static void define_member(Group *group, Member *member) {
    Checker *ck = group->ck;
    const AstTypeDecl *written = member->written;
    TypeDecl *definition = &member->definition;
    *definition = *member->decl;
    define_constraints(group, written);
    define_kind_bounds(group, written->annotation, definition);
    if (written->manifest) definition->manifest = translate_type(ck, group->env, written->manifest);
    switch (written->kind) {
    case AST_DECL_ABSTRACT: break;
    case AST_DECL_VARIANT: define_variant(group, member); break;
    case AST_DECL_RECORD:
    case AST_DECL_UNBOXED_RECORD:
        definition->kind = DECL_RECORD;
        definition->fields = declare_fields(ck, group->env, written->fields, member->decl);
        definition->record_form = record_form(group, written, definition->fields);
        break;
    case AST_DECL_OPEN:
        definition->kind = DECL_OPEN;
        if (!states_kind(written)) definition->declared_kind.promises = PROMISES_BLOCK;
        break;
    }
    require_closed(ck, written, definition);
}

static void start_group(Group *group, const AstTypeGroup *written) {
    Checker *ck = group->ck;
    FOR_EACH (source, written->decls) {
        TypeVarScope *outer = NULL;
        TypeDecl *decl = start_declaration(ck, group->env, source, &group->requirements, &outer);
        VEC_PUSH(ck->arena, &group->members, {source, decl, ck->unit.type_vars, {0}});
        type_vars_close(ck, outer);
        level_leave(ck);
        if (written->recursive) group->env = env_add_type(ck, group->env, decl->path->ident, decl);
    }
}

static void define_group(Group *group) {
    Checker *ck = group->ck;
    TypeVarScope *outer = ck->unit.type_vars;
    FOR_INDEX (i, group->members) {
        level_enter(ck);
        ck->unit.type_vars = group->members.items[i].vars;
        define_member(group, &group->members.items[i]);
        // A re-export takes whatever arguments the original does.
        const AstTypeDecl *written = group->members.items[i].written;
        bool is_reexport = written->manifest && written->kind != AST_DECL_ABSTRACT;
        declaration_vars_close(ck, outer, is_reexport ? 0 : PROMISES_VALUE);
    }
    FOR_EACH (member, group->members) {
        *member.decl = member.definition;
        generalize_declaration(ck, member.decl);
        variances_start(ck, member.decl, member.written->params);
    }
}

void require_same_definition(Checker *ck, const Env *env, const TypeDecl *decl, Span span) {
    if (!decl->manifest || decl->kind == DECL_ABSTRACT) return;
    Type *manifest = type_resolve(decl->manifest);
    if (manifest->kind == TYPE_ERROR) return;
    const char *reason = "It is not a type constructor applied to the same parameters.";
    if (manifest->kind == TYPE_CONSTRUCTOR &&
        type_equal(ck, env, type_tuple(ck, TYPE_TUPLE, manifest->constructor.arguments),
                   type_tuple(ck, TYPE_TUPLE, decl->params)))
        reason =
            definition_mismatch(ck, env, env_find_type(ck, env, manifest->constructor.path), decl);
    if (reason)
        diag_error(ck->comp, span, "This definition does not match that of type %s\n       %s",
                   type_text(ck, manifest), reason);
}

static void require_stated_kind(Checker *ck, const Env *env, const TypeDecl *decl) {
    if (decl->kind == DECL_ABSTRACT && !decl->manifest) return;
    const char *reason = kind_mismatch(ck, env, decl->path, decl);
    if (reason)
        diag_error(ck->comp, decl->span,
                   "This type does not have the kind that it states\n       %s", reason);
}

// If an existential type decides whether the value is a float, an array could mix floats with other
// things. An abstract type may be any of its arguments.
static void require_separable(Checker *ck, const Env *env, const TypeDecl *decl) {
    const ConstructorDecl *only = decl->constructors.count ? decl->constructors.items[0] : NULL;
    if (!only || only->form != CONSTRUCTOR_UNBOXED || !only->is_gadt) return;
    const FieldDecl *field = constructor_fields(only).items[0];
    if (type_promises(ck, env, field->type, KIND_NON_FLOAT)) return;
    Types universal = field->quantified;
    universal.capacity = universal.count; // The push then copies.
    VEC_PUSH(ck->arena, &universal, only->result);
    uint32_t universal_count = type_variables(ck, type_tuple(ck, TYPE_TUPLE, universal)).count;
    VEC_PUSH(ck->arena, &universal, type_representation(ck, env, field->type));
    if (type_variables(ck, type_tuple(ck, TYPE_TUPLE, universal)).count > universal_count)
        diag_error(ck->comp, decl->span,
                   "This type cannot be unboxed: it might hold both floats and other values");
}

static void check_group(Group *group, const Env *env) {
    Checker *ck = group->ck;
    VEC(TypeDecl *) decls = {0};
    FOR_EACH (member, group->members) VEC_PUSH(ck->arena, &decls, member.decl);
    if (!type_cycles_check(ck, env, decls.items, decls.count)) return;
    variances_infer(ck, env, decls.items, decls.count);
    requirements_check(ck, env, group->requirements);
    FOR_EACH (member, group->members) {
        variances_check(ck, member.decl, member.written->params);
        require_same_definition(ck, env, member.decl, member.written->span);
        require_separable(ck, env, member.decl);
        // A product shares nothing, so its whole layout counts towards the limit on types.
        type_layout(ck, env, type_constructor(ck, member.decl->path, member.decl->params));
        if (states_kind(member.written)) require_stated_kind(ck, env, member.decl);
    }
}

Signature declare_types(Checker *ck, const Env *env, const AstTypeGroup *written) {
    Group group = {.ck = ck, .env = env};
    start_group(&group, written);
    define_group(&group);
    Signature items = {0};
    FOR_EACH (member, group.members) {
        SigItem item = item_of(member.decl);
        item.continues_group = items.count;
        VEC_PUSH(ck->arena, &items, item);
    }
    check_group(&group, written->recursive ? group.env : env_add_paths(ck, env, items));
    return items;
}
