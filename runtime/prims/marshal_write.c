// Writing values. Nothing is allocated on the heap during the walk, so addresses identify blocks.
#include <caml/alloc.h>
#include <caml/custom.h>
#include <caml/fail.h>
#include <caml/memory.h>
#include <stdbool.h>
#include <string.h>

#include "prims/channel.h"
#include "prims/marshal.h"
#include "prims/short_string.h"

enum { NO_SHARING = 1, CLOSURES = 2, COMPAT_32 = 4 };

// Blocks that were met are recorded by zones of memory, since neighbours tend to be met together.
// No two blocks start in one granule.
enum { GRANULE_BYTES = 16, ZONE_GRANULES = 64 };

typedef struct {
    uint64_t met;                   // A bit for each granule.
    uint32_t number[ZONE_GRANULES]; // Of its block, if that has been met.
} ZoneNumbers;

typedef struct {
    uintnat zone;
    size_t index; // In `numbers`.
} Seen;

typedef struct {
    const value *next, *end;
} Fields;

typedef struct {
    int flags;
    bool has_allocated;
    char *bytes, *next, *limit; // There is a word to spare beyond the limit.
    Words gaps;                 // Triples: a position in `bytes`, a block to go there, its length.
    size_t gap_bytes;
    Seen *seen; // An open-addressed table, at most half full.
    int seen_bits;
    ZoneNumbers *numbers;
    size_t zone_count;
    Fields *pending;
    size_t pending_capacity;
    uintnat objects, words_32, words_64;
} Writer;

// The custom operations' interface has no room to pass it.
static _Thread_local Writer writer;

// The compiler is kept from seeing that this is thread-local, as such stores are forwarded slowly.
static inline Writer *own_writer(void) {
    Writer *w = &writer;
    __asm__("" : "+r"(w));
    return w;
}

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

static inline void release(Writer *w) {
    if (!w->has_allocated) return;
    discard(w->bytes);
    discard(w->seen);
    discard(w->numbers);
    discard(w->pending);
    free(w->gaps.items);
    w->bytes = NULL, w->seen = NULL, w->numbers = NULL, w->pending = NULL;
    w->gaps = (Words){0};
    w->has_allocated = false;
}

// A custom operation that raised may have left memory behind.
static inline Writer *begin(int flags) {
    Writer *w = own_writer();
    release(w);
    w->flags = flags;
    w->bytes = first.bytes, w->next = first.bytes + LARGE_HEADER;
    w->limit = first.bytes + sizeof first.bytes - WORD_BYTES;
    w->seen = first.seen, w->seen_bits = FIRST_SEEN_BITS;
    w->numbers = first.numbers, w->zone_count = 0;
    w->pending = first.pending;
    w->pending_capacity = sizeof first.pending / sizeof *first.pending;
    w->objects = w->words_32 = w->words_64 = w->gap_bytes = 0;
    for (size_t i = 0; i < 1 << FIRST_SEEN_BITS; i++) first.seen[i].zone = 0;
    return w;
}

CAMLnoret static void fail(Writer *w, void (*raise)(const char *), const char *message) {
    release(w);
    raise(message);
    __builtin_unreachable();
}

static void *checked(Writer *w, void *memory) {
    if (memory) return memory;
    release(w);
    caml_raise_out_of_memory();
}

static void *enlarge(Writer *w, void *memory, size_t used_bytes, size_t wanted_bytes) {
    w->has_allocated = true;
    if (is_allocated(memory)) return checked(w, realloc(memory, wanted_bytes));
    return memcpy(checked(w, malloc(wanted_bytes)), memory, used_bytes);
}

static inline void require_small(Writer *w, bool fits, const char *message) {
    if (!fits && w->flags & COMPAT_32) fail(w, caml_failwith, message);
}

// Bytes

NOINLINE static void grow_bytes(Writer *w, size_t count) {
    size_t length = w->next - w->bytes, capacity = 2 * (w->limit - w->bytes) + count;
    w->bytes = enlarge(w, w->bytes, length, capacity + WORD_BYTES);
    w->next = w->bytes + length;
    w->limit = w->bytes + capacity;
}

// A word more may be scribbled on.
static inline char *reserve(Writer *w, size_t count) {
    if (UNLIKELY((uintptr_t)w->next + count > (uintptr_t)w->limit)) grow_bytes(w, count);
    w->next += count;
    return w->next - count;
}

static inline char *store_number(char *place, uint64_t number, int width) {
    uint64_t reversed = __builtin_bswap64(number << (64 - 8 * width));
    return mempcpy(place, &reversed, width);
}

static inline void put_number(Writer *w, uint64_t number, int width) {
    store_number(reserve(w, width), number, width);
}

static inline void put_code(Writer *w, int code, uint64_t number, int width) {
    store_number(store_number(reserve(w, 1 + width), code, 1), number, width);
}

static inline void put_bytes(Writer *w, const void *bytes, size_t count) {
    memcpy(reserve(w, count), bytes, count);
}

// A block that is too long to be young never moves, so it is copied only once, at the end.
NOINLINE static void put_long_contents(Writer *w, value block, size_t count) {
    if (Wosize_val(block) <= 2 * Max_young_wosize) return put_bytes(w, Op_val(block), count);
    w->has_allocated = true;
    words_push(&w->gaps, w->next - w->bytes);
    words_push(&w->gaps, block);
    words_push(&w->gaps, count);
    w->gap_bytes += count;
}

static inline void put_contents(Writer *w, value block, size_t count) {
    if (count > MAX_SHORT_STRING) return put_long_contents(w, block, count);
    short_string_copy(reserve(w, count), String_val(block), count);
}

void oxrt_serialize_block(const void *numbers, intnat count, int width) {
    copy_reversing(reserve(own_writer(), count * width), numbers, count, width);
}

#define DEFINE_SERIALIZE(name, type, width)                                                        \
    void caml_serialize_##name(type number) {                                                      \
        copy_reversing(reserve(own_writer(), width), &number, 1, width);                           \
    }

DEFINE_SERIALIZE(int_1, int, 1)
DEFINE_SERIALIZE(int_2, int, 2)
DEFINE_SERIALIZE(int_4, int32_t, 4)
DEFINE_SERIALIZE(int_8, int64_t, 8)
DEFINE_SERIALIZE(float_4, float, 4)
DEFINE_SERIALIZE(float_8, double, 8)

// Sharing

static inline Seen *slot_of(Writer *w, uintnat zone) {
    size_t index = zone * 0x9E3779B97F4A7C15U >> (64 - w->seen_bits);
    while (UNLIKELY(w->seen[index].zone != zone) && w->seen[index].zone)
        index = (index + 1) & (((size_t)1 << w->seen_bits) - 1);
    return &w->seen[index];
}

static void grow_seen(Writer *w) {
    size_t old_size = (size_t)1 << w->seen_bits, size = 2 * old_size;
    w->numbers =
        enlarge(w, w->numbers, w->zone_count * sizeof(ZoneNumbers), size / 2 * sizeof(ZoneNumbers));
    Seen *old = w->seen;
    w->seen = checked(w, calloc(size, sizeof(Seen)));
    w->seen_bits++;
    for (size_t i = 0; i < old_size; i++)
        if (old[i].zone) *slot_of(w, old[i].zone) = old[i];
    discard(old);
}

NOINLINE static const Seen *add_zone(Writer *w, uintnat zone) {
    if (2 * (w->zone_count + 1) > (size_t)1 << w->seen_bits) grow_seen(w);
    Seen *slot = slot_of(w, zone);
    *slot = (Seen){zone, w->zone_count++};
    w->numbers[slot->index].met = 0;
    return slot;
}

// How many objects back the block was met, or 0 if this is the first time.
ALWAYS_INLINE uintnat meet(Writer *w, value block) {
    if (w->flags & NO_SHARING) return 0;
    uintnat granule = (uintnat)block / GRANULE_BYTES, zone = granule / ZONE_GRANULES;
    const Seen *slot = slot_of(w, zone);
    if (UNLIKELY(slot->zone != zone)) slot = add_zone(w, zone);
    ZoneNumbers *numbers = &w->numbers[slot->index];
    uint32_t *number = &numbers->number[granule % ZONE_GRANULES];
    if (numbers->met & bitmap_mask(granule)) return w->objects - *number;
    if (w->objects == UINT32_MAX) fail(w, caml_failwith, "output_value: too many objects");
    numbers->met |= bitmap_mask(granule);
    *number = w->objects++;
    return 0;
}

NOINLINE static void grow_pending(Writer *w) {
    size_t bytes = w->pending_capacity * sizeof(Fields);
    w->pending_capacity = 2 * w->pending_capacity + 1;
    w->pending = enlarge(w, w->pending, bytes, w->pending_capacity * sizeof(Fields));
}

static inline Fields fields_of(value block) {
    return (Fields){Op_val(block) + (Tag_val(block) == Closure_tag ? OXRT_CLOSURE_ARITY : 0),
                    Op_val(block) + scanned_words(Hd_val(block))};
}

// `visit` gives the fields to go on into, if any.
ALWAYS_INLINE void walk(Writer *w, value root, Fields (*visit)(Writer *, value)) {
    Fields fields = {&root, &root + 1};
    for (size_t depth = 0;;) {
        if (fields.next == fields.end) {
            if (depth == 0) return;
            fields = w->pending[--depth];
        }
        Fields inner = visit(w, *fields.next++);
        if (inner.next >= inner.end) continue;
        if (fields.next != fields.end) {
            if (UNLIKELY(depth == w->pending_capacity)) grow_pending(w);
            w->pending[depth++] = fields;
        }
        fields = inner;
    }
}

// Values

static inline void put_integer(Writer *w, intnat n) {
    if (n >= 0 && n < 64) {
        put_number(w, CODE_SMALL_INT + n, 1);
    } else if (n == (int8_t)n) {
        put_code(w, CODE_INT8, n, 1);
    } else if (n == (int16_t)n) {
        put_code(w, CODE_INT16, n, 2);
    } else if (n >= -(1 << 30) && n < 1 << 30) {
        put_code(w, CODE_INT32, n, 4);
    } else {
        require_small(w, false, "output_value: integer cannot be read back on 32-bit platform");
        put_code(w, CODE_INT64, n, 8);
    }
}

static inline void put_length(Writer *w, uintnat length, int code_8, int code_32, int code_64) {
    if (length <= UINT8_MAX)
        put_code(w, code_8, length, 1);
    else if (length <= UINT32_MAX)
        put_code(w, code_32, length, 4);
    else
        put_code(w, code_64, length, 8);
}

static inline void put_shared(Writer *w, uintnat distance) {
    if (distance > UINT8_MAX && distance <= UINT16_MAX)
        put_code(w, CODE_SHARED16, distance, 2);
    else
        put_length(w, distance, CODE_SHARED8, CODE_SHARED32, CODE_SHARED64);
}

static inline void count_words(Writer *w, uintnat words_32, uintnat words_64) {
    w->words_32 += 1 + words_32;
    w->words_64 += 1 + words_64;
}

enum { MOST_WORDS_32 = (1 << 22) - 1 };

static inline void put_string(Writer *w, value string) {
    size_t length = caml_string_length(string);
    require_small(w, length < 4 * MOST_WORDS_32,
                  "output_value: string cannot be read back on 32-bit platform");
    if (length < 32)
        put_number(w, CODE_SHORT_STRING + length, 1);
    else
        put_length(w, length, CODE_STRING8, CODE_STRING32, CODE_STRING64);
    put_contents(w, string, length);
    count_words(w, length / 4 + 1, length / 8 + 1);
}

static inline void put_floats(Writer *w, value block) {
    mlsize_t count = Wosize_val(block);
    require_small(w, 2 * count <= MOST_WORDS_32,
                  "output_value: float array cannot be read back on 32-bit platform");
    put_length(w, count, CODE_FLOATS8_LITTLE, CODE_FLOATS32_LITTLE, CODE_FLOATS64_LITTLE);
    put_contents(w, block, Bsize_wsize(count));
    count_words(w, 2 * count, count);
}

static void put_boxed_integer(Writer *w, value block) {
    const struct custom_operations *operations = Custom_ops_val(block);
    put_number(w, CODE_CUSTOM_FIXED, 1);
    put_bytes(w, operations->identifier, INTEGER_IDENTIFIER_BYTES);
    if (operations == &caml_int64_ops)
        put_number(w, Int64_val(block), 8);
    else if (operations == &caml_int32_ops)
        put_number(w, Int64_val(block), 4);
    else if (Nativeint_val(block) == Int32_val(block))
        put_code(w, NATIVEINT_IN_32_BITS, Int64_val(block), 4);
    else
        put_code(w, NATIVEINT_IN_64_BITS, Int64_val(block), 8);
    count_words(w, operations == &caml_int64_ops ? 3 : 2, 2);
}

static void put_custom(Writer *w, value block) {
    const struct custom_operations *operations = Custom_ops_val(block);
    if (operations->compare == caml_int64_ops.compare) return put_boxed_integer(w, block);
    if (!operations->serialize)
        fail(w, caml_invalid_argument, "output_value: abstract value (Custom)");
    bool is_fixed = operations->fixed_length;
    put_number(w, is_fixed ? CODE_CUSTOM_FIXED : CODE_CUSTOM_SIZED, 1);
    put_bytes(w, operations->identifier, strlen(operations->identifier) + 1);
    size_t sizes = w->next - w->bytes;
    if (!is_fixed) reserve(w, 4 + 8);
    uintnat bytes_32, bytes_64;
    operations->serialize(block, &bytes_32, &bytes_64);
    if (!is_fixed) store_number(store_number(w->bytes + sizes, bytes_32, 4), bytes_64, 8);
    count_words(w, 1 + (bytes_32 + 3) / 4, 1 + (bytes_64 + 7) / 8);
}

static inline void put_header(Writer *w, mlsize_t size, tag_t tag) {
    enum { NEVER_COLLECTED = 3 << 8 }; // The colour that OCaml writes.
    require_small(w, size <= MOST_WORDS_32,
                  "output_value: array cannot be read back on 32-bit platform");
    if (size < 8 && tag < 16)
        put_number(w, CODE_SMALL_BLOCK + (size << 4) + tag, 1);
    else if (size <= MOST_WORDS_32)
        put_code(w, CODE_BLOCK32, Make_header(size, tag) | NEVER_COLLECTED, 4);
    else
        put_code(w, CODE_BLOCK64, Make_header(size, tag) | NEVER_COLLECTED, 8);
}

static void put_mixed_header(Writer *w, value block) {
    mlsize_t size = Wosize_val(block), scanned = Scannable_wosize_val(block);
    header_t raw = (header_t)(size - scanned) << OXRT_HEADER_RAW_SHIFT;
    put_code(w, CODE_MIXED_BLOCK, Make_header(size, Tag_val(block)) | raw, 8);
    put_bytes(w, Op_val(block) + scanned, Bsize_wsize(size - scanned));
}

static void put_closure_header(Writer *w, value closure) {
    if (!(w->flags & CLOSURES)) fail(w, caml_invalid_argument, "output_value: functional value");
    put_code(w, CODE_CLOSURE, oxrt_code_checksum(), 8);
    put_number(w, Field(closure, OXRT_CLOSURE_CODE), 8);
    put_mixed_header(w, closure);
}

NOINLINE static Fields put_unusual_block(Writer *w, value block) {
    switch (Tag_val(block)) {
    case Double_array_tag: put_floats(w, block); return (Fields){0};
    case Custom_tag: put_custom(w, block); return (Fields){0};
    case Abstract_tag: fail(w, caml_invalid_argument, "output_value: abstract value (Abstract)");
    case Cont_tag: fail(w, caml_invalid_argument, "output_value: continuation value");
    case Closure_tag: put_closure_header(w, block); break;
    default:
        if (Scannable_wosize_val(block) < Wosize_val(block))
            put_mixed_header(w, block);
        else
            put_header(w, Wosize_val(block), Tag_val(block));
    }
    count_words(w, Wosize_val(block), Wosize_val(block));
    return fields_of(block);
}

ALWAYS_INLINE Fields put_block(Writer *w, value block, header_t header) {
    if (LIKELY(is_plain(header))) {
        put_header(w, Wosize_hd(header), Tag_hd(header));
        count_words(w, Wosize_hd(header), Wosize_hd(header));
        return (Fields){Op_val(block), Op_val(block) + Wosize_hd(header)};
    }
    if (Tag_hd(header) == String_tag) {
        put_string(w, block);
    } else if (Tag_hd(header) == Double_tag) {
        put_code(w, CODE_FLOAT_LITTLE, __builtin_bswap64(Field(block, 0)), 8);
        count_words(w, 2, 1);
    } else {
        return put_unusual_block(w, block);
    }
    return (Fields){0};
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

ALWAYS_INLINE Fields put_value(Writer *w, value v) {
    v = unforwarded(v);
    if (Is_long(v)) {
        put_integer(w, Long_val(v));
    } else if (UNLIKELY(Is_null(v))) {
        put_number(w, CODE_NULL, 1);
    } else if (UNLIKELY(Wosize_val(v) == 0)) {
        put_header(w, 0, Tag_val(v));
    } else {
        header_t header = Hd_val(v);
        uintnat distance = meet(w, v);
        if (!distance) return put_block(w, v, header);
        put_shared(w, distance);
    }
    return (Fields){0};
}

// The header's size is known last, so it is written backwards from where the data begins.
static size_t put_message_header(Writer *w) {
    uint64_t length = w->next - w->bytes + w->gap_bytes - LARGE_HEADER;
    bool is_large = (length | w->words_32 | w->words_64) > UINT32_MAX;
    require_small(w, !is_large, "output_value: object too big to be read back on 32-bit platform");
    if (is_large) {
        char *next = store_number(w->bytes, (uint64_t)MAGIC_LARGE << 32, 8);
        store_number(store_number(store_number(next, length, 8), w->objects, 8), w->words_64, 8);
        return 0;
    }
    char *next = store_number(w->bytes + LARGE_HEADER - SMALL_HEADER, MAGIC_SMALL, 4);
    next = store_number(store_number(next, length, 4), w->objects, 4);
    store_number(store_number(next, w->words_32, 4), w->words_64, 4);
    return LARGE_HEADER - SMALL_HEADER;
}

static value assemble(Writer *w, size_t start) {
    size_t length = w->next - w->bytes;
    if (!w->gap_bytes) return copy_padded_string(w->bytes + start, length - start);
    value message = caml_alloc_string(length - start + w->gap_bytes);
    char *next = Bp_val(message);
    for (const uintptr_t *gap = w->gaps.items; gap < w->gaps.items + w->gaps.count; gap += 3) {
        next = mempcpy(next, w->bytes + start, gap[0] - start);
        next = mempcpy(next, Op_val(gap[1]), gap[2]);
        start = gap[0];
    }
    memcpy(next, w->bytes + start, length - start);
    return message;
}

value caml_output_value_to_string(value root, value flags) {
    static const int flag_bits[] = {NO_SHARING, CLOSURES, COMPAT_32};
    CAMLparam1(root);
    Writer *w = begin(flags == Val_emptylist ? 0 : caml_convert_flag_list(flags, flag_bits));
    walk(w, root, put_value);
    value message = assemble(w, put_message_header(w));
    release(w);
    CAMLreturn(message);
}

value caml_output_value_to_bytes(value root, value flags)
    __attribute__((alias("caml_output_value_to_string")));

value caml_output_value(value channel, value root, value flags) {
    value message = caml_output_value_to_string(root, flags);
    oxrt_channel_write(channel, String_val(message), caml_string_length(message));
    return Val_unit;
}

static Fields count_block(Writer *w, value v) {
    if (Is_long(v) || Is_null(v) || Wosize_val(v) == 0 || meet(w, v)) return (Fields){0};
    count_words(w, 0, Wosize_val(v));
    return Tag_val(v) == Cont_tag ? (Fields){0} : fields_of(v);
}

value caml_obj_reachable_words(value root) {
    Writer *w = begin(0);
    walk(w, root, count_block);
    uintnat words = w->words_64;
    release(w);
    return Val_long(words);
}
