// Plots, drawn by gnuplot. Each function saves an SVG file, and returns its content.
#pragma once

#include "reports/quantity.h"

typedef struct {
    Arena *arena;
    const char *folder;
    const char *script; // The path of the script being run.
} Plotter;

Plotter plotter_new(Arena *arena, const char *folder);

typedef struct {
    const char *name; // What the file is named after.
    const char *title;
    Unit unit;
} Figure;

typedef struct {
    const char *label;
    unsigned colour;
    Interval value;   // A bar's length and its error bar.
    const char *note; // Written after the bar.
    Samples xs, ys;   // A curve's points. A strip has only xs.
} Item;

typedef VEC(Item) Items;

const char *plot_bars(const Plotter *plotter, Figure figure, Items items);

// A line of dots for each item.
const char *plot_strips(const Plotter *plotter, Figure figure, Items items);

// The figure's unit is that of the ys.
const char *plot_curves(const Plotter *plotter, Figure figure, const char *x_label, Items items);

// One value for each label, with a mark at each step.
const char *plot_trend(const Plotter *plotter, Figure figure, Strings labels, Samples values,
                       Steps steps);
