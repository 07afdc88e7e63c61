// Run-time tests of the outermost node of a pattern, which is its head.
#pragma once

#include "lower/frame.h"

// What tells a head from the others that may stand in its place.
typedef struct {
    int64_t number; // The constant's bits, a tag, a tag's hash or an array's length.
    bool is_block;  // Of a constructor or a polymorphic variant.
    Slice string;
} HeadKey;

typedef struct {
    const Pattern *head;
    HeadKey key;
    Join *target; // Outcomes may share one.
} Outcome;

typedef VEC(Outcome) Outcomes;

// Not for a range, an or-pattern or a pattern that matches everything.
HeadKey head_key(const Pattern *head);
// Bytes that are equal exactly when the keys are.
Slice head_key_bytes(Arena *arena, HeadKey key);

// Whether one dispatch can choose between the two. It cannot if a GADT has given them different
// types, nor between two extension constructors, which may be one under two names.
bool heads_are_alternatives(const Pattern *a, const Pattern *b);

// Ends the current path at the target of the outcome that the subject has, or else at `otherwise`.
// The keys are distinct. It may reorder the outcomes.
void head_dispatch(Frame *frame, IrValues subject, Outcomes outcomes, Join *otherwise);
