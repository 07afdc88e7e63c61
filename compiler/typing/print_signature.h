// Signatures as an interface would write them.
#pragma once

#include "typing/module_types.h"

const char *print_sig_item(Checker *ck, const SigItem *item);
// Appends each item on a line of its own.
void print_signature(Checker *ck, Signature signature, Text *out);
