// The primitives behind Effect. Each one that runs a fiber returns when that fiber next ends or
// performs, with an event; the library then calls the handler, so handlers need no place here.
//
// The side that leaves does all the work, and ends with a tail call to the switch. So control goes
// straight back to compiled code, with no returns for the processor to mispredict.
#include "apply.h"
#include "call_stack.h"
#include "gc/allocate.h"

#include <caml/callback.h>
#include <caml/fail.h>

// The library's type `event`: Already_resumed | Returned of _ | Raised of _ | Performed of _ * _.
#define EVENT_ALREADY_RESUMED Val_int(0)
typedef enum { EVENT_RETURNED, EVENT_RAISED, EVENT_PERFORMED } EventTag;

// Not inlined, since the fiber may by now be on another thread than its caller knew.
NOINLINE static void finish_fiber(EventTag tag, value payload) {
    value event = allocate_young(Make_header(1, tag));
    Field(event, 0) = payload;
    oxrt_fiber_exit(oxrt_self->fiber->parent, event);
}

static void run_fiber(uintptr_t call) {
    value result = oxrt_apply_catching(Field(call, 0), 1, &Field(call, 1));
    if (Is_exception_result(result))
        finish_fiber(EVENT_RAISED, Extract_exception(result));
    else
        finish_fiber(EVENT_RETURNED, result);
}

// The call travels in the thread's spare result words, because this frame is about to go.
value oxrt_effect_start(value function, value argument) {
    Fiber *fiber = oxrt_fiber_new();
    oxrt_fiber_prepare(fiber, run_fiber);
    fiber->parent = oxrt_self->fiber;
    value *call = (value *)oxrt_thread.results;
    call[0] = function;
    call[1] = argument;
    return oxrt_fiber_switch(fiber, (uintptr_t)call);
}

value oxrt_effect_has_handler(value unit) {
    (void)unit;
    const Fiber *fiber = oxrt_self->fiber;
    return Val_bool(fiber->parent && fiber->barriers == 0);
}

// An event with a new continuation, which is empty so far.
ALWAYS_INLINE value new_performed(value effect) {
    value continuation = allocate_young(Make_header(1, Cont_tag));
    Field(continuation, 0) = Val_unit;
    value event = allocate_young(Make_header(2, EVENT_PERFORMED));
    Field(event, 0) = effect;
    Field(event, 1) = continuation;
    return event;
}

ALWAYS_INLINE value suspend_chain(Fiber *innermost, value event) {
    Fiber *outermost = oxrt_self->fiber, *parent = outermost->parent;
    outermost->innermost = innermost;
    outermost->parent = NULL;
    Field(Field(event, 1), 0) = continuation_field(outermost);
    return oxrt_fiber_switch(parent, event);
}

// With no handler, it applies `unhandled` to the effect instead.
value oxrt_effect_perform(value effect, value unhandled) {
    if (!Bool_val(oxrt_effect_has_handler(Val_unit))) return caml_callback(unhandled, effect);
    value event = new_performed(effect);
    return suspend_chain(oxrt_self->fiber, event);
}

// Puts the continuation's fibers under the running one, and returns the innermost; or NULL.
ALWAYS_INLINE Fiber *adopt(value continuation) {
    value field = Field(continuation, 0);
    if (is_multithreaded())
        field = __atomic_exchange_n(&Field(continuation, 0), Val_unit, __ATOMIC_ACQUIRE);
    else
        Field(continuation, 0) = Val_unit;
    Fiber *outermost = continuation_fiber(field);
    if (!outermost) return NULL;
    outermost->parent = oxrt_self->fiber;
    return outermost->innermost;
}

value oxrt_effect_resume(value continuation, value answer) {
    Fiber *innermost = adopt(continuation);
    return innermost ? (value)oxrt_fiber_switch(innermost, answer) : EVENT_ALREADY_RESUMED;
}

static void raise_message(uintptr_t exception) {
    oxrt_throw((value)exception, true);
}

value oxrt_effect_resume_raising(value continuation, value exception) {
    Fiber *innermost = adopt(continuation);
    if (!innermost) return EVENT_ALREADY_RESUMED;
    oxrt_fiber_push_call(innermost, raise_message);
    return oxrt_fiber_switch(innermost, exception);
}

// Passes an effect that this handler declined to the next one out.
value oxrt_effect_forward(value effect, value continuation) {
    value event = new_performed(effect);
    Fiber *innermost = adopt(continuation);
    return innermost ? suspend_chain(innermost, event) : EVENT_ALREADY_RESUMED;
}
