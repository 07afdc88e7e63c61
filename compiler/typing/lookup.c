#include "typing/lookup.h"
#include "typing/env_entry.h"
#include "typing/include_module.h"
#include "typing/spelling.h"
#include "typing/unboxed_version.h"

typedef struct {
    Checker *ck;
    const Env *env;
    bool reports;
} Search;

static Entry *find_module(const Search *search, const AstPath *name);

static const char *written(const Search *search, const AstPath *name) {
    return ast_path_text(search->ck->arena, name);
}

static const Meaning *member_meaning(const Members *members, Namespace space, Symbol name) {
    return members ? map_get(&members->by_name, name_key(space, name)) : NULL;
}

static const Meaning *scope_meaning(const Env *env, Namespace space, Symbol name) {
    for (; env; env = env->below) {
        const Meaning *meaning = scope_table_get(env->names, name_key(space, name));
        if (!meaning) meaning = member_meaning(env->opened, space, name);
        if (meaning) return meaning;
    }
    return NULL;
}

typedef struct {
    Namespace space;
    Spelling spelling;
} Suggestion;

static void consider_meaning(void *context, void *value) {
    Suggestion *suggestion = context;
    const Meaning *meaning = value;
    if (meaning->space == suggestion->space)
        spelling_consider(&suggestion->spelling, meaning->name);
}

static void consider_members(Suggestion *suggestion, const Members *members) {
    if (!members) return;
    FOR_EACH (meaning, members->meanings) consider_meaning(suggestion, meaning);
}

// A hint takes a look at every name in scope.
enum { MOST_ERRORS_WITH_HINTS = 20 };

static bool is_unsupported_number(Symbol type) {
    static const char *const names[] = {
        "float32", "int8",      "int16",     "int8x16",   "int16x8",
        "int32x4", "int64x2",   "int8x32",   "int16x16",  "int32x8",
        "int64x4", "float32x4", "float64x2", "float32x8", "float64x4",
    };
    Slice stem = {type->text, strcspn(type->text, "#")};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (slice_equal(stem, slice_of(names[i]))) return true;
    return symbol_is(type, "int#") || symbol_is(type, "char#");
}

// `members` is where a qualified name was sought.
static void report_unbound(const Search *search, Namespace space, const AstPath *name,
                           const Members *members) {
    if (!search->reports || (!members && search->env->lacks_names)) return;
    Compilation *comp = search->ck->comp;
    if (space == NAMESPACE_TYPE && !members && is_unsupported_number(name->name)) {
        diag_error(comp, name->span,
                   "The type %s is not supported, like all small numbers and vectors",
                   name->name->text);
        return;
    }
    Diag *diag =
        diag_error(comp, name->span, "Unbound %s %s", namespace_noun(space), written(search, name));
    if (comp->error_count > MOST_ERRORS_WITH_HINTS) return;
    Suggestion suggestion = {space, {.written = name->name}};
    consider_members(&suggestion, members);
    for (const Env *env = members ? NULL : search->env; env; env = env->below) {
        scope_table_each(env->names, consider_meaning, &suggestion);
        consider_members(&suggestion, env->opened);
    }
    if (suggestion.spelling.closest)
        diag_note(comp, diag, (Span){0}, "Hint: Did you mean %s?",
                  suggestion.spelling.closest->text);
}

static const Members *find_structure(const Search *search, const AstPath *name) {
    Checker *ck = search->ck;
    Entry *module = find_module(search, name);
    if (!module) return NULL;
    const Members *members = entry_members(ck, search->env, module);
    if (members || !search->reports) return members;
    ModuleTypeKind kind = module_type_expand(ck, search->env, module->item.module)->kind;
    if (kind != MODULE_TYPE_ERROR)
        diag_error(ck->comp, name->span, "The module %s is %s, so it has no components",
                   written(search, name), kind == MODULE_TYPE_FUNCTOR ? "a functor" : "abstract");
    return NULL;
}

static Entry *find_unit(Checker *ck, Symbol name, bool library_only, Span span) {
    const UnitFinder *units = &ck->modules->units;
    const Ident *unit = units->find(units->context, name, library_only, span);
    return unit ? entry_of_global(ck, unit) : NULL;
}

// `Stdlib` has the library's other units as members, though its signature does not list them.
static Entry *find_submodule(Checker *ck, const Members *members, const AstPath *name) {
    const Meaning *meaning = member_meaning(members, NAMESPACE_MODULE, name->name);
    if (meaning) return entry_force(ck, meaning->entry);
    bool is_stdlib =
        members && members->path->kind == PATH_IDENT && members->path->ident == ck->modules->stdlib;
    return is_stdlib ? find_unit(ck, name->name, true, name->span) : NULL;
}

// The user's files hide what `Stdlib`, the first thing opened, brings into scope.
static Entry *find_unqualified_module(Checker *ck, const Env *env, const AstPath *name) {
    for (; env; env = env->below) {
        const Meaning *meaning =
            scope_table_get(env->names, name_key(NAMESPACE_MODULE, name->name));
        if (meaning) return entry_force(ck, meaning->entry);
        bool is_first = !env->below || !env->below->below;
        Entry *entry = is_first ? find_unit(ck, name->name, false, name->span) : NULL;
        if (!entry) entry = find_submodule(ck, env->opened, name);
        if (entry) return entry;
    }
    return NULL;
}

static Entry *find_application(const Search *search, const AstPath *name) {
    Checker *ck = search->ck;
    Entry *functor = find_module(search, name->prefix);
    Entry *argument = find_module(search, name->argument);
    if (!functor || !argument) return NULL;
    Entry *result = entry_apply(ck, search->env, functor, argument);
    if (!search->reports || (result && search->env->trusts_applications)) return result;
    const ModuleType *type = module_type_expand(ck, search->env, functor->item.module);
    if (result)
        require_inclusion(ck, search->env, module_type_of_path(ck, search->env, argument->path),
                          type->functor.parameter_type, name->argument->span);
    else if (type->kind != MODULE_TYPE_ERROR)
        diag_error(ck->comp, name->span,
                   "The module %s is not an applicative functor, so it cannot be applied in a path",
                   written(search, name->prefix));
    return result;
}

// Through an alias, a unit can come to depend on one that it never names.
static void use_aliased_unit(const Search *search, Entry *module, Span span) {
    if (module->item.module->kind != MODULE_TYPE_ALIAS) return;
    const Ident *root = path_root(entry_resolve_alias(search->ck, search->env, module)->path);
    const UnitFinder *units = &search->ck->modules->units;
    if (root->is_global) units->use(units->context, root, span);
}

static Entry *find_module(const Search *search, const AstPath *name) {
    if (name->kind == AST_PATH_APPLY) return find_application(search, name);
    const Members *members = NULL;
    if (name->kind == AST_PATH_DOT) {
        members = find_structure(search, name->prefix);
        if (!members) return NULL;
    }
    Entry *module = members ? find_submodule(search->ck, members, name)
                            : find_unqualified_module(search->ck, search->env, name);
    if (module)
        use_aliased_unit(search, module, name->span);
    else
        report_unbound(search, NAMESPACE_MODULE, name, members);
    return module;
}

static const Meaning *find_meaning(const Search *search, Namespace space, const AstPath *name) {
    const Members *members = NULL;
    if (name->kind != AST_PATH_NAME) {
        members = find_structure(search, name->prefix);
        if (!members) return NULL;
    }
    const Meaning *meaning = members ? member_meaning(members, space, name->name)
                                     : scope_meaning(search->env, space, name->name);
    if (!meaning) report_unbound(search, space, name, members);
    return meaning;
}

static Entry *require_entry(Checker *ck, const Env *env, Namespace space, const AstPath *name) {
    const Meaning *meaning = find_meaning(&(Search){ck, env, true}, space, name);
    return meaning ? entry_force(ck, meaning->entry) : NULL;
}

const ValueDecl *lookup_value(Checker *ck, const Env *env, const AstPath *name, const Path **path) {
    Entry *entry = require_entry(ck, env, NAMESPACE_VALUE, name);
    if (!entry) return NULL;
    *path = entry->path;
    return sig_item_value(&entry->item);
}

// For `t#`. The predefined `float#` and its like are no records, and have names of their own.
static const TypeDecl *find_unboxed_version(Checker *ck, const Env *env, AstPath name,
                                            const Path **path) {
    name.name = symbol_intern(ck->comp, (Slice){name.name->text, name.name->length - 1});
    const Meaning *meaning = find_meaning(&(Search){ck, env, false}, NAMESPACE_TYPE, &name);
    if (!meaning) return NULL;
    const Entry *entry = entry_force(ck, meaning->entry);
    *path = path_unboxed_version(ck, entry->path);
    return unboxed_version(ck, env, entry->item.type);
}

const TypeDecl *lookup_type(Checker *ck, const Env *env, const AstPath *name, const Path **path) {
    bool has_hash = name->name->text[name->name->length - 1] == '#';
    const TypeDecl *unboxed = has_hash ? find_unboxed_version(ck, env, *name, path) : NULL;
    if (unboxed) return unboxed;
    Entry *entry = require_entry(ck, env, NAMESPACE_TYPE, name);
    if (!entry) return NULL;
    *path = entry->path;
    return entry->item.type;
}

const Path *lookup_module(Checker *ck, const Env *env, const AstPath *name) {
    Entry *entry = find_module(&(Search){ck, env, true}, name);
    return entry ? entry->path : NULL;
}

const Path *lookup_module_type(Checker *ck, const Env *env, const AstPath *name) {
    Entry *entry = require_entry(ck, env, NAMESPACE_MODULE_TYPE, name);
    return entry ? entry->path : NULL;
}

Overloads lookup_overloads(Checker *ck, const Env *env, Namespace space, const AstPath *name) {
    if (name->kind == AST_PATH_NAME)
        return (Overloads){ck, name_key(space, name->name), .layer = env};
    return (Overloads){ck, .next = find_meaning(&(Search){ck, env, false}, space, name)};
}

static const Meaning *next_overload(Overloads *overloads) {
    while (!overloads->next && overloads->layer) {
        const Env *layer = overloads->layer;
        if (!overloads->is_past_names) {
            overloads->next = scope_table_get(layer->names, overloads->key);
        } else {
            if (layer->opened) overloads->next = map_get(&layer->opened->by_name, overloads->key);
            overloads->layer = layer->below;
        }
        overloads->is_past_names = !overloads->is_past_names;
    }
    const Meaning *meaning = overloads->next;
    if (!meaning) return NULL;
    overloads->next = meaning->shadowed;
    entry_force(overloads->ck, meaning->entry);
    return meaning;
}

const ConstructorDecl *next_constructor(Overloads *overloads) {
    const Meaning *meaning = next_overload(overloads);
    if (!meaning) return NULL;
    const SigItem *item = &meaning->entry->item;
    return item->kind == SIG_TYPE ? item->type->constructors.items[meaning->index]
                                  : item->extension;
}

const TypeDecl *next_record(Overloads *overloads) {
    const Meaning *meaning = next_overload(overloads);
    return meaning ? meaning->entry->item.type->fields.items[meaning->index]->owner : NULL;
}

void lookup_report_unbound(Checker *ck, const Env *env, Namespace space, const AstPath *name) {
    find_meaning(&(Search){ck, env, true}, space, name);
}

const Env *lookup_open(Checker *ck, const Env *env, const AstPath *name) {
    const Members *members = find_structure(&(Search){ck, env, true}, name);
    return members ? env_open(ck, env, members->path) : env_mark_incomplete(ck, env);
}

const Path *lookup_library_unit(Checker *ck, const char *name, Span span) {
    Entry *unit = find_unit(ck, symbol_of(ck->comp, name), true, span);
    if (!unit) diag_error(ck->comp, span, "The standard library has no module %s", name);
    return unit ? unit->path : NULL;
}
