// Building values from C.
#include "gc/allocate.h"
#include "gc/collect.h"
#include "gc/finalise.h"

#include <caml/alloc.h>
#include <caml/custom.h>
#include <caml/fail.h>
#include <caml/memory.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

// An empty block's header is its tag.
#define FOUR_FROM(n) (n), (n) + 1, (n) + 2, (n) + 3
#define SIXTEEN_FROM(n) FOUR_FROM(n), FOUR_FROM((n) + 4), FOUR_FROM((n) + 8), FOUR_FROM((n) + 12)
#define SIXTY_FOUR_FROM(n)                                                                         \
    SIXTEEN_FROM(n), SIXTEEN_FROM((n) + 16), SIXTEEN_FROM((n) + 32), SIXTEEN_FROM((n) + 48)

value caml_atom(tag_t tag) {
    static const header_t headers[] = {SIXTY_FOUR_FROM(0), SIXTY_FOUR_FROM(64),
                                       SIXTY_FOUR_FROM(128), SIXTY_FOUR_FROM(192)};
    return (value)&headers[tag + 1];
}

value oxrt_alloc_with_header(header_t header) {
    if (LIKELY(Wosize_hd(header) - 1 < Max_young_wosize)) return allocate_young(header);
    return Wosize_hd(header) ? oxrt_allocate_old(header) : Atom(Tag_hd(header));
}

value caml_alloc_shr(mlsize_t words, tag_t tag) {
    if (words > Max_wosize) caml_raise_out_of_memory();
    return oxrt_alloc_with_header(Make_header(words, tag));
}

value caml_alloc_small(mlsize_t words, tag_t tag) {
    return oxrt_alloc_with_header(Make_header(words, tag));
}

value caml_alloc(mlsize_t words, tag_t tag) {
    value block = LIKELY(words - 1 < Max_young_wosize) ? allocate_young(Make_header(words, tag))
                                                       : caml_alloc_shr(words, tag);
    if (tag < No_scan_tag) fill_words(Op_val(block), Val_unit, words);
    return block;
}

value caml_alloc_tuple(mlsize_t words) {
    return caml_alloc(words, 0);
}

value caml_alloc_some(value contents) {
    value some = allocate_young(Make_header(1, Tag_some));
    Some_val(some) = contents;
    return some;
}

value caml_alloc_float_array(mlsize_t length) {
    return caml_alloc_shr(length, length ? Double_array_tag : 0);
}

value caml_alloc_string(mlsize_t length) {
    mlsize_t words = length / WORD_BYTES + 1;
    value string = LIKELY(words <= Max_young_wosize)
                       ? allocate_young(Make_header(words, String_tag))
                       : caml_alloc_shr(words, String_tag);
    string_pad(string, length);
    return string;
}

value caml_alloc_initialized_string(mlsize_t length, const char *bytes) {
    value string = caml_alloc_string(length);
    memcpy(Bytes_val(string), bytes, length);
    return string;
}

value caml_copy_string(const char *text) {
    return caml_alloc_initialized_string(strlen(text), text);
}

value caml_alloc_sprintf(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text;
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    if (length < 0) caml_raise_out_of_memory();
    value string = caml_alloc_initialized_string(length, text);
    free(text);
    return string;
}

int caml_string_is_c_safe(value string) {
    return strlen(String_val(string)) == caml_string_length(string);
}

value caml_alloc_array(value (*convert)(const char *), const char *const *items) {
    mlsize_t count = 0;
    while (items[count]) count++;
    value array = caml_alloc(count, 0);
    for (mlsize_t i = 0; i < count; i++) Store_field(array, i, convert(items[i]));
    return array;
}

value caml_copy_string_array(const char *const *items) {
    return caml_alloc_array(caml_copy_string, items);
}

value caml_copy_double(double number) {
    value box = allocate_young(Make_header(1, Double_tag));
    Store_double_val(box, number);
    return box;
}

static value box_integer(const struct custom_operations *operations, intnat number) {
    value box = allocate_young(Make_header(2, Custom_tag));
    Custom_ops_val(box) = operations;
    Field(box, 1) = number;
    return box;
}

value caml_copy_int32(int32_t number) {
    return box_integer(&caml_int32_ops, number);
}

value caml_copy_int64(int64_t number) {
    return box_integer(&caml_int64_ops, number);
}

value caml_copy_nativeint(intnat number) {
    return box_integer(&caml_nativeint_ops, number);
}

// A block with a finaliser starts old, so that minor collections need not look for dead ones.
value caml_alloc_custom_mem(const struct custom_operations *operations, uintnat bytes,
                            mlsize_t outside_bytes) {
    if (bytes >= Bsize_wsize(Max_wosize - 1)) caml_raise_out_of_memory();
    header_t header = Make_header(1 + round_up(bytes, WORD_BYTES) / WORD_BYTES, Custom_tag);
    bool is_small_and_old = operations->finalize && Wosize_hd(header) <= Max_young_wosize;
    if (outside_bytes || is_small_and_old) oxrt_collect_before_taking(0, outside_bytes);
    value block = is_small_and_old ? allocate_old_in_bulk(header) : oxrt_alloc_with_header(header);
    Custom_ops_val(block) = operations;
    if (operations->finalize) oxrt_finalise_track_custom(block);
    return block;
}

value caml_alloc_custom(const struct custom_operations *operations, uintnat bytes, mlsize_t used,
                        mlsize_t most) {
    double share = used < most ? (double)used / (double)most : 1;
    size_t outside_bytes = used ? (size_t)(share * (double)oxrt_major_allowance()) : 0;
    return caml_alloc_custom_mem(operations, bytes, outside_bytes);
}

int caml_convert_flag_list(value list, const int *flags) {
    int all = 0;
    for (; list != Val_emptylist; list = Field(list, 1)) all |= flags[Int_val(Field(list, 0))];
    return all;
}

// A polynomial in 223, cut to a signed 31-bit number.
value caml_hash_variant(const char *name) {
    uint32_t hash = 0;
    for (; *name; name++) hash = hash * 223 + (unsigned char)*name;
    return (int32_t)(hash << 1 | 1);
}

value oxrt_fresh_id(value unit) {
    static atomic_long next_id = OXRT_FIRST_FRESH_ID;
    (void)unit;
    return Val_long(next_id++);
}

void *caml_stat_resize(void *memory, asize_t bytes) {
    void *resized = realloc(memory, larger(bytes, 1));
    if (!resized) caml_raise_out_of_memory();
    return resized;
}

void *caml_stat_alloc(asize_t bytes) {
    return caml_stat_resize(NULL, bytes);
}

char *caml_stat_strdup(const char *text) {
    size_t bytes = strlen(text) + 1;
    return memcpy(caml_stat_alloc(bytes), text, bytes);
}

void caml_stat_free(void *memory) {
    free(memory);
}
