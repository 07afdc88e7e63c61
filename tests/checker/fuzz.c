// A libFuzzer target for the lexer, the parser and the checker. scripts/fuzz-checker runs it.
// An input is main.ml, and after a form feed, if it has one, main.mli.
#include "service/project.h"
#include "support/diag.h"
#include "syntax/warnings.h"
#include <ctype.h>
#include <errno.h>

// The workspace keeps the library checked, but also every name that it has ever seen.
enum { INPUTS_PER_WORKSPACE = 2000 };

typedef struct {
    Slice implementation, interface;
} Input;

static bool read_input(void *context, Arena *scratch, const char *path, Slice *text) {
    (void)scratch;
    const Input *input = context;
    *text = strcmp(path, "main.ml") == 0    ? input->implementation
            : strcmp(path, "main.mli") == 0 ? input->interface
                                            : (Slice){0};
    errno = ENOENT;
    return text->data != NULL;
}

static Input split(const char *data, size_t size) {
    const char *feed = memchr(data, '\f', size);
    if (!feed) return (Input){.implementation = {data, size}};
    size_t length = (size_t)(feed - data);
    return (Input){{data, length}, {feed + 1, size - length - 1}};
}

static Workspace *current_workspace(void) {
    static Workspace *workspace;
    static uint32_t inputs;
    if (inputs++ % INPUTS_PER_WORKSPACE == 0) {
        if (workspace) workspace_free(workspace);
        workspace = workspace_new();
    }
    return workspace;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) { // NOLINT: libFuzzer's name.
    Input input = split((const char *)data, size);
    Compilation comp = {0};
    ProjectOptions options = {{{read_input, &input}, .library_folder = "runtime/stdlib"},
                              .jobs = 1,
                              .trusts_library = true,
                              .keeps_trees = true};
    VEC_PUSH(&comp.arena, &options.roots, "main.ml");
    Project project = project_check(current_workspace(), &comp, &options);
    Text out = {.arena = &comp.arena};
    if (!comp.error_count) project_print_signatures(&project, &out);
    warnings_filter(&comp, &(WarningSettings){0});
    FOR_EACH (diag, comp.diags) diag_render(&comp, diag, &out);
    arena_free(&comp.arena);
    return 0;
}

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t most); // NOLINT: libFuzzer's name.

static bool is_word_byte(uint8_t byte) {
    return isalnum(byte) || byte == '_' || byte == '\'';
}

// The first word at or after a random place, or else the last byte.
static Slice random_word(const uint8_t *data, size_t size, unsigned *seed) {
    size_t start = (size_t)rand_r(seed) % size;
    while (start + 1 < size && !is_word_byte(data[start])) start++;
    size_t end = start + 1;
    while (is_word_byte(data[start]) && start > 0 && is_word_byte(data[start - 1])) start--;
    while (is_word_byte(data[start]) && end < size && is_word_byte(data[end])) end++;
    return (Slice){(const char *)data + start, end - start};
}

// Changing bytes mostly gives syntax errors and unbound names. Putting one of the input's words in
// the place of another gets to the checker.
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, // NOLINT: libFuzzer's name.
                               unsigned seed) {
    if (!size || seed % 2) return LLVMFuzzerMutate(data, size, most);
    Slice old = random_word(data, size, &seed), new = random_word(data, size, &seed);
    char word[32];
    if (new.length > sizeof word || size - old.length + new.length > most)
        return LLVMFuzzerMutate(data, size, most);
    memcpy(word, new.data, new.length);
    size_t at = (size_t)((const uint8_t *)old.data - data);
    memmove(data + at + new.length, data + at + old.length, size - at - old.length);
    memcpy(data + at, word, new.length);
    return size - old.length + new.length;
}
