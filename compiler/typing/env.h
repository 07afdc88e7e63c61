// Environments: what is in scope, by name and by path. Adding to one leaves it as it was.
// Names that a program writes are resolved by lookup.h.
#pragma once

#include "typing/module_types.h"

// How the checker reaches other compilation units.
typedef struct {
    void *context;
    // The unit that the current one means by `name`, or NULL.
    const Ident *(*find)(void *context, Symbol name, bool library_only, Span span);
    // Tells that the current unit depends on `unit`.
    void (*use)(void *context, const Ident *unit, Span span);
    const ModuleType *(*type_of)(void *context, const Ident *unit);
} UnitFinder;

struct ModuleState {
    UnitFinder units;
    const Ident *stdlib;
    // The latest binding of each identifier but those of values. It answers for a path that has
    // outlived its scope, as one does when a weak variable is fixed by a later item.
    Map declared;
};

const Env *env_empty(Checker *ck);
// Makes `unit` known to all environments, by path. Otherwise its type is asked for on first use.
void env_declare_unit(Checker *ck, const Ident *unit, const ModuleType *type);

const Env *env_add_value(Checker *ck, const Env *env, const Ident *ident, const ValueDecl *decl);
// Also adds the constructors or fields that `decl` has at this moment.
const Env *env_add_type(Checker *ck, const Env *env, const Ident *ident, const TypeDecl *decl);
const Env *env_add_module(Checker *ck, const Env *env, const Ident *ident, const ModuleType *type);
// Adds a module to which there can be no alias: a functor's parameter, or a recursive module.
const Env *env_add_parameter(Checker *ck, const Env *env, const Ident *ident,
                             const ModuleType *type);
const Env *env_add_item(Checker *ck, const Env *env, const SigItem *item);
const Env *env_add_signature(Checker *ck, const Env *env, Signature signature);
// Makes the paths into `signature` known, but none of its names. It is cheaper.
const Env *env_add_paths(Checker *ck, const Env *env, Signature signature);
// From now on the abstract type at `path`, which has no parameters, has the manifest `type`.
const Env *env_add_equation(Checker *ck, const Env *env, const Path *path, Type *type);
// Brings the components of the structure at `path` into scope.
const Env *env_open(Checker *ck, const Env *env, const Path *path);

// Marks that a mistake has kept names out of scope, so that none is reported as unbound.
const Env *env_mark_incomplete(Checker *ck, const Env *env);

// For a while that only the outlines of recursive modules are known: the argument in a path such as
// `F(M).t` is not checked.
const Env *env_trust_applications(Checker *ck, const Env *env);

// A path that a reported mistake has left dangling is an abstract type with no parameters.
const TypeDecl *env_find_type(Checker *ck, const Env *env, const Path *path);
// The type with which the module was declared, not strengthened.
const ModuleType *env_find_module(Checker *ck, const Env *env, const Path *path);
// NULL if it is abstract.
const ModuleType *env_find_module_type(Checker *ck, const Env *env, const Path *path);
bool env_can_alias(Checker *ck, const Env *env, const Path *module);

// These follow aliases of modules. The second serves for the paths of all other components.
const Path *env_normalize_module_path(Checker *ck, const Env *env, const Path *path);
const Path *env_normalize_type_path(Checker *ck, const Env *env, const Path *path);

// Where something is at run time: in `root`, a variable or a unit, then in each field in turn.
typedef struct {
    const Ident *root;
    VEC(uint32_t) fields;
} Address;

// `space` is that of values (not primitives), of modules, or of (extension) constructors.
Address env_address(Checker *ck, const Env *env, Namespace space, const Path *path);

// The path of the inline record of a constructor of the variant at `owner`. For an extension
// constructor, `owner` is that constructor's own path and `constructor` is NULL.
const Path *path_inline_record(Checker *ck, const Path *owner, Symbol constructor);
bool path_is_inline_record(const Path *path);
