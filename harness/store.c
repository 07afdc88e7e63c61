#include "store.h"
#include "common/files.h"
#include "machine.h"
#include <math.h>
#include <sqlite3.h>

#define SCHEMA_VERSION "1"

enum { BUSY_TIMEOUT_MILLISECONDS = 60000 };

static const char schema[] =
    "CREATE TABLE commits (id INTEGER PRIMARY KEY, hash TEXT NOT NULL UNIQUE,"
    "  position INTEGER NOT NULL, subject TEXT NOT NULL) STRICT;"
    "CREATE TABLE series (id INTEGER PRIMARY KEY, machine TEXT NOT NULL, workload TEXT NOT NULL,"
    "  toolchain TEXT NOT NULL, variant TEXT NOT NULL, size INTEGER NOT NULL,"
    "  threads INTEGER NOT NULL, metric TEXT NOT NULL, threshold REAL NOT NULL,"
    "  UNIQUE (machine, workload, toolchain, variant, size, threads, metric)) STRICT;"
    "CREATE TABLE points (series INTEGER NOT NULL REFERENCES series,"
    "  commit_id INTEGER NOT NULL REFERENCES commits, value REAL NOT NULL) STRICT;"
    "CREATE INDEX points_by_series ON points (series, commit_id, value);"
    "PRAGMA user_version = " SCHEMA_VERSION ";";

typedef struct {
    Arena *arena;
    const char *path;
    sqlite3 *database;
} Store;

static void check(const Store *store, int status) {
    if (status != SQLITE_OK && status != SQLITE_ROW && status != SQLITE_DONE)
        fail("%s: %s", store->path, sqlite3_errmsg(store->database));
}

static void execute(const Store *store, const char *sql) {
    check(store, sqlite3_exec(store->database, sql, NULL, NULL, NULL));
}

// Binds a parameter for each letter of `types`: t for text, i for a long, r for a double.
static sqlite3_stmt *query(const Store *store, const char *sql, const char *types, ...) {
    sqlite3_stmt *statement = NULL;
    check(store, sqlite3_prepare_v2(store->database, sql, -1, &statement, NULL));
    va_list values;
    va_start(values, types);
    for (int i = 0; types[i]; i++)
        check(store,
              types[i] == 't'   ? sqlite3_bind_text(statement, i + 1, va_arg(values, const char *),
                                                    -1, SQLITE_STATIC)
              : types[i] == 'i' ? sqlite3_bind_int64(statement, i + 1, va_arg(values, long))
                                : sqlite3_bind_double(statement, i + 1, va_arg(values, double)));
    va_end(values);
    return statement;
}

// After the last row, the statement is finished with.
static bool next_row(const Store *store, sqlite3_stmt *statement) {
    if (sqlite3_step(statement) == SQLITE_ROW) return true;
    check(store, sqlite3_finalize(statement));
    return false;
}

static long single_integer(const Store *store, sqlite3_stmt *statement) {
    long value = 0;
    while (next_row(store, statement)) value = sqlite3_column_int64(statement, 0);
    return value;
}

static const char *column_text(const Store *store, sqlite3_stmt *statement, int column) {
    const char *text = (const char *)sqlite3_column_text(statement, column);
    return string_printable(store->arena, text ? text : "");
}

// Leaves a transaction open. A writer takes its lock at once, so that two cannot both see no
// schema.
static Store store_open(Arena *arena, const char *path, bool is_writing) {
    Store store = {arena, path, NULL};
    int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX | (is_writing ? SQLITE_OPEN_CREATE : 0);
    check(&store, sqlite3_open_v2(path_join(arena, ".", path), &store.database, flags, NULL));
    sqlite3_busy_timeout(store.database, BUSY_TIMEOUT_MILLISECONDS);
    execute(&store, is_writing ? "BEGIN IMMEDIATE" : "BEGIN");
    if (is_writing &&
        single_integer(&store, query(&store, "SELECT count(*) FROM sqlite_schema", "")) == 0)
        execute(&store, schema);
    if (!single_integer(
            &store,
            query(&store, "SELECT user_version = " SCHEMA_VERSION " FROM pragma_user_version", "")))
        fail("%s is not an oxlab history of schema version " SCHEMA_VERSION, path);
    return store;
}

static void store_close(const Store *store) {
    execute(store, "COMMIT");
    sqlite3_close(store->database);
}

static long commit_id(const Store *store, Commit commit) {
    return single_integer(
        store, query(store,
                     "INSERT INTO commits (hash, position, subject) VALUES (?, ?, ?)"
                     " ON CONFLICT DO UPDATE SET subject = excluded.subject RETURNING id",
                     "tit", commit.hash, commit.position, commit.subject));
}

static long series_id(const Store *store, const char *machine, const char *setup, Entry entry,
                      Gauge gauge) {
    const Row *row = entry.row;
    const char *workload =
        *setup ? arena_printf(store->arena, "%s (%s)", row->workload, setup) : row->workload;
    return single_integer(
        store,
        query(store,
              "INSERT INTO series (machine, workload, toolchain, variant, size, threads, "
              "metric, threshold)"
              " VALUES (?, ?, ?, ?, ?, ?, ?, ?)"
              " ON CONFLICT DO UPDATE SET threshold = excluded.threshold RETURNING id",
              "ttttiitr", machine, workload, row->toolchain, row->variant, row->size, row->threads,
              gauge_names[gauge], gauge_threshold(gauge, entry.workload->thresholds)));
}

void store_add(const Lab *lab, const char *path, Entries entries) {
    Arena *arena = lab->arena;
    Store store = store_open(arena, path, true);
    const char *identity = machine_identity(arena, lab->machine);
    const char *setup = options_describe_setup(arena, lab->options);
    FOR_EACH (entry, entries) {
        long commit = commit_id(&store, entry.commit);
        for (Gauge gauge = 0; gauge < (Gauge)GAUGE_COUNT; gauge++) {
            double value = gauge_read(gauge, entry.row);
            if (isnan(value)) continue;
            long series = series_id(&store, identity, setup, entry, gauge);
            next_row(&store, query(&store, "INSERT INTO points VALUES (?, ?, ?)", "iir", series,
                                   commit, value));
        }
    }
    store_close(&store);
}

// Indexed by id. Identifiers are dense, since nothing is deleted.
static Commits read_commits(const Store *store) {
    Commits commits = {0};
    sqlite3_stmt *rows =
        query(store, "SELECT id, hash, subject, position FROM commits ORDER BY id", "");
    while (next_row(store, rows)) {
        if (sqlite3_column_int64(rows, 0) != commits.count + 1)
            fail("%s: commits have been deleted from it", store->path);
        Commit commit = {column_text(store, rows, 1), column_text(store, rows, 2),
                         sqlite3_column_int64(rows, 3)};
        VEC_PUSH(store->arena, &commits, commit);
    }
    return commits;
}

static void read_points(const Store *store, Series *series, long id, Commits commits) {
    sqlite3_stmt *rows = query(
        store,
        "SELECT id, mean FROM (SELECT commit_id, avg(value) AS mean FROM points WHERE series = ?"
        " GROUP BY commit_id) JOIN commits ON id = commit_id ORDER BY position, id",
        "i", id);
    while (next_row(store, rows)) {
        long index = sqlite3_column_int64(rows, 0) - 1;
        assert(index >= 0 && index < commits.count);
        VEC_PUSH(store->arena, &series->commits, commits.items[index]);
        VEC_PUSH(store->arena, &series->values, sqlite3_column_double(rows, 1));
    }
}

static Gauge gauge_named(const Store *store, const char *name) {
    for (Gauge gauge = 0; gauge < (Gauge)GAUGE_COUNT; gauge++)
        if (string_equal(gauge_names[gauge], name)) return gauge;
    fail("%s holds the unknown metric `%s`", store->path, name);
}

SeriesList store_read(Arena *arena, const char *path) {
    Store store = store_open(arena, path, false);
    Commits commits = read_commits(&store);
    SeriesList list = {0};
    sqlite3_stmt *rows =
        query(&store,
              "SELECT machine, workload, toolchain, variant, size, threads, metric, threshold, id"
              " FROM series ORDER BY machine, workload, toolchain, variant, size, threads, id",
              "");
    while (next_row(&store, rows)) {
        Series series = {
            .machine = column_text(&store, rows, 0),
            .identity = {.workload = column_text(&store, rows, 1),
                         .toolchain = column_text(&store, rows, 2),
                         .variant = column_text(&store, rows, 3),
                         .size = sqlite3_column_int64(rows, 4),
                         .threads = sqlite3_column_int64(rows, 5)},
            .gauge = gauge_named(&store, column_text(&store, rows, 6)),
            .threshold = sqlite3_column_double(rows, 7),
        };
        read_points(&store, &series, sqlite3_column_int64(rows, 8), commits);
        if (series.values.count) VEC_PUSH(arena, &list, series);
    }
    store_close(&store);
    return list;
}
