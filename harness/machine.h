// What results must record about the machine that made them.
#pragma once

#include "common/results.h"
#include "options.h"

long machine_cpu_count(void); // Those that this process may use.
double machine_load(void);

// Restricts this process and its children.
void machine_pin(Numbers cpus);

// The content of a file in /proc or /sys, or NULL.
const char *machine_setting(Arena *arena, const char *path);

Facts machine_describe(Arena *arena);

// Times from machines with different identities cannot be compared.
const char *machine_identity(Arena *arena, Facts machine);
