#include "service/load_path.h"
#include "support/diag.h"
#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

// Places in a source are 32-bit offsets.
enum { LARGEST_SOURCE = 1 << 30 };

static bool read_all(int file, Arena *arena, Slice *text) {
    struct stat status;
    if (fstat(file, &status) != 0) return false;
    if (status.st_size > LARGEST_SOURCE) {
        errno = EFBIG;
        return false;
    }
    char *data = arena_alloc(arena, status.st_size + 1);
    *text = (Slice){data, 0};
    while (true) {
        ssize_t count = read(file, data + text->length, status.st_size - text->length);
        if (count <= 0) return count == 0;
        text->length += count;
    }
}

static bool read_from_disk(void *context, Arena *arena, const char *path, Slice *text) {
    (void)context;
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0) return false;
    bool is_read = read_all(file, arena, text);
    int cause = errno;
    close(file);
    errno = cause;
    return is_read;
}

FileReader file_reader_on_disk(void) {
    return (FileReader){.read = read_from_disk};
}

static const char *base_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *load_path_folder_of(Arena *arena, const char *path) {
    return arena_printf(arena, "%.*s", (int)(base_name(path) - path), path);
}

const char *load_path_normalize(Arena *arena, const char *folder) {
    Text normal = {.arena = arena};
    text_add(&normal, folder[0] == '/' ? "/" : "");
    while (*folder) {
        size_t length = strcspn(folder, "/");
        if (length > 1 || (length == 1 && folder[0] != '.'))
            text_printf(&normal, "%.*s/", (int)length, folder);
        folder += length + (folder[length] == '/');
    }
    return text_string(&normal);
}

Symbol load_path_unit_name(Compilation *comp, const char *path) {
    const char *name = base_name(path);
    int length = (int)strcspn(name, ".");
    if (!length) return symbol_of(comp, "");
    return symbol_of(comp, arena_printf(&comp->arena, "%c%.*s", toupper((unsigned char)name[0]),
                                        length - 1, name + 1));
}

Source *load_path_read(Compilation *comp, const LoadPath *load_path, const char *stem,
                       const char *extension, Span span) {
    const char *path = arena_printf(&comp->arena, "%s%s", stem, extension);
    Arena scratch = {0};
    Slice text = {0};
    Source *source = NULL;
    if (load_path->reader.read(load_path->reader.context, &scratch, path, &text))
        source = source_add(comp, path, text);
    else if (errno != ENOENT && errno != ENOTDIR && errno != ENAMETOOLONG)
        diag_error(comp, span, "Cannot read %s: %s", path, strerror(errno));
    arena_free(&scratch);
    return source;
}

UnitFiles load_path_find(Compilation *comp, const LoadPath *load_path, const char *folder,
                         Symbol name, Span span) {
    const int initials[] = {tolower((unsigned char)name->text[0]), name->text[0]};
    uint32_t errors = comp->error_count;
    for (size_t i = 0; i < COUNT_OF(initials); i++) {
        UnitFiles files = {
            arena_printf(&comp->arena, "%s%c%s", folder, initials[i], name->text + 1), NULL, NULL};
        files.interface = load_path_read(comp, load_path, files.stem, ".mli", span);
        if (!files.interface)
            files.implementation = load_path_read(comp, load_path, files.stem, ".ml", span);
        if (files.interface || files.implementation || errors != comp->error_count) return files;
    }
    return (UnitFiles){0};
}
