// What differs between the two sides of a pair, to explain its verdict.
#pragma once

#include "verdict.h"

// Fills in the pair's changed_functions.
void changes_find_functions(Arena *arena, Pair *pair, const Study *old_study,
                            const Study *new_study);

// Fills in its grown_sites, if it has been judged to allocate more and its sites were measured.
void changes_find_sites(Arena *arena, Pair *pair, const Study *old_study, const Study *new_study);
