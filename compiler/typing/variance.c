// Variances are the least solution of what definitions demand, found by iteration. A parameter
// starts from nothing if the definition is all there is to the type, and otherwise from its
// annotation, since an abstract, private or indexed type may do anything that this allows.
#include "typing/variance.h"
#include "typing/declare_constructor.h"
#include "typing/env.h"

enum {
    INVARIANT = VARIANCE_POSITIVE | VARIANCE_NEGATIVE,
    COVARIANT = VARIANCE_POSITIVE | VARIANCE_INJECTIVE,
};

// For each node of some types, the union of the variances of its occurrences.
typedef struct {
    Checker *ck;
    const Env *env;
    Map found;
    unsigned position; // Of the node whose children are being visited.
} Occurrences;

static unsigned flip(unsigned variance) {
    unsigned sign = variance & INVARIANT;
    return sign == 0 || sign == INVARIANT ? variance : variance ^ INVARIANT;
}

// The variance of a position of variance `inner` inside one of variance `outer`.
static unsigned compose(unsigned outer, unsigned inner) {
    unsigned sign =
        (inner & VARIANCE_POSITIVE ? outer : 0) | (inner & VARIANCE_NEGATIVE ? flip(outer) : 0);
    return (sign & INVARIANT) | (outer & inner & VARIANCE_INJECTIVE);
}

static unsigned variance_found(const Occurrences *occurrences, Type *type) {
    const unsigned *found = map_get(&occurrences->found, type_resolve(type));
    return found ? *found : 0;
}

static void visit(Occurrences *occurrences, Type *type, unsigned position);

static bool visit_child(void *context, Type *child) {
    Occurrences *occurrences = context;
    unsigned position = occurrences->position;
    visit(occurrences, child, position);
    occurrences->position = position;
    return true;
}

static void visit(Occurrences *occurrences, Type *type, unsigned position) {
    Checker *ck = occurrences->ck;
    type = type_resolve(type);
    unsigned known = variance_found(occurrences, type), joined = known | position;
    if (joined == known) return;
    map_put(ck->arena, &occurrences->found, type, arena_copy(ck->arena, &joined, sizeof joined));
    if (type->kind == TYPE_ARROW) {
        visit(occurrences, type->arrow.parameter, flip(position));
        visit(occurrences, type->arrow.result, position);
    } else if (type->kind == TYPE_CONSTRUCTOR && type->constructor.arguments.count) {
        const TypeDecl *decl = env_find_type(ck, occurrences->env, type->constructor.path);
        FOR_INDEX (i, decl->variances)
            visit(occurrences, type->constructor.arguments.items[i],
                  compose(position, decl->variances.items[i]));
    } else {
        occurrences->position = type->kind == TYPE_PACKAGE ? position | INVARIANT : position;
        type_all_children(type, visit_child, occurrences);
    }
}

static void visit_fields(Occurrences *occurrences, FieldDecls fields) {
    FOR_EACH (field, fields)
        visit(occurrences, field->type, field->is_mutable ? COVARIANT | INVARIANT : COVARIANT);
}

// A constrained parameter stands for the variables inside it, so it is left invariant.
static unsigned variance_of(const Occurrences *occurrences, Type *param) {
    bool is_variable = type_resolve(param)->kind == TYPE_VAR;
    return is_variable ? variance_found(occurrences, param) : INVARIANT | VARIANCE_INJECTIVE;
}

// An index that is not a variable of its own is fixed by matching, whatever the arguments hold.
static void add_constructor_variances(Checker *ck, const Env *env,
                                      const ConstructorDecl *constructor, unsigned *variances) {
    Occurrences occurrences = {.ck = ck, .env = env};
    visit_fields(&occurrences, constructor_fields(constructor));
    Types indices = type_resolve(constructor->result)->constructor.arguments;
    FOR_INDEX (i, indices) {
        Occurrences others = {.ck = ck, .env = env};
        FOR_INDEX (j, indices)
            if (j != i) visit(&others, indices.items[j], COVARIANT);
        bool is_repeated = variance_found(&others, indices.items[i]);
        variances[i] |= is_repeated ? INVARIANT : variance_of(&occurrences, indices.items[i]);
    }
}

// What the definition demands of each parameter, given the variances known so far.
static unsigned *demanded_variances(Checker *ck, const Env *env, const TypeDecl *decl) {
    unsigned *variances = NEW_ARRAY(ck->arena, unsigned, decl->params.count);
    Occurrences occurrences = {.ck = ck, .env = env};
    if (decl->manifest) visit(&occurrences, decl->manifest, COVARIANT);
    visit_fields(&occurrences, decl->fields);
    FOR_EACH (constructor, decl->constructors) {
        if (constructor->is_gadt)
            add_constructor_variances(ck, env, constructor, variances);
        else
            visit_fields(&occurrences, constructor_fields(constructor));
    }
    FOR_INDEX (i, decl->params) variances[i] |= variance_of(&occurrences, decl->params.items[i]);
    return variances;
}

static unsigned annotated_variance(AstTypeParam param) {
    unsigned injective = param.injective ? VARIANCE_INJECTIVE : 0;
    switch (param.variance) {
    case AST_VARIANCE_NONE: return INVARIANT | injective;
    case AST_VARIANCE_PLUS: return VARIANCE_POSITIVE | injective;
    case AST_VARIANCE_MINUS: return VARIANCE_NEGATIVE | injective;
    }
    UNREACHABLE();
}

static bool has_definition(const TypeDecl *decl) {
    return decl->manifest || decl->kind == DECL_VARIANT || decl->kind == DECL_RECORD;
}

static bool is_indexed(const TypeDecl *decl) {
    FOR_EACH (constructor, decl->constructors)
        if (constructor->is_gadt) return true;
    return false;
}

void variances_start(Checker *ck, TypeDecl *decl, AstTypeParams written) {
    bool is_opaque = !has_definition(decl) || decl->is_private || is_indexed(decl);
    FOR_EACH (param, written) {
        unsigned variance = is_opaque ? annotated_variance(param) : 0;
        if (decl->kind != DECL_ABSTRACT) variance |= VARIANCE_INJECTIVE;
        VEC_PUSH(ck->arena, &decl->variances, variance);
    }
}

// Passes alternate in direction, so that a chain settles in two whichever way it is written.
void variances_infer(Checker *ck, const Env *env, TypeDecl *const *decls, uint32_t count) {
    for (bool changed = true, forwards = true; changed; forwards = !forwards) {
        changed = false;
        for (uint32_t i = 0; i < count; i++) {
            TypeDecl *decl = decls[forwards ? i : count - 1 - i];
            if (!decl->params.count || !has_definition(decl)) continue;
            const unsigned *demanded = demanded_variances(ck, env, decl);
            FOR_INDEX (j, decl->variances) {
                changed |= (demanded[j] & ~decl->variances.items[j]) != 0;
                decl->variances.items[j] |= demanded[j];
            }
        }
    }
}

bool variance_satisfies(unsigned actual, unsigned claimed) {
    return !(actual & ~claimed & INVARIANT) && !(claimed & ~actual & VARIANCE_INJECTIVE);
}

static const char *variance_name(unsigned variance) {
    static const char *const names[] = {"unused", "covariant", "contravariant", "invariant"};
    return names[variance & INVARIANT];
}

void variances_check(Checker *ck, const TypeDecl *decl, AstTypeParams written) {
    FOR_INDEX (i, written) {
        unsigned actual = decl->variances.items[i], claimed = annotated_variance(written.items[i]);
        bool is_constrained = type_resolve(decl->params.items[i])->kind != TYPE_VAR;
        if (is_constrained || variance_satisfies(actual, claimed)) continue;
        bool has_its_sign = variance_satisfies(actual, claimed & INVARIANT);
        diag_error(
            ck->comp, decl->span,
            "The variance of parameter %u is not as annotated: it was expected to be %s, but "
            "it is %s",
            i + 1, has_its_sign ? "injective" : variance_name(claimed),
            has_its_sign ? "not" : variance_name(actual));
    }
}

void variances_check_extension(Checker *ck, const Env *env, const TypeDecl *extended,
                               const ConstructorDecl *constructor) {
    // A constructor that is rebound may be written in terms of an abbreviation.
    if (type_resolve(constructor->result)->constructor.arguments.count != extended->params.count)
        return;
    unsigned *demanded = NEW_ARRAY(ck->arena, unsigned, extended->params.count);
    add_constructor_variances(ck, env, constructor, demanded);
    FOR_INDEX (i, extended->variances) {
        unsigned declared = extended->variances.items[i];
        if (!variance_satisfies(demanded[i], declared & INVARIANT))
            diag_error(ck->comp, constructor->span,
                       "This constructor breaks the variance of parameter %u, which is declared %s",
                       i + 1, variance_name(declared));
    }
}
