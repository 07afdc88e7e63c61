// Types as a program would write them.
#pragma once

#include "typing/checker.h"

// Types that go through one printer share the names of their variables. Start with `{.ck = ck}`.
typedef struct {
    Checker *ck;
    Map names;    // Of each variable, and of each row that needs one.
    Map taken;    // The names in use, as symbols.
    Map homonyms; // For each name of a type, the different paths that it stood for.
    uint32_t invented, weak_count; // How many names were made up.
    bool marks_weak;               // Whether a variable that is not generic is shown as '_weak1.
} TypePrinter;

const char *print_type(TypePrinter *printer, Type *type);
// With parentheses round an arrow or a tuple.
const char *print_type_operand(TypePrinter *printer, Type *type);
// For a message that shows one type.
const char *type_text(Checker *ck, Type *type);
const char *path_text(Checker *ck, const Path *path);
