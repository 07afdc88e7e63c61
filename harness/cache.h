// Builds that a sweep keeps for the next one. Each product of a subject has one place in the cache,
// and a key that covers all that it was built from.
#pragma once

#include "subject.h"

// The key of a product whose compilation is prepared and has not run. It is NULL if the lab has no
// cache, or cannot know every file that the compiler will read.
const char *cache_key(const Lab *lab, const Subject *subject, Product product);

// If the cache holds that key, leaves the folder and the compilation as a real build would.
bool cache_restore(const Lab *lab, const Subject *subject, Product product, const char *key);

// Keeps the product, if it was built.
void cache_store(const Lab *lab, const Subject *subject, Product product, const char *key);
