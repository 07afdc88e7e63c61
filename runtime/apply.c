// A call may perform an effect, and come back on another thread. So after a call, only functions
// that are not inlined look at the thread's state.
#include "apply.h"

#include "entry.h"
#include "gc/allocate.h"
#include "offsets.h"

#include <caml/alloc.h>
#include <caml/callback.h>
#include <caml/memory.h>

CHECK_OFFSET(OxrtThread, region_next, ABI_REGION_NEXT);
CHECK_OFFSET(OxrtThread, region_watermark, ABI_REGION_WATERMARK);
CHECK_OFFSET(OxrtThread, region_released, ABI_REGION_RELEASED);
CHECK_OFFSET(OxrtHandler, region_mark, HANDLER_REGION_MARK);
CHECK_OFFSET(OxrtHandler, rbp, HANDLER_RBP);
CHECK_OFFSET(OxrtHandler, return_address, HANDLER_RETURN);
CHECK_OFFSET(OxrtThread, handler, ABI_HANDLER);
CHECK_OFFSET(OxrtThread, try_target, ABI_TRY_TARGET);
CHECK_OFFSET(OxrtThread, exception, ABI_EXCEPTION);
CHECK_OFFSET(OxrtThread, argument_count, ABI_ARGUMENT_COUNT);
CHECK_OFFSET(OxrtThread, raw_arguments, ABI_RAW_ARGUMENTS);
CHECK_OFFSET(OxrtThread, arguments, ABI_ARGUMENTS);
CHECK_OFFSET(Heap, old.start, HEAP_OLD_START);
CHECK_OFFSET(Heap, old.size, HEAP_OLD_SIZE);
CHECK_OFFSET(Heap, remembered, HEAP_REMEMBERED);
CHECK_OFFSET(Thread, remembered.cards.items, THREAD_CARD_ITEMS);
CHECK_OFFSET(Thread, remembered.cards.count, THREAD_CARD_COUNT);
CHECK_OFFSET(Thread, remembered.cards.capacity, THREAD_CARD_CAPACITY);

// A partial application captures the function, then the arguments that are values. Its raw words
// are the other arguments, last first, and then the mask that says which were which.
enum { PARTIAL_FUNCTION = OXRT_CLOSURE_CAPTURES, PARTIAL_ARGUMENTS, PARTIAL_OTHER_WORDS };
_Static_assert(OXRT_CLOSURE_ARITY *WORD_BYTES == CLOSURE_ARITY &&
                   PARTIAL_FUNCTION * WORD_BYTES == PARTIAL_FUNCTION_OFFSET &&
                   PARTIAL_ARGUMENTS * WORD_BYTES == PARTIAL_ARGUMENTS_OFFSET,
               "closure layout");

// Tells entry.S to return the result, or else to jump to the code with the result as its closure.
typedef struct {
    value result;
    OcamlCode *code;
} Resolution;

static size_t closure_arity(value closure) {
    return Long_val(Field(closure, OXRT_CLOSURE_ARITY));
}

static OcamlCode *closure_code(value closure) {
    return (OcamlCode *)Field(closure, OXRT_CLOSURE_CODE);
}

// There are so few words that a call to memcpy would cost more than the loop.
ALWAYS_INLINE void copy_words(volatile value *target, const value *source, size_t count) {
    for (size_t i = 0; i < count; i++) target[i] = source[i];
}

NOINLINE static void pass_arguments(const value *arguments, size_t count) {
    copy_words((value *)oxrt_thread.arguments, arguments, count);
}

static value new_partial(value function, const value *arguments, size_t count, uint64_t raw_mask) {
    size_t words = PARTIAL_OTHER_WORDS + count;
    header_t raw_words = __builtin_popcountl(raw_mask) + 1;
    value partial = oxrt_alloc_with_header(Make_header(words, Closure_tag) |
                                           raw_words << OXRT_HEADER_RAW_SHIFT);
    Field(partial, OXRT_CLOSURE_CODE) = (value)oxrt_partial_code;
    Field(partial, OXRT_CLOSURE_ARITY) = Val_long(closure_arity(function) - count);
    Field(partial, PARTIAL_FUNCTION) = function;
    value *next_value = &Field(partial, PARTIAL_ARGUMENTS), *next_raw = &Field(partial, words - 1);
    *next_raw = (value)raw_mask;
    for (size_t i = 0; i < count; i++, raw_mask >>= 1)
        *(raw_mask & 1 ? --next_raw : next_value++) = arguments[i];
    if (words > Max_young_wosize) oxrt_remember_values(Op_val(partial), words - raw_words);
    return partial;
}

static OcamlCode *const quick_codes[MAX_QUICK_HELD] = {oxrt_partial_code_1, oxrt_partial_code_2,
                                                       oxrt_partial_code_3};

OcamlCode *oxrt_quick_partial_code(size_t held, size_t arity) {
    return held - 1 < MAX_QUICK_HELD && arity <= MAX_QUICK_ARGUMENTS ? quick_codes[held - 1] : NULL;
}

// This kind holds only values, so it has no mask.
value oxrt_new_quick_partial(value function, size_t count, value a, value b, value c) {
    value partial = allocate_young(Make_header(PARTIAL_ARGUMENTS + count, Closure_tag));
    Field(partial, OXRT_CLOSURE_CODE) = (value)quick_codes[count - 1];
    Field(partial, OXRT_CLOSURE_ARITY) = Val_long(closure_arity(function) - count);
    Field(partial, PARTIAL_FUNCTION) = function;
    Field(partial, PARTIAL_ARGUMENTS) = a;
    if (count > 1) Field(partial, PARTIAL_ARGUMENTS + 1) = b;
    if (count > 2) Field(partial, PARTIAL_ARGUMENTS + 2) = c;
    return partial;
}

ALWAYS_INLINE void copy_held(volatile value *arguments, value partial, size_t held) {
    const value *next_value = &Field(partial, PARTIAL_ARGUMENTS);
    const value *next_raw = &Field(partial, Wosize_val(partial) - 1);
    uint64_t raw_mask = *next_raw;
    for (size_t i = 0; i < held; i++, raw_mask >>= 1)
        arguments[i] = *(raw_mask & 1 ? --next_raw : next_value++);
}

value oxrt_partial_parts(value closure, value *arguments, size_t *count) {
    OcamlCode *code = closure_code(closure);
    if (code == oxrt_partial_code)
        copy_held(arguments, closure, *count = Wosize_val(closure) - PARTIAL_OTHER_WORDS);
    else if (code == oxrt_partial_code_1 || code == oxrt_partial_code_2 ||
             code == oxrt_partial_code_3)
        copy_words(arguments, &Field(closure, PARTIAL_ARGUMENTS),
                   *count = Wosize_val(closure) - PARTIAL_ARGUMENTS);
    else
        return 0;
    return Field(closure, PARTIAL_FUNCTION);
}

Resolution oxrt_resolve_partial(value partial) {
    size_t held = Wosize_val(partial) - PARTIAL_OTHER_WORDS;
    volatile value *arguments = (value *)oxrt_thread.arguments;
    for (size_t i = closure_arity(partial); i-- > 0;) arguments[held + i] = arguments[i];
    copy_held(arguments, partial, held);
    value function = Field(partial, PARTIAL_FUNCTION);
    return (Resolution){function, closure_code(function)};
}

Resolution oxrt_resolve_application(value closure) {
    size_t count = oxrt_thread.argument_count;
    uint64_t raw_mask = oxrt_thread.raw_arguments;
    value on_stack[count];
    copy_words(on_stack, (value *)oxrt_thread.arguments, count);
    const value *arguments = on_stack;
    for (size_t arity; (arity = closure_arity(closure)) < count;) {
        closure = oxrt_enter_ocaml(closure, closure_code(closure));
        arguments += arity;
        count -= arity;
        raw_mask = arity < WORD_BITS ? raw_mask >> arity : 0;
        pass_arguments(arguments, count);
    }
    if (closure_arity(closure) == count) return (Resolution){closure, closure_code(closure)};
    return (Resolution){new_partial(closure, arguments, count, raw_mask), NULL};
}

NOINLINE static value take_outcome(value result) {
    value exception = (value)oxrt_thread.exception;
    oxrt_thread.exception = 0;
    return exception ? Make_exception_result(exception) : result;
}

value oxrt_apply_catching(value closure, size_t count, const value *arguments) {
    pass_arguments(arguments, count);
    oxrt_thread.argument_count = count;
    oxrt_thread.raw_arguments = 0;
    oxrt_thread.try_target =
        (uintptr_t)(closure_arity(closure) == count ? closure_code(closure) : oxrt_apply_slow);
    return take_outcome(oxrt_enter_ocaml(closure, oxrt_try));
}
