#include "typing/package.h"
#include "typing/env.h"
#include "typing/include_module.h"
#include "typing/print_type.h"
#include "typing/scheme.h"
#include "typing/with_constraint.h"

const ModuleType *package_contents(Checker *ck, const Env *env, Type *type, Span span) {
    Type *package = type_expand(ck, env, type);
    if (package->kind == TYPE_VAR)
        diag_error(ck->comp, span,
                   "The signature of this first-class module cannot be inferred; annotate it");
    else if (package->kind != TYPE_PACKAGE && package->kind != TYPE_ERROR)
        diag_error(ck->comp, span, "This has type %s, which is not that of a first-class module",
                   type_text(ck, type));
    if (package->kind != TYPE_PACKAGE) return module_type_error();
    const ModuleType *contents = module_type_at(ck, MODULE_TYPE_NAMED, package->package.path);
    FOR_EACH (constraint, package->package.constraints)
        contents = with_package_constraint(ck, env, contents, constraint, span);
    return contents;
}

bool package_paths_agree(Checker *ck, const Env *env, const Path *a, const Path *b) {
    return !module_types_equivalent(ck, env, module_type_at(ck, MODULE_TYPE_NAMED, a),
                                    module_type_at(ck, MODULE_TYPE_NAMED, b))
                .reason;
}

bool package_is_subtype(Checker *ck, const Env *env, Type *specific, Type *general) {
    Inclusion inclusion = include_module(ck, env, package_contents(ck, env, specific, (Span){0}),
                                         package_contents(ck, env, general, (Span){0}));
    return !inclusion.reason && !inclusion.coercion;
}
