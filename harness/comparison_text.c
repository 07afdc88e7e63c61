#include "comparison_text.h"
#include <math.h>

enum { MOST_NAMED_FUNCTIONS = 12 };

// A smaller change would be shown as 0.0%.
static const double SMALLEST_PERCENTAGE = 0.0005;

Document comparison_document(Arena *arena, const char *format) {
    Document document = {.text.arena = arena, .is_markdown = string_equal(format, "markdown")};
    if (format && !document.is_markdown && !string_equal(format, "text"))
        fail("there is no format `%s`; the formats are text and markdown", format);
    return document;
}

static const char *describe_change(Arena *arena, Judgement judgement) {
    if (judgement.verdict == VERDICT_SAME || judgement.verdict == VERDICT_NOISY ||
        fabs(judgement.ratio.estimate - 1) >= SMALLEST_PERCENTAGE)
        return quantity_change(arena, judgement.ratio);
    return arena_printf(
        arena, "%s%s", judgement.new > judgement.old ? "+" : "",
        quantity(arena, judgement.new - judgement.old, gauge_unit(judgement.gauge)));
}

// Timing stops once the pair's verdict is clear, which may leave one of its times open.
static const char *describe_verdict(const Pair *pair, Judgement judgement) {
    bool is_left_open = judgement.verdict == VERDICT_NOISY && pair_verdict(pair) != VERDICT_NOISY;
    return is_left_open ? "undecided" : verdict_name(judgement.verdict);
}

static Table judgement_table(Arena *arena, const Pair *pair) {
    Table table = table_new(arena, "<metric|old|new|change|<verdict");
    FOR_EACH (judgement, pair->judgements) {
        Unit unit = gauge_unit(judgement.gauge);
        TABLE_ADD_ROW(arena, &table, gauge_names[judgement.gauge],
                      quantity(arena, judgement.old, unit), quantity(arena, judgement.new, unit),
                      describe_change(arena, judgement), describe_verdict(pair, judgement));
    }
    return table;
}

static const char *describe_code(Arena *arena, const Pair *pair) {
    if (pair->is_same_executable) return "The two executables are identical.";
    Strings named = pair->changed_functions;
    if (!named.count) return NULL;
    named.count = MIN(named.count, MOST_NAMED_FUNCTIONS);
    unsigned more = pair->changed_functions.count - named.count;
    return arena_printf(arena, "Code changed in %s%s.", strings_join(arena, named, ", "),
                        more ? arena_printf(arena, " and %u more", more) : "");
}

static const char *describe_regression(Arena *arena, Pairs pairs) {
    FOR_EACH (pair, pairs) {
        const Judgement *worse = pair_regression(pair);
        if (worse)
            return arena_printf(arena, "Regression: %s %s in %s.", gauge_names[worse->gauge],
                                describe_change(arena, *worse), pair->label);
    }
    UNREACHABLE();
}

// Returns the exit status.
static int conclude(Document *document, Pairs pairs) {
    switch (pairs_verdict(pairs)) {
    case VERDICT_SAME: document_add_text(document, "No regression."); return EXIT_SUCCESS;
    case VERDICT_BETTER:
        document_add_text(document, "No regression; the new side is better.");
        return EXIT_SUCCESS;
    case VERDICT_NOISY:
        document_add_text(
            document,
            "Too noisy to tell. Try a quieter machine, a larger --budget or a larger --threshold.");
        return EXIT_TOO_NOISY;
    case VERDICT_WORSE:
        document_add_text(document, describe_regression(document->text.arena, pairs));
        return EXIT_REGRESSION;
    }
    UNREACHABLE();
}

int comparison_print(Document *document, Comparison comparison) {
    Arena *arena = document->text.arena;
    if (comparison.failure) fail("%s", comparison.failure);
    FOR_EACH (pair, comparison.pairs) {
        document_add_heading(document, pair->label);
        document_add_table(document, judgement_table(arena, pair));
        Strings causes = {0};
        STRINGS_ADD(arena, &causes, describe_code(arena, pair));
        strings_add_all(arena, &causes, pair->grown_sites);
        if (causes.count) document_add_text(document, strings_join(arena, causes, "\n"));
    }
    FOR_EACH (note, comparison.notes) document_add_text(document, note);
    int status = conclude(document, comparison.pairs);
    fputs(document_finish(document), stdout);
    return status;
}
