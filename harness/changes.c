#include "changes.h"
#include "modules.h"
#include "support/map.h"

enum { MOST_NAMED_SITES = 5 };

// A site is named if it has this share of all the growth.
static const double NOTABLE_SHARE = 0.05;

// Two bare files of different names hold the same functions in different modules.
static const Function *counterpart(Arena *arena, const Build *build, const char *name,
                                   const Fact *renaming) {
    const Function *function = build_function(build, name);
    if (function || !string_starts_with(name, renaming->name)) return function;
    return build_function(
        build, arena_printf(arena, "%s%s", renaming->value, name + strlen(renaming->name)));
}

static const char *main_prefix(Arena *arena, const Study *study) {
    return arena_printf(arena, "%s.", study->main ? module_of_file(arena, study->main) : "");
}

static bool is_same_after(Arena *arena, const Function *old, const Function *new,
                          const Fact *renaming) {
    if (!old || old->lines.count != new->lines.count) return false;
    FOR_INDEX (i, old->lines) {
        const char *text =
            string_replace(arena, new->lines.items[i].text, renaming->name, renaming->value);
        if (!string_equal(old->lines.items[i].text, text)) return false;
    }
    return true;
}

void changes_find_functions(Arena *arena, Pair *pair, const Study *old_study,
                            const Study *new_study) {
    const Build *old = study_build(old_study, pair->old), *new = study_build(new_study, pair->new);
    if (!old || !new) return;
    Fact to_old = {main_prefix(arena, new_study), main_prefix(arena, old_study)};
    Fact to_new = {to_old.value, to_old.name};
    FOR_EACH (function, new->functions)
        if (!is_same_after(arena, counterpart(arena, old, function->name, &to_old), function,
                           &to_old))
            VEC_PUSH(arena, &pair->changed_functions, function->name);
    FOR_EACH (function, old->functions)
        if (!counterpart(arena, new, function->name, &to_new))
            VEC_PUSH(arena, &pair->changed_functions,
                     arena_printf(arena, "%s (gone)", function->name));
}

// Edits move lines, so a site is known by the text of its line.
static Slice site_key(Arena *arena, Map *lines_by_file, const Study *study, Site site) {
    if (!lines_by_file->count)
        FOR_EACH (source, study->sources) {
            Strings lines = string_split(arena, source.text, '\n');
            map_put_bytes(arena, lines_by_file, slice_of(source.name),
                          arena_copy(arena, &lines, sizeof lines));
        }
    const Strings *lines = site.file ? map_get_bytes(lines_by_file, slice_of(site.file)) : NULL;
    bool is_known = lines && site.line >= 1 && site.line <= lines->count;
    return slice_of(is_known ? string_trim(arena, lines->items[site.line - 1]) : site.reason);
}

// The lines of the new side that read alike, and the largest site among them.
typedef struct {
    Site largest;
    double growth;
} Growth;

typedef VEC(Growth *) Growths;

static double site_bytes(Site site) {
    return site.heap_bytes + site.region_bytes;
}

static Growths find_growths(Arena *arena, const Pair *pair, const Study *old_study,
                            const Study *new_study, bool only_heap) {
    Growths growths = {0};
    Map by_key = {0}, old_lines = {0}, new_lines = {0};
    FOR_EACH (site, pair->new->sites) {
        Slice key = site_key(arena, &new_lines, new_study, site);
        if (!map_get_bytes(&by_key, key)) {
            VEC_PUSH(arena, &growths, NEW(arena, Growth));
            map_put_bytes(arena, &by_key, key, VEC_LAST(growths));
        }
        Growth *growth = map_get_bytes(&by_key, key);
        growth->growth += only_heap ? site.heap_bytes : site_bytes(site);
        if (site_bytes(site) >= site_bytes(growth->largest)) growth->largest = site;
    }
    FOR_EACH (site, pair->old->sites) {
        Growth *growth = map_get_bytes(&by_key, site_key(arena, &old_lines, old_study, site));
        if (growth) growth->growth -= only_heap ? site.heap_bytes : site_bytes(site);
    }
    return growths;
}

static int most_grown_first(const void *a, const void *b) {
    double left = (*(const Growth *const *)a)->growth, right = (*(const Growth *const *)b)->growth;
    return (left < right) - (left > right);
}

void changes_find_sites(Arena *arena, Pair *pair, const Study *old_study, const Study *new_study) {
    const Judgement *worse = pair_regression(pair);
    if (!worse || gauge_unit(worse->gauge) != UNIT_BYTES || !pair->old->sites.count) return;
    Growths growths =
        find_growths(arena, pair, old_study, new_study, worse->gauge == GAUGE_HEAP_BYTES);
    if (growths.count) qsort(growths.items, growths.count, sizeof(Growth *), most_grown_first);
    growths.count = MIN(growths.count, MOST_NAMED_SITES);
    FOR_EACH (growth, growths)
        if (growth->largest.file && growth->growth >= NOTABLE_SHARE * (worse->new - worse->old))
            VEC_PUSH(arena, &pair->grown_sites,
                     arena_printf(arena, "%s:%ld allocates %s more: %s", growth->largest.file,
                                  growth->largest.line, quantity(arena, growth->growth, UNIT_BYTES),
                                  growth->largest.reason));
}
