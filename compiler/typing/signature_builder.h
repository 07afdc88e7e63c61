// Collects the items of a structure or a signature, and leaves out those that cannot be named from
// outside.
#pragma once

#include "typing/typed_module.h"

typedef enum {
    ORIGIN_DEFINED,  // Only a value can be shadowed.
    ORIGIN_INCLUDED, // A later item may shadow it.
    ORIGIN_HIDDEN,   // Bound by `open struct ... end`, or by `:=`.
} Origin;

// Start with `{.ck = ck, .env = env}`.
typedef struct {
    Checker *ck;
    const Env *env; // With the items so far.
    Signature items;
    Map latest;         // From `name_key` to the last visible item of that name.
    Map hidden;         // The identifiers of the items to leave out.
    bool is_incomplete; // A mistake has cost it some items.
} SignatureBuilder;

// Notes an item that `env` has already. `span` is where a second definition is reported.
void builder_record(SignatureBuilder *builder, SigItem item, Origin origin, Span span);
// These also extend `env`.
void builder_add(SignatureBuilder *builder, SigItem item, Origin origin);
void builder_add_all(SignatureBuilder *builder, Signature items, Origin origin);
void builder_add_extensions(SignatureBuilder *builder, ExtensionBindings extensions);
// Adds the items of `type` under new identifiers, and returns them. Reports a type that is not a
// signature.
Signature builder_include(SignatureBuilder *builder, const ModuleType *type, Origin origin,
                          Span span);
const ModuleType *builder_finish(SignatureBuilder *builder);
