// The polymorphic hash: Appleby's MurmurHash3 over a breadth-first walk of a bounded part of the
// value. Its results are OCaml's, because they fix the order in which a Hashtbl iterates.
#include <caml/custom.h>
#include <caml/hash.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <string.h>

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

uint32_t caml_hash_mix_string(uint32_t hash, value string) {
    const uint32_t *words = (const uint32_t *)string;
    size_t length = caml_string_length(string), whole = length / 4, left_over = length % 4;
    for (size_t i = 0; i < whole; i++) hash = mix(hash, words[i]);
    if (left_over) hash = mix(hash, words[whole] & ((1U << 8 * left_over) - 1));
    return hash ^ (uint32_t)length;
}

typedef struct {
    uint32_t hash;
    intnat meaningful; // How many more numbers, strings and the like may count.
    size_t queued, limit;
    value queue[MOST_VISITED];
} Walk;

static inline void count(Walk *walk, uint32_t hash) {
    walk->hash = hash;
    walk->meaningful--;
}

static inline void visit_fields(Walk *walk, value block) {
    walk->hash = mix(walk->hash, Make_header(Wosize_val(block), Tag_val(block)));
    mlsize_t size = Scannable_wosize_val(block);
    for (mlsize_t i = 0; i < size && walk->queued < walk->limit; i++)
        walk->queue[walk->queued++] = Field(block, i);
}

static inline void visit_block(Walk *walk, value block) {
    switch (Tag_val(block)) {
    case String_tag: count(walk, caml_hash_mix_string(walk->hash, block)); break;
    case Double_tag:
    case Double_array_tag:
        for (mlsize_t i = 0; i < Wosize_val(block) && walk->meaningful > 0; i++)
            count(walk, caml_hash_mix_double(walk->hash, Double_field(block, i)));
        break;
    case Object_tag: count(walk, caml_hash_mix_intnat(walk->hash, Oid_val(block))); break;
    case Closure_tag: count(walk, mix(walk->hash, Field(block, OXRT_CLOSURE_CODE))); break;
    case Custom_tag:
        if (Custom_ops_val(block)->hash)
            count(walk, mix(walk->hash, Custom_ops_val(block)->hash(block)));
        break;
    case Abstract_tag:
    case Cont_tag:
    case Forward_tag: break;
    default: visit_fields(walk, block);
    }
}

static inline bool is_immediate(value v) {
    return Is_long(v) || Is_null(v);
}

value caml_hash(value meaningful, value limit, value seed, value root) {
    Walk walk;
    walk.hash = Long_val(seed);
    walk.meaningful = Long_val(meaningful);
    walk.limit = Unsigned_long_val(limit) < MOST_VISITED ? Long_val(limit) : MOST_VISITED;
    walk.queue[0] = root;
    walk.queued = 1;
    for (size_t next = 0; next < walk.queued && walk.meaningful > 0; next++) {
        value v = walk.queue[next];
        for (int i = 0; !is_immediate(v) && Tag_val(v) == Forward_tag && i < MOST_FORWARDS; i++)
            v = Forward_val(v);
        if (is_immediate(v))
            count(&walk, caml_hash_mix_intnat(walk.hash, v));
        else
            visit_block(&walk, v);
    }
    return finish(walk.hash);
}

// A short tuple or record of integers and strings needs no queue. Says whether the block is one.
static inline bool mix_flat_block(uint32_t *hash, value block) {
    mlsize_t size = Hd_val(block) >> OXRT_HEADER_SIZE_SHIFT; // Huge if it has raw words.
    if (Tag_val(block) >= Forcing_tag || size > USUAL_MEANINGFUL) return false;
    *hash = mix(*hash, Make_header(size, Tag_val(block)));
    for (mlsize_t i = 0; i < size; i++) {
        value field = Field(block, i);
        if (is_immediate(field))
            *hash = caml_hash_mix_intnat(*hash, field);
        else if (Tag_val(field) == String_tag)
            *hash = caml_hash_mix_string(*hash, field);
        else
            return false;
    }
    return true;
}

value oxrt_hash(value seed, value v) {
    if (is_immediate(v)) return finish(caml_hash_mix_intnat(Long_val(seed), v));
    if (Tag_val(v) == String_tag) return finish(caml_hash_mix_string(Long_val(seed), v));
    uint32_t hash = Long_val(seed);
    if (mix_flat_block(&hash, v)) return finish(hash);
    return caml_hash(Val_long(USUAL_MEANINGFUL), Val_long(USUAL_VISITED), seed, v);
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
