// What a sweep found. The harness fills it in, results.json stores it, and reports read it.
// What was not measured is NAN, NULL or empty here, and absent from the file.
#pragma once

#include "common/statistics.h"
#include "common/strings.h"

enum { RESULTS_FORMAT = 1, NO_SIZE = -1 };

#define RESULTS_NAME "results.json"
#define OXOPT_TOOLCHAIN "oxopt"
#define LIMIT_VARIANT "limit"

typedef enum {
    STATUS_OK,
    STATUS_BUILD_FAILED,
    STATUS_CRASHED,
    STATUS_TIMED_OUT,
    STATUS_WRONG_ANSWER,
} Status;
enum { STATUS_COUNT = STATUS_WRONG_ANSWER + 1 };

// Measured once in each round.
typedef enum { TIMING_WALL, TIMING_CPU, TIMING_KERNEL } Timing;
enum { TIMING_COUNT = TIMING_KERNEL + 1 };

// Measured once.
typedef enum {
    METRIC_HEAP_BYTES,
    METRIC_REGION_BYTES,
    METRIC_PEAK_RSS_BYTES,
    METRIC_MINOR_COLLECTIONS,
    METRIC_MAJOR_COLLECTIONS,
    METRIC_GC_SECONDS,
    METRIC_MAX_PAUSE_SECONDS,
} Metric;
enum { METRIC_COUNT = METRIC_MAX_PAUSE_SECONDS + 1 };

typedef enum { COUNTER_HARDWARE, COUNTER_SOFTWARE, COUNTER_SIMULATED } CounterSource;
enum { COUNTER_SOURCE_COUNT = COUNTER_SIMULATED + 1 };

// Their spellings in results.json.
extern const char *const status_names[STATUS_COUNT];
extern const char *const timing_names[TIMING_COUNT];
extern const char *const metric_names[METRIC_COUNT];
extern const char *const counter_source_names[COUNTER_SOURCE_COUNT];

typedef struct {
    const char *name;
    double value;
    CounterSource source;
} Counter;

typedef VEC(Counter) Counters;

typedef struct {
    const char *name, *value;
} Fact;

typedef VEC(Fact) Facts;

// An instruction or a label, and the source line that it comes from, if known.
typedef struct {
    const char *text, *file;
    long line;
} CodeLine;

typedef VEC(CodeLine) CodeLines;

typedef struct {
    const char *name;
    CodeLines lines;
} Function;

typedef VEC(Function *) Functions;

// What one place in the source allocated in a run.
typedef struct {
    const char *file; // NULL for what the library allocates before and after the program.
    long line, column;
    const char *reason;
    double heap_bytes, region_bytes;
} Site;

typedef VEC(Site) Sites;

typedef enum { READING_SECONDS, READING_BYTES, READING_COUNT, READING_RATIO } ReadingUnit;
enum { READING_UNIT_COUNT = READING_RATIO + 1 };

extern const char *const reading_unit_names[READING_UNIT_COUNT];

// A figure that the program measured and reported itself.
typedef struct {
    const char *name;
    double value;
    ReadingUnit unit;
} Reading;

typedef VEC(Reading) Readings;

// One program, run at one size on one number of threads.
typedef struct {
    const char *workload, *toolchain, *variant;
    long size, threads;
    Status status;
    const char *detail; // Why the status is not ok, or why a measurement is missing.
    const char *answer_hash;
    Samples timings[TIMING_COUNT];
    double metrics[METRIC_COUNT];
    Counters counters;
    Counters profile; // The instructions that each function executed itself.
    Sites sites;
    Readings readings;
    Functions generated; // The code that it compiled while it ran.
} Row;

typedef VEC(Row *) Rows;

// One toolchain's translation of a workload, in one variant.
typedef struct {
    const char *toolchain, *variant, *version, *command;
    const char *environment; // The variables that the lab was asked to set for its runs.
    Functions functions;
} Build;

typedef struct {
    const char *name, *text;
} Source;

// The smallest regressions, in percent.
typedef struct {
    double allocation, instructions, time;
} Thresholds;

#define DEFAULT_THRESHOLDS ((Thresholds){.allocation = 0, .instructions = 1, .time = 2})

// What the rows of a workload share.
typedef struct {
    const char *name, *description, *main, *source_hash, *commit;
    const char *arguments;
    const char *unit; // What the workload counts its work in, such as "step".
    double units_per_size;
    Thresholds thresholds;
    Facts machine; // Only in merged results, whose workloads may each have had their own.
    VEC(Source) sources;
    VEC(Build *) builds;
} Study;

// Part `number` of a sweep that is cut into `count`, from 1. A whole sweep has zeros.
typedef struct {
    long number, count;
} Shard;

enum { MOST_SHARDS = 10000 };

static inline bool shard_is_valid(Shard shard) {
    return shard.number >= 1 && shard.number <= shard.count && shard.count <= MOST_SHARDS;
}

typedef struct {
    Facts machine;
    Shard shard;
    const char *suite_baseline; // In a suite, the label of the rows that speed-ups are over.
    VEC(Study *) studies;
    Rows rows;
} Results;

Row *row_new(Arena *arena);
Row *row_like(Arena *arena, const Row *model); // Of the same program and setting, with no figures.
const Counter *counters_find(Counters counters, const char *name);
double row_counter(const Row *row, const char *name);
const Reading *row_reading(const Row *row, const char *name);
double row_median(const Row *row, Timing timing);
bool rows_share_setting(const Row *a, const Row *b); // The same size and threads.

// "boxed-heap" for oxopt's own variants, and with the toolchain's name for any other.
const char *variant_label(Arena *arena, const char *toolchain, const char *variant);
const char *row_label(Arena *arena, const Row *row);

const Function *build_function(const Build *build, const char *name);
bool functions_have_same_code(const Function *a, const Function *b);
const Build *study_build(const Study *study, const Row *row);
const Study *results_study(const Results *results, const char *workload);
Facts results_machine_of(const Results *results, const char *workload);
bool results_all_succeeded(const Results *results);
const char *facts_find(Facts facts, const char *name);

void results_save(Arena *arena, const Results *results, const char *path);

// `path` is a results file, or the folder that holds results.json.
Results results_load(Arena *arena, const char *path);

// The same for rows that need not have been timed.
Results results_load_counts(Arena *arena, const char *path);
