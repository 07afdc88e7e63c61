// Mode errors, told as the chain of steps from where a value got its mode to where it is misused.
#pragma once

#include "typing/checker.h"
#include "typing/mode_solver.h"

// Reports the conflict at `span`. `name` is that of the variable used there, or NULL.
void mode_error_report(Checker *ck, Span span, Symbol name, const ModeConflict *conflict);
// Adds the chain and the usual fix to an error that has been reported.
void mode_error_add_notes(Checker *ck, Diag *diag, const ModeConflict *conflict);
// The name of the mode that a value must have, when it may be at most `allowed`.
const char *mode_allowed_name(Axis axis, Point allowed);
