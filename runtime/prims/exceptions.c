// Exceptions as text, and how a program ends: the at_exit actions and the uncaught exception.
// Every program reaches this, so it is in C, where it adds nothing to a build.
#include <caml/alloc.h>
#include <caml/callback.h>
#include <caml/memory.h>
#include <stdio.h>

#include "call_stack.h"
#include "prims/backtraces.h"
#include "prims/channel.h"
#include "prims/text.h"
#include "sched/lock.h"

// An OCaml list of closures, newest first, that any thread may change. It is a root once it is not
// 0.
typedef struct {
    OxrtLock lock;
    value list;
} Hooks;

static Hooks exit_actions, printers, reporters;

static value push(Hooks *hooks, value closure) {
    value cell = caml_alloc_tuple(2);
    Field(cell, 0) = closure;
    oxrt_lock(&hooks->lock);
    if (!hooks->list) {
        hooks->list = Val_emptylist;
        caml_register_global_root(&hooks->list);
    }
    caml_modify(&Field(cell, 1), hooks->list);
    __atomic_store_n(&hooks->list, cell, __ATOMIC_RELEASE); // Pairs with `first_cell`.
    oxrt_unlock(&hooks->lock);
    return Val_unit;
}

static value first_cell(Hooks *hooks) {
    value list = __atomic_load_n(&hooks->list, __ATOMIC_ACQUIRE);
    return list ? list : Val_emptylist;
}

// Gives the cell that it removed, or the empty list.
static value pop(Hooks *hooks) {
    oxrt_lock(&hooks->lock);
    value cell = first_cell(hooks);
    if (cell != Val_emptylist) hooks->list = Field(cell, 1);
    oxrt_unlock(&hooks->lock);
    return cell;
}

value oxrt_at_exit(value action) {
    return push(&exit_actions, action);
}

value oxrt_add_exception_printer(value printer) {
    return push(&printers, printer);
}

value oxrt_set_uncaught_reporter(value reporter) {
    return push(&reporters, reporter);
}

static void add_argument(OxrtText *text, value argument) {
    size_t start = text->length;
    tag_t tag = Is_long(argument) || Is_null(argument) ? 0 : Tag_val(argument);
    if (Is_long(argument)) {
        oxrt_text_printf(text, "%ld", Long_val(argument));
    } else if (tag == String_tag) {
        oxrt_text_add_quoted(text, String_val(argument), caml_string_length(argument), '"');
    } else if (tag == Double_tag) {
        oxrt_text_printf(text, "%.12g", Double_val(argument));
        oxrt_text_mark_as_float(text, start);
    } else {
        oxrt_text_add_char(text, '_');
    }
}

value oxrt_constructor_text(value variant) {
    value name = Field(constructor_of(variant), 0);
    if (Tag_val(variant) == Object_tag) return name;
    OxrtText text;
    oxrt_text_init(&text);
    oxrt_text_add_value(&text, name);
    for (mlsize_t i = 1; i < Wosize_val(variant); i++) {
        oxrt_text_add_c_string(&text, i == 1 ? "(" : ", ");
        add_argument(&text, i < Scannable_wosize_val(variant) ? Field(variant, i) : Val_null);
    }
    oxrt_text_add_char(&text, ')');
    return oxrt_text_finish(&text);
}

static bool is_named(value exception, const char *name) {
    return strcmp(String_val(Field(constructor_of(exception), 0)), name) == 0;
}

static value located_text(value exception, int width, const char *what) {
    value place = Field(exception, 1);
    intnat column = Long_val(Field(place, 2));
    return caml_alloc_sprintf("File \"%s\", line %ld, characters %ld-%ld: %s",
                              String_val(Field(place, 0)), Long_val(Field(place, 1)), column,
                              column + width, what);
}

value oxrt_exception_default_text(value exception) {
    bool is_predefined = Oid_val(constructor_of(exception)) < 0;
    if (!is_predefined) return oxrt_constructor_text(exception);
    if (is_named(exception, "Out_of_memory")) return caml_copy_string("Out of memory");
    if (is_named(exception, "Stack_overflow")) return caml_copy_string("Stack overflow");
    if (is_named(exception, "Match_failure"))
        return located_text(exception, 5, "Pattern matching failed");
    if (is_named(exception, "Assert_failure"))
        return located_text(exception, 6, "Assertion failed");
    if (is_named(exception, "Undefined_recursive_module"))
        return located_text(exception, 6, "Undefined recursive module");
    return oxrt_constructor_text(exception);
}

value oxrt_exception_text(value exception);

// A printer that raises is passed over.
value oxrt_exception_custom_text(value exception) {
    for (value cell = first_cell(&printers); cell != Val_emptylist; cell = Field(cell, 1)) {
        value answer = caml_callback_exn(Field(cell, 0), exception);
        if (!Is_exception_result(answer) && Is_some(answer)) return answer;
    }
    if (is_named(exception, "Stdlib.Effect.Unhandled")) {
        value effect = oxrt_constructor_text(Field(exception, 1));
        return caml_alloc_some(
            caml_alloc_sprintf("Stdlib.Effect.Unhandled(%s)", String_val(effect)));
    }
    if (!is_named(exception, "Stdlib.Fun.Finally_raised")) return Val_none;
    value inner = oxrt_exception_text(Field(exception, 1));
    return caml_alloc_some(caml_alloc_sprintf("Fun.Finally_raised: %s", String_val(inner)));
}

value oxrt_exception_text(value exception) {
    value custom = oxrt_exception_custom_text(exception);
    return Is_some(custom) ? Some_val(custom) : oxrt_exception_default_text(exception);
}

// An action is removed before it runs, so it runs once even if it raises or calls `exit`.
value oxrt_run_exit_actions(value unit) {
    for (value cell; (cell = pop(&exit_actions)) != Val_emptylist;)
        caml_callback(Field(cell, 0), Val_unit);
    return oxrt_flush_all(unit);
}

static void report(const char *where, value exception, value trace) {
    value text = oxrt_exception_text(exception);
    oxrt_flush_all(Val_unit);
    fprintf(stderr, "Fatal error%s: exception %s\n%s", where, String_val(text),
            String_val(oxrt_backtrace_text(trace)));
}

value oxrt_report_uncaught(value exception) {
    value trace = oxrt_backtrace_latest(Val_unit); // An exit action may raise and catch.
    for (value cell; (cell = pop(&exit_actions)) != Val_emptylist;)
        caml_callback_exn(Field(cell, 0), Val_unit);
    value reporter = first_cell(&reporters);
    if (reporter == Val_emptylist) {
        report("", exception, trace);
        return Val_unit;
    }
    value outcome = caml_callback2_exn(Field(reporter, 0), exception, trace);
    if (Is_exception_result(outcome)) {
        value later_trace = oxrt_backtrace_latest(Val_unit);
        report("", exception, trace);
        report(" in uncaught exception handler", Extract_exception(outcome), later_trace);
    }
    return oxrt_flush_all(Val_unit);
}

value caml_sys_exit(value status) {
    exit(Int_val(status));
}
