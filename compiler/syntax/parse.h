// From source text to a syntax tree.
#pragma once

#include "syntax/ast.h"

// Each returns NULL after it has recorded the file's first syntax error. The tree lives in the
// compilation's arena.
AstStructure *parse_implementation(Compilation *comp, Source *source);
AstSignature *parse_interface(Compilation *comp, Source *source);
