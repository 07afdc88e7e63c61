#include "typing/env_entry.h"
#include "typing/type_cycles.h"
#include "typing/unboxed_version.h"

enum { MOST_LAYERS = 32 };

static Env *env_copy(Checker *ck, const Env *env) {
    return arena_copy(ck->arena, env, sizeof *env);
}

const Env *env_empty(Checker *ck) {
    return NEW(ck->arena, Env);
}

// Where the names of an item go: into an environment, or among the members of a structure.
typedef struct {
    Checker *ck;
    Env *env;
    Members *members;
} NameSink;

static void bind_name(NameSink *sink, Meaning fresh) {
    Arena *arena = sink->ck->arena;
    Meaning *meaning = arena_copy(arena, &fresh, sizeof fresh);
    const void *key = name_key(fresh.space, fresh.name);
    bool overloads = fresh.space == NAMESPACE_CONSTRUCTOR || fresh.space == NAMESPACE_FIELD ||
                     fresh.space == NAMESPACE_UNBOXED_FIELD;
    if (sink->env) {
        if (overloads) meaning->shadowed = scope_table_get(sink->env->names, key);
        sink->env->names = scope_table_put(arena, sink->env->names, key, meaning);
    } else {
        if (overloads) meaning->shadowed = map_get(&sink->members->by_name, key);
        map_put(arena, &sink->members->by_name, key, meaning);
        VEC_PUSH(arena, &sink->members->meanings, meaning);
    }
}

static void bind_names(NameSink *sink, Entry *entry) {
    const SigItem *item = &entry->item;
    bind_name(sink, (Meaning){sig_item_namespace(item), item->ident->name, entry, 0, NULL});
    if (item->kind != SIG_TYPE) return;
    const TypeDecl *decl = item->type;
    FOR_INDEX (i, decl->constructors) {
        Symbol name = decl->constructors.items[i]->name;
        bind_name(sink, (Meaning){NAMESPACE_CONSTRUCTOR, name, entry, i, NULL});
    }
    Namespace space =
        decl->record_form == RECORD_PRODUCT ? NAMESPACE_UNBOXED_FIELD : NAMESPACE_FIELD;
    FOR_INDEX (i, decl->fields)
        bind_name(sink, (Meaning){space, decl->fields.items[i]->name, entry, i, NULL});
}

static Entry *entry_new(Checker *ck, const SigItem *item) {
    Entry *entry = NEW(ck->arena, Entry);
    entry->item = *item;
    entry->path = path_ident(ck, item->ident);
    return entry;
}

static void add_path(Checker *ck, Env *env, Entry *entry) {
    env->entries = scope_table_put(ck->arena, env->entries, entry->item.ident, entry);
}

static Entry *add_item(Checker *ck, Env *env, const SigItem *item) {
    Entry *entry = entry_new(ck, item);
    bind_names(&(NameSink){.ck = ck, .env = env}, entry);
    if (item->kind != SIG_VALUE) {
        add_path(ck, env, entry);
        map_put(ck->arena, &ck->modules->declared, item->ident, entry);
    }
    return entry;
}

void env_declare_unit(Checker *ck, const Ident *unit, const ModuleType *type) {
    SigItem item = {.kind = SIG_MODULE, .ident = unit, .module = type};
    map_put(ck->arena, &ck->modules->declared, unit, entry_new(ck, &item));
}

const Env *env_add_item(Checker *ck, const Env *env, const SigItem *item) {
    Env *extended = env_copy(ck, env);
    add_item(ck, extended, item);
    return extended;
}

const Env *env_add_value(Checker *ck, const Env *env, const Ident *ident, const ValueDecl *decl) {
    return env_add_item(ck, env,
                        &(SigItem){.kind = SIG_VALUE, .ident = ident, .stored_value = decl});
}

const Env *env_add_type(Checker *ck, const Env *env, const Ident *ident, const TypeDecl *decl) {
    return env_add_item(ck, env, &(SigItem){.kind = SIG_TYPE, .ident = ident, .type = decl});
}

const Env *env_add_module(Checker *ck, const Env *env, const Ident *ident, const ModuleType *type) {
    return env_add_item(ck, env, &(SigItem){.kind = SIG_MODULE, .ident = ident, .module = type});
}

const Env *env_add_parameter(Checker *ck, const Env *env, const Ident *ident,
                             const ModuleType *type) {
    Env *extended = env_copy(ck, env);
    SigItem item = {.kind = SIG_MODULE, .ident = ident, .module = type};
    add_item(ck, extended, &item)->is_parameter = true;
    return extended;
}

const Env *env_add_signature(Checker *ck, const Env *env, Signature signature) {
    Env *extended = env_copy(ck, env);
    FOR_INDEX (i, signature) add_item(ck, extended, &signature.items[i]);
    return extended;
}

const Env *env_add_paths(Checker *ck, const Env *env, Signature signature) {
    Env *extended = env_copy(ck, env);
    FOR_EACH (item, signature)
        if (item.kind != SIG_VALUE) add_path(ck, extended, entry_new(ck, &item));
    return extended;
}

const Env *env_add_equation(Checker *ck, const Env *env, const Path *path, Type *type) {
    Entry *entry = entry_find(ck, env, NAMESPACE_TYPE, path);
    if (!entry) return env;
    TypeDecl *decl = arena_copy(ck->arena, entry->item.type, sizeof *decl);
    decl->manifest = type;
    decl->is_local_abstract = true;
    Env *extended = env_copy(ck, env);
    extended->equations = scope_table_put(ck->arena, env->equations, entry, decl);
    return extended;
}

const Env *env_open(Checker *ck, const Env *env, const Path *path) {
    Entry *module = entry_find(ck, env, NAMESPACE_MODULE, path);
    const Members *members = module ? entry_members(ck, env, module) : NULL;
    if (!members) return env_mark_incomplete(ck, env);
    Env *extended = env_copy(ck, env);
    if (env->layer_count >= MOST_LAYERS && path_root(members->path) != ck->modules->stdlib) {
        work_spend(ck, members->meanings.count);
        FOR_EACH (meaning, members->meanings)
            bind_name(&(NameSink){.ck = ck, .env = extended}, *meaning);
        return extended;
    }
    extended->layer_count++;
    extended->names = NULL;
    extended->opened = members;
    extended->below = env;
    return extended;
}

const Env *env_mark_incomplete(Checker *ck, const Env *env) {
    Env *marked = env_copy(ck, env);
    marked->lacks_names = true;
    return marked;
}

const Env *env_trust_applications(Checker *ck, const Env *env) {
    Env *marked = env_copy(ck, env);
    marked->trusts_applications = true;
    return marked;
}

Entry *entry_force(Checker *ck, Entry *entry) {
    const Members *owner = entry->owner;
    if (!owner) return entry;
    entry->owner = NULL;
    if (!entry->path) entry->path = path_dot(ck, owner->path, entry->item.ident->name);
    entry->item = subst_item(&owner->outside, entry->item);
    return entry;
}

Entry *entry_resolve_alias(Checker *ck, const Env *env, Entry *module) {
    if (module->item.module->kind != MODULE_TYPE_ALIAS) return module;
    if (!module->target) {
        Entry *next = entry_find(ck, env, NAMESPACE_MODULE, module->item.module->path);
        if (!next) return module;
        module->target = entry_resolve_alias(ck, env, next);
    }
    return module->target;
}

static const Members *index_members(Checker *ck, const Path *path, Signature signature) {
    Members *members = NEW(ck->arena, Members);
    *members = (Members){.path = path, .outside = {.ck = ck}};
    Entry *entries = NEW_ARRAY(ck->arena, Entry, signature.count);
    map_reserve(ck->arena, &members->by_name, signature.count);
    uint32_t position = 0;
    FOR_INDEX (i, signature) {
        const SigItem *item = &signature.items[i];
        entries[i] = (Entry){.item = *item, .owner = members, .position = position};
        position += sig_item_has_field(item);
        bind_names(&(NameSink){.ck = ck, .members = members}, &entries[i]);
        if (item->kind == SIG_VALUE) continue;
        entries[i].path = path_dot(ck, path, item->ident->name);
        subst_add(&members->outside, item->ident, entries[i].path);
    }
    return members;
}

const Members *entry_members(Checker *ck, const Env *env, Entry *module) {
    if (module->members) return module->members;
    Entry *target = entry_resolve_alias(ck, env, module);
    if (!target->members) {
        const ModuleType *type = module_type_expand(ck, env, target->item.module);
        if (type->kind != MODULE_TYPE_SIGNATURE) return NULL;
        target->members = index_members(ck, target->path, type->signature);
    }
    return target->members;
}

Entry *entry_apply(Checker *ck, const Env *env, Entry *functor, Entry *argument) {
    functor = entry_resolve_alias(ck, env, functor);
    argument = entry_resolve_alias(ck, env, argument);
    Entry *result = map_get(&functor->applications, argument);
    if (result) return result;
    const ModuleType *type = module_type_expand(ck, env, functor->item.module);
    if (type->kind != MODULE_TYPE_FUNCTOR || !type->functor.parameter_type) return NULL;
    result = NEW(ck->arena, Entry);
    result->path = path_apply(ck, functor->path, argument->path);
    result->item = (SigItem){.kind = SIG_MODULE,
                             .ident = functor->item.ident,
                             .module = subst_functor_result(ck, &type->functor, argument->path)};
    map_put(ck->arena, &functor->applications, argument, result);
    // Substitution makes paths that no program wrote, so the functor is the only place to blame.
    if (!type_cycles_check_application(ck, env, result->item.module, functor->item.span))
        *result =
            (Entry){.item = {SIG_MODULE, .module = module_type_error()}, .path = result->path};
    return result;
}

// The constructor in a path is an extension: those of variants are reached through their type.
static Entry *find_member(Checker *ck, const Env *env, Namespace space, const Path *prefix,
                          Symbol name) {
    Entry *module = entry_find(ck, env, NAMESPACE_MODULE, prefix);
    const Members *members = module ? entry_members(ck, env, module) : NULL;
    if (!members) return NULL;
    const Meaning *meaning = map_get(&members->by_name, name_key(space, name));
    while (meaning && sig_item_namespace(&meaning->entry->item) != space)
        meaning = meaning->shadowed;
    return meaning ? entry_force(ck, meaning->entry) : NULL;
}

Entry *entry_of_global(Checker *ck, const Ident *ident) {
    Entry *entry = map_get(&ck->modules->declared, ident);
    if (entry) return entry;
    const UnitFinder *units = &ck->modules->units;
    env_declare_unit(ck, ident, units->type_of(units->context, ident));
    return map_get(&ck->modules->declared, ident);
}

Entry *entry_find(Checker *ck, const Env *env, Namespace space, const Path *path) {
    switch (path->kind) {
    case PATH_IDENT: {
        if (path->ident->is_global) return entry_of_global(ck, path->ident);
        Entry *entry = scope_table_get(env->entries, path->ident);
        return entry ? entry : map_get(&ck->modules->declared, path->ident);
    }
    case PATH_DOT: return find_member(ck, env, space, path->prefix, path->name);
    case PATH_APPLY: {
        Entry *functor = entry_find(ck, env, NAMESPACE_MODULE, path->prefix);
        Entry *argument = entry_find(ck, env, NAMESPACE_MODULE, path->argument);
        return functor && argument ? entry_apply(ck, env, functor, argument) : NULL;
    }
    }
    UNREACHABLE();
}

// No name in a program starts with a brace.
const Path *path_inline_record(Checker *ck, const Path *owner, Symbol constructor) {
    const char *name = arena_printf(ck->arena, "{%s}", constructor ? constructor->text : "");
    return path_dot(ck, owner, symbol_of(ck->comp, name));
}

bool path_is_inline_record(const Path *path) {
    return path->kind == PATH_DOT && path->name->text[0] == '{';
}

static const TypeDecl *find_inline_record(Checker *ck, const Env *env, const Path *path) {
    if (symbol_is(path->name, "{}")) {
        Entry *entry = entry_find(ck, env, NAMESPACE_CONSTRUCTOR, path->prefix);
        return entry ? entry->item.extension->inline_record : NULL;
    }
    const TypeDecl *variant = env_find_type(ck, env, path->prefix);
    FOR_EACH (constructor, variant->constructors) {
        const TypeDecl *record = constructor->inline_record;
        if (record && record->path->name == path->name) return record;
    }
    return NULL;
}

static const TypeDecl *find_named_type(Checker *ck, const Env *env, const Path *path) {
    Entry *entry = entry_find(ck, env, NAMESPACE_TYPE, path);
    if (!entry) return NULL;
    const TypeDecl *refined = scope_table_get(env->equations, entry);
    return refined ? refined : entry->item.type;
}

const TypeDecl *env_find_type(Checker *ck, const Env *env, const Path *path) {
    const TypeDecl *decl = path_is_inline_record(path) ? find_inline_record(ck, env, path)
                           : path_is_unboxed_version(path)
                               ? unboxed_version(ck, env, env_find_type(ck, env, path->prefix))
                               : find_named_type(ck, env, path);
    if (decl) return decl;
    // Each call makes another, so it must be of the sort for which nothing is cached.
    TypeDecl unknown = {.path = path, .is_local_abstract = true, .declared_kind = KIND_VALUE};
    return arena_copy(ck->arena, &unknown, sizeof unknown);
}

const ModuleType *env_find_module(Checker *ck, const Env *env, const Path *path) {
    Entry *entry = entry_find(ck, env, NAMESPACE_MODULE, path);
    return entry ? entry->item.module : module_type_error();
}

const ModuleType *env_find_module_type(Checker *ck, const Env *env, const Path *path) {
    Entry *entry = entry_find(ck, env, NAMESPACE_MODULE_TYPE, path);
    return entry ? entry->item.module : module_type_error();
}

bool env_can_alias(Checker *ck, const Env *env, const Path *module) {
    while (module->kind == PATH_DOT) module = module->prefix;
    if (module->kind == PATH_APPLY) return false;
    Entry *root = entry_find(ck, env, NAMESPACE_MODULE, module);
    return root && !root->is_parameter;
}

const Path *env_normalize_module_path(Checker *ck, const Env *env, const Path *path) {
    Entry *entry = entry_find(ck, env, NAMESPACE_MODULE, path);
    return entry ? entry_resolve_alias(ck, env, entry)->path : path;
}

const Path *env_normalize_type_path(Checker *ck, const Env *env, const Path *path) {
    if (path->kind != PATH_DOT) return path;
    const Path *prefix = path_is_inline_record(path) || path_is_unboxed_version(path)
                             ? env_normalize_type_path(ck, env, path->prefix)
                             : env_normalize_module_path(ck, env, path->prefix);
    return path_equal(prefix, path->prefix) ? path : path_dot(ck, prefix, path->name);
}

Address env_address(Checker *ck, const Env *env, Namespace space, const Path *path) {
    if (space == NAMESPACE_MODULE) path = env_normalize_module_path(ck, env, path);
    if (path->kind == PATH_IDENT) return (Address){.root = path->ident};
    assert(path->kind == PATH_DOT);
    Address address = env_address(ck, env, NAMESPACE_MODULE, path->prefix);
    Entry *entry = entry_find(ck, env, space, path);
    assert(entry);
    VEC_PUSH(ck->arena, &address.fields, entry->position);
    return address;
}
