// `module rec`.
#pragma once

#include "lower/frame.h"

void lower_recursive_modules(Frame *frame, const TypedItem *item, const char *path);
