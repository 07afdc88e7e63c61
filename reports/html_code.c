#include "reports/html_code.h"
#include "reports/escape.h"
#include "reports/figures.h"
#include "reports/marks.h"
#include <math.h>

enum { MOST_FUNCTIONS = 100, MOST_LINES = 2000 };

// One variant's side of the comparison.
typedef struct {
    const Row *row;
    const Build *build;
    const char *label;
} Side;

typedef VEC(Side) Sides;

typedef struct {
    const char *name;
    double share; // The fractions of their instructions that the variants spend in it, added up.
} Entry;

typedef VEC(Entry) Entries;

// C has no modules, so its `step` is shown beside `Gauss.step`.
static const char *name_in(Side side, const char *name) {
    const char *dot = strrchr(name, '.');
    return dot && string_equal(side.build->variant, LIMIT_VARIANT) ? dot + 1 : name;
}

static const Function *function_in(Side side, const char *name) {
    return build_function(side.build, name_in(side, name));
}

static double share_in(Side side, const char *name) {
    const Counter *counter = counters_find(side.row->profile, name_in(side, name));
    return counter ? counter->value / row_counter(side.row, "instructions") : 0;
}

static bool is_listed(Entries entries, Side side, const char *name) {
    FOR_EACH (entry, entries)
        if (string_equal(name_in(side, entry.name), name)) return true;
    return false;
}

static int busiest_first(const void *a, const void *b) {
    const Entry *left = a, *right = b;
    if (left->share != right->share) return left->share < right->share ? 1 : -1;
    return strcmp(left->name, right->name);
}

// The order follows the first toolchain's profiles, since its variants are what is being compared.
static Entries list_functions(Arena *arena, Sides sides) {
    Entries entries = {0};
    FOR_EACH (side, sides)
        FOR_EACH (function, side.build->functions) {
            if (is_listed(entries, side, function->name)) continue;
            Entry entry = {.name = function->name};
            FOR_EACH (other, sides)
                if (string_equal(other.build->toolchain, sides.items[0].build->toolchain))
                    entry.share += share_in(other, entry.name);
            VEC_PUSH(arena, &entries, entry);
        }
    if (entries.count) qsort(entries.items, entries.count, sizeof(Entry), busiest_first);
    return entries;
}

static void add_swatch(Text *html, Side side) {
    text_printf(html, "<i style=\"background:#%06x\"></i>%s",
                figures_colour(side.row->toolchain, side.row->variant), side.label);
}

static void add_code_line(Text *html, CodeLine line, Mark mark) {
    Arena *arena = html->arena;
    text_add(html, "<span");
    if (mark != MARK_NONE) text_printf(html, " class=\"%s\"", mark_classes[mark]);
    if (line.file)
        text_printf(html, " data-line=\"%s:%ld\"", escape_html(arena, line.file), line.line);
    text_printf(html, ">%s%s</span>", string_ends_with(line.text, ":") ? "" : " ",
                escape_html(arena, line.text));
}

static void add_listing(Text *html, const Function *function, const Marker *marker) {
    unsigned instructions = 0;
    FOR_EACH (line, function->lines) instructions += !string_ends_with(line.text, ":");
    text_printf(html, "<p class=\"quiet\">%s</p></header><pre>",
                quantity_of(html->arena, instructions, "instruction"));
    for (uint32_t i = 0; i < MIN(function->lines.count, MOST_LINES); i++)
        add_code_line(html, function->lines.items[i],
                      marker_classify(marker, function->lines.items[i].text));
    if (function->lines.count > MOST_LINES)
        text_add(html, "<span>The rest is in the sweep's asm folder.</span>");
    text_add(html, "</pre>");
}

// Variants with identical code share the column of the first of them.
static void add_column(Text *html, Sides sides, uint32_t first, const char *name,
                       const Marker *marker) {
    const Function *function = function_in(sides.items[first], name);
    Text heading = {.arena = html->arena}, members = {.arena = html->arena};
    FOR_INDEX (i, sides) {
        if (!functions_have_same_code(function, function_in(sides.items[i], name))) continue;
        if (i < first) return;
        text_printf(&members, "%s%u", i > first ? " " : "", i);
        text_printf(&heading, "<p>%s", i > first ? "<em>identical:</em> " : "");
        add_swatch(&heading, sides.items[i]);
        double share = share_in(sides.items[i], name);
        if (share > 0) text_printf(&heading, " <em>%.0f%% of the run</em>", 100 * share);
        text_add(&heading, "</p>");
    }
    text_printf(html, "<div class=\"column\" data-sides=\"%s\"><header>%s", text_string(&members),
                text_string(&heading));
    add_listing(html, function, marker);
    text_add(html, "</div>\n");
}

static void add_function(Text *html, Sides sides, const char *name, bool is_open,
                         const Marker *marker) {
    Arena *arena = html->arena;
    Strings absent = {0};
    FOR_EACH (side, sides)
        if (!function_in(side, name)) VEC_PUSH(arena, &absent, side.label);
    text_printf(html, "<details class=\"function\"%s><summary><code>%s</code>",
                is_open ? " open" : "", escape_html(arena, name));
    if (absent.count)
        text_printf(html, " <span class=\"quiet\">inlined or absent in %s</span>",
                    strings_join(arena, absent, ", "));
    text_add(html, "</summary>\n<div class=\"columns\">\n");
    FOR_INDEX (i, sides)
        if (function_in(sides.items[i], name)) add_column(html, sides, i, name, marker);
    text_add(html, "</div></details>\n");
}

static void add_controls(Text *html, Sides sides) {
    text_add(html, "<p class=\"controls\">");
    FOR_INDEX (i, sides) {
        text_printf(html, "<label><input type=\"checkbox\" value=\"%u\" checked>", i);
        add_swatch(html, sides.items[i]);
        text_add(html, "</label>\n");
    }
    text_add(html, "</p>\n<p class=\"legend\">");
    for (Mark mark = MARK_NONE + 1; mark < (Mark)MARK_COUNT; mark++)
        text_printf(html, "<span class=\"%s\">%s</span>\n", mark_classes[mark],
                    mark_meanings[mark]);
    text_add(html,
             "<span class=\"quiet\">Point at an instruction to see its source line.</span></p>\n");
}

void html_add_assembly(Text *html, Group group) {
    Arena *arena = html->arena;
    Sides sides = {0};
    FOR_EACH (row, group.rows) {
        const Build *build = study_build(group.study, row);
        if (build && build->functions.count)
            VEC_PUSH(arena, &sides, (Side){row, build, escape_html(arena, row_label(arena, row))});
    }
    if (!sides.count) return;
    text_add(html, "<h3>Assembly</h3>\n");
    add_controls(html, sides);
    Marker marker = marker_new();
    Entries entries = list_functions(arena, sides);
    for (uint32_t i = 0; i < MIN(entries.count, MOST_FUNCTIONS); i++)
        add_function(html, sides, entries.items[i].name, i == 0, &marker);
    if (entries.count > MOST_FUNCTIONS)
        text_printf(html, "<p>The sweep's asm folder has %u more functions.</p>\n",
                    entries.count - MOST_FUNCTIONS);
    marker_free(&marker);
}

void html_add_generated(Text *html, Group group) {
    Arena *arena = html->arena;
    Marker marker = marker_new();
    bool is_first = true;
    FOR_EACH (row, group.measured) {
        if (!row->generated.count) continue;
        if (is_first) text_add(html, "<h3>Generated at run time</h3>\n");
        text_printf(html, "<details class=\"function\"%s><summary>", is_first ? " open" : "");
        add_swatch(html, (Side){row, NULL, escape_html(arena, row_label(arena, row))});
        text_add(html, "</summary>\n<div class=\"columns\">\n");
        FOR_EACH (function, row->generated) {
            text_printf(html, "<div class=\"column\"><header><p>%s</p>",
                        escape_html(arena, function->name));
            add_listing(html, function, &marker);
            text_add(html, "</div>\n");
        }
        text_add(html, "</div></details>\n");
        is_first = false;
    }
    marker_free(&marker);
}
