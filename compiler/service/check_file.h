// Checks one file, with a checker of its own, or finds that its last result still holds.
#pragma once

#include "service/round.h"

// Gives the file a current result.
void file_update(Round *round, File *file);
