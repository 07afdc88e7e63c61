// A comparison, for a terminal or a pull request.
#pragma once

#include "comparison.h"
#include "reports/table.h"

// Fails if there is no such format. NULL means text.
Document comparison_document(Arena *arena, const char *format);

// Returns the exit status. A comparison with no verdict is an error.
int comparison_print(Document *document, Comparison comparison);
