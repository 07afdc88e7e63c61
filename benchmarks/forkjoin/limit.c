// The C limit for forkjoin. The lists and the buffer live on the call stack. Leaves all cost the
// same, so the threads divide the work once, and later forks are plain calls.
#include "../limit.h"
#include <inttypes.h>
#include <pthread.h>
#include <stdbool.h>
#include <unistd.h>

enum { WORDS_PER_LEAF = 16, BITS_PER_WORD = 32 };

typedef struct Bit {
    bool value;
    const struct Bit *next;
} Bit;

typedef struct {
    uint64_t digest;
    double density;
} Summary;

typedef struct {
    long first, count, threads;
    Summary summary;
} Task;

// OCaml's integers have 63 bits.
static uint64_t word_at(uint64_t index) {
    return (index * 0x2545F4914F6CDD1DU) << 1 >> 25;
}

static char *add_word(char *end, uint64_t word) {
    Bit cells[BITS_PER_WORD];
    const Bit *bits = NULL;
#pragma GCC unroll 32
    for (int i = 0; i < BITS_PER_WORD; i++) {
        cells[i] = (Bit){word >> i & 1, bits};
        bits = &cells[i];
    }
#pragma GCC unroll 32
    for (; bits; bits = bits->next) *end++ = (char)('0' + bits->value);
    return end;
}

static uint64_t mix(uint64_t digest, uint64_t value) {
    return digest * 33 + value;
}

REAL_CALL Summary summarise(const unsigned char *text, long length) {
    uint64_t digest = 5381;
    long ones = 0;
#pragma GCC unroll 4
    for (long i = 0; i < length; i++) {
        digest = mix(digest, text[i]);
        ones += text[i] & 1;
    }
    return (Summary){digest, (double)ones / (double)length};
}

REAL_CALL Summary leaf(long index) {
    char buffer[WORDS_PER_LEAF * BITS_PER_WORD], *end = buffer;
    for (int i = 0; i < WORDS_PER_LEAF; i++)
        end = add_word(end, word_at(index * WORDS_PER_LEAF + i));
    return summarise((unsigned char *)buffer, end - buffer);
}

static void *split(void *argument) {
    Task *task = argument;
    if (task->count <= 1) {
        task->summary = leaf(task->first);
        return NULL;
    }
    long half = task->count / 2, lent = task->threads / 2;
    Task left = {.first = task->first, .count = half, .threads = task->threads - lent};
    Task right = {.first = task->first + half, .count = task->count - half, .threads = lent};
    pthread_t thread;
    bool forked = lent > 0 && pthread_create(&thread, NULL, split, &right) == 0;
    split(&left);
    if (forked)
        pthread_join(thread, NULL);
    else
        split(&right);
    task->summary = (Summary){mix(left.summary.digest, right.summary.digest),
                              (left.summary.density + right.summary.density) * 0.5};
    return NULL;
}

static volatile Summary answer;

void kernel(long size) {
    const char *chosen = getenv("OXRT_THREADS");
    long threads = chosen ? strtol(chosen, NULL, 10) : sysconf(_SC_NPROCESSORS_ONLN);
    Task task = {.count = size, .threads = threads};
    split(&task);
    answer = task.summary;
}

int main(int argc, char **argv) {
    kernel(size_argument(argc, argv));
    printf("digest %" PRId64 ", density %.17g\n", (int64_t)answer.digest, answer.density);
    return 0;
}
