// oxlab's commands. Each returns the exit status.
#pragma once

#include "options.h"

int sweep_command(Arena *arena, const Options *options);
int report_command(Arena *arena, const Options *options);
int merge_command(Arena *arena, const Options *options);
int gate_command(Arena *arena, const Options *options);
int compare_command(Arena *arena, const Options *options);
int history_command(Arena *arena, const Options *options);
int bisect_command(Arena *arena, const Options *options);
int init_command(Arena *arena, const Options *options);
int doctor_command(Arena *arena, const Options *options);
