#define INLINE_STEP
#include "../pi/limit.c" // NOLINT(bugprone-suspicious-include): one program in two forms.
