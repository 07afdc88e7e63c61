// The HTML report: the findings first, then for each workload its plots, tables and code.
#include "common/files.h"
#include "reports/escape.h"
#include "reports/figures.h"
#include "reports/finding.h"
#include "reports/html_code.h"
#include "reports/report.h"
#include "reports/sites.h"
#include "reports/suite.h"
#include "reports/tables.h"

typedef struct {
    Arena *arena;
    const Results *results;
    Plotter plotter;
    Text html;
} Page;

static void add_element(Page *page, const char *tag, const char *class, const char *text) {
    if (!text || !*text) return;
    const char *attribute = class ? arena_printf(page->arena, " class=\"%s\"", class) : "";
    text_printf(&page->html, "<%s%s>%s</%s>\n", tag, attribute, escape_html(page->arena, text),
                tag);
}

// gnuplot's <title> elements would show as tooltips that say nothing.
static void add_plot(Page *page, const char *svg) {
    const char *rest = svg ? strstr(svg, "<svg") : NULL;
    if (!rest) return;
    text_add(&page->html, "<figure>");
    for (const char *start, *end;
         (start = strstr(rest, "<title>")) && (end = strstr(start, "</title>"));
         rest = end + strlen("</title>"))
        text_add_slice(&page->html, (Slice){rest, start - rest});
    text_printf(&page->html, "%s</figure>\n", rest);
}

static void add_suite(Page *page) {
    if (!page->results->suite_baseline) return;
    Suite suite = suite_summarise(page->arena, page->results);
    text_add(&page->html, "<section id=\"suite\">\n");
    add_element(page, "h2", NULL, suite.title);
    text_printf(&page->html, "%s</section>\n", table_html(page->arena, suite.table));
}

static void add_findings(Page *page) {
    Arena *arena = page->arena;
    text_add(&page->html, "<section class=\"findings\">\n");
    FOR_INDEX (i, page->results->studies) {
        const Study *study = page->results->studies.items[i];
        Group headline = groups_headline(groups_of(arena, page->results, study));
        text_printf(
            &page->html,
            "<article><div>\n<p class=\"finding\"><a href=\"#workload-%u\">%s</a>: %s</p>\n", i,
            escape_html(arena, study->name), escape_html(arena, finding_main(arena, headline)));
        add_element(page, "p", NULL, finding_context(arena, headline));
        add_element(page, "p", "quiet", study->description);
        text_add(&page->html, "</div>\n");
        add_plot(page, figures_speedup(&page->plotter, headline));
        text_add(&page->html, "</article>\n");
    }
    text_add(&page->html, "</section>\n");
}

static void add_table(Page *page, const char *title, Table table) {
    if (!table.rows.count) return;
    add_element(page, "h3", NULL, title);
    text_add(&page->html, table_html(page->arena, table));
}

static void add_problems(Page *page, Groups groups) {
    Facts problems = finding_problems(page->arena, groups);
    FOR_EACH (problem, problems) {
        text_add(&page->html, "<div class=\"problem\">");
        add_element(page, "strong", NULL, problem.name);
        add_element(page, "pre", NULL, problem.value);
        text_add(&page->html, "</div>\n");
    }
}

static void add_provenance(Page *page, const Study *study) {
    Arena *arena = page->arena;
    if (!study->builds.count) return;
    Table table = table_new(arena, "<variant|<compiler|<command|<variables");
    FOR_EACH (build, study->builds)
        TABLE_ADD_ROW(arena, &table, variant_label(arena, build->toolchain, build->variant),
                      build->version ? build->version : "", build->command ? build->command : "",
                      build->environment ? build->environment : "");
    text_printf(&page->html, "<details><summary>How it was built</summary>\n%s",
                table_html(arena, table));
    if (study->arguments && *study->arguments)
        add_element(page, "p", "quiet", arena_printf(arena, "Arguments %s", study->arguments));
    if (study->source_hash)
        add_element(page, "p", "quiet", arena_printf(arena, "Source hash %s", study->source_hash));
    if (study->commit)
        add_element(page, "p", "quiet", arena_printf(arena, "Commit %s", study->commit));
    text_add(&page->html, "</details>\n");
}

static void add_measurements(Page *page, Groups groups) {
    Arena *arena = page->arena;
    text_add(&page->html, "<div class=\"plots\">\n");
    Strings plots = figures_details(&page->plotter, groups);
    FOR_EACH (plot, plots) add_plot(page, plot);
    text_add(&page->html, "</div>\n");
    add_table(page, "Time", tables_time(arena, groups));
    add_table(page, "Measured by the program", tables_readings(arena, groups));
    add_table(page, "Memory", tables_memory(arena, groups));
    add_table(page, "Heap allocation by source line", sites_table(arena, groups_headline(groups)));
    add_table(page, "Counters", tables_counters(arena, groups));
}

static void add_study(Page *page, uint32_t index) {
    Arena *arena = page->arena;
    const Study *study = page->results->studies.items[index];
    Groups groups = groups_of(arena, page->results, study);
    if (!groups.count) return;
    Group headline = groups_headline(groups);
    text_printf(&page->html, "<section class=\"workload\" id=\"workload-%u\">\n", index);
    add_element(page, "h2", NULL, study->name);
    add_element(page, "p", "quiet",
                arena_printf(arena, "The finding and the plots are for %s.",
                             quantity_setting(arena, headline.size, headline.threads)));
    add_element(page, "p", "quiet", finding_machine(arena, study->machine));
    add_problems(page, groups);
    add_measurements(page, groups);
    html_add_assembly(&page->html, headline);
    html_add_generated(&page->html, headline);
    html_add_sources(&page->html, headline);
    add_provenance(page, study);
    text_add(&page->html, "</section>\n");
}

static void add_method(Page *page) {
    text_add(&page->html, "<section id=\"method\">\n<h2>Method and machine</h2>\n");
    add_element(page, "p", NULL,
                "Each program's answer was checked before it was timed. hyperfine timed whole "
                "runs, each variant once "
                "a round in a fresh random order; tables give medians. A speed-up is the "
                "Hodges-Lehmann estimate over "
                "the rounds' ratios of wall time, with its 95% interval. Google Benchmark timed "
                "the kernels in process. "
                "Counters, allocation and the bytes of each site come from separate runs.");
    add_element(page, "p", NULL, finding_caveat(page->results));
    text_add(&page->html, "<dl>\n");
    FOR_EACH (fact, page->results->machine) {
        add_element(page, "dt", NULL, fact.name);
        add_element(page, "dd", NULL, fact.value);
    }
    text_add(&page->html, "</dl>\n</section>\n");
}

const char *report_html(Arena *arena, const Results *results, const char *asset_folder,
                        const char *plot_folder) {
    Page page = {arena, results, plotter_new(arena, plot_folder), {.arena = arena}};
    text_printf(&page.html,
                "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
                "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                "<link rel=\"icon\" href=\"data:,\">\n<title>oxlab report</title>\n"
                "<style>\n%s</style>\n</head>\n<body>\n<main>\n<h1>oxlab report</h1>\n",
                file_read(arena, path_join(arena, asset_folder, "report.css")).data);
    add_suite(&page);
    add_findings(&page);
    FOR_INDEX (i, results->studies) add_study(&page, i);
    add_method(&page);
    text_printf(
        &page.html,
        "</main>\n<div id=\"source-line\" hidden></div>\n<script>\n%s</script>\n</body>\n</html>\n",
        file_read(arena, path_join(arena, asset_folder, "report.js")).data);
    return text_string(&page.html);
}
