// Modes, and the solver that infers them.
//
// A mode has one point on each axis, and each axis is a chain of three points. A value may be used
// wherever a point further along the chain is expected. Mode variables are never generalised: all
// instances of a type share them.
#pragma once

#include "support/diag.h"
#include "syntax/ast_common.h"

typedef struct Checker Checker;

typedef enum { AXIS_LOCALITY, AXIS_PORTABILITY, AXIS_CONTENTION } Axis;
enum { AXIS_COUNT = 3, POINT_COUNT = 3 };

typedef uint8_t Point;
// A regional value is local, but lives in a region outside the current one.
enum { MODE_GLOBAL, MODE_REGIONAL, MODE_LOCAL };
enum { MODE_PORTABLE, MODE_SHAREABLE, MODE_NONPORTABLE };
enum { MODE_UNCONTENDED, MODE_SHARED, MODE_CONTENDED };

// The words after `@` or `@@`. A zeroed one has none.
typedef struct {
    bool written[AXIS_COUNT];
    Point points[AXIS_COUNT];
    Span span;
} ModeWords;

// Reports words that are unknown, not supported or contradictory.
ModeWords mode_words_read(Checker *ck, AstModes modes);
// `first`, completed by `second` on the axes where it says nothing.
ModeWords mode_words_merge(ModeWords first, ModeWords second);
// Whether two modalities have the same effect.
bool modality_equal(ModeWords a, ModeWords b);
// Appends the words, each after a space.
void mode_words_print(ModeWords words, Text *out);
const char *mode_point_name(Axis axis, Point point);

typedef struct Mode Mode;

Mode *mode_fresh(Checker *ck);
// The mode of plain OCaml: global, nonportable and uncontended.
Mode *mode_legacy(Checker *ck);
// A constant, as in an arrow type or after the `@@` of a `val`: legacy where nothing is written.
Mode *mode_of_words(Checker *ck, ModeWords words);
// For printing: the axes on which the mode cannot be legacy.
ModeWords mode_to_words(const Mode *mode);

// In `a @ local -> b -> c` the closure `b -> c` holds the argument, so it is local too. Given the
// modes of a parameter and of the function that takes it, returns the mode of that closure.
ModeWords mode_words_curry(ModeWords function, ModeWords parameter);
