// Backtraces as OCaml values and as text.
#include "prims/backtraces.h"

#include <caml/alloc.h>
#include <caml/memory.h>
#include <ctype.h>

#include "base/settings.h"
#include "call_stack.h"
#include "prims/text.h"

value oxrt_backtrace_set_recording(value wanted) {
    oxrt_records_backtraces = Bool_val(wanted);
    return Val_unit;
}

value oxrt_backtrace_is_recording(value unit) {
    (void)unit;
    return Val_bool(oxrt_records_backtraces);
}

static value array_of(const Words *entries) {
    value array = caml_alloc(entries->count, 0);
    for (size_t i = 0; i < entries->count; i++) Field(array, i) = Val_long(entries->items[i]);
    return array;
}

value oxrt_backtrace_latest(value unit) {
    (void)unit;
    return oxrt_records_backtraces ? array_of(oxrt_backtrace_entries()) : Atom(0);
}

value oxrt_backtrace_restore(value exception, value trace) {
    if (!oxrt_records_backtraces) return Val_unit;
    Words *entries = oxrt_backtrace_restart(exception);
    for (size_t i = 0; i < Wosize_val(trace); i++) words_push(entries, Long_val(Field(trace, i)));
    return Val_unit;
}

value oxrt_backtrace_call_stack(value most) {
    Words entries = {0};
    if (Long_val(most) > 0) oxrt_backtrace_add_stack(&entries, Long_val(most));
    value array = array_of(&entries);
    free(entries.items);
    return array;
}

// Undoes what the compiler did to make a symbol: `$` with a code, and the number of a copy.
static void add_function_name(OxrtText *text, const char *symbol) {
    const char *end = strrchr(symbol, '.');
    if (!isdigit((uint8_t)end[1])) end += strlen(end);
    for (const char *c = symbol; c < end; c++) {
        bool is_code = *c == '$' && end - c > 2;
        oxrt_text_add_char(text, (char)(is_code ? strtol((char[]){c[1], c[2], 0}, NULL, 16) : *c));
        if (is_code) c += 2;
    }
}

// The library's record `place`, with empty strings for what is unknown.
value oxrt_backtrace_describe(value entry) {
    SourcePlace place = oxrt_backtrace_place(Long_val(entry));
    OxrtText name;
    oxrt_text_init(&name);
    if (place.symbol) add_function_name(&name, place.symbol);
    value record = caml_alloc_tuple(4);
    Store_field(record, 0, Val_bool(entry_is_raise(Long_val(entry))));
    Store_field(record, 1, oxrt_text_finish(&name));
    Store_field(record, 2, caml_copy_string(place.file ? place.file : ""));
    Store_field(record, 3, Val_int(place.line));
    return record;
}

static void add_entry(OxrtText *text, bool is_first, BacktraceEntry entry) {
    static const char *const verbs[2][2] = {{"Called from", "Re-raised at"},
                                            {"Raised by primitive operation at", "Raised at"}};
    SourcePlace place = oxrt_backtrace_place(entry);
    oxrt_text_printf(text, "%s ", verbs[is_first][entry_is_raise(entry)]);
    if (place.symbol)
        add_function_name(text, place.symbol);
    else
        oxrt_text_add_c_string(text, "unknown location");
    if (place.file) oxrt_text_printf(text, " in file \"%s\", line %d", place.file, place.line);
}

value oxrt_backtrace_entry_text(value position, value entry) {
    OxrtText text;
    oxrt_text_init(&text);
    add_entry(&text, position == Val_int(0), Long_val(entry));
    return oxrt_text_finish(&text);
}

value oxrt_backtrace_text(value trace) {
    OxrtText text;
    oxrt_text_init(&text);
    for (size_t i = 0; i < Wosize_val(trace); i++) {
        add_entry(&text, i == 0, Long_val(Field(trace, i)));
        oxrt_text_add_char(&text, '\n');
    }
    return oxrt_text_finish(&text);
}
