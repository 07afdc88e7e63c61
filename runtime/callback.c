// Calls from C to OCaml, and the values that OCaml has named for C.
#include "apply.h"
#include "call_stack.h"
#include "sched/thread.h"

#include <caml/callback.h>
#include <caml/fail.h>
#include <caml/memory.h>
#include <string.h>

typedef struct {
    value closure;
    int count;
    value *arguments;
    value result;
} Callback;

static void call_at_home(void *message) {
    Callback *callback = message;
    callback->result = caml_callbackN_exn(callback->closure, callback->count, callback->arguments);
}

value caml_callbackN_exn(value closure, int count, value arguments[]) {
    if (count < 1 || count > OXRT_MAX_ARGUMENTS)
        caml_fatal_error("a callback takes 1 to %d arguments, not %d", OXRT_MAX_ARGUMENTS, count);
    Fiber *fiber = oxrt_self->fiber;
    if (UNLIKELY(fiber == &oxrt_self->native)) {
        Callback callback = {closure, count, arguments, Val_unit};
        oxrt_thread_run_at_home(call_at_home, &callback);
        return callback.result;
    }
    fiber->barriers++;
    value result = oxrt_apply_catching(closure, count, arguments);
    fiber->barriers--;
    return result;
}

value caml_callback_exn(value closure, value a) {
    return caml_callbackN_exn(closure, 1, &a);
}

value caml_callback2_exn(value closure, value a, value b) {
    return caml_callbackN_exn(closure, 2, (value[]){a, b});
}

value caml_callback3_exn(value closure, value a, value b, value c) {
    return caml_callbackN_exn(closure, 3, (value[]){a, b, c});
}

// Recursion through C may pass no function that checks the stack, so this does.
value caml_callbackN(value closure, int count, value arguments[]) {
    const Fiber *fiber = oxrt_self->fiber;
    if (fiber != &oxrt_self->native && (uintptr_t)__builtin_frame_address(0) < fiber->stack_limit)
        caml_raise_stack_overflow();
    value result = caml_callbackN_exn(closure, count, arguments);
    if (Is_exception_result(result)) oxrt_throw(Extract_exception(result), true);
    return result;
}

value caml_callback(value closure, value a) {
    return caml_callbackN(closure, 1, &a);
}

value caml_callback2(value closure, value a, value b) {
    return caml_callbackN(closure, 2, (value[]){a, b});
}

value caml_callback3(value closure, value a, value b, value c) {
    return caml_callbackN(closure, 3, (value[]){a, b, c});
}

typedef struct NamedValue {
    value root;
    char *name;
    struct NamedValue *next;
} NamedValue;

// Entries are only ever added, at the front, so a reader needs no lock.
static NamedValue *_Atomic named_values;

const value *caml_named_value(const char *name) {
    for (const NamedValue *entry = named_values; entry; entry = entry->next)
        if (strcmp(entry->name, name) == 0) return &entry->root;
    return NULL;
}

value caml_register_named_value(value name, value named) {
    value *root = (value *)caml_named_value(String_val(name));
    if (root) {
        *root = named;
        return Val_unit;
    }
    NamedValue *entry = caml_stat_alloc(sizeof *entry);
    *entry = (NamedValue){named, caml_stat_strdup(String_val(name)), named_values};
    caml_register_global_root(&entry->root);
    while (!atomic_compare_exchange_weak(&named_values, &entry->next, entry)) {
    }
    return Val_unit;
}
