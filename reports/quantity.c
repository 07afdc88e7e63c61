#include "reports/quantity.h"
#include <math.h>

enum { SCALE_COUNT = 5 };

Scale quantity_scale(double value, Unit unit) {
    static const Scale scales[][SCALE_COUNT] = {
        [UNIT_SECONDS] = {{1e-9, "ns"}, {1e-6, "µs"}, {1e-3, "ms"}, {1, "s"}},
        [UNIT_BYTES] = {{1, "B"}, {1e3, "kB"}, {1e6, "MB"}, {1e9, "GB"}, {1e12, "TB"}},
        [UNIT_COUNT] = {{1, ""}, {1e3, "k"}, {1e6, "M"}, {1e9, "G"}, {1e12, "T"}},
    };
    if (value == 0 && unit == UNIT_SECONDS) value = 1;
    Scale chosen = scales[unit][0];
    // 999.7 of one scale rounds to 1.00 of the next.
    for (int i = 1; i < SCALE_COUNT; i++)
        if (scales[unit][i].suffix && fabs(value) >= 0.9995 * scales[unit][i].factor)
            chosen = scales[unit][i];
    return chosen;
}

static int decimals_for_three_digits(double value) {
    return fabs(value) >= 99.95 ? 0 : fabs(value) >= 9.995 ? 1 : 2;
}

const char *quantity(Arena *arena, double value, Unit unit) {
    if (isnan(value)) return "";
    Scale scale = quantity_scale(value, unit);
    double scaled = value / scale.factor;
    bool is_exact = scaled == floor(scaled) && scale.factor == 1;
    return arena_printf(arena, "%.*f%s%s", is_exact ? 0 : decimals_for_three_digits(scaled), scaled,
                        *scale.suffix ? " " : "", scale.suffix);
}

static const char *group_thousands(Arena *arena, const char *digits) {
    Text text = {.arena = arena};
    for (size_t i = 0, length = strlen(digits); i < length; i++) {
        if (i > 0 && (length - i) % 3 == 0 && digits[i - 1] != '-') text_add_char(&text, ',');
        text_add_char(&text, digits[i]);
    }
    return text_string(&text);
}

const char *quantity_plain(Arena *arena, double value) {
    if (isnan(value)) return "";
    if (fabs(value) >= 100) return group_thousands(arena, arena_printf(arena, "%.0f", value));
    return arena_printf(arena, "%.3g", round(value * 100) / 100);
}

const char *quantity_of(Arena *arena, long count, const char *noun) {
    return arena_printf(arena, "%ld %s%s", count, noun, count == 1 ? "" : "s");
}

const char *quantity_setting(Arena *arena, long size, long threads) {
    const char *thread_count = quantity_of(arena, threads, "thread");
    if (size == NO_SIZE) return thread_count;
    return arena_printf(arena, "size %s, %s",
                        group_thousands(arena, arena_printf(arena, "%ld", size)), thread_count);
}

const char *quantity_measurement(Arena *arena, const Row *row) {
    return arena_printf(arena, "%s, %s, %s", row->workload, row_label(arena, row),
                        quantity_setting(arena, row->size, row->threads));
}

static const char *three_digits(Arena *arena, double value) {
    return arena_printf(arena, "%.*f", decimals_for_three_digits(value), value);
}

const char *quantity_ratio(Arena *arena, double ratio) {
    return isnan(ratio) ? "" : arena_printf(arena, "%sx", three_digits(arena, ratio));
}

static bool has_bounds(Interval ratio) {
    return isfinite(ratio.high) && ratio.low < ratio.high;
}

const char *quantity_bounds(Arena *arena, Interval ratio) {
    if (!has_bounds(ratio)) return "";
    return arena_printf(arena, " (%s-%s)", three_digits(arena, ratio.low),
                        three_digits(arena, ratio.high));
}

static const char *percentage(Arena *arena, double ratio) {
    if (isinf(ratio)) return "up from zero";
    if (ratio >= 10) return quantity_ratio(arena, ratio);
    return arena_printf(arena, "%+.1f%%", (ratio - 1) * 100);
}

const char *quantity_change(Arena *arena, Interval ratio) {
    if (!has_bounds(ratio)) return percentage(arena, ratio.estimate);
    return arena_printf(arena, "%s (%s to %s)", percentage(arena, ratio.estimate),
                        percentage(arena, ratio.low), percentage(arena, ratio.high));
}
