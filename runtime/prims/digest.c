// MD5 (RFC 1321) and BLAKE2b (RFC 7693), over a state that is kept in OCaml bytes.
#include <caml/alloc.h>
#include <stdbool.h>
#include <string.h>

enum { MD5_BLOCK = 64, MD5_LENGTH = 16, BLAKE_BLOCK = 128 };

typedef struct {
    union {
        uint32_t md5[4];
        uint64_t blake[8];
    };
    uint64_t total; // Bytes given so far.
    size_t waiting; // Those in `block`. A full block waits too, in case it is the last.
    size_t block_size, digest_length;
    unsigned char block[BLAKE_BLOCK];
} Digest;

#define MD5_START {0x67452301, 0xEFCDAB89, 0x98BADCFE, 0x10325476}

// Once the loop is unrolled, the sines are constants.
static void md5_compress(uint32_t *state, const unsigned char *block) {
    static const int shifts[4][4] = {
        {7, 12, 17, 22}, {5, 9, 14, 20}, {4, 11, 16, 23}, {6, 10, 15, 21}};
    static const int first_word[] = {0, 1, 5, 0}, stride[] = {1, 5, 3, 7};
    uint32_t a = state[0], b = state[1], c = state[2], d = state[3];
#pragma GCC unroll 64
    for (int step = 0; step < 64; step++) {
        int round = step / 16, shift = shifts[round][step % 4];
        uint32_t choices[] = {d ^ (b & (c ^ d)), b & d, b ^ (c ^ d), c ^ (b | ~d)};
        uint32_t word;
        memcpy(&word, block + (first_word[round] + stride[round] * step) % 16 * sizeof word,
               sizeof word);
        // All that does not wait for `b` is added first. The compiler would not keep to that.
        uint32_t sum = a + (uint32_t)(__builtin_fabs(__builtin_sin(step + 1)) * 0x1p32) + word +
                       (round == 1 ? c & ~d : 0);
        __asm__("" : "+r"(sum));
        sum += choices[round];
        a = d;
        d = c;
        c = b;
        b += sum << shift | sum >> (32 - shift);
    }
    state[0] += a;
    state[1] += b;
    state[2] += c;
    state[3] += d;
}

static const uint64_t blake_start[8] = {0x6A09E667F3BCC908, 0xBB67AE8584CAA73B, 0x3C6EF372FE94F82B,
                                        0xA54FF53A5F1D36F1, 0x510E527FADE682D1, 0x9B05688C2B3E6C1F,
                                        0x1F83D9ABFB41BD6B, 0x5BE0CD19137E2179};

static inline uint64_t rotate_right(uint64_t word, int bits) {
    return word >> bits | word << (64 - bits);
}

// Half of the function G, on a column of the work matrix (0 to 3) or a diagonal (4 to 7).
static inline void blake_mix(uint64_t *work, int lane, uint64_t word, int first, int second) {
    int slant = lane / 4;
    uint64_t *a = &work[lane % 4], *b = &work[4 + (lane + slant) % 4];
    uint64_t *c = &work[8 + (lane + 2 * slant) % 4], *d = &work[12 + (lane + 3 * slant) % 4];
    *a += *b + word;
    *d = rotate_right(*d ^ *a, first);
    *c += *d;
    *b = rotate_right(*b ^ *c, second);
}

static void blake_compress(Digest *digest, bool is_last) {
    // Each round's order of the words, one hexadecimal digit for each.
    static const uint64_t schedule[10] = {
        0x0123456789ABCDEF, 0xEA489FD61C02B753, 0xB8C052FDAE367194, 0x7931DCBE265A40F8,
        0x905724AFE1BC683D, 0x2C6A0B834D75FE19, 0xC51FED4A0763928B, 0xDB7EC13950F4862A,
        0x6FE9B308C2D714A5, 0xA2847615FB9E3CD0};
    uint64_t words[16], work[16];
    memcpy(words, digest->block, sizeof words);
    memcpy(work, digest->blake, sizeof digest->blake);
    memcpy(work + 8, blake_start, sizeof blake_start);
    work[12] ^= digest->total;
    if (is_last) work[14] = ~work[14];
#pragma GCC unroll 96
    for (int step = 0; step < 12 * 8; step++) {
        int lane = step % 8, pair = schedule[step / 8 % 10] >> (56 - 8 * lane) & 0xFF;
        blake_mix(work, lane, words[pair >> 4], 32, 24);
        blake_mix(work, lane, words[pair & 15], 16, 63);
    }
    for (int i = 0; i < 8; i++) digest->blake[i] ^= work[i] ^ work[i + 8];
}

static void compress(Digest *digest) {
    if (digest->block_size == MD5_BLOCK)
        md5_compress(digest->md5, digest->block);
    else
        blake_compress(digest, false);
    digest->waiting = 0;
}

static void absorb(Digest *digest, const void *data, size_t count) {
    for (const char *bytes = data; count > 0;) {
        if (digest->waiting == digest->block_size) compress(digest);
        size_t room = digest->block_size - digest->waiting, taken = count < room ? count : room;
        memcpy(digest->block + digest->waiting, bytes, taken);
        digest->waiting += taken;
        digest->total += taken;
        bytes += taken;
        count -= taken;
    }
}

static value box(Digest digest) {
    return caml_alloc_initialized_string(sizeof digest, (const char *)&digest);
}

value oxrt_md5_start(CAMLunused value unit) {
    return box((Digest){.md5 = MD5_START, .block_size = MD5_BLOCK, .digest_length = MD5_LENGTH});
}

value oxrt_blake2b_start(value length) {
    enum { UNKEYED_SEQUENTIAL = 0x01010000 };
    Digest digest = {.block_size = BLAKE_BLOCK, .digest_length = Long_val(length)};
    memcpy(digest.blake, blake_start, sizeof blake_start);
    digest.blake[0] ^= UNKEYED_SEQUENTIAL | digest.digest_length;
    return box(digest);
}

value oxrt_digest_add(value state, value bytes, value start, value count) {
    absorb((Digest *)state, &Byte(bytes, Long_val(start)), Long_val(count));
    return Val_unit;
}

// Takes the last `count` of the `total` bytes.
static value md5_finish(uint32_t *state, const unsigned char *bytes, size_t count, uint64_t total) {
    for (; count >= MD5_BLOCK; bytes += MD5_BLOCK, count -= MD5_BLOCK) md5_compress(state, bytes);
    unsigned char last[MD5_BLOCK] = {0};
    uint64_t bits = 8 * total;
    memcpy(last, bytes, count);
    last[count] = 0x80;
    if (count >= MD5_BLOCK - sizeof bits) {
        md5_compress(state, last);
        memset(last, 0, sizeof last);
    }
    memcpy(last + MD5_BLOCK - sizeof bits, &bits, sizeof bits);
    md5_compress(state, last);
    value result = caml_alloc_string(MD5_LENGTH);
    for (int i = 0; i < 4; i++) ((volatile uint32_t *)result)[i] = state[i];
    return result;
}

value oxrt_digest_finish(value state) {
    Digest *digest = (Digest *)state;
    if (digest->block_size == MD5_BLOCK)
        return md5_finish(digest->md5, digest->block, digest->waiting, digest->total);
    memset(digest->block + digest->waiting, 0, BLAKE_BLOCK - digest->waiting);
    blake_compress(digest, true);
    return caml_alloc_initialized_string(digest->digest_length, (const char *)digest->blake);
}

value caml_md5_string(value bytes, value start, value count) {
    return md5_finish((uint32_t[])MD5_START, &Byte_u(bytes, Long_val(start)), Long_val(count),
                      Long_val(count));
}
