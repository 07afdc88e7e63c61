// Reading values back. A short message's tables are on the stack, which pins what they point at. A
// long one's blocks would be promoted while it is being read, so they start old and never move.
#include <caml/alloc.h>
#include <caml/custom.h>
#include <caml/fail.h>
#include <caml/memory.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <string.h>

#include "gc/allocate.h"
#include "gc/collect.h"
#include "prims/bigarray.h"
#include "prims/channel.h"
#include "prims/marshal.h"
#include "prims/short_string.h"

enum { LONG_MESSAGE_BYTES = 256 << 10, LONG_MESSAGE_OBJECTS = 512, USUAL_EXPANSION = 4 };
enum { NEAR_HOLES = 32 };

// A block whose fields, from `next` up to `end`, are still to be read.
typedef struct {
    value block;
    uintnat next, end;
} Hole;

typedef struct {
    const unsigned char *next, *end;
    value *objects; // Those that can be referred back to. The root keeps them alive.
    uintnat object_count, most_objects;
    bool is_long;
    uintnat hole_count;
    Hole *near_holes;
    value far_holes; // Pairs on the heap: a block, and its next field.
} Reader;

// For custom operations, whose interface has no room to pass it. It is set before each is called.
static _Thread_local Reader *current;

typedef struct Registration {
    const struct custom_operations *operations;
    struct Registration *next;
} Registration;

static _Atomic(Registration *) registrations; // Only ever pushed onto.

void caml_register_custom_operations(const struct custom_operations *operations) {
    Registration *entry = caml_stat_alloc(sizeof *entry);
    *entry = (Registration){operations, registrations};
    while (!atomic_compare_exchange_weak(&registrations, &entry->next, entry)) continue;
}

__attribute__((no_sanitize("address"))) uint64_t oxrt_code_checksum(void) {
    extern const char __executable_start[], etext[];
    static _Atomic uint64_t known;
    if (known) return known;
    uint64_t sum = 0;
    for (const uint64_t *word = (const void *)__executable_start; (const char *)(word + 1) <= etext;
         word++)
        sum = (sum ^ sum >> 29 ^ *word) * 0x9E3779B97F4A7C15U;
    return known = sum | 1;
}

// Bytes

CAMLnoret static void reject(void) {
    caml_failwith("input_value: ill-formed message");
}

static inline const unsigned char *take(Reader *reader, uintnat count) {
    if (count > (uintnat)(reader->end - reader->next)) reject();
    reader->next += count;
    return reader->next - count;
}

static inline uint64_t get_unsigned(Reader *reader, int width) {
    uint64_t reversed = 0;
    memcpy(&reversed, take(reader, width), width);
    return __builtin_bswap64(reversed) >> (64 - 8 * width);
}

static inline int64_t get_signed(Reader *reader, int width) {
    return (int64_t)(get_unsigned(reader, width) << (64 - 8 * width)) >> (64 - 8 * width);
}

uint64_t oxrt_deserialize_unsigned(int width) {
    return get_unsigned(current, width);
}

size_t oxrt_deserialize_remaining(void) {
    return current->end - current->next;
}

void oxrt_deserialize_block(void *numbers, intnat count, int width) {
    if ((uintnat)count > oxrt_deserialize_remaining()) reject();
    copy_reversing(numbers, take(current, count * width), count, width);
}

float caml_deserialize_float_4(void) {
    float number;
    oxrt_deserialize_block(&number, 1, sizeof number);
    return number;
}

double caml_deserialize_float_8(void) {
    double number;
    oxrt_deserialize_block(&number, 1, sizeof number);
    return number;
}

void caml_deserialize_error(const char *message) {
    caml_failwith(message);
}

// Values

static inline value remember(Reader *reader, value block) {
    if (reader->object_count < reader->most_objects)
        reader->objects[reader->object_count++] = block;
    return block;
}

static inline value get_shared(Reader *reader, int width) {
    uintnat distance = get_unsigned(reader, width);
    if (distance == 0 || distance > reader->object_count) reject();
    return reader->objects[reader->object_count - distance];
}

ALWAYS_INLINE value allocate(const Reader *reader, header_t header) {
    if (UNLIKELY(Wosize_hd(header) - 1 >= Max_young_wosize)) return oxrt_alloc_with_header(header);
    return reader->is_long ? allocate_old_in_bulk(header) : allocate_young(header);
}

ALWAYS_INLINE value get_string(Reader *reader, uintnat length) {
    const char *bytes = (const char *)take(reader, length);
    size_t last = length / WORD_BYTES;
    value string = allocate(reader, Make_header(last + 1, String_tag));
    string_pad(string, length);
    if (length <= MAX_SHORT_STRING && reader->end - reader->next >= WORD_BYTES) {
        value padding = Field(string, last);
        short_string_copy(Bp_val(string), bytes, length + 1);
        Field(string, last) =
            (Field(string, last) & ((1L << length % WORD_BYTES * 8) - 1)) | padding;
    } else {
        memcpy(Bp_val(string), bytes, length);
    }
    return remember(reader, string);
}

ALWAYS_INLINE value get_floats(Reader *reader, tag_t tag, uintnat count, bool is_big_endian) {
    if (count > Max_wosize) reject();
    const unsigned char *bytes = take(reader, Bsize_wsize(count));
    value block = allocate(reader, Make_header(count, count ? tag : 0));
    memcpy(Op_val(block), bytes, Bsize_wsize(count));
    for (uintnat i = 0; is_big_endian && i < count; i++)
        Field(block, i) = __builtin_bswap64(Field(block, i));
    return remember(reader, block);
}

static const struct custom_operations *find_operations(const char *identifier) {
    if (strcmp(identifier, oxrt_bigarray_operations.identifier) == 0)
        return &oxrt_bigarray_operations;
    for (const Registration *entry = registrations; entry; entry = entry->next)
        if (strcmp(identifier, entry->operations->identifier) == 0) return entry->operations;
    caml_failwith("input_value: unknown custom block identifier");
}

static inline value allocate_custom(Reader *reader, const struct custom_operations *operations,
                                    size_t bytes) {
    value block =
        allocate(reader, Make_header(1 + round_up(bytes, WORD_BYTES) / WORD_BYTES, Custom_tag));
    Custom_ops_val(block) = operations;
    return block;
}

// The data is read aside first, so that a finaliser never meets a half-read block.
static value get_registered(Reader *reader, const char *identifier, bool is_sized) {
    const struct custom_operations *operations = find_operations(identifier);
    if (!is_sized && !operations->fixed_length) reject();
    if (is_sized) take(reader, 4);
    uintnat size = is_sized ? get_unsigned(reader, 8) : (uintnat)operations->fixed_length->bsize_64;
    // A message that understates the size must not make a bigarray overrun it.
    value data =
        caml_alloc_string(larger(size, sizeof(Bigarray) + CAML_BA_MAX_NUM_DIMS * sizeof(intnat)));
    current = reader;
    if (operations->deserialize(Bp_val(data)) != size)
        caml_failwith("input_value: incorrect length of serialized custom block");
    value block = operations->finalize ? caml_alloc_custom(operations, size, 0, 1)
                                       : allocate_custom(reader, operations, size);
    memcpy(Data_custom_val(block), Bp_val(data), size);
    return block;
}

static inline bool takes_identifier(Reader *reader, const struct custom_operations *integers) {
    if (reader->end - reader->next < INTEGER_IDENTIFIER_BYTES ||
        memcmp(reader->next, integers->identifier, INTEGER_IDENTIFIER_BYTES) != 0)
        return false;
    reader->next += INTEGER_IDENTIFIER_BYTES;
    return true;
}

static inline value get_boxed_integer(Reader *reader, const struct custom_operations *operations,
                                      bool is_short) {
    value box = allocate_custom(reader, operations, WORD_BYTES);
    Field(box, 1) = is_short ? get_signed(reader, 4) : get_signed(reader, 8);
    return box;
}

static value get_custom(Reader *reader, bool is_sized) {
    if (takes_identifier(reader, &caml_int64_ops))
        return get_boxed_integer(reader, &caml_int64_ops, false);
    if (takes_identifier(reader, &caml_int32_ops))
        return get_boxed_integer(reader, &caml_int32_ops, true);
    if (takes_identifier(reader, &caml_nativeint_ops))
        return get_boxed_integer(reader, &caml_nativeint_ops,
                                 get_unsigned(reader, 1) == NATIVEINT_IN_32_BITS);
    const char *identifier = (const char *)reader->next;
    take(reader, strnlen(identifier, reader->end - reader->next) + 1);
    return get_registered(reader, identifier, is_sized);
}

ALWAYS_INLINE Hole get_block(Reader *reader, header_t header) {
    mlsize_t size = Wosize_hd(header), raw = header >> OXRT_HEADER_RAW_SHIFT;
    if (size == 0) return (Hole){.block = Atom(Tag_hd(header))};
    if (raw > size || size > (uintnat)(reader->end - reader->next) + 1 ||
        Tag_hd(header) >= No_scan_tag || Tag_hd(header) == Cont_tag)
        reject();
    // The runtime follows the first fields of these, which must be values.
    if (raw && Tag_hd(header) >= OXRT_TAG_FORCING && Tag_hd(header) != Closure_tag) reject();
    value block =
        allocate(reader, Make_header(size, Tag_hd(header)) | raw << OXRT_HEADER_RAW_SHIFT);
    fill_words(Op_val(block), Val_unit, size - raw);
    if (raw) memcpy(&Field(block, size - raw), take(reader, Bsize_wsize(raw)), Bsize_wsize(raw));
    return (Hole){remember(reader, block), 0, size - raw};
}

static Hole get_closure(Reader *reader) {
    if (get_unsigned(reader, 8) != oxrt_code_checksum())
        caml_failwith("input_value: unknown code module");
    value code = get_unsigned(reader, 8);
    if (get_unsigned(reader, 1) != CODE_MIXED_BLOCK) reject();
    Hole closure = get_block(reader, get_unsigned(reader, 8));
    if (closure.end < OXRT_CLOSURE_CAPTURES) reject();
    Field(closure.block, OXRT_CLOSURE_CODE) = code;
    closure.next = OXRT_CLOSURE_ARITY;
    return closure;
}

static value get_float_array(Reader *reader, int width, bool is_big_endian) {
    return get_floats(reader, Double_array_tag, get_unsigned(reader, width), is_big_endian);
}

ALWAYS_INLINE value get_leaf(Reader *reader, int code) {
    if (code >= CODE_SMALL_INT) return Val_long(code - CODE_SMALL_INT);
    if (code >= CODE_SHORT_STRING) return get_string(reader, code - CODE_SHORT_STRING);
    switch (code) {
    case CODE_NULL: return Val_null;
    case CODE_INT8: return Val_long(get_signed(reader, 1));
    case CODE_INT16: return Val_long(get_signed(reader, 2));
    case CODE_INT32: return Val_long(get_signed(reader, 4));
    case CODE_INT64: return Val_long(get_signed(reader, 8));
    case CODE_SHARED8: return get_shared(reader, 1);
    case CODE_SHARED16: return get_shared(reader, 2);
    case CODE_SHARED32: return get_shared(reader, 4);
    case CODE_SHARED64: return get_shared(reader, 8);
    case CODE_STRING8: return get_string(reader, get_unsigned(reader, 1));
    case CODE_STRING32: return get_string(reader, get_unsigned(reader, 4));
    case CODE_STRING64: return get_string(reader, get_unsigned(reader, 8));
    case CODE_FLOAT_BIG:
    case CODE_FLOAT_LITTLE: return get_floats(reader, Double_tag, 1, code == CODE_FLOAT_BIG);
    case CODE_FLOATS8_BIG:
    case CODE_FLOATS8_LITTLE: return get_float_array(reader, 1, code == CODE_FLOATS8_BIG);
    case CODE_FLOATS32_BIG:
    case CODE_FLOATS32_LITTLE: return get_float_array(reader, 4, code == CODE_FLOATS32_BIG);
    case CODE_FLOATS64_BIG:
    case CODE_FLOATS64_LITTLE: return get_float_array(reader, 8, code == CODE_FLOATS64_BIG);
    case CODE_CUSTOM_SIZED:
    case CODE_CUSTOM_FIXED: return remember(reader, get_custom(reader, code == CODE_CUSTOM_SIZED));
    default: reject();
    }
}

ALWAYS_INLINE Hole get_item(Reader *reader) {
    int code = get_unsigned(reader, 1);
    if (code >= CODE_SMALL_BLOCK) return get_block(reader, Make_header(code >> 4 & 7, code & 15));
    switch (code) {
    case CODE_BLOCK32: return get_block(reader, get_unsigned(reader, 4));
    case CODE_BLOCK64:
    case CODE_MIXED_BLOCK: return get_block(reader, get_unsigned(reader, 8));
    case CODE_CLOSURE: return get_closure(reader);
    default: return (Hole){.block = get_leaf(reader, code)};
    }
}

NOINLINE static void postpone_far(Reader *reader, Hole hole, size_t index) {
    if (index == Wosize_val(reader->far_holes)) {
        value larger = caml_alloc_tuple(2 * (index + NEAR_HOLES));
        oxrt_blit_values(Op_val(larger), Op_val(reader->far_holes), index);
        reader->far_holes = larger;
    }
    store_value(&Field(reader->far_holes, index), hole.block);
    Field(reader->far_holes, index + 1) = Val_long(hole.next);
}

static inline void postpone(Reader *reader, Hole hole) {
    size_t index = reader->hole_count++;
    if (LIKELY(index < NEAR_HOLES))
        reader->near_holes[index] = hole;
    else
        postpone_far(reader, hole, 2 * (index - NEAR_HOLES));
}

static inline Hole resume(Reader *reader) {
    size_t index = --reader->hole_count;
    if (LIKELY(index < NEAR_HOLES)) return reader->near_holes[index];
    const value *pair = &Field(reader->far_holes, 2 * (index - NEAR_HOLES));
    return (Hole){pair[0], Long_val(pair[1]), Scannable_wosize_val(pair[0])};
}

// A copy of an extension constructor must not pass for the original, so it gets a new number.
static inline void finish_block(value block) {
    if (Tag_val(block) == Object_tag && Wosize_val(block) >= 2 && Oid_val(block) >= 0)
        Field(block, 1) = oxrt_fresh_id(Val_unit);
}

static value get_value(Reader *reader) {
    Hole hole = get_item(reader);
    value root = hole.block;
    while (hole.next < hole.end) {
        Hole item = get_item(reader);
        store_value(&Field(hole.block, hole.next++), item.block);
        if (hole.next == hole.end) finish_block(hole.block);
        if (item.next < item.end) {
            if (hole.next < hole.end) postpone(reader, hole);
            hole = item;
        } else if (hole.next == hole.end && reader->hole_count > 0) {
            hole = resume(reader);
        }
    }
    return root;
}

// Messages

typedef struct {
    uintnat size, data_size;
} Header;

CAMLnoret static void fail(const char *caller, const char *problem) {
    caml_failwith_value(caml_alloc_sprintf("%s: %s", caller, problem));
}

// Reads only the first HEADER_PREFIX bytes.
static Header get_header(const char *bytes, const char *caller) {
    Reader reader = {.next = (const void *)bytes, .end = (const void *)(bytes + HEADER_PREFIX)};
    uint64_t magic = get_unsigned(&reader, 4), size = get_unsigned(&reader, 4);
    if (magic == MAGIC_SMALL) return (Header){SMALL_HEADER, size};
    size = get_unsigned(&reader, 8);
    if (magic != MAGIC_LARGE || size > Max_wosize) fail(caller, "bad object");
    return (Header){LARGE_HEADER, size};
}

value caml_input_value_from_block(const char *bytes, intnat length) {
    if (length < HEADER_PREFIX) fail("input_val_from_string", "bad length");
    Header header = get_header(bytes, "input_val_from_string");
    if (header.size + header.data_size > (uintnat)length)
        fail("input_val_from_string", "bad length");
    const unsigned char *start = (const unsigned char *)bytes;
    CAMLparam1(start);
    value near_objects[LONG_MESSAGE_OBJECTS];
    Hole near_holes[NEAR_HOLES];
    Reader reader = {.next = start,
                     .end = start + header.size + header.data_size,
                     .objects = near_objects,
                     .near_holes = near_holes,
                     .far_holes = Atom(0)};
    int width = header.size == SMALL_HEADER ? 4 : 8;
    take(&reader, 2 * width);
    uintnat object_count = get_unsigned(&reader, width);
    if (object_count > header.data_size) reject();
    reader.next = start + header.size;
    reader.most_objects = object_count;
    reader.is_long = header.data_size >= LONG_MESSAGE_BYTES || object_count > LONG_MESSAGE_OBJECTS;
    if (reader.is_long) oxrt_collect_before_taking(USUAL_EXPANSION * header.data_size, 0);
    if (object_count > LONG_MESSAGE_OBJECTS)
        reader.objects = Op_val(caml_alloc(object_count, Abstract_tag));
    return get_value(&reader);
}

value caml_input_value_from_bytes(value bytes, value start) {
    return caml_input_value_from_block(&Byte(bytes, Long_val(start)),
                                       caml_string_length(bytes) - Long_val(start));
}

value caml_marshal_data_size(value bytes, value start) {
    Header header = get_header(&Byte(bytes, Long_val(start)), "Marshal.data_size");
    return Val_long(header.size + header.data_size - HEADER_PREFIX);
}

value caml_input_value(value channel) {
    char prefix[HEADER_PREFIX];
    size_t got = oxrt_channel_read_fully(channel, prefix, sizeof prefix);
    if (got == 0) caml_raise_end_of_file();
    if (got < sizeof prefix) fail("input_value", "truncated object");
    Header header = get_header(prefix, "input_value");
    size_t rest = header.size + header.data_size - sizeof prefix;
    value message = caml_alloc_string(sizeof prefix + rest);
    if (oxrt_channel_read_fully(channel, mempcpy(Bp_val(message), prefix, sizeof prefix), rest) <
        rest)
        fail("input_value", "truncated object");
    return caml_input_value_from_bytes(message, Val_long(0));
}
