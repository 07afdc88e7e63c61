// Strings and bytes. The library checks ranges before it calls these.
#include <caml/alloc.h>
#include <caml/fail.h>

#include "prims/compare.h"
#include "prims/short_string.h"
#include "prims/text.h"

value caml_create_bytes(value length) {
    if (Unsigned_long_val(length) >= Bsize_wsize(Max_wosize)) caml_invalid_argument("Bytes.create");
    return caml_alloc_string(Long_val(length));
}

value caml_blit_bytes(value source, value start, value target, value target_start, value count) {
    memmove(&Byte(target, Long_val(target_start)), &Byte(source, Long_val(start)), Long_val(count));
    return Val_unit;
}

__typeof__(caml_blit_bytes) caml_blit_string __attribute__((alias("caml_blit_bytes")));

value caml_fill_bytes(value bytes, value start, value count, value c) {
    memset(&Byte(bytes, Long_val(start)), Int_val(c), Long_val(count));
    return Val_unit;
}

value oxrt_string_make(value length, value c) {
    value result = caml_create_bytes(length);
    caml_fill_bytes(result, Val_long(0), length, c);
    return result;
}

value oxrt_string_sub(value string, value start, value count) {
    return copy_padded_string(&Byte(string, Long_val(start)), Long_val(count));
}

value oxrt_string_copy(value string) {
    return copy_padded_string(String_val(string), caml_string_length(string));
}

ALWAYS_INLINE char *append(char *end, value string, bool is_short) {
    size_t length = caml_string_length(string);
    return is_short ? short_string_copy(end, String_val(string), length)
                    : mempcpy(end, String_val(string), length);
}

NOINLINE static value append_long(value front, value back, size_t total) {
    value result = caml_alloc_string(total);
    append(append(Bp_val(result), front, false), back, false);
    return result;
}

value oxrt_string_append(value front, value back) {
    size_t total = caml_string_length(front) + caml_string_length(back);
    char *bytes = short_string_begin(total);
    if (!bytes) return append_long(front, back, total);
    append(append(bytes, front, true), back, true);
    return short_string_finish(bytes, total);
}

// A piece is copied by words if it is short and they end before `limit`.
static inline char *append_before(const char *limit, char *end, value string) {
    size_t bytes = Bosize_val(string);
    return LIKELY(bytes <= MAX_SHORT_STRING && end + bytes <= limit) ? append(end, string, true)
                                                                     : append(end, string, false);
}

value oxrt_string_concat(value separator, value pieces) {
    if (pieces == Val_emptylist) return caml_alloc_string(0);
    size_t gap = caml_string_length(separator), total = -gap;
    for (value cell = pieces; cell != Val_emptylist; cell = Field(cell, 1))
        total += caml_string_length(Field(cell, 0)) + gap;
    char *room = short_string_begin(total), *bytes = room ? room : Bp_val(caml_alloc_string(total));
    const char *limit = bytes + total + (room ? WORD_BYTES : 0);
    char *end = append_before(limit, bytes, Field(pieces, 0));
    for (value cell = Field(pieces, 1); cell != Val_emptylist; cell = Field(cell, 1))
        end =
            append_before(limit, gap ? append_before(limit, end, separator) : end, Field(cell, 0));
    return room ? short_string_finish(bytes, total) : (value)bytes;
}

static value index_of(value string, const char *found) {
    return Val_long(found ? found - String_val(string) : -1);
}

value oxrt_string_search(value string, value start, value c) {
    size_t remaining = caml_string_length(string) - Long_val(start);
    return index_of(string, memchr(&Byte(string, Long_val(start)), Int_val(c), remaining));
}

value oxrt_string_search_back(value string, value last, value c) {
    return index_of(string, memrchr(String_val(string), Int_val(c), Long_val(last) + 1));
}

value oxrt_string_occurs_at(value string, value start, value part) {
    const char *place = &Byte(string, Long_val(start));
    return Val_bool(memcmp(place, String_val(part), caml_string_length(part)) == 0);
}

// Equal strings have equal padding, so whole words can be compared.
value caml_string_equal(value left, value right) {
    mlsize_t words = Wosize_val(left);
    if (words != Wosize_val(right) || Field(left, 0) != Field(right, 0)) return Val_false;
    if (words > 4) return Val_bool(memcmp(Op_val(left), Op_val(right), Bsize_wsize(words)) == 0);
    for (mlsize_t i = 1; i < words; i++)
        if (Field(left, i) != Field(right, i)) return Val_false;
    return Val_true;
}

value caml_string_notequal(value left, value right) {
    return Val_not(caml_string_equal(left, right));
}

value caml_string_compare(value left, value right) {
    return Val_long(oxrt_string_order(left, right));
}

__typeof__(caml_string_equal) caml_bytes_equal __attribute__((alias("caml_string_equal")));
__typeof__(caml_string_compare) caml_bytes_compare __attribute__((alias("caml_string_compare")));

static bool needs_escape(unsigned char c) {
    return (c < ' ') | (c > '~') | (c == '"') | (c == '\\');
}

value oxrt_string_escaped(value string) {
    size_t plain = 0, length = caml_string_length(string);
    while (!needs_escape(Byte_u(string, plain))) plain++; // A zero follows the string.
    if (plain == length) return string;
    OxrtText text;
    oxrt_text_init(&text);
    oxrt_text_add_escaped(&text, String_val(string), length, '"');
    return oxrt_text_finish(&text);
}

value oxrt_char_escaped(value c) {
    OxrtText text;
    oxrt_text_init(&text);
    oxrt_text_add_escaped(&text, (char[]){Int_val(c)}, 1, '\'');
    return oxrt_text_finish(&text);
}
