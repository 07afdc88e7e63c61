// oxlab bisect. Comparing the two ends finds what regressed, and by how much. Each commit between
// is then compared with the good end, and is bad if it shows over half of that change.
#include "commands.h"
#include "comparison.h"
#include "revision.h"
#include <math.h>

typedef struct {
    Lab *lab;
    Workloads good;
    const Pair *pair; // The one that regressed between the ends.
    Judgement regression;
} Search;

typedef enum { COMMIT_GOOD, COMMIT_BAD, COMMIT_UNTESTABLE } Standing;

static Workloads only_named(Arena *arena, Workloads workloads, const char *name) {
    Workloads kept = {0};
    FOR_EACH (workload, workloads)
        if (workloads.count == 1 || string_equal(workload->name, name))
            VEC_PUSH(arena, &kept, workload);
    return kept;
}

// Exact counts come first among the judgements, and make the surest guide.
static bool find_regression(Search *search, Pairs pairs) {
    FOR_EACH (pair, pairs)
        FOR_EACH (judgement, pair->judgements)
            if (judgement.verdict == VERDICT_WORSE &&
                (!search->pair || judgement.gauge < search->regression.gauge)) {
                search->pair = pair;
                search->regression = judgement;
            }
    return search->pair;
}

static bool shows_regression(Judgement whole, Judgement part) {
    if (gauge_unit(whole.gauge) == UNIT_SECONDS)
        return part.ratio.estimate > sqrt(whole.ratio.estimate);
    return part.new > (whole.old + whole.new) / 2;
}

// A gauge that was not judged had nothing to show.
static Standing standing_in(const Search *search, Comparison comparison) {
    FOR_EACH (pair, comparison.pairs) {
        const Row *row = pair->new, *wanted = search->pair->new;
        if (!rows_share_setting(row, wanted) || !string_equal(row->variant, wanted->variant))
            continue;
        FOR_EACH (judgement, pair->judgements)
            if (judgement.gauge == search->regression.gauge &&
                shows_regression(search->regression, judgement))
                return COMMIT_BAD;
        return COMMIT_GOOD;
    }
    return COMMIT_UNTESTABLE;
}

static Standing test_commit(const Search *search, Commit commit) {
    Lab *lab = search->lab;
    Workloads all = revision_workloads(lab, commit.hash, lab->options->workloads);
    Comparison comparison = comparison_measure(
        lab, search->good, only_named(lab->arena, all, search->pair->new->workload),
        gauge_unit(search->regression.gauge) == UNIT_SECONDS);
    Standing standing = comparison.failure ? COMMIT_UNTESTABLE : standing_in(search, comparison);
    static const char *const names[] = {
        [COMMIT_GOOD] = "good", [COMMIT_BAD] = "bad", [COMMIT_UNTESTABLE] = "skipped"};
    lab_progress(lab, "%s: %s", names[standing], commit_label(lab->arena, commit));
    return standing;
}

// Returns the commits that may be the first bad one: one, unless its elders could not be tested.
static Commits narrow(const Search *search, Commits commits) {
    Arena *arena = search->lab->arena;
    VEC(uint32_t) untested = {0};
    for (uint32_t i = 0; i + 1 < commits.count; i++) VEC_PUSH(arena, &untested, i);
    uint32_t first = 0, last = commits.count - 1;
    while (untested.count) {
        uint32_t middle = untested.count / 2, index = untested.items[middle];
        Standing standing = test_commit(search, commits.items[index]);
        if (standing == COMMIT_GOOD) first = index + 1;
        if (standing == COMMIT_BAD) last = index;
        uint32_t kept = 0;
        FOR_EACH (other, untested)
            if (other != index && other >= first && other < last) untested.items[kept++] = other;
        untested.count = kept;
    }
    return (Commits){.items = commits.items + first, .count = last - first + 1};
}

static void print_suspects(Arena *arena, const Search *search, Commits suspects) {
    printf("%s %s in %s.\n", gauge_names[search->regression.gauge],
           quantity_change(arena, search->regression.ratio), search->pair->label);
    puts(suspects.count == 1 ? "The first bad commit is:"
                             : "Some commits cannot be measured. The first bad one is among:");
    FOR_EACH (commit, suspects) printf("%s %s\n", commit.hash, commit.subject);
}

int bisect_command(Arena *arena, const Options *options) {
    const char *good = options->operands.items[0], *bad = options->operands.items[1];
    Commits commits = revision_range(arena, good, bad);
    if (!commits.count) fail("there are no commits after %s up to %s", good, bad);
    Lab lab = lab_open(arena, options, DEFAULT_VARIANT);
    Search search = {
        .lab = &lab,
        .good = revision_workloads(&lab, revision_resolve(arena, ".", good), options->workloads)};
    if (!search.good.count) fail("there is no workload here at %s; name one with --workload", good);
    Comparison ends = comparison_measure(
        &lab, search.good, revision_workloads(&lab, VEC_LAST(commits).hash, options->workloads),
        true);
    if (ends.failure) fail("%s", ends.failure);
    if (pairs_verdict(ends.pairs) == VERDICT_NOISY) {
        printf("It is too noisy to tell whether %s is worse than %s.\n", bad, good);
        return EXIT_TOO_NOISY;
    }
    if (!find_regression(&search, ends.pairs))
        fail("%s is no worse than %s, so there is nothing to find", bad, good);
    search.good = only_named(arena, search.good, search.pair->old->workload);
    lab.simulates &= search.regression.gauge == GAUGE_INSTRUCTIONS;
    print_suspects(arena, &search, narrow(&search, commits));
    return EXIT_SUCCESS;
}
