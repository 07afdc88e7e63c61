// The field offsets that entry.S uses. apply.c checks them against the structures.
#pragma once

#define ABI_REGION_NEXT 16
#define ABI_REGION_WATERMARK 32
#define ABI_HANDLER 40
#define ABI_REGION_RELEASED 48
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
