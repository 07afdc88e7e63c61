// From source text to tokens.
#pragma once

#include "syntax/token.h"

// The tokens live in `scratch` and end in TOKEN_END_OF_FILE; what they point to lives in the
// compilation. There are none if the text has a lexical error, which is then recorded.
Tokens lex_source(Compilation *comp, Source *source, Arena *scratch);
