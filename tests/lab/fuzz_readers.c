// A libFuzzer target for the lab's readers; fuzz.sh builds and runs it. An input is written to the
// file that OXLAB_FUZZ names, in the current folder, and read as that kind of file.
#include "common/files.h"
#include "reports/html_code.h"
#include "reports/report.h"
#include "reports/sites.h"
#include "reports/tables.h"
#include "workload.h"
#include <jansson.h>
#include <locale.h>
#include <setjmp.h>
#include <yaml.h>

// The readers refuse bad input by exiting, which the linker turns into a jump back here.
static jmp_buf refusal;
static Arena arena;
static yaml_parser_t *open_parser;

int __real_yaml_parser_initialize(yaml_parser_t *parser);
void __real_yaml_parser_delete(yaml_parser_t *parser);

int __wrap_yaml_parser_initialize(yaml_parser_t *parser) {
    open_parser = parser;
    return __real_yaml_parser_initialize(parser);
}

void __wrap_yaml_parser_delete(yaml_parser_t *parser) {
    open_parser = NULL;
    __real_yaml_parser_delete(parser);
}

_Noreturn PRINTF_LIKE(1) void __wrap_fail(const char *format, ...) {
    Text message = {.arena = &arena};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&message, format, arguments);
    va_end(arguments);
    if (open_parser) __wrap_yaml_parser_delete(open_parser);
    longjmp(refusal, 1);
}

// The real one would make a folder for each input, and remove none until the process exits.
const char *__wrap_folder_make_scratch(Arena *unused __attribute__((unused))) {
    return "../scratch";
}

static void *allocate(size_t size) {
    return arena_alloc(&arena, size);
}

static void keep(void *memory __attribute__((unused))) {}

// Everything but the plots, which need gnuplot.
static void render(const Results *results) {
    if (!results->rows.count) return;
    report_text(&arena, results);
    report_markdown(&arena, results);
    report_csv(&arena, results);
    Text html = {.arena = &arena};
    FOR_EACH (study, results->studies) {
        Groups groups = groups_of(&arena, results, study);
        if (!groups.count) continue;
        Group headline = groups_headline(groups);
        const Table tables[] = {tables_time(&arena, groups), tables_memory(&arena, groups),
                                tables_counters(&arena, groups), sites_table(&arena, headline)};
        for (size_t i = 0; i < COUNT_OF(tables); i++) table_html(&arena, tables[i]);
        html_add_assembly(&html, headline);
        html_add_generated(&html, headline);
        html_add_sources(&html, headline);
    }
}

static void read_input(const char *name, Slice content) {
    file_write(&arena, name, content);
    if (string_equal(name, RESULTS_NAME)) {
        Results results = results_load(&arena, name);
        render(&results);
    } else {
        workload_find(&arena, &(Installation){0}, &(Options){0}, ".");
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    setlocale(LC_CTYPE, "C.UTF-8");
    json_set_alloc_funcs(allocate, keep);
    if (!setjmp(refusal)) read_input(getenv("OXLAB_FUZZ"), (Slice){(const char *)data, size});
    arena_free(&arena);
    return 0;
}
