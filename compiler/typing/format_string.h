// The types of format literals, for Printf, Format and Scanf.
#pragma once

#include "typing/checker.h"

// An instance of `format6`. A malformed format is reported, and has the error type.
Type *format_string_type(Checker *ck, Slice format, Span span);
