#include "self_report.h"
#include "assembly.h"
#include "common/files.h"

#define FIGURES_NAME "figures"
#define GENERATED_NAME "generated"

enum { MOST_FIGURES = 50, MOST_KEPT_FUNCTIONS = 20, MOST_KEPT_LINES = 2000 };

void self_report_request(Arena *arena, const Trial *trial, Process *process) {
    STRINGS_ADD(
        arena, &process->environment,
        arena_printf(arena, "OXLAB_FIGURES=%s", trial_scratch_file(arena, trial, FIGURES_NAME)),
        arena_printf(arena, "OXRT_JIT_ASSEMBLY=%s",
                     trial_scratch_file(arena, trial, GENERATED_NAME)));
}

// Empty if the program wrote none.
static const char *read_report(Arena *arena, const Trial *trial, const char *name) {
    const char *path = path_join(arena, trial->subject->folders[PRODUCT_PROGRAM], name);
    return path_is_file(path) ? file_read_text(arena, path).data : "";
}

static bool parse_reading(Arena *arena, const char *line, Reading *reading) {
    Strings fields = string_split(arena, line, '\t');
    if (fields.count != 3 || !string_to_double(fields.items[1], &reading->value)) return false;
    reading->name = string_printable(arena, fields.items[0]);
    for (reading->unit = 0; reading->unit < (ReadingUnit)READING_UNIT_COUNT; reading->unit++)
        if (string_equal(fields.items[2], reading_unit_names[reading->unit])) return true;
    return false;
}

static void collect_figures(Arena *arena, const Trial *trial) {
    Strings lines = string_split(arena, read_report(arena, trial, FIGURES_NAME), '\n'), names = {0};
    Readings readings = {0};
    FOR_INDEX (i, lines) {
        Reading reading = {0};
        if (!*lines.items[i]) continue;
        const char *problem = !parse_reading(arena, lines.items[i], &reading)
                                  ? "is not a name, a number and one of seconds, bytes, count and "
                                    "ratio, parted by tabs"
                              : strings_contain(names, reading.name) ? "repeats a name"
                              : readings.count == MOST_FIGURES       ? "is one too many"
                                                                     : NULL;
        if (problem) {
            trial_note(arena, trial, "figures",
                       arena_printf(arena, "line %u of OXLAB_FIGURES %s", i + 1, problem));
            return;
        }
        VEC_PUSH(arena, &names, reading.name);
        VEC_PUSH(arena, &readings, reading);
    }
    trial->row->readings = readings;
}

// A program may generate code without end, so results keep only the start.
static void collect_generated(Arena *arena, Trial *trial) {
    const char *text = read_report(arena, trial, GENERATED_NAME);
    if (!*text) return;
    trial->generated_assembly = text;
    Functions functions = assembly_read(arena, trial->subject, text);
    functions.count = MIN(functions.count, MOST_KEPT_FUNCTIONS);
    // One line more than a report shows tells it that there is more.
    FOR_EACH (function, functions)
        function->lines.count = MIN(function->lines.count, MOST_KEPT_LINES + 1);
    trial->row->generated = functions;
}

bool self_report_collect(Arena *arena, Trial *trial) {
    collect_figures(arena, trial);
    collect_generated(arena, trial);
    return trial->generated_assembly || *read_report(arena, trial, FIGURES_NAME);
}
