// OCaml's format for marshalled values: a header, then each value's code and contents, depth first.
// Numbers have their most significant byte first, except floats, whose codes say which.
#pragma once

#include <caml/intext.h>
#include <string.h>

// The small header holds four 32-bit numbers after its magic: the length of the data, the count of
// objects that can be shared, and their words on 32-bit and on 64-bit machines. The large one
// holds 32 unused bits, then the length, the count and the words in 64 bits each.
#define MAGIC_SMALL 0x8495A6BEU
#define MAGIC_LARGE 0x8495A6BFU

enum { SMALL_HEADER = 20, LARGE_HEADER = 32, HEADER_PREFIX = 16 };

enum {
    CODE_INT8 = 0x00,
    CODE_INT16 = 0x01,
    CODE_INT32 = 0x02,
    CODE_INT64 = 0x03,
    CODE_SHARED8 = 0x04, // How many objects back.
    CODE_SHARED16 = 0x05,
    CODE_SHARED32 = 0x06,
    CODE_FLOATS32_LITTLE = 0x07,
    CODE_BLOCK32 = 0x08,
    CODE_STRING8 = 0x09,
    CODE_STRING32 = 0x0A,
    CODE_FLOAT_BIG = 0x0B,
    CODE_FLOAT_LITTLE = 0x0C,
    CODE_FLOATS8_BIG = 0x0D,
    CODE_FLOATS8_LITTLE = 0x0E,
    CODE_FLOATS32_BIG = 0x0F,
    CODE_BLOCK64 = 0x13,
    CODE_SHARED64 = 0x14,
    CODE_STRING64 = 0x15,
    CODE_FLOATS64_BIG = 0x16,
    CODE_FLOATS64_LITTLE = 0x17,
    CODE_CUSTOM_SIZED = 0x18,
    CODE_CUSTOM_FIXED = 0x19,

    // Ours alone. A closure is a mixed block after the program's checksum and its code's address.
    CODE_CLOSURE = 0x1D,
    CODE_MIXED_BLOCK = 0x1E, // The whole header, the raw words, then the fields.
    CODE_NULL = 0x1F,

    // These carry a length, a number, or a size and a tag, in their low bits.
    CODE_SHORT_STRING = 0x20,
    CODE_SMALL_INT = 0x40,
    CODE_SMALL_BLOCK = 0x80,
};

// What a nativeint's bytes begin with.
enum { NATIVEINT_IN_32_BITS = 1, NATIVEINT_IN_64_BITS = 2 };

// The identifiers of int32, int64 and nativeint have two characters and a zero.
enum { INTEGER_IDENTIFIER_BYTES = 3 };

static inline void copy_reversing_each(char *target, const char *source, size_t count, int width) {
    for (size_t offset = 0; offset < count * width; offset += width) {
        uint64_t number = 0;
        memcpy(&number, source + offset, width);
        number = __builtin_bswap64(number) >> (64 - 8 * width);
        memcpy(target + offset, &number, width);
    }
}

// Copies numbers of 1, 2, 4 or 8 bytes between this machine's order and a message's.
static inline void copy_reversing(void *target, const void *source, size_t count, int width) {
    switch (width) {
    case 1: memcpy(target, source, count); break;
    case 2: copy_reversing_each(target, source, count, 2); break;
    case 4: copy_reversing_each(target, source, count, 4); break;
    default: copy_reversing_each(target, source, count, 8);
    }
}

// For a custom operation: how many bytes of the message are left.
size_t oxrt_deserialize_remaining(void);

// Tells executables apart, since a closure is only valid in the one that made it.
uint64_t oxrt_code_checksum(void);
