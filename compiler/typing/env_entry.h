// The inside of environments, for env.c and lookup.c.
//
// A program uses few of a library module's items. So the members of a structure are indexed when
// the first is needed, and each is rewritten to its outside view (`t` becomes `M.t`) on first use.
#pragma once

#include "typing/env.h"
#include "typing/scope_table.h"
#include "typing/subst.h"

typedef struct Members Members;

// An item, in scope or inside a module.
typedef struct Entry Entry;
struct Entry {
    SigItem item;
    const Path *path;     // No module that it passes through is an alias.
    const Members *owner; // Until `item` has been rewritten to its outside view.
    uint32_t position;    // Its field in the block of its structure.
    bool is_parameter;
    Entry *target;          // Of an alias, once it is needed. It is no alias itself.
    const Members *members; // Of a structure, once they are needed.
    Map applications;       // Of a functor: the entry of its result for that of each argument.
};

// One meaning of a name.
typedef struct Meaning Meaning;
struct Meaning {
    Namespace space;
    Symbol name;
    Entry *entry;
    uint32_t index;          // Which constructor or field of the entry's type.
    const Meaning *shadowed; // Kept only for constructors and fields.
};

struct Members {
    const Path *path;
    Map by_name; // From `name_key` to Meaning.
    VEC(Meaning *) meanings;
    Subst outside;
};

// An `open` starts a layer, so that it costs the same however much it brings into scope. A lookup
// may pass through every layer, so beyond a few dozen an `open` binds its names one by one instead.
struct Env {
    const ScopeTable *names; // From `name_key` to Meaning, for what was bound since the `open`.
    const Members *opened;
    const Env *below;
    uint32_t layer_count;
    const ScopeTable *entries;   // By identifier, for all layers. Values have none.
    const ScopeTable *equations; // From the Entry of an abstract type to its TypeDecl.
    bool lacks_names;            // An `open` or `include` failed.
    bool trusts_applications;
};

// The entry, with its item and path ready for use.
Entry *entry_force(Checker *ck, Entry *entry);
// The module that `module` is an alias of, or itself.
Entry *entry_resolve_alias(Checker *ck, const Env *env, Entry *module);
// NULL if the module is not a structure.
const Members *entry_members(Checker *ck, const Env *env, Entry *module);
// NULL if `functor` is not an applicative functor.
Entry *entry_apply(Checker *ck, const Env *env, Entry *functor, Entry *argument);
// Of a unit, or of something predefined.
Entry *entry_of_global(Checker *ck, const Ident *ident);
// NULL if the path dangles.
Entry *entry_find(Checker *ck, const Env *env, Namespace space, const Path *path);
