// The field offsets that entry.S uses. apply.c checks them against the structures.
#pragma once

#define ABI_REGION_NEXT 16
#define ABI_REGION_WATERMARK 32
#define ABI_REGION_RELEASED 40
#define ABI_HANDLER 72
#define ABI_TRY_TARGET 80
#define ABI_EXCEPTION 88
#define ABI_ARGUMENTS 112

#define HEAP_OLD_START 0
#define HEAP_OLD_SIZE 8
#define HEAP_REMEMBERED 16

#define THREAD_CARD_ITEMS 0
#define THREAD_CARD_COUNT 8
#define THREAD_CARD_CAPACITY 16
