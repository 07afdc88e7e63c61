// The parts of the HTML report that show code. An instruction and its source line carry the same
// `data-line`, by which report.js ties them together.
#pragma once

#include "reports/group.h"

// Each function in every variant, side by side, the busiest functions first.
void html_add_assembly(Text *html, Group group);

// The code that each variant compiled while it ran, if any.
void html_add_generated(Text *html, Group group);

// Each source file, with the bytes that its allocation sites took, and why.
void html_add_sources(Text *html, Group group);
