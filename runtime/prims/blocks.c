// What Obj, Lazy and Atomic do to single blocks.
#include <caml/alloc.h>
#include <caml/fail.h>
#include <caml/memory.h>
#include <stdbool.h>
#include <string.h>

#include "gc/heap.h"
#include "sched/thread.h"

enum { TAG_OF_INTEGER = 1000, TAG_OF_UNALIGNED = 1002, TAG_OF_NULL = 1010 };

static int tag_of(value v) {
    if (Is_long(v)) return TAG_OF_INTEGER;
    if (Is_null(v)) return TAG_OF_NULL;
    if (v % sizeof(value)) return TAG_OF_UNALIGNED;
    return __atomic_load_n(&Tag_val(v), __ATOMIC_ACQUIRE); // Pairs with `become`.
}

value caml_obj_tag(value v) {
    return Val_long(tag_of(v));
}

value caml_obj_is_shared(value v) {
    return Val_bool(Is_long(v) || !is_young(v));
}

value caml_obj_block(value tag, value size) {
    mlsize_t words = Long_val(size), least = Int_val(tag) == String_tag;
    if (Int_val(tag) == Closure_tag) least = OXRT_CLOSURE_CAPTURES;
    if (Int_val(tag) == Custom_tag || words < least || words > Max_wosize)
        caml_invalid_argument("Obj.new_block");
    value block = caml_alloc(words, Int_val(tag));
    if (Int_val(tag) == String_tag) Field(block, words - 1) = 0;
    return block;
}

value caml_obj_with_tag(value tag, value block) {
    mlsize_t words = Wosize_val(block), scanned = Scannable_wosize_val(block);
    if (words == 0) return Atom(Int_val(tag));
    header_t raw_count = (header_t)(words - scanned) << OXRT_HEADER_RAW_SHIFT;
    value copy = oxrt_alloc_with_header(Make_header(words, Int_val(tag)) | raw_count);
    memcpy(Op_val(copy), Op_val(block), Bsize_wsize(words));
    if (Int_val(tag) < No_scan_tag) oxrt_remember_values(Op_val(copy), scanned);
    return copy;
}

value caml_obj_dup(value v) {
    return tag_of(v) > Custom_tag ? v : caml_obj_with_tag(Val_long(Tag_val(v)), v);
}

value caml_obj_raw_field(value block, value index) {
    return caml_copy_nativeint(Field(block, Long_val(index)));
}

value caml_obj_set_raw_field(value block, value index, value bits) {
    Field(block, Long_val(index)) = Nativeint_val(bits);
    return Val_unit;
}

value caml_obj_add_offset(value block, value offset) {
    return block + Int32_val(offset);
}

// A suspension's tag goes from Lazy to Forcing, and then to Forward, or back to Lazy with a
// computation that raises. Any other value stands for itself, already forced.

value oxrt_lazy_is_forced(value suspension) {
    int tag = tag_of(suspension);
    return Val_bool(tag != Lazy_tag && tag != Forcing_tag);
}

// Gives the computation to one caller, and unit to any other. The suspension lets go of it, so that
// what it captured can die while it runs.
value oxrt_lazy_claim(value suspension) {
    unsigned char *tag = &Tag_val(suspension), seen = Lazy_tag;
    if (!is_multithreaded() && *tag == Lazy_tag)
        *tag = Forcing_tag;
    else if (!__atomic_compare_exchange_n(tag, &seen, Forcing_tag, false, __ATOMIC_ACQUIRE,
                                          __ATOMIC_ACQUIRE))
        return Val_unit;
    value computation = Field(suspension, 0);
    Field(suspension, 0) = Val_unit;
    return computation;
}

static value become(value suspension, tag_t tag, value contents) {
    store_value(&Field(suspension, 0), contents);
    __atomic_store_n(&Tag_val(suspension), tag, __ATOMIC_RELEASE);
    return Val_unit;
}

value oxrt_lazy_fulfil(value suspension, value result) {
    return become(suspension, Forward_tag, result);
}

value oxrt_lazy_suspend(value suspension, value computation) {
    return become(suspension, Lazy_tag, computation);
}

value caml_lazy_make_forward(value result) {
    value suspension = caml_alloc_small(1, Forward_tag);
    Field(suspension, 0) = result;
    return suspension;
}

// An atomic is the first field of its block. Padding keeps a contended one's cache line quiet.

enum { CACHE_LINE_WORDS = 8 };

value caml_atomic_make_contended(value contents) {
    value cell = caml_alloc_tuple(2 * CACHE_LINE_WORDS - 1);
    caml_modify(&Field(cell, 0), contents);
    return cell;
}

// While the program has one thread, these three need no locked instruction.

value caml_atomic_exchange(value cell, value contents) {
    value old = __atomic_load_n(Op_val(cell), __ATOMIC_RELAXED);
    if (is_multithreaded())
        old = __atomic_exchange_n(Op_val(cell), contents, __ATOMIC_SEQ_CST);
    else
        Field(cell, 0) = contents;
    if (Is_block(contents)) oxrt_remember_values(Op_val(cell), 1);
    return old;
}

value caml_atomic_cas(value cell, value expected, value contents) {
    if (!is_multithreaded())
        return Val_bool(Field(cell, 0) == expected &&
                        caml_atomic_exchange(cell, contents) == expected);
    bool stored = __atomic_compare_exchange_n(Op_val(cell), &expected, contents, false,
                                              __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);
    if (stored && Is_block(contents)) oxrt_remember_values(Op_val(cell), 1);
    return Val_bool(stored);
}

value caml_atomic_fetch_add(value cell, value amount) {
    value step = amount - Val_long(0);
    if (is_multithreaded()) return __atomic_fetch_add(Op_val(cell), step, __ATOMIC_SEQ_CST);
    return caml_atomic_exchange(cell, (uintnat)Field(cell, 0) + step);
}
