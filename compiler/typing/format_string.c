// In `('a, 'b, 'c, 'd, 'e, 'f) format6`, 'a is a chain of arrows with one parameter for each value
// that the conversions take, and ends in 'f. Likewise 'd has one for each reader of `%r`, and ends
// in 'e. 'b is the channel and 'c the result of the printers of `%a` and `%t`.
//
// Format's `@` directives take no values of their own, so only `%` matters here.
#include "typing/format_string.h"
#include "typing/predef.h"

enum { DEEPEST_SUBFORMAT = 100 };

typedef struct {
    Checker *ck;
    Slice text;
    size_t at;
    unsigned depth;
    const char *problem; // The first one.
    size_t problem_at;
} Reader;

// What a format, or one inside it, asks for.
typedef struct {
    Type *channel, *printed;
    Types values, readers;
    bool has_callbacks; // Only these tie a format to its channel.
} Needs;

// What comes between `%` and the letter.
typedef struct {
    bool skipped;   // `_`: Scanf reads the value and drops it.
    unsigned stars; // A width or a precision that is given as an argument.
} Modifiers;

static void fail(Reader *reader, const char *problem) {
    if (!reader->problem) {
        reader->problem = problem;
        reader->problem_at = reader->at;
    }
    reader->at = reader->text.length;
}

static bool accept_any(Reader *reader, const char *set) {
    if (reader->at == reader->text.length) return false;
    char c = reader->text.data[reader->at];
    if (!c || !strchr(set, c)) return false;
    reader->at++;
    return true;
}

static char next(Reader *reader, const char *problem_at_end) {
    if (reader->at < reader->text.length) return reader->text.data[reader->at++];
    fail(reader, problem_at_end);
    return 0;
}

// amount = "*" | {digit}
static void read_amount(Reader *reader, Modifiers *modifiers) {
    if (accept_any(reader, "*"))
        modifiers->stars++;
    else
        while (accept_any(reader, "0123456789")) continue;
}

// modifiers = ["_"] {flag} amount ["." [sign] amount]
static Modifiers read_modifiers(Reader *reader) {
    Modifiers modifiers = {.skipped = accept_any(reader, "_")};
    while (accept_any(reader, "-0+ #")) continue;
    read_amount(reader, &modifiers);
    if (accept_any(reader, ".")) {
        accept_any(reader, "+-");
        read_amount(reader, &modifiers);
    }
    return modifiers;
}

// A "]" that comes first is a member of the set.
static void skip_character_set(Reader *reader) {
    static const char unclosed[] = "this character set has no closing ]";
    accept_any(reader, "^");
    next(reader, unclosed);
    while (!reader->problem && next(reader, unclosed) != ']') continue;
}

// Without an integer conversion after them, `l`, `n` and `L` are Scanf's counters.
static Type *sized_integer(Reader *reader, PredefType which) {
    return predef_type(reader->ck, accept_any(reader, "diuxXo") ? which : PREDEF_INT);
}

// The type of a conversion that takes one value of a predefined type; NULL for any other.
static Type *read_plain_conversion(Reader *reader, char letter) {
    static const struct {
        const char *letters;
        PredefType type;
    } conversions[] = {
        {"diuxXoN", PREDEF_INT}, {"fFeEgGhH", PREDEF_FLOAT}, {"sS[", PREDEF_STRING},
        {"cC", PREDEF_CHAR},     {"bB", PREDEF_BOOL},
    };
    if (letter == 'l') return sized_integer(reader, PREDEF_INT32);
    if (letter == 'L') return sized_integer(reader, PREDEF_INT64);
    if (letter == 'n') return sized_integer(reader, PREDEF_NATIVEINT);
    if (letter == '[') skip_character_set(reader);
    for (size_t i = 0; letter && i < COUNT_OF(conversions); i++)
        if (strchr(conversions[i].letters, letter))
            return predef_type(reader->ck, conversions[i].type);
    return NULL;
}

static Type *fresh(Checker *ck) {
    return type_var(ck, KIND_VALUE);
}

static Type *arrow(Checker *ck, Type *parameter, Type *result) {
    return type_arrow(ck, (Arrow){.parameter = parameter, .result = result});
}

static Type *arrows(Checker *ck, Types parameters, Type *result) {
    for (uint32_t i = parameters.count; i-- > 0;) result = arrow(ck, parameters.items[i], result);
    return result;
}

static Type *format_type(Checker *ck, const Needs *needs) {
    Type *after_readers = fresh(ck), *after_values = fresh(ck);
    Type *parameters[] = {
        arrows(ck, needs->values, after_values),   needs->channel, needs->printed,
        arrows(ck, needs->readers, after_readers), after_readers,  after_values,
    };
    Types arguments = {arena_copy(ck->arena, parameters, sizeof parameters), COUNT_OF(parameters),
                       COUNT_OF(parameters)};
    return type_constructor(ck, predef_path(ck, PREDEF_FORMAT6), arguments);
}

static void read_format(Reader *reader, Needs *needs, char closer);

// `%{ fmt %}` takes a format of the type of `fmt`. `%( fmt %)` then also takes that one's values.
static void read_subformat(Reader *reader, Needs *needs, char opener, bool skipped) {
    Checker *ck = reader->ck;
    bool substitutes = opener == '(';
    Needs inner = {.channel = substitutes ? needs->channel : fresh(ck),
                   .printed = substitutes ? needs->printed : fresh(ck)};
    if (++reader->depth > DEEPEST_SUBFORMAT) fail(reader, "formats are nested too deeply");
    read_format(reader, &inner, substitutes ? ')' : '}');
    reader->depth--;
    if (!inner.has_callbacks) {
        inner.channel = fresh(ck);
        inner.printed = fresh(ck);
    }
    if (!skipped) VEC_PUSH(ck->arena, &needs->values, format_type(ck, &inner));
    if (!substitutes) return;
    needs->has_callbacks |= inner.has_callbacks;
    FOR_EACH (value, inner.values) VEC_PUSH(ck->arena, &needs->values, value);
    FOR_EACH (scanner, inner.readers) VEC_PUSH(ck->arena, &needs->readers, scanner);
}

// `%a` takes a printer and its value, `%t` a printer alone, and `%r` a reader.
static void add_callback(Checker *ck, Needs *needs, char letter, bool skipped) {
    needs->has_callbacks = true;
    Type *value = letter == 't' ? NULL : fresh(ck);
    if (letter == 'r') {
        VEC_PUSH(ck->arena, &needs->readers, arrow(ck, needs->channel, value));
    } else {
        Type *rest = value ? arrow(ck, value, needs->printed) : needs->printed;
        VEC_PUSH(ck->arena, &needs->values, arrow(ck, needs->channel, rest));
    }
    if (value && !skipped) VEC_PUSH(ck->arena, &needs->values, value);
}

static void read_conversion(Reader *reader, Needs *needs, Modifiers modifiers, char letter) {
    Checker *ck = reader->ck;
    Type *plain = read_plain_conversion(reader, letter);
    if (modifiers.stars > 0 && (!plain || modifiers.skipped || strchr("cC[", letter)))
        fail(reader, "this conversion cannot take its width from an argument");
    for (unsigned i = 0; i < modifiers.stars; i++)
        VEC_PUSH(ck->arena, &needs->values, predef_type(ck, PREDEF_INT));
    if (plain) {
        if (!modifiers.skipped) VEC_PUSH(ck->arena, &needs->values, plain);
    } else if (letter == '(' || letter == '{') {
        read_subformat(reader, needs, letter, modifiers.skipped);
    } else if (letter == 'r' || (!modifiers.skipped && (letter == 'a' || letter == 't'))) {
        add_callback(ck, needs, letter, modifiers.skipped);
    } else if (modifiers.skipped || !letter || !strchr("%@!,", letter)) {
        fail(reader, arena_printf(ck->arena, "there is no conversion \"%%%s%c\"",
                                  modifiers.skipped ? "_" : "", letter));
    }
}

// Reads up to `%` and the closer, or to the end if the closer is zero.
static void read_format(Reader *reader, Needs *needs, char closer) {
    while (reader->at < reader->text.length) {
        if (reader->text.data[reader->at++] != '%') continue;
        Modifiers modifiers = read_modifiers(reader);
        char letter = next(reader, "it ends inside a conversion");
        if (closer && letter == closer) return;
        read_conversion(reader, needs, modifiers, letter);
    }
    if (closer) fail(reader, arena_printf(reader->ck->arena, "\"%%%c\" is missing", closer));
}

Type *format_string_type(Checker *ck, Slice format, Span span) {
    Reader reader = {.ck = ck, .text = format};
    Needs needs = {.channel = fresh(ck), .printed = fresh(ck)};
    read_format(&reader, &needs, 0);
    if (!reader.problem) return format_type(ck, &needs);
    diag_error(ck->comp, span, "Invalid format at character %zu: %s", reader.problem_at,
               reader.problem);
    return type_error(ck);
}
