// Kinds: how the values of a type are represented, and which modes they ignore.
#pragma once

#include "support/text.h"
#include "syntax/ast_common.h"

typedef struct Checker Checker;

typedef enum {
    LAYOUT_VALUE,
    LAYOUT_FLOAT64,
    LAYOUT_BITS64,
    LAYOUT_BITS32,
    LAYOUT_WORD,
    LAYOUT_PRODUCT,
    LAYOUT_UNKNOWN, // One of the above, yet to be inferred; `value` if nothing decides.
    LAYOUT_ANY,     // Types of this layout can be named, but their values cannot be handled.
} LayoutKind;

// A zeroed Layout is `value`.
typedef struct Layout Layout;
struct Layout {
    LayoutKind kind;
    uint32_t count; // LAYOUT_PRODUCT
    union {
        const Layout *factors; // LAYOUT_PRODUCT
        Layout *shared;        // LAYOUT_UNKNOWN: if not NULL, the cell in which it will be decided.
    };
};

// What a kind promises about every value, as a set of bits.
typedef enum {
    KIND_CROSSES_LOCALITY = 1 << 0, // These three are in the order of the axes.
    KIND_CROSSES_PORTABILITY = 1 << 1,
    KIND_CROSSES_CONTENTION = 1 << 2,
    KIND_NON_NULL = 1 << 3,
    KIND_SEPARABLE = 1 << 4, // Either all values are boxed floats or none is, as arrays require.
    KIND_NON_FLOAT = 1 << 5,
    KIND_EXTERNAL = 1 << 6, // Never a pointer that the collector must see.
} KindPromise;

enum {
    PROMISES_CROSSING = KIND_CROSSES_LOCALITY | KIND_CROSSES_PORTABILITY | KIND_CROSSES_CONTENTION,
    PROMISES_VALUE = KIND_NON_NULL | KIND_SEPARABLE,
    PROMISES_BLOCK = PROMISES_VALUE | KIND_NON_FLOAT,
    PROMISES_MUTABLE_DATA = PROMISES_BLOCK | KIND_CROSSES_PORTABILITY,
    PROMISES_IMMUTABLE_DATA = PROMISES_MUTABLE_DATA | KIND_CROSSES_CONTENTION,
    PROMISES_ALL = PROMISES_BLOCK | PROMISES_CROSSING | KIND_EXTERNAL,
};

// A zeroed Kind is `value_or_null`.
typedef struct {
    Layout layout;
    unsigned promises;
} Kind;

#define KIND_OF(layout_kind, promise_bits) ((Kind){{.kind = (layout_kind)}, (promise_bits)})
#define KIND_VALUE KIND_OF(LAYOUT_VALUE, PROMISES_VALUE)
#define KIND_VALUE_OR_NULL KIND_OF(LAYOUT_VALUE, 0)
#define KIND_IMMEDIATE KIND_OF(LAYOUT_VALUE, PROMISES_ALL)
#define KIND_UNKNOWN KIND_OF(LAYOUT_UNKNOWN, 0)
#define KIND_ANY KIND_OF(LAYOUT_ANY, 0)

// Reads an annotation, apart from its `with` parts, and reports its mistakes. Returns `otherwise`
// if `annotation` is NULL or `_`.
Kind kind_read(Checker *ck, const AstKind *annotation, Kind otherwise);
void kind_print(Kind kind, Text *out);
void layout_print(Layout layout, Text *out);

// Whether every type of kind `specific` also has kind `general`.
bool kind_is_subkind(Kind specific, Kind general);

// Code is compiled once, so all instances of a generalised variable have one layout. The first use
// that needs a layout decides it: this gives each open part a cell for that.
Layout layout_share(Checker *ck, Layout layout);
// Makes `value` of the shared layouts that the unit has left undecided.
void layouts_settle(Checker *ck);
// What the outermost part has been decided to be.
Layout layout_resolve(Layout layout);
// With `value` for each part that is open now.
Layout layout_or_default(Checker *ck, Layout layout);
bool layout_is_sublayout(Layout specific, Layout general);
// The layout of the types that have both, which may decide shared ones. Returns false if there is
// none.
bool layout_intersect(Checker *ck, Layout a, Layout b, Layout *both);
