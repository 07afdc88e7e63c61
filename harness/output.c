// A sweep's folder, and oxlab report.
#include "output.h"
#include "commands.h"
#include "common/files.h"
#include "installation.h"
#include "reports/report.h"
#include "tools.h"
#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

const char *output_claim(Arena *arena, const char *folder) {
    if (!folder) folder = "oxlab-out";
    tool_require(arena, TOOL_GNUPLOT);
    folder_make(arena, folder);
    int descriptor = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor < 0 || access(folder, W_OK) != 0)
        fail("cannot write to %s: %s; choose another folder with --out", folder, strerror(errno));
    if (flock(descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        fail("another sweep is writing to %s; choose another folder with --out", folder);
    return folder;
}

static void write_html(Arena *arena, const Results *results, const char *folder) {
    const char *page = report_html(arena, results, installation_find(arena).assets,
                                   path_join(arena, folder, "plots"));
    const char *path = path_join(arena, folder, "report.html");
    file_write(arena, path, slice_of(page));
    printf("Report: %s\n", path_absolute(arena, path));
}

int output_publish(Arena *arena, const Results *results, const char *folder) {
    if (!results->rows.count) {
        puts("This shard has no workload.");
        return EXIT_SUCCESS;
    }
    printf("\n%s", report_text(arena, results));
    write_html(arena, results, folder);
    return results_all_succeeded(results) ? EXIT_SUCCESS : EXIT_FAILED_VARIANT;
}

// A format other than HTML is printed, and also saved beside the results if it has a file name.
typedef struct {
    const char *name, *file;
    const char *(*render)(Arena *arena, const Results *results);
} TextFormat;

static const TextFormat text_formats[] = {
    {"markdown", "report.md", report_markdown},
    {"csv", "report.csv", report_csv},
    {"text", NULL, report_text},
};

int report_command(Arena *arena, const Options *options) {
    const char *given = options->operands.items[0];
    const char *folder = path_is_folder(given) ? given : path_folder(arena, given);
    Results results = results_load(arena, given);
    if (!results.rows.count) fail("%s is a shard with no workload", given);
    if (!options->format || string_equal(options->format, "html")) {
        tool_require(arena, TOOL_GNUPLOT);
        write_html(arena, &results, folder);
        return EXIT_SUCCESS;
    }
    for (const TextFormat *format = text_formats; format < text_formats + COUNT_OF(text_formats);
         format++) {
        if (!string_equal(options->format, format->name)) continue;
        const char *text = format->render(arena, &results);
        fputs(text, stdout);
        if (format->file) file_write(arena, path_join(arena, folder, format->file), slice_of(text));
        return EXIT_SUCCESS;
    }
    fail("there is no format `%s`; the formats are html, markdown, csv and text", options->format);
}
