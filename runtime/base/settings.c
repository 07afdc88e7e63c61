#include "base/settings.h"

#include "base/os.h"

#include <stdio.h>
#include <string.h>

enum {
    MIN_NURSERY_WORDS = 1 << 12,
    MAX_NURSERY_WORDS = 1 << 27,
    MAX_SPACE_OVERHEAD = 1000000,
    MIN_STACK_WORDS = 1 << 10,
};

Settings oxrt_settings = {.space_overhead = 120, .stack_bytes = GIGABYTES(1)};
atomic_bool oxrt_records_backtraces;

static size_t clamp(size_t number, size_t least, size_t most) {
    return smaller(larger(number, least), most);
}

void oxrt_settings_set_nursery_words(size_t words) {
    oxrt_settings.nursery_bytes = clamp(words, MIN_NURSERY_WORDS, MAX_NURSERY_WORDS) * WORD_BYTES;
}

void oxrt_settings_set_space_overhead(size_t percent) {
    oxrt_settings.space_overhead = clamp(percent, 1, MAX_SPACE_OVERHEAD);
}

void oxrt_settings_set_stack_words(size_t words) {
    oxrt_settings.stack_bytes = clamp(words, MIN_STACK_WORDS, Max_wosize) * WORD_BYTES;
}

// An empty variable counts as unset.
static const char *variable(const char *name) {
    const char *text = getenv(name);
    return text && *text ? text : NULL;
}

static size_t number_variable(const char *name, long least, long most) {
    const char *text = variable(name);
    if (!text) return 0;
    char *end;
    long number = strtol(text, &end, 10);
    if (*end || number < least || number > most) {
        fprintf(stderr, "Fatal error: %s must be a number from %ld to %ld, not \"%s\"\n", name,
                least, most, text);
        exit(2);
    }
    return number;
}

// A decimal or 0x number, and then k, M or G for a power of 1024.
static size_t parse_scaled(const char *text) {
    char *end;
    size_t number = strtoul(text, &end, strncmp(text, "0x", 2) == 0 ? 16 : 10);
    switch (*end) {
    case 'k': return KILOBYTES(number);
    case 'M': return MEGABYTES(number);
    case 'G': return GIGABYTES(number);
    default: return number;
    }
}

// The form is "s=4M,o=200,b". As in OCaml, a letter that means nothing here is passed over.
static void read_ocaml_parameters(const char *text) {
    while (*text) {
        size_t length = strcspn(text, ",");
        if (length > 2 && text[1] == '=') {
            size_t number = parse_scaled(text + 2);
            if (text[0] == 's') oxrt_settings_set_nursery_words(number);
            if (text[0] == 'o') oxrt_settings_set_space_overhead(number);
            if (text[0] == 'l') oxrt_settings_set_stack_words(number);
            if (text[0] == 'b') oxrt_records_backtraces = number != 0;
        }
        if (length == 1 && text[0] == 'b') oxrt_records_backtraces = true;
        text += length + (text[length] == ',');
    }
}

void oxrt_settings_read(void) {
    size_t threads = number_variable("OXRT_THREADS", 1, MAX_THREAD_COUNT);
    oxrt_settings.thread_count = threads ? threads : smaller(oxrt_os_cpu_count(), MAX_THREAD_COUNT);
    oxrt_settings.stress = number_variable("OXRT_STRESS", 0, 1);
    oxrt_settings.stats_path = variable("OXRT_STATS");
    const char *parameters = variable("OCAMLRUNPARAM");
    if (parameters) read_ocaml_parameters(parameters);
}
