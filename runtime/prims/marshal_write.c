// Writing values. Nothing is allocated on the heap during the walk, so addresses identify blocks.
#include <caml/alloc.h>
#include <caml/custom.h>
#include <caml/fail.h>
#include <stdbool.h>
#include <string.h>

#include "prims/channel.h"
#include "prims/marshal.h"
#include "prims/short_string.h"

enum { NO_SHARING = 1, CLOSURES = 2, COMPAT_32 = 4 };

// Blocks that were met are recorded by zones of memory, since neighbours tend to be met together.
// No two blocks start in one granule.
enum { GRANULE_BYTES = 16, ZONE_GRANULES = 64 };

typedef uint32_t ZoneNumbers[ZONE_GRANULES]; // For each granule: its block's number plus one, or 0.

typedef struct {
    uintnat zone;
    size_t index; // In `numbers`.
} Seen;

typedef struct {
    const value *next, *end;
} Fields;

typedef struct {
    int flags;
    char *bytes;
    size_t length, capacity;
    Seen *seen; // An open-addressed table, at most half full.
    int seen_bits;
    Seen latest;
    ZoneNumbers *numbers;
    size_t zone_count;
    Fields *pending;
    size_t pending_count, pending_capacity;
    uintnat objects, words_32, words_64;
} Writer;

// The custom operations' interface has no room to pass it.
static _Thread_local Writer writer;

// A small message needs no other memory.
enum { FIRST_SEEN_BITS = 4 };

static _Thread_local struct {
    char bytes[1024];
    Seen seen[1 << FIRST_SEEN_BITS];
    ZoneNumbers numbers[1 << (FIRST_SEEN_BITS - 1)];
    Fields pending[32];
} first;

static bool is_allocated(const void *memory) {
    return memory && (uintptr_t)memory - (uintptr_t)&first >= sizeof first;
}

static void discard(void *memory) {
    if (is_allocated(memory)) free(memory);
}

static void release(void) {
    discard(writer.bytes);
    discard(writer.seen);
    discard(writer.numbers);
    discard(writer.pending);
    writer.bytes = NULL, writer.seen = NULL, writer.numbers = NULL, writer.pending = NULL;
}

// A custom operation that raised may have left memory behind.
static void begin(int flags) {
    release();
    writer.flags = flags;
    writer.bytes = first.bytes, writer.length = LARGE_HEADER, writer.capacity = sizeof first.bytes;
    writer.seen = first.seen, writer.seen_bits = FIRST_SEEN_BITS, writer.latest.zone = 0;
    writer.numbers = first.numbers, writer.zone_count = 0;
    writer.pending = first.pending, writer.pending_count = 0;
    writer.pending_capacity = sizeof first.pending / sizeof *first.pending;
    writer.objects = writer.words_32 = writer.words_64 = 0;
    for (size_t i = 0; i < 1 << FIRST_SEEN_BITS; i++) first.seen[i].zone = 0;
}

CAMLnoret static void fail(void (*raise)(const char *), const char *message) {
    release();
    raise(message);
    __builtin_unreachable();
}

static void *checked(void *memory) {
    if (memory) return memory;
    release();
    caml_raise_out_of_memory();
}

static void *enlarge(void *memory, size_t used_bytes, size_t wanted_bytes) {
    if (is_allocated(memory)) return checked(realloc(memory, wanted_bytes));
    return memcpy(checked(malloc(wanted_bytes)), memory, used_bytes);
}

static inline void require_small(bool fits, const char *message) {
    if (!fits && writer.flags & COMPAT_32) fail(caml_failwith, message);
}

// Bytes

NOINLINE static void grow_bytes(size_t count) {
    size_t capacity = 2 * writer.capacity + count;
    writer.bytes = enlarge(writer.bytes, writer.length, capacity);
    writer.capacity = capacity;
}

// A word more may be scribbled on.
static inline char *reserve(size_t count) {
    if (UNLIKELY(count + WORD_BYTES > writer.capacity - writer.length))
        grow_bytes(count + WORD_BYTES);
    writer.length += count;
    return writer.bytes + writer.length - count;
}

static inline char *store_number(char *place, uint64_t number, int width) {
    uint64_t reversed = __builtin_bswap64(number << (64 - 8 * width));
    return mempcpy(place, &reversed, width);
}

static inline void put_number(uint64_t number, int width) {
    store_number(reserve(width), number, width);
}

static inline void put_code(int code, uint64_t number, int width) {
    store_number(store_number(reserve(1 + width), code, 1), number, width);
}

static void put_bytes(const void *bytes, size_t count) {
    memcpy(reserve(count), bytes, count);
}

static inline void put_contents(value block, size_t count) {
    if (count > MAX_SHORT_STRING) return put_bytes(Op_val(block), count);
    short_string_copy(reserve(count), String_val(block), count);
}

void oxrt_serialize_block(const void *numbers, intnat count, int width) {
    for (intnat i = 0; i < count; i++) {
        uint64_t number = 0;
        memcpy(&number, (const char *)numbers + i * width, width);
        put_number(number, width);
    }
}

#define DEFINE_SERIALIZE(name, type, width)                                                        \
    void caml_serialize_##name(type number) {                                                      \
        oxrt_serialize_block(&number, 1, width);                                                   \
    }

DEFINE_SERIALIZE(int_1, int, 1)
DEFINE_SERIALIZE(int_2, int, 2)
DEFINE_SERIALIZE(int_4, int32_t, 4)
DEFINE_SERIALIZE(int_8, int64_t, 8)
DEFINE_SERIALIZE(float_4, float, 4)
DEFINE_SERIALIZE(float_8, double, 8)

// Sharing

static Seen *slot_of(uintnat zone) {
    size_t mask = ((size_t)1 << writer.seen_bits) - 1;
    size_t index = zone * 0x9E3779B97F4A7C15U >> (64 - writer.seen_bits);
    while (writer.seen[index].zone && writer.seen[index].zone != zone) index = (index + 1) & mask;
    return &writer.seen[index];
}

static void grow_seen(void) {
    size_t old_size = (size_t)1 << writer.seen_bits, size = 2 * old_size;
    writer.numbers = enlarge(writer.numbers, writer.zone_count * sizeof(ZoneNumbers),
                             size / 2 * sizeof(ZoneNumbers));
    Seen *old = writer.seen;
    writer.seen = checked(calloc(size, sizeof(Seen)));
    writer.seen_bits++;
    for (size_t i = 0; i < old_size; i++)
        if (old[i].zone) *slot_of(old[i].zone) = old[i];
    discard(old);
}

static Seen find_zone(uintnat zone) {
    if (2 * (writer.zone_count + 1) > (size_t)1 << writer.seen_bits) grow_seen();
    Seen *slot = slot_of(zone);
    if (!slot->zone) {
        *slot = (Seen){zone, writer.zone_count++};
        memset(writer.numbers[slot->index], 0, sizeof(ZoneNumbers));
    }
    return *slot;
}

// How many objects back the block was met, or 0 if this is the first time.
static inline uintnat meet(value block) {
    if (writer.flags & NO_SHARING) return 0;
    uintnat granule = (uintnat)block / GRANULE_BYTES, zone = granule / ZONE_GRANULES;
    if (zone != writer.latest.zone) writer.latest = find_zone(zone);
    uint32_t *number = &writer.numbers[writer.latest.index][granule % ZONE_GRANULES];
    if (*number) return writer.objects + 1 - *number;
    if (writer.objects == UINT32_MAX) fail(caml_failwith, "output_value: too many objects");
    *number = ++writer.objects;
    return 0;
}

static inline void push_fields(Fields fields) {
    if (fields.next >= fields.end) return;
    if (writer.pending_count == writer.pending_capacity) {
        size_t bytes = writer.pending_count * sizeof(Fields);
        writer.pending = enlarge(writer.pending, bytes, 2 * bytes);
        writer.pending_capacity *= 2;
    }
    writer.pending[writer.pending_count++] = fields;
}

static inline Fields fields_of(value block) {
    if (Tag_val(block) >= No_scan_tag) return (Fields){0};
    size_t first = Tag_val(block) == Closure_tag ? OXRT_CLOSURE_ARITY : 0;
    return (Fields){Op_val(block) + first, Op_val(block) + Scannable_wosize_val(block)};
}

// `visit` tells whether to go on into the value's fields, and may first put another in its place.
ALWAYS_INLINE void walk(value root, bool (*visit)(value *)) {
    Fields fields = {&root, &root + 1};
    for (;;) {
        if (fields.next >= fields.end) {
            if (writer.pending_count == 0) return;
            fields = writer.pending[--writer.pending_count];
        }
        value v = *fields.next++;
        if (!visit(&v)) continue;
        push_fields(fields);
        fields = fields_of(v);
    }
}

// Values

static inline void put_integer(intnat n) {
    if (n >= 0 && n < 64) {
        put_number(CODE_SMALL_INT + n, 1);
    } else if (n == (int8_t)n) {
        put_code(CODE_INT8, n, 1);
    } else if (n == (int16_t)n) {
        put_code(CODE_INT16, n, 2);
    } else if (n >= -(1 << 30) && n < 1 << 30) {
        put_code(CODE_INT32, n, 4);
    } else {
        require_small(false, "output_value: integer cannot be read back on 32-bit platform");
        put_code(CODE_INT64, n, 8);
    }
}

static void put_length(uintnat length, int code_8, int code_32, int code_64) {
    if (length <= UINT8_MAX)
        put_code(code_8, length, 1);
    else if (length <= UINT32_MAX)
        put_code(code_32, length, 4);
    else
        put_code(code_64, length, 8);
}

static void put_shared(uintnat distance) {
    if (distance > UINT8_MAX && distance <= UINT16_MAX)
        put_code(CODE_SHARED16, distance, 2);
    else
        put_length(distance, CODE_SHARED8, CODE_SHARED32, CODE_SHARED64);
}

static void count_words(uintnat words_32, uintnat words_64) {
    writer.words_32 += 1 + words_32;
    writer.words_64 += 1 + words_64;
}

enum { MOST_WORDS_32 = (1 << 22) - 1 };

static inline void put_string(value string) {
    size_t length = caml_string_length(string);
    require_small(length < 4 * MOST_WORDS_32,
                  "output_value: string cannot be read back on 32-bit platform");
    if (length < 32)
        put_number(CODE_SHORT_STRING + length, 1);
    else
        put_length(length, CODE_STRING8, CODE_STRING32, CODE_STRING64);
    put_contents(string, length);
    count_words(length / 4 + 1, length / 8 + 1);
}

static inline void put_floats(value block) {
    mlsize_t count = Wosize_val(block);
    require_small(2 * count <= MOST_WORDS_32,
                  "output_value: float array cannot be read back on 32-bit platform");
    if (Tag_val(block) == Double_tag)
        put_number(CODE_FLOAT_LITTLE, 1);
    else
        put_length(count, CODE_FLOATS8_LITTLE, CODE_FLOATS32_LITTLE, CODE_FLOATS64_LITTLE);
    put_contents(block, Bsize_wsize(count));
    count_words(2 * count, count);
}

static void serialize_boxed_integer(value block, uintnat *bytes_32, uintnat *bytes_64) {
    const struct custom_operations *operations = Custom_ops_val(block);
    *bytes_32 = operations == &caml_int64_ops ? 8 : 4;
    *bytes_64 = operations == &caml_int32_ops ? 4 : 8;
    if (operations != &caml_nativeint_ops)
        put_number(Int64_val(block), *bytes_64);
    else if (Nativeint_val(block) == Int32_val(block))
        put_code(NATIVEINT_IN_32_BITS, Int64_val(block), 4);
    else
        put_code(NATIVEINT_IN_64_BITS, Int64_val(block), 8);
}

static void put_custom(value block) {
    const struct custom_operations *operations = Custom_ops_val(block);
    bool is_integer = operations->compare == caml_int64_ops.compare;
    if (!is_integer && !operations->serialize)
        fail(caml_invalid_argument, "output_value: abstract value (Custom)");
    bool is_fixed = is_integer || operations->fixed_length;
    put_number(is_fixed ? CODE_CUSTOM_FIXED : CODE_CUSTOM_SIZED, 1);
    put_bytes(operations->identifier, strlen(operations->identifier) + 1);
    size_t sizes = writer.length;
    if (!is_fixed) reserve(4 + 8);
    uintnat bytes_32, bytes_64;
    (is_integer ? serialize_boxed_integer : operations->serialize)(block, &bytes_32, &bytes_64);
    if (!is_fixed) store_number(store_number(writer.bytes + sizes, bytes_32, 4), bytes_64, 8);
    count_words(1 + (bytes_32 + 3) / 4, 1 + (bytes_64 + 7) / 8);
}

static inline void put_header(mlsize_t size, tag_t tag) {
    enum { NEVER_COLLECTED = 3 << 8 }; // The colour that OCaml writes.
    require_small(size <= MOST_WORDS_32,
                  "output_value: array cannot be read back on 32-bit platform");
    if (size < 8 && tag < 16)
        put_number(CODE_SMALL_BLOCK + (size << 4) + tag, 1);
    else if (size <= MOST_WORDS_32)
        put_code(CODE_BLOCK32, Make_header(size, tag) | NEVER_COLLECTED, 4);
    else
        put_code(CODE_BLOCK64, Make_header(size, tag) | NEVER_COLLECTED, 8);
}

static void put_mixed_header(value block) {
    mlsize_t size = Wosize_val(block), scanned = Scannable_wosize_val(block);
    header_t raw = (header_t)(size - scanned) << OXRT_HEADER_RAW_SHIFT;
    put_code(CODE_MIXED_BLOCK, Make_header(size, Tag_val(block)) | raw, 8);
    put_bytes(Op_val(block) + scanned, Bsize_wsize(size - scanned));
}

static void put_closure_header(value closure) {
    if (!(writer.flags & CLOSURES)) fail(caml_invalid_argument, "output_value: functional value");
    put_code(CODE_CLOSURE, oxrt_code_checksum(), 8);
    put_number(Field(closure, OXRT_CLOSURE_CODE), 8);
    put_mixed_header(closure);
}

static inline bool put_block(value block) {
    switch (Tag_val(block)) {
    case String_tag: put_string(block); return false;
    case Double_tag:
    case Double_array_tag: put_floats(block); return false;
    case Custom_tag: put_custom(block); return false;
    case Abstract_tag: fail(caml_invalid_argument, "output_value: abstract value (Abstract)");
    case Cont_tag: fail(caml_invalid_argument, "output_value: continuation value");
    case Closure_tag: put_closure_header(block); break;
    default:
        if (Scannable_wosize_val(block) < Wosize_val(block))
            put_mixed_header(block);
        else
            put_header(Wosize_val(block), Tag_val(block));
    }
    count_words(Wosize_val(block), Wosize_val(block));
    return true;
}

// A forced lazy is written as its result, unless that could be mistaken for something else.
static inline value unforwarded(value v) {
    if (Is_long(v) || Is_null(v) || Tag_val(v) != Forward_tag) return v;
    value result = Forward_val(v);
    if (Is_long(result)) return result;
    tag_t tag = Is_null(result) ? Forward_tag : Tag_val(result);
    return tag == Forward_tag || tag == Lazy_tag || tag == Forcing_tag || tag == Double_tag
               ? v
               : result;
}

ALWAYS_INLINE bool put_value(value *place) {
    value v = *place = unforwarded(*place);
    uintnat distance;
    if (Is_long(v))
        put_integer(Long_val(v));
    else if (Is_null(v))
        put_number(CODE_NULL, 1);
    else if (Wosize_val(v) == 0)
        put_header(0, Tag_val(v));
    else if ((distance = meet(v)))
        put_shared(distance);
    else
        return put_block(v);
    return false;
}

// The header's size is known last, so it is written backwards from where the data begins.
static size_t put_message_header(void) {
    uint64_t length = writer.length - LARGE_HEADER;
    bool is_large = (length | writer.words_32 | writer.words_64) > UINT32_MAX;
    require_small(!is_large, "output_value: object too big to be read back on 32-bit platform");
    size_t start = is_large ? 0 : LARGE_HEADER - SMALL_HEADER;
    int width = is_large ? 8 : 4;
    uint64_t magic = is_large ? (uint64_t)MAGIC_LARGE << 32 : MAGIC_SMALL;
    char *next = store_number(writer.bytes + start, magic, width);
    next = store_number(store_number(next, length, width), writer.objects, width);
    if (!is_large) next = store_number(next, writer.words_32, width);
    store_number(next, writer.words_64, width);
    return start;
}

value caml_output_value_to_string(value root, value flags) {
    static const int flag_bits[] = {NO_SHARING, CLOSURES, COMPAT_32};
    begin(caml_convert_flag_list(flags, flag_bits));
    walk(root, put_value);
    size_t start = put_message_header(), length = writer.length - start;
    value message = caml_alloc_initialized_string(length, writer.bytes + start);
    release();
    return message;
}

value caml_output_value_to_bytes(value root, value flags)
    __attribute__((alias("caml_output_value_to_string")));

value caml_output_value(value channel, value root, value flags) {
    value message = caml_output_value_to_string(root, flags);
    oxrt_channel_write(channel, String_val(message), caml_string_length(message));
    return Val_unit;
}

static bool count_block(value *place) {
    if (Is_long(*place) || Is_null(*place) || Wosize_val(*place) == 0 || meet(*place)) return false;
    count_words(0, Wosize_val(*place));
    return Tag_val(*place) != Cont_tag;
}

value caml_obj_reachable_words(value root) {
    begin(0);
    walk(root, count_block);
    uintnat words = writer.words_64;
    release();
    return Val_long(words);
}
