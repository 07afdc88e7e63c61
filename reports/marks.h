// Recognises the instructions that allocate, box and serve the collector, in the code of oxopt and
// of ocamlopt.
#pragma once

#include <regex.h>

typedef enum { MARK_NONE, MARK_HEAP, MARK_REGION, MARK_BOX, MARK_COLLECTOR } Mark;
enum { MARK_COUNT = MARK_COLLECTOR + 1 };

extern const char *const mark_classes[MARK_COUNT];
extern const char *const mark_meanings[MARK_COUNT];

typedef struct {
    regex_t patterns[MARK_COUNT];
} Marker;

Marker marker_new(void);
void marker_free(Marker *marker);
Mark marker_classify(const Marker *marker, const char *instruction);
