// The folder that a sweep or a merge writes into.
#pragma once

#include "common/results.h"

// Makes the folder, or the default one for NULL, and locks it until the process ends.
const char *output_claim(Arena *arena, const char *folder);

// Prints the tables of results that are saved, writes their report, and returns the exit status.
int output_publish(Arena *arena, const Results *results, const char *folder);
