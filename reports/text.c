// The report for a terminal, and for a pull request.
#include "reports/finding.h"
#include "reports/quantity.h"
#include "reports/report.h"
#include "reports/suite.h"
#include "reports/tables.h"

static void add_suite(Document *document, const Results *results) {
    if (!results->suite_baseline) return;
    Suite suite = suite_summarise(document->text.arena, results);
    document_add_heading(document, suite.title);
    document_add_table(document, suite.table);
}

static void add_findings(Document *document, const Results *results) {
    Arena *arena = document->text.arena;
    FOR_EACH (study, results->studies) {
        Group headline = groups_headline(groups_of(arena, results, study));
        document_add_text(document, arena_printf(arena, "%s: %s\n%s", study->name,
                                                 finding_main(arena, headline),
                                                 finding_context(arena, headline)));
    }
}

static void add_tables(Document *document, const Results *results) {
    Arena *arena = document->text.arena;
    FOR_EACH (study, results->studies) {
        Groups groups = groups_of(arena, results, study);
        FOR_EACH (group, groups) {
            document_add_heading(document,
                                 arena_printf(arena, "%s, %s", study->name,
                                              quantity_setting(arena, group.size, group.threads)));
            Groups alone = {.items = &group, .count = 1};
            document_add_table(document, tables_summary(arena, alone));
            Table readings = tables_readings(arena, alone);
            if (readings.rows.count) document_add_table(document, readings);
        }
        const char *machine = finding_machine(arena, study->machine);
        if (machine) document_add_text(document, machine);
        Facts problems = finding_problems(arena, groups);
        FOR_EACH (problem, problems)
            document_add_text(document, arena_printf(arena, "%s: %s", problem.name, problem.value));
    }
    const char *caveat = finding_caveat(results);
    if (caveat) document_add_text(document, caveat);
}

// In a terminal, the end is what one sees first.
const char *report_text(Arena *arena, const Results *results) {
    Document document = {.text.arena = arena};
    add_tables(&document, results);
    add_findings(&document, results);
    add_suite(&document, results);
    return document_finish(&document);
}

const char *report_markdown(Arena *arena, const Results *results) {
    Document document = {.text.arena = arena, .is_markdown = true};
    add_suite(&document, results);
    add_findings(&document, results);
    add_tables(&document, results);
    const char *machine = finding_machine(arena, results->machine);
    if (machine) document_add_text(&document, machine);
    return document_finish(&document);
}
