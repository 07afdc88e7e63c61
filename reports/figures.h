// The plots of a workload's results.
#pragma once

#include "reports/group.h"
#include "reports/plot.h"

// A variant has one colour throughout a report.
unsigned figures_colour(const char *toolchain, const char *variant);

// The speed-up of each row, or NULL if there is nothing to compare.
const char *figures_speedup(const Plotter *plotter, Group group);

// All the others that the results allow, as SVG.
Strings figures_details(const Plotter *plotter, Groups groups);
