// oxlab merge.
#include "merge.h"
#include "commands.h"
#include "common/files.h"
#include "output.h"

typedef struct {
    const char *path;
    Results results;
} Part;

typedef VEC(Part) Parts;

static void require_same_sweep(Part first, Part other) {
    if (first.results.shard.count != other.results.shard.count ||
        !string_equal(first.results.suite_baseline, other.results.suite_baseline))
        fail("%s and %s are not parts of one sweep", first.path, other.path);
}

// Times from two sweeps were not taken in the same rounds, so they must not meet in one table.
static void require_no_overlap(Part first, Part other) {
    FOR_EACH (study, other.results.studies)
        if (results_study(&first.results, study->name))
            fail("%s and %s both hold the workload %s; to compare them, use `oxlab compare`",
                 first.path, other.path, study->name);
}

static Parts load_parts(Arena *arena, Strings paths) {
    Parts parts = {0};
    FOR_EACH (path, paths) {
        Part part = {path, results_load(arena, path)};
        if (parts.count) require_same_sweep(parts.items[0], part);
        FOR_EACH (earlier, parts) require_no_overlap(earlier, part);
        VEC_PUSH(arena, &parts, part);
    }
    return parts;
}

static Strings missing_shards(Arena *arena, Parts parts) {
    long count = parts.items[0].results.shard.count;
    bool *is_present = NEW_ARRAY(arena, bool, count + 1);
    FOR_EACH (part, parts) is_present[part.results.shard.number] = true;
    Strings missing = {0};
    for (long number = 1; number <= count; number++)
        if (!is_present[number])
            VEC_PUSH(arena, &missing, arena_printf(arena, "%ld/%ld", number, count));
    return missing;
}

static int by_shard(const void *a, const void *b) {
    long left = ((const Part *)a)->results.shard.number,
         right = ((const Part *)b)->results.shard.number;
    return (left > right) - (left < right);
}

// The whole keeps only the facts that hold of every part.
static Facts common_facts(Arena *arena, Parts parts) {
    Facts common = {0};
    FOR_EACH (fact, parts.items[0].results.machine) {
        bool is_common = true;
        FOR_EACH (part, parts)
            is_common &= string_equal(facts_find(part.results.machine, fact.name), fact.value);
        if (is_common) VEC_PUSH(arena, &common, fact);
    }
    return common;
}

// Shards were dealt the workloads in turn, so taking one from each in turn restores their order.
static Results join(Arena *arena, Parts parts) {
    if (parts.items[0].results.shard.count) qsort(parts.items, parts.count, sizeof(Part), by_shard);
    Results whole = {.machine = common_facts(arena, parts),
                     .suite_baseline = parts.items[0].results.suite_baseline};
    uint32_t most = 0;
    FOR_EACH (part, parts) most = MAX(most, part.results.studies.count);
    for (uint32_t turn = 0; turn < most; turn++)
        FOR_EACH (part, parts) {
            if (turn >= part.results.studies.count) continue;
            Study *study = part.results.studies.items[turn];
            study->machine = results_machine_of(&part.results, study->name);
            VEC_PUSH(arena, &whole.studies, study);
            FOR_EACH (row, part.results.rows)
                if (string_equal(row->workload, study->name)) VEC_PUSH(arena, &whole.rows, row);
        }
    return whole;
}

static void copy_assembly(Arena *arena, const char *part, const char *out) {
    const char *folder = path_is_folder(part) ? part : path_folder(arena, part);
    Strings files = folder_match(arena, folder, "asm/*.s");
    FOR_EACH (file, files)
        file_copy(arena, file, arena_printf(arena, "%s/asm/%s", out, path_name(file)));
}

int merge_into(Arena *arena, Strings paths, const char *out) {
    Parts parts = load_parts(arena, paths);
    assert(parts.count);
    Strings missing = missing_shards(arena, parts);
    Results whole = join(arena, parts);
    if (!whole.rows.count) fail("these shards hold no workload");
    const char *lack = missing.count ? strings_join(arena, missing, ", ") : NULL;
    if (lack) {
        VEC_PUSH(arena, &whole.machine, (Fact){"missing shards", lack});
        // A mean over part of a suite would pass for that of the whole.
        whole.suite_baseline = NULL;
    }
    results_save(arena, &whole, path_join(arena, out, RESULTS_NAME));
    FOR_EACH (path, paths) copy_assembly(arena, path, out);
    int status = output_publish(arena, &whole, out);
    if (!lack) return status;
    fprintf(stderr, "oxlab: these shards are missing: %s\n", lack);
    return EXIT_FAILED_VARIANT;
}

int merge_command(Arena *arena, const Options *options) {
    return merge_into(arena, options->operands, output_claim(arena, options->out));
}
