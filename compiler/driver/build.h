// Runs the phases in order. The command and the library are both thin layers over this.
#pragma once

#include "backend/backend.h"
#include "driver/options.h"
#include "oxopt.h"

enum { STATUS_OK = 0, STATUS_ERROR = 2, STATUS_INTERNAL_ERROR = 3 };

// What lasts from one build to the next. Set `reader` and `is_reused`, and zero the rest.
typedef struct {
    FileReader reader;
    bool is_reused;
    Workspace *workspace;
    Code code;
} Builder;

// The result's texts are in `arena`.
OxoptResult builder_run(Builder *builder, const Options *options, Arena *arena);
void builder_free(Builder *builder);

// The result of arguments that `options_parse` refused.
OxoptResult result_of_bad_usage(Arena *arena, const char *problem);
