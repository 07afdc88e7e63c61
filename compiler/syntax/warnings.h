// Which warnings are shown. Phases record every warning, and the driver filters them afterwards by
// its options and by the attributes that surround each.
#pragma once

#include "support/diag.h"

enum { WARNING_COUNT = 256 };

// A zeroed WarningSettings shows every warning, and makes none an error.
typedef struct {
    bool hidden[WARNING_COUNT], fatal[WARNING_COUNT];
} WarningSettings;

// Applies the argument of `-w` (such as "+a-8@11" or "-partial-match"), or that of `-warn-error`
// if `about_errors`. Returns false if it is malformed.
bool warnings_configure(WarningSettings *settings, const char *specification, bool about_errors);

// Removes the hidden warnings from `comp->diags`, and adds an error for each fatal one.
void warnings_filter(Compilation *comp, const WarningSettings *settings);
