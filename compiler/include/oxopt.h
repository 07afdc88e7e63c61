// liboxopt: the oxopt compiler as a library. Build with `pkg-config --cflags --libs oxopt`.
//
// It prints nothing, unless memory runs out, which aborts the process. Services share no state, so
// any number may run side by side, but each serves one call at a time.
#pragma once

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

// Keeps checked modules and generated code from one run to the next.
typedef struct OxoptService OxoptService;

// Gives the contents of a `.ml` or `.mli` file, which must stay valid until the next call or the
// end of the run. Returns NULL if there is no such file, or sets `errno` too to report another
// fault. Most calls are guesses at where a module may be. A service makes one call at a time, from
// threads of its own, and never for the standard library.
typedef const char *OxoptLoadPath(void *context, const char *path, size_t *length);

typedef struct {
    int status;           // As the command's: 0, 2 for the user's mistake, or 3 for the compiler's.
    const char *output;   // What the command would print, such as the signature for `-i`.
    const char *messages; // Errors and warnings, in OCaml's format.
    // How large the program is, and how much of the work could not be taken from earlier runs.
    unsigned files, files_checked;
    unsigned partitions, partitions_generated;
} OxoptResult;

// With a NULL `load_path`, sources are read from the disk.
OxoptService *oxopt_new(OxoptLoadPath *load_path, void *context);

// Does what the oxopt command does with these arguments, of which the last is NULL. The result
// lasts until the service's next call.
const OxoptResult *oxopt_run(OxoptService *service, const char *const *arguments);

void oxopt_free(OxoptService *service);

#ifdef __cplusplus
}
#endif
