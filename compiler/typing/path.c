#include "typing/path.h"
#include "typing/checker.h"

Ident *ident_new(Checker *ck, Symbol name) {
    Ident *ident = NEW(ck->arena, Ident);
    *ident = (Ident){.name = name, .scope = ck->unit.level};
    return ident;
}

static const Path *path_new(Checker *ck, Path path) {
    return arena_copy(ck->arena, &path, sizeof path);
}

const Path *path_ident(Checker *ck, const Ident *ident) {
    return path_new(ck, (Path){PATH_IDENT, ident->scope, .ident = ident, .name = ident->name});
}

const Path *path_dot(Checker *ck, const Path *prefix, Symbol name) {
    return path_new(ck, (Path){PATH_DOT, prefix->scope, .name = name, .prefix = prefix});
}

const Path *path_apply(Checker *ck, const Path *functor, const Path *argument) {
    uint32_t scope = MAX(functor->scope, argument->scope);
    return path_new(ck, (Path){PATH_APPLY, scope, .prefix = functor, .argument = argument});
}

bool path_equal(const Path *a, const Path *b) {
    if (a == b) return true;
    if (a->kind != b->kind) return false;
    switch (a->kind) {
    case PATH_IDENT: return a->ident == b->ident;
    case PATH_DOT: return a->name == b->name && path_equal(a->prefix, b->prefix);
    case PATH_APPLY:
        return path_equal(a->prefix, b->prefix) && path_equal(a->argument, b->argument);
    }
    UNREACHABLE();
}

const Ident *path_root(const Path *path) {
    while (path->kind != PATH_IDENT) path = path->prefix;
    return path->ident;
}
