// The field offsets that assembly uses. apply.c and sched/effect.c check them.
#pragma once

#define ABI_HEAP_NEXT 0
#define ABI_HEAP_LIMIT 8
#define ABI_REGION_NEXT 16
#define ABI_REGION_LIMIT 24
#define ABI_REGION_WATERMARK 32
#define ABI_HANDLER 40
#define ABI_REGION_RELEASED 48
#define ABI_STACK_LIMIT 56
#define ABI_TRY_TARGET 80
#define ABI_EXCEPTION 88
#define ABI_ARGUMENT_COUNT 96
#define ABI_RAW_ARGUMENTS 104
#define ABI_ARGUMENTS 112

// A closure's arity, then a partial application's function and first argument.
#define CLOSURE_ARITY 8
#define PARTIAL_FUNCTION_OFFSET 16
#define PARTIAL_ARGUMENTS_OFFSET 24

// The cases of oxrt_apply_slow that stay in registers.
#define MAX_QUICK_HELD 3
#define MAX_QUICK_ARGUMENTS 6

#define HEAP_OLD_START 0
#define HEAP_OLD_SIZE 8
#define HEAP_REMEMBERED 16

#define THREAD_CARD_ITEMS 0
#define THREAD_CARD_COUNT 8
#define THREAD_CARD_CAPACITY 16
#define THREAD_FIBER 88
#define THREAD_SPARE_FIBERS 104
#define THREAD_ENDED_REGION_BYTES 128
#define THREAD_NATIVE_STACK_POINTER 136

#define FIBER_STACK_POINTER 0
#define FIBER_STACK_LIMIT 8
#define FIBER_REGION_NEXT 16
#define FIBER_REGION_END 24
#define FIBER_REGION_WATERMARK 32
#define FIBER_HANDLER 40
#define FIBER_PARENT 48
#define FIBER_RECEIVER 56
#define FIBER_BARRIERS 64
#define FIBER_IS_DIRTY 68
#define FIBER_IN_USE 70
#define FIBER_SPARE_LIST 71
#define FIBER_STACK_TOP 72
#define FIBER_REGION_START 88
#define FIBER_NEXT_FREE 96

#define SPARE_LIST_COUNT 2

// A continuation holds the outermost and the innermost of its fibers. The first becomes NULL
// when it is used.
#define CONTINUATION_OUTERMOST 0
#define CONTINUATION_INNERMOST 8
#define CONTINUATION_BYTES 24
#define CONTINUATION_HEADER (2 << 10 | 245)

#define HANDLER_REGION_MARK 8
#define HANDLER_RBP 16
#define HANDLER_RETURN 24
