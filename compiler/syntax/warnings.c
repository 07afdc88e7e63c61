#include "syntax/warnings.h"
#include <ctype.h>

// The warnings that this compiler gives, with the name and the letter that also select each. Other
// numbers, names and letters are accepted, so that options written for OCaml keep working.
static const struct {
    int number;
    const char *name;
    char letter;
} known[] = {
    {5, "ignored-partial-application", 'f'},
    {8, "partial-match", 'p'},
    {10, "non-unit-statement", 's'},
    {11, "redundant-case", 'u'},
    {47, "attribute-payload", 0},
    {53, "misplaced-attribute", 0},
};

typedef struct {
    WarningSettings *settings;
    bool about_errors;
    char sign; // "+" enables, "-" disables, and "@" also makes fatal.
} Change;

static void change_warning(Change change, unsigned long number) {
    bool on = change.sign != '-';
    if (change.about_errors || change.sign == '@') change.settings->fatal[number] = on;
    if (!change.about_errors || change.sign == '@') change.settings->hidden[number] = !on;
}

static void change_range(Change change, unsigned long first, unsigned long last) {
    for (unsigned long number = first; number <= last && number < WARNING_COUNT; number++)
        change_warning(change, number);
}

// range = number [".." number]
static const char *read_range(Change change, const char *at) {
    char *end;
    unsigned long first = strtoul(at, &end, 10), last = first;
    if (strncmp(end, "..", 2) == 0 && isdigit((uint8_t)end[2])) last = strtoul(end + 2, &end, 10);
    change_range(change, first, last);
    return end;
}

static void change_letter(Change change, char letter) {
    if (letter == 'a') change_range(change, 1, WARNING_COUNT);
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (known[i].letter == letter) change_warning(change, known[i].number);
}

// A name is two or more lowercase letters, and then more letters or hyphens.
static size_t name_length(const char *at) {
    bool is_name = islower((uint8_t)at[0]) && islower((uint8_t)at[1]);
    return is_name ? strspn(at, "abcdefghijklmnopqrstuvwxyz-") : 0;
}

static void change_name(Change change, Slice name) {
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (slice_equal(name, slice_of(known[i].name))) change_warning(change, known[i].number);
}

// item = sign (range | name | letter) | letter, where a lone capital enables
// Returns the item's end, or NULL if it is malformed.
static const char *read_item(Change change, const char *at) {
    if (strchr("+-@", *at)) change.sign = *at++;
    if (change.sign && isdigit((uint8_t)*at)) return read_range(change, at);
    if (!isalpha((uint8_t)*at)) return NULL;
    size_t length = change.sign ? name_length(at) : 0;
    if (length > 0) {
        change_name(change, (Slice){at, length});
        return at + length;
    }
    if (!change.sign) change.sign = isupper((uint8_t)*at) ? '+' : '-';
    change_letter(change, (char)tolower((uint8_t)*at));
    return at + 1;
}

bool warnings_configure(WarningSettings *settings, const char *specification, bool about_errors) {
    const char *at = specification;
    while (at && *(at += strspn(at, " ,")))
        at = read_item((Change){.settings = settings, .about_errors = about_errors}, at);
    return at != NULL;
}

// The parser records a scope when it ends, so the outer ones come later.
static WarningSettings settings_at(const Compilation *comp, WarningSettings settings, Span span) {
    if (!span.source) return settings;
    const Source *source = comp->sources.items[span.source - 1];
    for (uint32_t i = source->warning_scopes.count; i-- > 0;) {
        WarningScope scope = source->warning_scopes.items[i];
        if (scope.start <= span.start && span.start < scope.end)
            warnings_configure(&settings, scope.specification, scope.about_errors);
    }
    return settings;
}

void warnings_filter(Compilation *comp, const WarningSettings *settings) {
    __typeof__(comp->diags) recorded = comp->diags;
    comp->diags = (__typeof__(comp->diags)){0};
    FOR_EACH (diag, recorded) {
        WarningSettings local = settings_at(comp, *settings, diag->span);
        if (diag->warning && local.hidden[diag->warning]) continue;
        VEC_PUSH(&comp->arena, &comp->diags, diag);
        if (diag->warning && local.fatal[diag->warning])
            diag_error(comp, (Span){0}, "Warning %d [%s] is set to be an error", diag->warning,
                       diag->warning_name);
    }
}
