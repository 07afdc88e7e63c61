// The bytes of each allocation site, from a run of the program as `oxopt --count-alloc` builds it.
#include "common/files.h"
#include "trial.h"

// Counting calls the runtime before each allocation and each call.
enum { SLOWDOWN = 20 };

// "PATH:LINE:COLUMN: KIND: REASON", or only a reason. The bytes show where they went, so the kind
// adds nothing.
static void read_description(Arena *arena, const Subject *subject, const char *text, Site *site) {
    site->reason = text;
    const char *colon = strstr(text, ".ml:");
    const char *kind = colon ? strstr(colon, ": ") : NULL;
    const char *reason = kind ? strstr(kind + 1, ": ") : NULL;
    if (!reason) return;
    colon += strlen(".ml");
    site->file = subject_source_name(subject, string_copy(arena, text, colon - text));
    char *after_line = NULL;
    site->line = strtol(colon + 1, &after_line, 10);
    site->column = strtol(after_line + 1, NULL, 10);
    site->reason = reason + strlen(": ");
}

// After a line of titles, each has the heap bytes, the region bytes and the description.
static void read_sites(Arena *arena, const Trial *trial, const char *path) {
    Strings lines = string_split(arena, file_read(arena, path).data, '\n');
    for (uint32_t i = 1; i < lines.count; i++) {
        char *rest = NULL;
        Site site = {.heap_bytes = strtod(lines.items[i], &rest)};
        site.region_bytes = strtod(rest, &rest);
        read_description(arena, trial->subject, string_trim(arena, rest), &site);
        VEC_PUSH(arena, &trial->row->sites, site);
    }
}

// They run one at a time, since a program may not expect to share its folder with itself.
void trials_count_sites(const Lab *lab, Trials trials) {
    Arena *arena = lab->arena;
    FOR_EACH (trial, trials) {
        if (!trial_is_ok(trial) || !trial->subject->compilations[PRODUCT_COUNTING]) continue;
        const char *path = trial_scratch_file(arena, trial, "sites");
        Process *process = trial_process(lab, trial, PRODUCT_COUNTING, (Strings){0});
        process->timeout_seconds += SLOWDOWN * trial->check_seconds;
        STRINGS_ADD(arena, &process->environment, arena_printf(arena, "OXRT_SITES=%s", path));
        const char *failure = subject_failure(arena, trial->subject, PRODUCT_COUNTING);
        if (!failure && !process_run(arena, process))
            failure = process_describe_failure(arena, process);
        if (failure)
            trial_note(arena, trial, "allocation sites", failure);
        else if (path_is_file(path))
            read_sites(arena, trial, path);
    }
}
