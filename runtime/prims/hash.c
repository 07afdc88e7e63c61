// The polymorphic hash: Appleby's MurmurHash3 over a breadth-first walk of a bounded part of the
// value. Its results are OCaml's, because they fix the order in which a Hashtbl iterates.
#include <caml/custom.h>
#include <caml/hash.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <string.h>

#include "base/base.h"
#include "prims/system.h"

enum { MOST_VISITED = 256, MOST_FORWARDS = 1000, USUAL_MEANINGFUL = 10, USUAL_VISITED = 100 };

static inline uint32_t rotate(uint32_t word, int bits) {
    return word << bits | word >> (32 - bits);
}

static inline uint32_t mix(uint32_t hash, uint32_t word) {
    return rotate(hash ^ rotate(word * 0xCC9E2D51U, 15) * 0x1B873593U, 13) * 5 + 0xE6546B64U;
}

static inline value finish(uint32_t hash) {
    hash = (hash ^ hash >> 16) * 0x85EBCA6BU;
    hash = (hash ^ hash >> 13) * 0xC2B2AE35U;
    return Val_long((hash ^ hash >> 16) & 0x3FFFFFFF);
}

uint32_t caml_hash_mix_uint32(uint32_t hash, uint32_t word) {
    return mix(hash, word);
}

// A number that fits in 32 bits mixes as those bits.
uint32_t caml_hash_mix_intnat(uint32_t hash, intnat number) {
    return mix(hash, number ^ number >> 32 ^ number >> 63);
}

uint32_t caml_hash_mix_int64(uint32_t hash, int64_t number) {
    return mix(mix(hash, number), number >> 32);
}

// Numbers that `compare` finds equal must hash alike: every nan, and both zeros.
uint32_t caml_hash_mix_double(uint32_t hash, double number) {
    int64_t bits = number != number ? 0x7FF0000000000001 : 0;
    if (number < 0 || number > 0) memcpy(&bits, &number, sizeof bits);
    return caml_hash_mix_int64(hash, bits);
}

uint32_t caml_hash_mix_float(uint32_t hash, float number) {
    uint32_t bits = number != number ? 0x7F800001 : 0;
    if (number < 0 || number > 0) memcpy(&bits, &number, sizeof bits);
    return mix(hash, bits);
}

static inline uint32_t mix_string(uint32_t hash, value string) {
    const uint32_t *words = (const uint32_t *)string;
    size_t length = caml_string_length(string), whole = length / 4, left_over = length % 4;
    for (size_t i = 0; i < whole; i++) hash = mix(hash, words[i]);
    if (left_over) hash = mix(hash, words[whole] & ((1U << 8 * left_over) - 1));
    return hash ^ (uint32_t)length;
}

uint32_t caml_hash_mix_string(uint32_t hash, value string) {
    return mix_string(hash, string);
}

typedef struct {
    const value *next, *end;
} Fields;

typedef struct {
    uint32_t hash;
    intnat meaningful; // How many more numbers, strings and the like may count.
    size_t room;       // How many more fields may be queued.
    Fields *last;      // The end of the queue.
} Walk;

static inline void count(Walk *walk, uint32_t hash) {
    walk->hash = hash;
    walk->meaningful--;
}

static inline bool is_immediate(value v) {
    return Is_long(v) || Is_null(v);
}

static inline Fields take_fields(Walk *walk, value block) {
    walk->hash = mix(walk->hash, Make_header(Wosize_val(block), Tag_val(block)));
    size_t size = smaller(Scannable_wosize_val(block), walk->room);
    walk->room -= size;
    return (Fields){Op_val(block), Op_val(block) + size};
}

static inline void queue_fields(Walk *walk, value block) {
    Fields fields = *walk->last = take_fields(walk, block);
    walk->last += fields.next != fields.end;
}

// Takes and gives a copy, so that the walk can stay in registers.
NOINLINE static Walk visit_unusual(Walk walk, value v) {
    for (int i = 0; !is_immediate(v) && Tag_val(v) == Forward_tag && i < MOST_FORWARDS; i++)
        v = Forward_val(v);
    if (is_immediate(v)) {
        count(&walk, caml_hash_mix_intnat(walk.hash, v));
        return walk;
    }
    switch (Tag_val(v)) {
    case String_tag: count(&walk, mix_string(walk.hash, v)); break;
    case Double_tag:
    case Double_array_tag:
        for (mlsize_t i = 0; i < Wosize_val(v) && walk.meaningful > 0; i++)
            count(&walk, caml_hash_mix_double(walk.hash, Double_field(v, i)));
        break;
    case Object_tag: count(&walk, caml_hash_mix_intnat(walk.hash, Oid_val(v))); break;
    case Closure_tag: count(&walk, mix(walk.hash, Field(v, OXRT_CLOSURE_CODE))); break;
    case Custom_tag:
        if (Custom_ops_val(v)->hash) count(&walk, mix(walk.hash, Custom_ops_val(v)->hash(v)));
        break;
    case Abstract_tag:
    case Cont_tag:
    case Forward_tag: break;
    default: queue_fields(&walk, v);
    }
    return walk;
}

ALWAYS_INLINE void visit(Walk *walk, value v) {
    if (is_immediate(v))
        count(walk, caml_hash_mix_intnat(walk->hash, v));
    else if (Tag_val(v) < Forcing_tag)
        queue_fields(walk, v);
    else if (Tag_val(v) == String_tag)
        count(walk, mix_string(walk->hash, v));
    else if (Tag_val(v) == Double_tag)
        count(walk, caml_hash_mix_double(walk->hash, Double_val(v)));
    else
        *walk = visit_unusual(*walk, v);
}

ALWAYS_INLINE value hash_deeply(intnat meaningful, size_t limit, value seed, value root) {
    Fields queue[MOST_VISITED], fields = {&root, &root + 1};
    Walk walk = {Long_val(seed), meaningful, larger(limit, 1) - 1, queue};
    if (meaningful > 0 && !is_immediate(root) && Tag_val(root) < Forcing_tag)
        fields = take_fields(&walk, root);
    for (const Fields *first = queue; walk.meaningful > 0;) {
        if (fields.next == fields.end) {
            if (first == walk.last) break;
            fields = *first++;
        }
        visit(&walk, *fields.next++);
    }
    return finish(walk.hash);
}

value caml_hash(value meaningful, value limit, value seed, value root) {
    return hash_deeply(Long_val(meaningful), smaller(Unsigned_long_val(limit), MOST_VISITED), seed,
                       root);
}

NOINLINE static value hash_block(value seed, value block) {
    return hash_deeply(USUAL_MEANINGFUL, USUAL_VISITED, seed, block);
}

value oxrt_hash(value seed, value v) {
    if (is_immediate(v)) return finish(caml_hash_mix_intnat(Long_val(seed), v));
    if (Tag_val(v) == String_tag) return finish(mix_string(Long_val(seed), v));
    return hash_block(seed, v);
}

value caml_string_hash(value seed, value string) {
    return oxrt_hash(seed, string);
}

// Whether new tables get a random seed. Any thread may set it, and nothing is ordered by it.
static _Atomic enum { UNDECIDED, FIXED_SEED, RANDOM_SEED } seeding;

static bool environment_asks_for_random_seed(void) {
    const char *options = getenv("OCAMLRUNPARAM");
    for (const char *r = options; r && (r = strchr(r, 'R')); r++)
        if ((r == options || r[-1] == ',') && (r[1] == ',' || r[1] == 0)) return true;
    return false;
}

value oxrt_hash_is_randomized(CAMLunused value unit) {
    if (seeding == UNDECIDED)
        seeding = environment_asks_for_random_seed() ? RANDOM_SEED : FIXED_SEED;
    return Val_bool(seeding == RANDOM_SEED);
}

value oxrt_hash_randomize(CAMLunused value unit) {
    seeding = RANDOM_SEED;
    return Val_unit;
}

value oxrt_hash_random_seed(CAMLunused value unit) {
    return Val_long(oxrt_random_word() & 0x3FFFFFFF);
}
