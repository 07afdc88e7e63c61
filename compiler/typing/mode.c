// The table of axes, and the words that name their points.
#include "typing/checker.h"
#include "typing/mode_solver.h"

const AxisInfo mode_axes[AXIS_COUNT] = {
    [AXIS_LOCALITY] = {{"global", "local", "local"}, MODE_GLOBAL, MODE_LOCAL},
    [AXIS_PORTABILITY] = {{"portable", "shareable", "nonportable"},
                          MODE_NONPORTABLE,
                          MODE_NONPORTABLE},
    [AXIS_CONTENTION] = {{"uncontended", "shared", "contended"},
                         MODE_UNCONTENDED,
                         MODE_UNCONTENDED},
};

// Points of OxCaml's other axes. The defaults of global and of local values can be ignored.
static const char *const default_words[] = {
    "aliased",    "many",     "unyielding", "yielding", "forkable",
    "unforkable", "stateful", "read_write", "dynamic",
};
static const char *const unsupported_words[] = {
    "unique", "once", "stateless", "observing", "read", "immutable", "static",
};

static bool is_among(Symbol word, const char *const *words, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (symbol_is(word, words[i])) return true;
    return false;
}

bool mode_word_find(Symbol word, Axis *axis, Point *point) {
    for (*axis = 0; (int)*axis < AXIS_COUNT; ++*axis)
        for (*point = POINT_COUNT; (*point)-- > 0;)
            if (symbol_is(word, mode_axes[*axis].names[*point])) return true;
    return false;
}

bool mode_word_is_foreign(Symbol word) {
    return is_among(word, default_words, COUNT_OF(default_words)) ||
           is_among(word, unsupported_words, COUNT_OF(unsupported_words));
}

static void read_word(Checker *ck, ModeWords *words, AstName word) {
    Axis axis;
    Point point;
    const char *text = word.symbol->text;
    if (!mode_word_find(word.symbol, &axis, &point)) {
        if (!mode_word_is_foreign(word.symbol))
            diag_error(ck->comp, word.span, "Unrecognized mode %s", text);
        else if (!is_among(word.symbol, default_words, COUNT_OF(default_words)))
            diag_error(ck->comp, word.span, "The mode %s is not supported", text);
    } else if (words->written[axis] && words->points[axis] != point) {
        diag_error(ck->comp, word.span, "The mode %s contradicts %s, which is also written here",
                   text, mode_point_name(axis, words->points[axis]));
    } else {
        words->written[axis] = true;
        words->points[axis] = point;
    }
}

ModeWords mode_words_read(Checker *ck, AstModes modes) {
    ModeWords words = {0};
    FOR_EACH (word, modes) read_word(ck, &words, word);
    if (modes.count) words.span = modes.items[0].span;
    return words;
}

ModeWords mode_words_merge(ModeWords first, ModeWords second) {
    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        if (first.written[axis]) continue;
        first.written[axis] = second.written[axis];
        first.points[axis] = second.points[axis];
    }
    if (!first.span.source) first.span = second.span;
    return first;
}

Point mode_words_point(ModeWords words, Axis axis) {
    return words.written[axis] ? words.points[axis] : mode_axes[axis].legacy;
}

Point modality_point(ModeWords modality, Axis axis) {
    return modality.written[axis] ? modality.points[axis] : mode_axes[axis].neutral;
}

bool modality_equal(ModeWords a, ModeWords b) {
    for (int axis = 0; axis < AXIS_COUNT; axis++)
        if (modality_point(a, axis) != modality_point(b, axis)) return false;
    return true;
}

const char *mode_point_name(Axis axis, Point point) {
    return mode_axes[axis].names[point];
}

void mode_words_print(ModeWords words, Text *out) {
    for (int axis = 0; axis < AXIS_COUNT; axis++)
        if (words.written[axis]) text_printf(out, " %s", mode_point_name(axis, words.points[axis]));
}

ModeWords mode_words_curry(ModeWords function, ModeWords parameter) {
    ModeWords closure = {.span = parameter.span.source ? parameter.span : function.span};
    for (int axis = AXIS_LOCALITY; axis <= AXIS_PORTABILITY; axis++)
        closure.points[axis] =
            MAX(mode_words_point(function, axis), mode_words_point(parameter, axis));
    Point for_access = map_dual.to[mode_words_point(parameter, AXIS_CONTENTION)];
    closure.points[AXIS_PORTABILITY] = MAX(closure.points[AXIS_PORTABILITY], for_access);
    for (int axis = 0; axis < AXIS_COUNT; axis++)
        closure.written[axis] = closure.points[axis] != mode_axes[axis].legacy;
    return closure;
}
