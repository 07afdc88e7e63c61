// The IR as text, for --dump-ir and for tests.
#pragma once

#include "ir/ir.h"
#include "support/text.h"

void ir_print_func(const IrFunc *func, Text *out);
void ir_print_program(const IrProgram *program, Text *out);
