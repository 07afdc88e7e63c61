#include "common/strings.h"
#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <wchar.h>
#include <wctype.h>
#include <wordexp.h>

void fail(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fputs("oxlab: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    exit(EXIT_ERROR);
}

bool string_equal(const char *a, const char *b) {
    return a && b ? strcmp(a, b) == 0 : a == b;
}

bool string_starts_with(const char *string, const char *prefix) {
    return strncmp(string, prefix, strlen(prefix)) == 0;
}

bool string_ends_with(const char *string, const char *suffix) {
    size_t length = strlen(string), suffix_length = strlen(suffix);
    return length >= suffix_length && strcmp(string + length - suffix_length, suffix) == 0;
}

const char *string_copy(Arena *arena, const char *start, size_t length) {
    return memcpy(arena_alloc(arena, length + 1), start, length);
}

const char *string_trim(Arena *arena, const char *string) {
    while (isspace((unsigned char)*string)) string++;
    size_t length = strlen(string);
    while (length > 0 && isspace((unsigned char)string[length - 1])) length--;
    return string_copy(arena, string, length);
}

const char *string_replace(Arena *arena, const char *string, const char *old, const char *with) {
    Text text = {.arena = arena};
    for (const char *found; (found = strstr(string, old)); string = found + strlen(old)) {
        text_add_slice(&text, (Slice){string, found - string});
        text_add(&text, with);
    }
    text_add(&text, string);
    return text_string(&text);
}

// XML and JSON accept these.
static bool is_printable(wchar_t character) {
    if (character == '\n' || character == '\t') return true;
    return !iswcntrl(character) && character <= 0x10FFFF && (character & 0xFFFE) != 0xFFFE;
}

const char *string_printable(Arena *arena, const char *string) {
    // Decoding is slow, and most strings have no need of it.
    size_t plain = 0;
    while (string[plain] >= ' ' && string[plain] <= '~') plain++;
    if (!string[plain]) return string_copy(arena, string, plain);
    Text text = {.arena = arena};
    for (const char *end = string + strlen(string); string < end;) {
        wchar_t character = 0;
        size_t length = mbrtowc(&character, string, end - string, &(mbstate_t){0});
        bool is_valid = length <= (size_t)(end - string);
        bool is_kept = is_valid && is_printable(character);
        if (character != '\r')
            text_add_slice(&text, is_kept ? (Slice){string, length} : slice_of("\uFFFD"));
        string += is_valid ? length : 1;
    }
    return text_string(&text);
}

// FNV-1a.
const char *string_fingerprint(Arena *arena, Slice content) {
    uint64_t hash = 0xcbf29ce484222325;
    for (size_t i = 0; i < content.length; i++)
        hash = (hash ^ (unsigned char)content.data[i]) * 0x100000001b3;
    return arena_printf(arena, "%016" PRIx64, hash);
}

bool string_to_long(const char *string, long *value) {
    char *end = NULL;
    errno = 0;
    *value = strtol(string, &end, 10);
    return end != string && !*end && errno == 0 && *value >= 0;
}

bool string_to_double(const char *string, double *value) {
    char *end = NULL;
    *value = strtod(string, &end);
    return end != string && !*end && isfinite(*value) && *value >= 0;
}

void strings_add_array(Arena *arena, Strings *strings, const char *const *null_terminated) {
    while (*null_terminated) VEC_PUSH(arena, strings, *null_terminated++);
}

void strings_add_all(Arena *arena, Strings *strings, Strings more) {
    FOR_EACH (string, more) VEC_PUSH(arena, strings, string);
}

bool strings_contain(Strings strings, const char *string) {
    FOR_EACH (member, strings)
        if (string_equal(member, string)) return true;
    return false;
}

void strings_add_once(Arena *arena, Strings *strings, const char *string) {
    if (!strings_contain(*strings, string)) VEC_PUSH(arena, strings, string);
}

const char *strings_join(Arena *arena, Strings strings, const char *separator) {
    Text text = {.arena = arena};
    FOR_INDEX (i, strings) text_printf(&text, "%s%s", i ? separator : "", strings.items[i]);
    return text_string(&text);
}

Strings string_split(Arena *arena, const char *string, char separator) {
    Strings pieces = {0};
    while (*string) {
        const char *end = strchrnul(string, separator);
        VEC_PUSH(arena, &pieces, string_copy(arena, string, end - string));
        string = *end ? end + 1 : end;
    }
    return pieces;
}

Strings string_to_words(Arena *arena, const char *string) {
    wordexp_t expansion;
    if (wordexp(string, &expansion, WRDE_NOCMD) != 0)
        fail("cannot split `%s` into words: close each quote, and quote any of |&;<>(){}`", string);
    Strings words = {0};
    for (size_t i = 0; i < expansion.we_wordc; i++)
        VEC_PUSH(arena, &words, arena_printf(arena, "%s", expansion.we_wordv[i]));
    wordfree(&expansion);
    return words;
}

static const char *shell_quote(Arena *arena, const char *word) {
    bool is_plain = *word;
    for (const char *c = word; *c; c++)
        is_plain &= isalnum((unsigned char)*c) || strchr("-_=+./", *c);
    return is_plain ? word : arena_printf(arena, "'%s'", string_replace(arena, word, "'", "'\\''"));
}

const char *strings_to_command(Arena *arena, Strings words) {
    Strings quoted = {0};
    FOR_EACH (word, words) VEC_PUSH(arena, &quoted, shell_quote(arena, word));
    return strings_join(arena, quoted, " ");
}
