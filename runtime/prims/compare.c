// Polymorphic comparison. Null comes before integers, integers before blocks, and blocks are
// ordered by tag, then size, then fields. The walk keeps its own stack, so depth is no limit.
#include "prims/compare.h"

#include "base/base.h"

#include <caml/custom.h>
#include <caml/fail.h>
#include <stdbool.h>

// Besides -1, 0 and 1, a step can give these.
enum { UNORDERED = 2, SAME_SHAPE = 3 };

_Thread_local int caml_compare_unordered;

// The fields from `left` up to `left_end`, and their partners `distance` words away.
typedef struct {
    const value *left, *left_end;
    ptrdiff_t distance;
} PendingFields;

enum { FIRST_CAPACITY = 32, MOST_PENDING = 1 << 24 };

typedef struct {
    bool total; // As for `compare`: nan is ordered, and a value equals itself unexamined.
    PendingFields *pending;
    size_t capacity;
    PendingFields first[FIRST_CAPACITY];
} Walk;

static void release(Walk *walk) {
    if (walk->pending != walk->first) free(walk->pending);
}

CAMLnoret static void refuse(Walk *walk, const char *message) {
    release(walk);
    caml_invalid_argument(message);
}

static void grow(Walk *walk) {
    size_t capacity = 2 * walk->capacity + FIRST_CAPACITY;
    PendingFields *grown = capacity < MOST_PENDING ? malloc(capacity * sizeof *grown) : NULL;
    if (grown) memcpy(grown, walk->pending, walk->capacity * sizeof *grown);
    release(walk);
    if (!grown) caml_raise_out_of_memory();
    walk->pending = grown;
    walk->capacity = capacity;
}

static int compare_floats(const Walk *walk, value left, value right) {
    int order = OXRT_ORDER(Wosize_val(left), Wosize_val(right));
    for (mlsize_t i = 0; order == 0 && i < Wosize_val(left); i++) {
        double a = Double_field(left, i), b = Double_field(right, i);
        order = !walk->total && __builtin_isunordered(a, b) ? UNORDERED : oxrt_float_order(a, b);
    }
    return order;
}

static int call_custom(const Walk *walk, int (*compare)(value, value), value left, value right) {
    caml_compare_unordered = 0;
    int order = compare(left, right);
    return caml_compare_unordered && !walk->total ? UNORDERED : OXRT_ORDER(order, 0);
}

static int compare_customs(Walk *walk, value left, value right) {
    const struct custom_operations *a = Custom_ops_val(left), *b = Custom_ops_val(right);
    if (a->compare != b->compare) return strcmp(a->identifier, b->identifier) < 0 ? -1 : 1;
    if (!a->compare) refuse(walk, "compare: abstract value");
    return call_custom(walk, a->compare, left, right);
}

static inline bool is_pointer(value v) {
    return Is_block(v) && !Is_null(v);
}

// At least one of the two is an integer or Null.
static int compare_immediate(const Walk *walk, value left, value right) {
    if (Is_null(left) || Is_null(right)) return Is_null(right) - Is_null(left);
    if (Is_long(left) && Is_long(right)) return OXRT_ORDER(left, right);
    value block = Is_block(left) ? left : right;
    if (Tag_val(block) == Custom_tag && Custom_ops_val(block)->compare_ext)
        return call_custom(walk, Custom_ops_val(block)->compare_ext, left, right);
    return Is_long(left) ? -1 : 1;
}

static inline int compare_sizes(Walk *walk, value left, value right) {
    if ((Hd_val(left) | Hd_val(right)) >> OXRT_HEADER_RAW_SHIFT)
        refuse(walk, "compare: mixed block value");
    if (Wosize_val(left) != Wosize_val(right)) return Wosize_val(left) < Wosize_val(right) ? -1 : 1;
    return LIKELY(Wosize_val(left)) ? SAME_SHAPE : 0;
}

static value forwarded(value v) {
    while (is_pointer(v) && Tag_val(v) == Forward_tag) v = Forward_val(v);
    return v;
}

NOINLINE static int compare_special(Walk *walk, value *left_place, value *right_place) {
    value left = *left_place = forwarded(*left_place);
    value right = *right_place = forwarded(*right_place);
    if (left == right && walk->total) return 0;
    if (!is_pointer(left) || !is_pointer(right)) return compare_immediate(walk, left, right);
    if (Tag_val(left) != Tag_val(right)) return OXRT_ORDER(Tag_val(left), Tag_val(right));
    switch (Tag_val(left)) {
    case String_tag: return oxrt_string_order(left, right);
    case Double_tag:
    case Double_array_tag: return compare_floats(walk, left, right);
    case Custom_tag: return compare_customs(walk, left, right);
    case Object_tag: return OXRT_ORDER(Oid_val(left), Oid_val(right));
    case Closure_tag: refuse(walk, "compare: functional value");
    case Abstract_tag: refuse(walk, "compare: abstract value");
    case Cont_tag: refuse(walk, "compare: continuation value");
    default: return compare_sizes(walk, left, right);
    }
}

// Compares the two values without their fields. It may replace a forced lazy by its contents.
static inline int compare_outsides(Walk *walk, value *left, value *right) {
    if (Is_long(*left & *right)) return OXRT_ORDER(*left, *right);
    if (*left == *right && walk->total) return 0;
    if (is_pointer(*left) && is_pointer(*right) && Tag_val(*left) == Tag_val(*right)) {
        if (Tag_val(*left) < Forcing_tag) return compare_sizes(walk, *left, *right);
        if (Tag_val(*left) == String_tag) return oxrt_string_order(*left, *right);
        if (Tag_val(*left) == Double_tag &&
            !__builtin_isunordered(Double_val(*left), Double_val(*right)))
            return OXRT_ORDER(Double_val(*left), Double_val(*right));
    }
    value copies[] = {*left, *right};
    int order = compare_special(walk, &copies[0], &copies[1]);
    *left = copies[0];
    *right = copies[1];
    return order;
}

// Passes over fields that are certainly equal.
static inline void skip_identical(PendingFields *fields, bool total) {
    while (fields->left != fields->left_end && fields->left[0] == fields->left[fields->distance] &&
           (total || Is_long(*fields->left)))
        fields->left++;
}

static int compare_deeply(value left, value right, bool total) {
    Walk walk;
    walk.total = total;
    walk.pending = walk.first;
    walk.capacity = FIRST_CAPACITY;
    PendingFields fields = {0};
    size_t count = 0;
    int order;
    while ((order = compare_outsides(&walk, &left, &right)) == 0 || order == SAME_SHAPE) {
        if (order == SAME_SHAPE) {
            if (count == walk.capacity) grow(&walk);
            if (fields.left != fields.left_end) walk.pending[count++] = fields;
            fields = (PendingFields){Op_val(left), Op_val(left) + Wosize_val(left),
                                     Op_val(right) - Op_val(left)};
        }
        skip_identical(&fields, total);
        if (fields.left == fields.left_end) {
            order = 0;
            if (count == 0) break;
            fields = walk.pending[--count];
        }
        right = fields.left[fields.distance];
        left = *fields.left++;
    }
    release(&walk);
    return order;
}

static inline int compare_values(value left, value right, bool total) {
    if (Is_long(left & right)) return OXRT_ORDER(left, right);
    if (is_pointer(left) && is_pointer(right) && Tag_val(left) == String_tag &&
        Tag_val(right) == String_tag)
        return oxrt_string_order(left, right);
    return compare_deeply(left, right, total);
}

value caml_compare(value left, value right) {
    return Val_long(compare_values(left, right, true));
}

#define DEFINE_RELATION(name, holds)                                                               \
    value name(value left, value right) {                                                          \
        int order = compare_values(left, right, false);                                            \
        return Val_bool(holds);                                                                    \
    }

DEFINE_RELATION(caml_equal, order == 0)
DEFINE_RELATION(caml_notequal, order != 0)
DEFINE_RELATION(caml_lessthan, order < 0)
DEFINE_RELATION(caml_lessequal, order <= 0)
DEFINE_RELATION(caml_greaterthan, order == 1)
DEFINE_RELATION(caml_greaterequal, order == 0 || order == 1)

value caml_int_compare(value left, value right) {
    return Val_long(OXRT_ORDER(left, right));
}

value caml_float_compare(value left, value right) {
    return Val_long(oxrt_float_order(Double_val(left), Double_val(right)));
}
