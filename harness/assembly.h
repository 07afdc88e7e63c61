// Reads AT&T assembly into functions that can be compared: directives and comments are dropped,
// labels are renumbered, and symbols lose the stamps that unrelated edits change.
#pragma once

#include "subject.h"

// Copies of one function are listed together.
Functions assembly_read(Arena *arena, const Subject *subject, const char *text);

// "camlGauss.step_274", "camlGauss__step_274" and "Gauss.step.2" all become "Gauss.step".
const char *assembly_function_name(Arena *arena, const char *symbol);

// Keeps the functions that hold code from the subject's own sources, and those of the library in
// which `rows` show it to spend time.
void assembly_keep_relevant(Arena *arena, const Subject *subject, Rows rows);
