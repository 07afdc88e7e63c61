// The uncommon paths of effect_code.S, and the layouts that it relies on.
#include "entry.h"
#include "sched/guest.h"
#include "sched/thread.h"

CHECK_OFFSET(OxrtThread, heap_next, ABI_HEAP_NEXT);
CHECK_OFFSET(OxrtThread, heap_limit, ABI_HEAP_LIMIT);
CHECK_OFFSET(OxrtThread, region_limit, ABI_REGION_LIMIT);
CHECK_OFFSET(OxrtThread, stack_limit, ABI_STACK_LIMIT);
CHECK_OFFSET(Thread, fiber, THREAD_FIBER);
CHECK_OFFSET(Thread, spare_fibers, THREAD_SPARE_FIBERS);
CHECK_OFFSET(Thread, ended_region_bytes, THREAD_ENDED_REGION_BYTES);
CHECK_OFFSET(Thread, native.stack_pointer, THREAD_NATIVE_STACK_POINTER);
CHECK_OFFSET(Fiber, stack_pointer, FIBER_STACK_POINTER);
CHECK_OFFSET(Fiber, stack_limit, FIBER_STACK_LIMIT);
CHECK_OFFSET(Fiber, region_next, FIBER_REGION_NEXT);
CHECK_OFFSET(Fiber, region_end, FIBER_REGION_END);
CHECK_OFFSET(Fiber, region_watermark, FIBER_REGION_WATERMARK);
CHECK_OFFSET(Fiber, handler, FIBER_HANDLER);
CHECK_OFFSET(Fiber, parent, FIBER_PARENT);
CHECK_OFFSET(Fiber, receiver, FIBER_RECEIVER);
CHECK_OFFSET(Fiber, barriers, FIBER_BARRIERS);
CHECK_OFFSET(Fiber, is_dirty, FIBER_IS_DIRTY);
CHECK_OFFSET(Fiber, is_guest, FIBER_IS_DIRTY + 1);
CHECK_OFFSET(Fiber, in_use, FIBER_IN_USE);
CHECK_OFFSET(Fiber, spare_list, FIBER_SPARE_LIST);
CHECK_OFFSET(Fiber, stack_top, FIBER_STACK_TOP);
CHECK_OFFSET(Fiber, region_start, FIBER_REGION_START);
CHECK_OFFSET(Fiber, next_free, FIBER_NEXT_FREE);
_Static_assert(CONTINUATION_HEADER == Make_header(CONTINUATION_BYTES / WORD_BYTES - 1, Cont_tag),
               "a continuation's header");

// For a fiber that is about to get a receiver.
void oxrt_effect_note(Fiber *fiber) {
    thread_note_running(oxrt_self, fiber);
}

// For a fiber that is about to run. It is called on the native stack.
void oxrt_effect_admit(Fiber *fiber) {
    thread_note_running(oxrt_self, fiber);
    if (fiber->is_guest) oxrt_guest_move_in(fiber);
}

// For a fiber that has ended. No other thread may have it while this one is still on its stack.
void oxrt_effect_retire(Fiber *fiber) {
    Thread *self = oxrt_self;
    if (self->ended_fiber) oxrt_fiber_free(self->ended_fiber);
    self->ended_fiber = fiber;
}
