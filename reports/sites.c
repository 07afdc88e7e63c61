#include "reports/sites.h"
#include "reports/quantity.h"
#include "support/map.h"

enum { MOST_LINES = 10, NOTABLE_BYTES = 100000 };

// A line is listed if it has this share of some variant's allocation.
static const double NOTABLE_SHARE = 0.01;

typedef struct {
    const char *place;
    Site largest;
    double *bytes; // By measured row.
    double total;
    bool is_notable;
} Line;

typedef VEC(Line *) Lines;

static Lines gather_lines(Arena *arena, Group group) {
    Lines lines = {0};
    Map by_place = {0};
    FOR_INDEX (i, group.measured)
        FOR_EACH (site, group.measured.items[i]->sites) {
            if (!site.file) continue;
            const char *place = arena_printf(arena, "%s:%ld", site.file, site.line);
            Line *line = map_get_bytes(&by_place, slice_of(place));
            if (!line) {
                line = NEW(arena, Line);
                *line =
                    (Line){place, site, .bytes = NEW_ARRAY(arena, double, group.measured.count)};
                map_put_bytes(arena, &by_place, slice_of(place), line);
                VEC_PUSH(arena, &lines, line);
            }
            if (site.heap_bytes > line->largest.heap_bytes) line->largest = site;
            line->bytes[i] += site.heap_bytes;
            line->total += site.heap_bytes;
            double all = group.measured.items[i]->metrics[METRIC_HEAP_BYTES];
            line->is_notable |= all >= NOTABLE_BYTES && line->bytes[i] >= NOTABLE_SHARE * all;
        }
    return lines;
}

static int largest_first(const void *a, const void *b) {
    const Line *left = *(const Line *const *)a, *right = *(const Line *const *)b;
    if (left->total != right->total) return left->total < right->total ? 1 : -1;
    return strcmp(left->place, right->place);
}

Table sites_table(Arena *arena, Group group) {
    Table table = table_new(arena, "<line");
    FOR_EACH (row, group.measured)
        VEC_PUSH(arena, &table.columns, (Column){.title = row_label(arena, row)});
    VEC_PUSH(arena, &table.columns, (Column){"its largest site", true});
    Lines lines = gather_lines(arena, group);
    if (lines.count) qsort(lines.items, lines.count, sizeof(Line *), largest_first);
    FOR_EACH (line, lines) {
        if (!line->is_notable || table.rows.count == MOST_LINES) continue;
        Strings cells = {0};
        VEC_PUSH(arena, &cells, line->place);
        FOR_INDEX (i, group.measured)
            VEC_PUSH(arena, &cells,
                     group.measured.items[i]->sites.count
                         ? quantity(arena, line->bytes[i], UNIT_BYTES)
                         : "");
        VEC_PUSH(arena, &cells, line->largest.reason);
        VEC_PUSH(arena, &table.rows, cells);
    }
    return table;
}

const char *sites_largest(Arena *arena, const Row *row) {
    Site largest = {0};
    double total = 0;
    FOR_EACH (site, row->sites) {
        total += site.heap_bytes;
        if (site.file && site.heap_bytes > largest.heap_bytes) largest = site;
    }
    if (!largest.file || total < NOTABLE_BYTES) return NULL;
    return arena_printf(
        arena, "Of the %s that %s still takes from the heap, %.0f%% is at %s:%ld: %s.",
        quantity(arena, total, UNIT_BYTES), row_label(arena, row), 100 * largest.heap_bytes / total,
        largest.file, largest.line, largest.reason);
}
