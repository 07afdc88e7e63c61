// Which families two threads can both reach. A thread starts from a closure that the runtime was
// given, so it sees what that captured, the data that its code names, and all inside those.
#pragma once

#include "passes/families.h"

// By family. In a program with one thread, none is shared.
const bool *shared_families_find(Families *families);
