// How each kind of toolchain builds each product.
#pragma once

#include "subject.h"

// Prepares the product's folder, and returns the process that will build it there, as "program".
// Returns NULL if the subject has no need of that product.
Process *recipe_prepare(const Lab *lab, const Subject *subject, Product product);

#define PRODUCT_NAME "program"
#define PORTABLE_CPU "x86-64-v3"
