#include "reports/marks.h"
#include "common/strings.h"
#include "runtime/include/oxrt/abi.h"
#include <stddef.h>

const char *const mark_classes[] = {[MARK_HEAP] = "heap",
                                    [MARK_REGION] = "region",
                                    [MARK_BOX] = "box",
                                    [MARK_COLLECTOR] = "collector"};

const char *const mark_meanings[] = {
    [MARK_HEAP] = "heap allocation",
    [MARK_REGION] = "region",
    [MARK_BOX] = "boxing a number",
    [MARK_COLLECTOR] = "collector check or barrier",
};

// oxopt's code reaches the fields of OxrtThread by their offsets from gs.
#define THREAD_FIELD(offsets) "%gs:(oxrt_origin\\+)?(" offsets ")([^0-9]|$)"
_Static_assert(offsetof(OxrtThread, region_next) == 16 &&
                   offsetof(OxrtThread, region_released) == 48 &&
                   offsetof(OxrtThread, young_size) == 72,
               "the patterns hold these offsets");

// ocamlopt keeps its allocation pointer in r15, and its limit at (%r14). 1277 is the header of a
// boxed float, and 2303 that of a boxed integer.
static const char *const patterns[] = {
    [MARK_HEAP] = THREAD_FIELD("0") "|%gs:oxrt_origin\\(|^subq +\\$[0-9]+, %r15$|caml_alloc",
    [MARK_REGION] = THREAD_FIELD("16|24|32|48") "|oxrt_region_slow",
    [MARK_BOX] = "^movq +\\$(1277|2303), .*\\)$",
    [MARK_COLLECTOR] = THREAD_FIELD("8|56|64|72") "|oxrt_(heap_slow|poll|remember|stack_check)"
                                                  "|^cmpq +\\(%r14\\), %r15$|caml_(call_gc|modify)",
};

Marker marker_new(void) {
    Marker marker = {0};
    for (int mark = MARK_NONE + 1; mark < MARK_COUNT; mark++)
        if (regcomp(&marker.patterns[mark], patterns[mark], REG_EXTENDED | REG_NOSUB) != 0)
            fail("cannot compile the pattern for %s", mark_meanings[mark]);
    return marker;
}

void marker_free(Marker *marker) {
    for (int mark = MARK_NONE + 1; mark < MARK_COUNT; mark++) regfree(&marker->patterns[mark]);
}

Mark marker_classify(const Marker *marker, const char *instruction) {
    for (int mark = MARK_NONE + 1; mark < MARK_COUNT; mark++)
        if (regexec(&marker->patterns[mark], instruction, 0, NULL, 0) == 0) return mark;
    return MARK_NONE;
}
