// The annotated source in the HTML report.
#include "reports/escape.h"
#include "reports/html_code.h"
#include "reports/marks.h"
#include "reports/quantity.h"

// What a site took, and the variants in which it did.
typedef struct {
    Mark mark;
    long column;
    const char *amount, *reason;
    Strings variants;
} Remark;

typedef VEC(Remark) Remarks;

static void note_bytes(Arena *arena, Remarks *remarks, const Row *row, Site site, Mark mark) {
    double bytes = mark == MARK_HEAP ? site.heap_bytes : site.region_bytes;
    if (bytes == 0) return;
    Remark wanted = {mark, site.column, quantity(arena, bytes, UNIT_BYTES), site.reason, {0}};
    const char *label = row_label(arena, row);
    FOR_INDEX (i, *remarks) {
        Remark *remark = &remarks->items[i];
        if (remark->mark != mark || remark->column != site.column ||
            !string_equal(remark->amount, wanted.amount) ||
            !string_equal(remark->reason, site.reason))
            continue;
        strings_add_once(arena, &remark->variants, label);
        return;
    }
    VEC_PUSH(arena, &wanted.variants, label);
    VEC_PUSH(arena, remarks, wanted);
}

// Indexed by line, from zero.
static Remarks *gather_remarks(Arena *arena, Group group, const char *file, uint32_t line_count) {
    Remarks *by_line = NEW_ARRAY(arena, Remarks, line_count);
    FOR_EACH (row, group.measured)
        FOR_EACH (site, row->sites) {
            if (!string_equal(site.file, file) || site.line < 1 || site.line > line_count) continue;
            note_bytes(arena, &by_line[site.line - 1], row, site, MARK_HEAP);
            note_bytes(arena, &by_line[site.line - 1], row, site, MARK_REGION);
        }
    return by_line;
}

static void add_remark(Text *html, Remark remark) {
    Arena *arena = html->arena;
    text_printf(html, "<small class=\"%s\"><b>%s %s</b> <em>%s; column %ld</em> %s</small>",
                mark_classes[remark.mark], remark.amount,
                remark.mark == MARK_HEAP ? "on the heap" : "in regions",
                escape_html(arena, strings_join(arena, remark.variants, ", ")), remark.column,
                escape_html(arena, remark.reason));
}

static void add_source(Text *html, Group group, Source source, bool is_open) {
    Arena *arena = html->arena;
    const char *name = escape_html(arena, source.name);
    Strings lines = string_split(arena, source.text, '\n');
    const Remarks *remarks = gather_remarks(arena, group, source.name, lines.count);
    text_printf(html, "<details%s><summary><code>%s</code></summary><pre class=\"source\">",
                is_open ? " open" : "", name);
    FOR_INDEX (i, lines) {
        text_printf(html, "<span data-line=\"%s:%u\">%s</span>", name, i + 1,
                    escape_html(arena, lines.items[i]));
        FOR_EACH (remark, remarks[i]) add_remark(html, remark);
    }
    text_add(html, "</pre></details>\n");
}

// The file with the largest site of all, or NULL.
static const char *busiest_file(Group group) {
    Site largest = {0};
    FOR_EACH (row, group.measured)
        FOR_EACH (site, row->sites)
            if (site.file && site.heap_bytes > largest.heap_bytes) largest = site;
    return largest.file;
}

void html_add_sources(Text *html, Group group) {
    if (!group.study->sources.count) return;
    text_add(html, "<h3>Source</h3>\n");
    const char *busiest = busiest_file(group);
    if (busiest)
        text_add(html,
                 "<p class=\"quiet\">Under each line that allocated: how much in one run, in "
                 "which variants, and why. A call has what the library allocated for it.</p>\n");
    FOR_EACH (source, group.study->sources)
        add_source(html, group, source, string_equal(source.name, busiest));
}
