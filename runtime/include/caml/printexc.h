// Exceptions as text.
#pragma once

#include "mlvalues.h"

OXRT_BEGIN_DECLARATIONS

// The caller frees the result with caml_stat_free.
char *caml_format_exception(value exception);

OXRT_END_DECLARATIONS
