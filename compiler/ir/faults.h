// Faults: the predefined exceptions that report a mistake, such as a failed check, rather than an
// outcome. Almost any code can raise one, and few handlers catch one.
#pragma once

#include "ir/value.h"

// Whether the exception, or exception constructor, is certainly a fault.
bool is_fault(const IrValue *exception);
