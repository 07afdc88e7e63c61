#include "service/load_path.h"
#include "support/text.h"
#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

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
