// The oxopt command, which is the only part that prints or exits.

#include "driver/build.h"
#include "driver/watcher.h"
#include "support/stopwatch.h"
#include <errno.h>
#include <stdio.h>
#include <unistd.h>

static bool wants_colour(void) {
    const char *refusal = getenv("NO_COLOR"), *terminal = getenv("TERM");
    return isatty(STDERR_FILENO) && !(refusal && *refusal) && terminal &&
           strcmp(terminal, "dumb") != 0;
}

// Marks the word that starts the line, if that is `word`, and returns the rest.
static const char *highlight(const char *line, const char *word, int colour) {
    if (strncmp(line, word, strlen(word)) != 0) return line;
    fprintf(stderr, "\033[1;%dm%s\033[0m", colour, word);
    return line + strlen(word);
}

static void print_in_colour(const char *messages) {
    enum { RED = 31, MAGENTA = 35 };
    while (*messages) {
        messages = highlight(highlight(messages, "Error", RED), "Warning", MAGENTA);
        const char *end = strchrnul(messages, '\n');
        messages += fwrite(messages, 1, end - messages + (*end != 0), stderr);
        if (ferror(stderr)) return;
    }
}

static int print_result(OxoptResult result) {
    bool is_written = fputs(result.output, stdout) != EOF && fflush(stdout) == 0;
    if (!is_written)
        fprintf(stderr, "oxopt: Error: cannot write the output: %s\n", strerror(errno));
    if (wants_colour())
        print_in_colour(result.messages);
    else
        fputs(result.messages, stderr);
    return is_written ? result.status : STATUS_ERROR;
}

static void print_summary(OxoptResult result, double milliseconds) {
    char generated[64] = "";
    if (result.partitions)
        snprintf(generated, sizeof generated, ", generated %u of %u partitions",
                 result.partitions_generated, result.partitions);
    fprintf(stderr, "oxopt: %s in %.1f ms: checked %u of %u files%s. Watching for edits.\n",
            result.status ? "failed" : "done", milliseconds, result.files_checked, result.files,
            generated);
}

static int watch(const Options *options) {
    Watcher watcher;
    watcher_start(&watcher, options);
    Builder builder = {watcher_reader(&watcher), .is_reused = true};
    int error;
    do {
        Arena arena = {0};
        Stopwatch stopwatch = stopwatch_start(NULL);
        OxoptResult result = builder_run(&builder, options, &arena);
        print_result(result);
        print_summary(result, stopwatch_elapsed(&stopwatch));
        arena_free(&arena);
    } while (!(error = watcher_wait(&watcher)));
    bool is_limit = error == ENOSPC || error == EMFILE;
    fprintf(stderr, "oxopt: Error: cannot watch for edits: %s\n",
            is_limit ? "the system's limit is reached. Raise fs.inotify.* with sysctl."
                     : strerror(error));
    builder_free(&builder);
    return STATUS_ERROR;
}

static int run_once(const Options *options, Arena *arena) {
    Builder builder = {.reader = file_reader_on_disk()};
    int status = print_result(builder_run(&builder, options, arena));
    builder_free(&builder);
    return status;
}

int main(int argc, char **argv) {
    Arena arena = {0};
    Options options;
    const char *problem = options_parse(&arena, (const char *const *)argv + (argc > 0), &options);
    int status = problem ? print_result(result_of_bad_usage(&arena, problem))
                 : options.watches && options.goal < GOAL_HELP ? watch(&options)
                                                               : run_once(&options, &arena);
    arena_free(&arena);
    return status;
}
