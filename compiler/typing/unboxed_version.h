// Each boxed record `t` comes with `t#`, the unboxed record that has the same fields.
#pragma once

#include "typing/env.h"

const Path *path_unboxed_version(Checker *ck, const Path *record);
bool path_is_unboxed_version(const Path *path);

// NULL unless `decl` is a boxed record, or an abbreviation of one.
const TypeDecl *unboxed_version(Checker *ck, const Env *env, const TypeDecl *decl);
