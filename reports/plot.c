// A script holds its data inline, and that data is only numbers. Every piece of text goes through
// escape_gnuplot.
#include "reports/plot.h"
#include "common/files.h"
#include "common/process.h"
#include "reports/escape.h"
#include <math.h>

enum {
    WIDTH = 500,
    CURVE_HEIGHT = 290,
    MARGIN_HEIGHT = 76,
    LINE_HEIGHT = 27,
    LONGEST_LABEL = 30,
    MOST_TREND_LABELS = 6,
    TIMEOUT_SECONDS = 60,
};

#define INK "rgb '#444c56'"

Plotter plotter_new(Arena *arena, const char *folder) {
    return (Plotter){arena, folder, path_join(arena, folder_make_scratch(arena), "plot.gp")};
}

static const char *shorten(Arena *arena, const char *label) {
    const char *end = label = escape_line(arena, label);
    for (int kept = 0; *end && kept < LONGEST_LABEL; kept++) end += MAX(mblen(end, MB_CUR_MAX), 1);
    return *end ? arena_printf(arena, "%.*s…", (int)(end - label), label) : label;
}

// A tic's label is also a format string.
static const char *tic(Arena *arena, const char *label, double position) {
    const char *format = string_replace(arena, shorten(arena, label), "%", "%%");
    return arena_printf(arena, "%s %.9g", escape_gnuplot(arena, format), position);
}

static Text begin(const Plotter *plotter, Figure figure, Scale scale, unsigned height) {
    Arena *arena = plotter->arena;
    const char *title =
        *scale.suffix ? arena_printf(arena, "%s (%s)", figure.title, scale.suffix) : figure.title;
    Text script = {.arena = arena};
    text_printf(
        &script,
        "set encoding utf8\n"
        "set terminal svg size %d,%u dynamic noenhanced font 'sans-serif,13' background 'white'\n"
        "set title %s font 'sans-serif,14' offset 0,-0.6\n"
        "set border 3 linecolor " INK "\n"
        "set tics nomirror out scale 0.4 textcolor " INK "\n"
        "set style line 9 linetype 1 linecolor rgb '#e3e6ea'\n"
        "set style fill solid noborder\n"
        "set rmargin 3\nset tmargin 2\n"
        "unset key\n",
        WIDTH, height, escape_gnuplot(arena, title));
    return script;
}

static const char *finish(const Plotter *plotter, Figure figure, const Text *script) {
    Arena *arena = plotter->arena;
    file_write(arena, plotter->script, text_slice(script));
    Process process = {.timeout_seconds = TIMEOUT_SECONDS};
    STRINGS_ADD(arena, &process.command, "gnuplot", "--default-settings", plotter->script);
    if (!process_run(arena, &process))
        fail("gnuplot failed with %s", process_describe_failure(arena, &process));
    file_write(
        arena,
        arena_printf(arena, "%s/%s.svg", plotter->folder, path_safe_name(arena, figure.name)),
        process.output);
    return process.output.data;
}

static double largest(Samples values) {
    double most = 0;
    FOR_EACH (value, values) most = fmax(most, value);
    return most;
}

// For a plot with a labelled line for each item, and a horizontal axis from zero to `most`.
static Text begin_lines(const Plotter *plotter, Figure figure, Items items, Scale scale,
                        double most) {
    Arena *arena = plotter->arena;
    Text script = begin(plotter, figure, scale, MARGIN_HEIGHT + LINE_HEIGHT * items.count);
    Strings tics = {0};
    FOR_INDEX (i, items) VEC_PUSH(arena, &tics, tic(arena, items.items[i].label, i));
    text_printf(&script, "set ytics scale 0 (%s)\nset yrange [%u-0.4:-0.6]\n",
                strings_join(arena, tics, ", "), items.count);
    text_printf(&script, "set bmargin 2\nset xrange [0:%.9g]\nset grid xtics linestyle 9\n",
                most > 0 ? most / scale.factor : 1);
    return script;
}

const char *plot_bars(const Plotter *plotter, Figure figure, Items items) {
    static const double ROOM_FOR_NOTES = 1.25;
    double most = 0;
    FOR_EACH (item, items)
        most = fmax(most, isfinite(item.value.high) ? item.value.high : item.value.estimate);
    Scale scale = quantity_scale(most, figure.unit);
    Text script = begin_lines(plotter, figure, items, scale, most * ROOM_FOR_NOTES),
         data = {.arena = plotter->arena};
    FOR_INDEX (i, items) {
        Item item = items.items[i];
        double length = item.value.estimate / scale.factor;
        bool is_bounded = isfinite(item.value.high);
        double low = is_bounded ? item.value.low / scale.factor : length;
        double high = is_bounded ? item.value.high / scale.factor : length;
        text_printf(&data, "%u %.9g %.9g %.9g %u\n", i, length, low, high, item.colour);
        text_printf(&script, "set label %s at %.9g,%u offset 0.5,0 front\n",
                    escape_gnuplot(plotter->arena, item.note), high, i);
    }
    text_printf(&script, "$data << END\n%sEND\n", text_string(&data));
    text_add(
        &script,
        "plot $data using 2:1:(0):2:($1-0.33):($1+0.33):5 with boxxyerror linecolor rgb variable, "
        "$data using 3:1:($4-$3):(0) with vectors nohead linewidth 2 linecolor rgb 'black'\n");
    return finish(plotter, figure, &script);
}

const char *plot_strips(const Plotter *plotter, Figure figure, Items items) {
    static const double ROOM_FOR_DOTS = 1.05, GOLDEN_RATIO = 1.618034;
    double most = 0;
    FOR_EACH (item, items) most = fmax(most, largest(item.xs));
    Scale scale = quantity_scale(most, figure.unit);
    Text script = begin_lines(plotter, figure, items, scale, most * ROOM_FOR_DOTS);
    text_add(&script, "$data << END\n");
    FOR_INDEX (i, items) {
        Item item = items.items[i];
        // Multiples of the golden ratio spread the dots evenly, and the same way each time.
        FOR_INDEX (j, item.xs)
            text_printf(&script, "%.9g %.3f %u\n", item.xs.items[j] / scale.factor,
                        i + (fmod(j * GOLDEN_RATIO, 1) - 0.5) / 2, item.colour);
    }
    text_add(&script, "END\nplot $data using 1:2:3 with points pointtype 7 pointsize 0.45 "
                      "linecolor rgb variable\n");
    return finish(plotter, figure, &script);
}

static Text begin_curves(const Plotter *plotter, Figure figure, Scale scale) {
    Text script = begin(plotter, figure, scale, CURVE_HEIGHT);
    text_add(&script, "set grid ytics linestyle 9\nset yrange [0:1e-9<*]\n");
    return script;
}

const char *plot_curves(const Plotter *plotter, Figure figure, const char *x_label, Items items) {
    Arena *arena = plotter->arena;
    double most = 0, widest = 0;
    FOR_EACH (item, items) {
        most = fmax(most, largest(item.ys));
        widest = fmax(widest, largest(item.xs));
    }
    Scale scale = quantity_scale(most, figure.unit);
    Text script = begin_curves(plotter, figure, scale);
    Strings curves = {0}, tics = {0};
    FOR_INDEX (i, items) {
        Item item = items.items[i];
        text_printf(&script, "$curve%u << END\n", i);
        FOR_INDEX (j, item.xs) {
            text_printf(&script, "%.9g %.9g\n", item.xs.items[j], item.ys.items[j] / scale.factor);
            strings_add_once(
                arena, &tics,
                tic(arena, quantity(arena, item.xs.items[j], UNIT_COUNT), item.xs.items[j]));
        }
        text_add(&script, "END\n");
        STRINGS_ADD(arena, &curves,
                    arena_printf(arena,
                                 "$curve%u smooth unique with linespoints linewidth 2 pointtype 7 "
                                 "pointsize 0.5 linecolor rgb %u title %s",
                                 i, item.colour,
                                 escape_gnuplot(arena, shorten(arena, item.label))));
    }
    text_printf(&script,
                "set key outside right center Left reverse samplen 1\nunset rmargin\n"
                "set xlabel %s textcolor " INK "\nset xtics (%s)\nset xrange [0:%.9g]\nplot %s\n",
                escape_gnuplot(arena, x_label), strings_join(arena, tics, ", "),
                fmax(widest, 1) * 1.05, strings_join(arena, curves, ", "));
    return finish(plotter, figure, &script);
}

const char *plot_trend(const Plotter *plotter, Figure figure, Strings labels, Samples values,
                       Steps steps) {
    Arena *arena = plotter->arena;
    Scale scale = quantity_scale(largest(values), figure.unit);
    Text script = begin_curves(plotter, figure, scale);
    Strings tics = {0};
    for (uint32_t i = 0; i < labels.count; i += 1 + labels.count / MOST_TREND_LABELS)
        VEC_PUSH(arena, &tics, tic(arena, labels.items[i], i));
    text_printf(&script, "set xtics (%s)\nset xrange [-0.5:%u-0.5]\n",
                strings_join(arena, tics, ", "), values.count);
    FOR_EACH (step, steps)
        text_printf(&script,
                    "set arrow from %1$u,graph 0 to %1$u,graph 1 nohead dashtype 2 linecolor rgb "
                    "'#c8553d'\n"
                    "set label %2$s at %1$u,graph 0.08 offset 0.5,0\n",
                    step.index, escape_gnuplot(arena, labels.items[step.index]));
    text_add(&script, "$data << END\n");
    FOR_EACH (value, values) text_printf(&script, "%.9g\n", value / scale.factor);
    text_add(&script, "END\nplot $data using 0:1 with linespoints pointtype 7 pointsize 0.4 "
                      "linecolor rgb '#2f7fb8'\n");
    return finish(plotter, figure, &script);
}
