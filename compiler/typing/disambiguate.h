// Chooses among the constructors and fields of one name. A type that is already known decides, even
// for a name that is not in scope; otherwise the newest that fits is taken. Each of these reports
// its failure and returns NULL.
#pragma once

#include "typing/checker.h"

typedef VEC(const AstPath *) FieldNames;

const ConstructorDecl *choose_constructor(Checker *ck, const Env *env, const AstPath *name,
                                          Type *known);

// How a record's fields are written.
typedef struct {
    FieldNames names;
    bool unboxed;  // #{ } or .#
    bool complete; // Every field must be there.
} FieldUse;

// Returns the field for each name. They belong to one record, and none is named twice.
const FieldDecl **choose_fields(Checker *ck, const Env *env, FieldUse use, Type *known);

// The type of the record, with its parameters copied by `copier`.
Type *record_instance(TypeCopier *copier, const TypeDecl *record);
