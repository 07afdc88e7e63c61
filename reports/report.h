// Results in, pages out.
#pragma once

#include "common/results.h"

// One page that needs no other file. Its plots are also saved in `plot_folder`.
const char *report_html(Arena *arena, const Results *results, const char *asset_folder,
                        const char *plot_folder);

const char *report_text(Arena *arena, const Results *results);
const char *report_markdown(Arena *arena, const Results *results);

// A line for each row, with medians, in seconds and bytes.
const char *report_csv(Arena *arena, const Results *results);
