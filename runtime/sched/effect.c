// The primitives behind Effect. They are closures with their code in entry.S, so that calls of them
// can be tail calls. That code has these functions do the bookkeeping, and then changes stacks.
//
// Whoever starts or resumes a fiber leaves a handler on its own stack, which is tail-called when
// the fiber next ends or performs. A handler that ends by resuming therefore returns from the call
// that performed, as the processor predicts.
#include "entry.h"
#include "gc/allocate.h"
#include "sched/guest.h"
#include "sched/switch.h"

enum { CONTINUATION_FIBER, CONTINUATION_HANDLER, CONTINUATION_WORDS };
enum { CONTINUATION_BYTES = (1 + CONTINUATION_WORDS) * WORD_BYTES };

// The stack pointer to go on with, or 0 to refuse. If it is odd, it is a stack to call
// oxrt_effect_admit on, which keeps calls out of the usual path.
typedef uintptr_t Destination;

typedef struct {
    Destination destination;
    value continuation; // entry.S fills in its handler.
} Suspension;

uintptr_t *oxrt_effect_admit(void) {
    Fiber *fiber = oxrt_self->fiber;
    thread_note_running(oxrt_self, fiber);
    if (fiber->host) oxrt_guest_move_in(fiber);
    return fiber->stack_pointer;
}

ALWAYS_INLINE Destination go(Thread *self, Fiber *source, uintptr_t *stack_pointer, Fiber *target) {
    Destination destination = LIKELY(target->is_dirty && !target->host)
                                  ? (uintptr_t)target->stack_pointer
                                  : (uintptr_t)self->native.stack_pointer | 1;
    switch_state(self, source, target);
    source->stack_pointer = stack_pointer;
    return destination;
}

Destination oxrt_effect_start(uintptr_t *stack_pointer) {
    Thread *self = oxrt_self;
    Fiber *parent = self->fiber, *fiber = self->spare_fibers;
    if (LIKELY(fiber))
        self->spare_fibers = fiber->next_free;
    else
        fiber = oxrt_fiber_new();
    fiber_reset(fiber, parent);
    return go(self, parent, stack_pointer, fiber);
}

// No other thread may have the fiber while this one is still on its stack.
Destination oxrt_effect_finish(void) {
    Thread *self = oxrt_self;
    Fiber *fiber = self->fiber;
    switch_end_fiber(self);
    if (LIKELY(fiber->is_large)) {
        fiber->next_free = self->spare_fibers;
        self->spare_fibers = fiber;
    } else {
        if (self->ended_fiber) oxrt_fiber_free(self->ended_fiber);
        self->ended_fiber = fiber;
    }
    return go(self, fiber, fiber->stack_top, fiber->parent);
}

static bool has_handler(const Fiber *fiber) {
    return fiber->parent && fiber->barriers == 0;
}

// Suspends the chain from the running fiber to `innermost`. The nursery has room for the block.
ALWAYS_INLINE Suspension suspend(uintptr_t *stack_pointer, Fiber *innermost) {
    Thread *self = oxrt_self;
    Fiber *outermost = self->fiber;
    value continuation = block_at(oxrt_thread.heap_next);
    Destination destination = go(self, outermost, stack_pointer, outermost->parent);
    UPDATE(outermost->innermost, innermost);
    oxrt_thread.heap_next = block_address(continuation) + CONTINUATION_BYTES;
    Hd_val(continuation) = Make_header(CONTINUATION_WORDS, Cont_tag);
    Field(continuation, CONTINUATION_FIBER) = continuation_field(outermost);
    return (Suspension){destination, continuation};
}

static bool has_room(void) {
    return LIKELY(oxrt_thread.heap_next + CONTINUATION_BYTES <= oxrt_thread.heap_limit);
}

typedef Suspension Suspender(uintptr_t *stack_pointer, value declined);

NOINLINE static Suspension retry_with_room(uintptr_t *stack_pointer, value declined,
                                           Suspender *suspender) {
    oxrt_thread.heap_next = oxrt_allocate_young_slow(CONTINUATION_BYTES);
    return suspender(stack_pointer, declined);
}

Suspension oxrt_effect_perform(uintptr_t *stack_pointer, value unused) {
    (void)unused;
    if (!has_room()) return retry_with_room(stack_pointer, Val_unit, oxrt_effect_perform);
    Fiber *fiber = oxrt_self->fiber;
    return LIKELY(has_handler(fiber)) ? suspend(stack_pointer, fiber) : (Suspension){0};
}

// Takes the outermost of the continuation's fibers, or NULL if they are gone.
ALWAYS_INLINE Fiber *take_chain(value continuation) {
    value *slot = &Field(continuation, CONTINUATION_FIBER);
    if (is_multithreaded())
        return continuation_fiber(__atomic_exchange_n(slot, Val_unit, __ATOMIC_ACQUIRE));
    value field = *slot;
    *slot = Val_unit;
    return continuation_fiber(field);
}

Destination oxrt_effect_resume(uintptr_t *stack_pointer, value continuation) {
    Thread *self = oxrt_self;
    Fiber *parent = self->fiber, *outermost = take_chain(continuation);
    if (UNLIKELY(!outermost)) return 0;
    Destination destination = go(self, parent, stack_pointer, outermost->innermost);
    UPDATE(outermost->parent, parent);
    return destination;
}

// Passes an effect that this handler declined to the next one out.
Suspension oxrt_effect_forward(uintptr_t *stack_pointer, value declined) {
    if (!has_room()) return retry_with_room(stack_pointer, declined, oxrt_effect_forward);
    Fiber *parent = oxrt_self->fiber,
          *outermost = has_handler(parent) ? take_chain(declined) : NULL;
    if (UNLIKELY(!outermost)) return (Suspension){0};
    Suspension suspension = suspend(stack_pointer, outermost->innermost);
    UPDATE(outermost->parent, parent);
    return suspension;
}

#define CLOSURE(code, arity)                                                                       \
    (value)((const value[]){Make_header(OXRT_CLOSURE_CAPTURES, Closure_tag), (value)(code),        \
                            Val_int(arity)} +                                                      \
            1)

// The library's record `primitives`.
static const value primitives[] = {
    Make_header(5, 0),
    CLOSURE(oxrt_start_code, 3),
    CLOSURE(oxrt_perform_code, 2),
    CLOSURE(oxrt_resume_code, 3),
    CLOSURE(oxrt_resume_raising_code, 3),
    CLOSURE(oxrt_forward_code, 3),
};

value oxrt_effect_primitives(value unit) {
    (void)unit;
    return (value)&primitives[1];
}
