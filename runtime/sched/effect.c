// The primitives behind Effect. Each one that runs a fiber returns when that fiber next ends or
// performs, with an event; the library then calls the handler, so handlers need no place here.
//
// A fiber may come back on another thread. So after a switch, only functions that are not inlined
// look at the thread's state.
#include "apply.h"
#include "gc/allocate.h"

#include <caml/callback.h>
#include <caml/fail.h>
#include <caml/memory.h>

// The library's type `event`: Already_resumed | Returned of _ | Raised of _ | Performed of _ * _.
#define EVENT_ALREADY_RESUMED Val_int(0)
typedef enum { EVENT_RETURNED, EVENT_RAISED, EVENT_PERFORMED } EventTag;

// What a switch carries. It lies on the sender's stack, and the receiver reads it at once.
typedef struct {
    EventTag tag;
    value payload;
    Fiber *sender;
} Message;

ALWAYS_INLINE const Message *send(Fiber *target, Message *message) {
    return (const Message *)oxrt_fiber_switch(target, (uintptr_t)message);
}

static value capture(Fiber *outermost, value effect) {
    CAMLparam1(effect);
    oxrt_self->suspending = outermost;
    value continuation = allocate_young(Make_header(1, Cont_tag));
    Field(continuation, 0) = continuation_field(outermost);
    oxrt_self->suspending = NULL;
    value event = allocate_young(Make_header(2, EVENT_PERFORMED));
    Field(event, 0) = effect;
    Field(event, 1) = continuation;
    CAMLreturn(event);
}

NOINLINE static value receive_event(const Message *received) {
    Message message = *received;
    message.sender->parent = NULL;
    if (message.tag == EVENT_PERFORMED) return capture(message.sender, message.payload);
    oxrt_self->ended_region_bytes += message.sender->region_next - message.sender->region_start;
    oxrt_fiber_free(message.sender);
    value event = allocate_young(Make_header(1, message.tag));
    Field(event, 0) = message.payload;
    return event;
}

NOINLINE static void finish_fiber(value result) {
    bool raised = Is_exception_result(result);
    Fiber *fiber = oxrt_self->fiber;
    send(fiber->parent, &(Message){raised ? EVENT_RAISED : EVENT_RETURNED,
                                   raised ? Extract_exception(result) : result, fiber});
}

static void run_fiber(uintptr_t message) {
    const value *call = (const value *)message;
    finish_fiber(oxrt_apply_catching(call[0], 1, &call[1]));
}

value oxrt_effect_start(value function, value argument) {
    value call[] = {function, argument};
    CAMLparamN(call, 2);
    Fiber *fiber = oxrt_fiber_new();
    oxrt_fiber_prepare(fiber, run_fiber);
    fiber->parent = oxrt_self->fiber;
    CAMLreturn(receive_event((const Message *)oxrt_fiber_switch(fiber, (uintptr_t)call)));
}

value oxrt_effect_has_handler(value unit) {
    (void)unit;
    const Fiber *fiber = oxrt_self->fiber;
    return Val_bool(fiber->parent && fiber->barriers == 0);
}

value oxrt_effect_suspend(value effect) {
    Fiber *fiber = oxrt_self->fiber;
    fiber->innermost = fiber;
    const Message *answer = send(fiber->parent, &(Message){EVENT_PERFORMED, effect, fiber});
    if (answer->tag == EVENT_RAISED) caml_raise(answer->payload);
    return answer->payload;
}

// Puts the continuation's fibers under the running one, and returns the innermost; or NULL.
static Fiber *adopt(value continuation) {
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

static value resume(value continuation, EventTag tag, value payload) {
    Fiber *innermost = adopt(continuation);
    if (!innermost) return EVENT_ALREADY_RESUMED;
    return receive_event(send(innermost, &(Message){tag, payload, NULL}));
}

value oxrt_effect_resume(value continuation, value answer) {
    return resume(continuation, EVENT_RETURNED, answer);
}

value oxrt_effect_resume_raising(value continuation, value exception) {
    return resume(continuation, EVENT_RAISED, exception);
}

// Passes an effect that this handler declined to the next one out.
value oxrt_effect_forward(value effect, value continuation) {
    Fiber *fiber = oxrt_self->fiber;
    fiber->innermost = adopt(continuation);
    if (!fiber->innermost) return EVENT_ALREADY_RESUMED;
    return receive_event(send(fiber->parent, &(Message){EVENT_PERFORMED, effect, fiber}));
}
