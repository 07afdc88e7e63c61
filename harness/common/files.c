#include "common/files.h"
#include "common/process.h"
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LARGEST_FILE_MIB = 256, LONGEST_SAFE_NAME = 60, OPEN_FOLDER_LIMIT = 16 };

const char *path_join(Arena *arena, const char *folder, const char *path) {
    if (path[0] == '/') return path;
    return arena_printf(arena, "%s%s%s", folder, string_ends_with(folder, "/") ? "" : "/", path);
}

const char *path_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *path_stem(Arena *arena, const char *path) {
    const char *name = path_name(path), *dot = strrchr(name, '.');
    return dot ? string_copy(arena, name, dot - name) : name;
}

const char *path_folder(Arena *arena, const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? string_copy(arena, path, MAX(slash - path, 1)) : ".";
}

const char *path_absolute(Arena *arena, const char *path) {
    char resolved[PATH_MAX];
    if (!realpath(path, resolved)) fail("%s: %s", path, strerror(errno));
    return arena_printf(arena, "%s", resolved);
}

const char *path_safe_name(Arena *arena, const char *name) {
    static const char safe[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_";
    Text text = {.arena = arena};
    for (const char *c = name; *c && text.length < LONGEST_SAFE_NAME; c++)
        text_add_char(&text, strchr(safe, *c) ? *c : '_');
    if (!string_equal(text_string(&text), name))
        text_printf(&text, "-%.8s", string_fingerprint(arena, slice_of(name)) + 8);
    return text_string(&text);
}

bool path_is_file(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

bool path_is_folder(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

Slice file_read(Arena *arena, const char *path) {
    FILE *file = fopen(path, "rbe");
    if (!file) fail("cannot read %s: %s", path, strerror(errno));
    Text text = {.arena = arena};
    while (!feof(file)) {
        char chunk[1 << 16];
        size_t length = fread(chunk, 1, sizeof chunk, file);
        if (ferror(file)) fail("cannot read %s: %s", path, strerror(errno));
        text_add_slice(&text, (Slice){chunk, length});
        if (text.length >> 20 >= LARGEST_FILE_MIB)
            fail("%s is larger than the limit of %d MiB", path, LARGEST_FILE_MIB);
    }
    fclose(file);
    return text_slice(&text);
}

Slice file_read_text(Arena *arena, const char *path) {
    static const char byte_order_mark[] = "\uFEFF";
    const char *text = file_read(arena, path).data;
    if (string_starts_with(text, byte_order_mark)) text += strlen(byte_order_mark);
    return slice_of(string_replace(arena, text, "\r\n", "\n"));
}

static _Noreturn void fail_to_write(const char *action, const char *path, int error) {
    const char *cure = error == EACCES || error == EROFS || error == EPERM
                           ? "; choose a place that you may write to"
                       : error == ENOSPC || error == EDQUOT ? "; free some space, and run it again"
                                                            : "";
    fail("cannot %s %s: %s%s", action, path, strerror(error), cure);
}

static void replace_file(Arena *arena, const char *path, Slice content, bool is_durable) {
    folder_make(arena, path_folder(arena, path));
    const char *draft = arena_printf(arena, "%s.%d.part", path, getpid());
    FILE *file = fopen(draft, "wbe");
    if (!file) fail_to_write("write", path, errno);
    bool is_written = fwrite(content.data, 1, content.length, file) == content.length &&
                      fflush(file) == 0 && (!is_durable || fsync(fileno(file)) == 0);
    int error = is_written ? 0 : errno;
    if (fclose(file) == 0 && is_written && rename(draft, path) == 0) return;
    if (!error) error = errno;
    unlink(draft);
    fail_to_write("write", path, error);
}

void file_write(Arena *arena, const char *path, Slice content) {
    replace_file(arena, path, content, false);
}

void file_write_durably(Arena *arena, const char *path, Slice content) {
    replace_file(arena, path, content, true);
}

void file_copy(Arena *arena, const char *from, const char *to) {
    file_write(arena, to, file_read(arena, from));
}

const char *file_fingerprint(Arena *arena, const char *path) {
    int descriptor = path_is_file(path) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (descriptor < 0) return NULL;
    size_t length = lseek(descriptor, 0, SEEK_END);
    void *content = mmap(NULL, length, PROT_READ, MAP_PRIVATE, descriptor, 0);
    close(descriptor);
    if (content == MAP_FAILED) return length ? NULL : string_fingerprint(arena, slice_of(""));
    const char *fingerprint = string_fingerprint(arena, (Slice){content, length});
    munmap(content, length);
    return fingerprint;
}

void folder_make(Arena *arena, const char *path) {
    if (path_is_folder(path)) return;
    const char *parent = path_folder(arena, path);
    if (!string_equal(parent, path)) folder_make(arena, parent);
    if (mkdir(path, 0777) == 0) return;
    int error = errno;
    if (!path_is_folder(path)) fail_to_write("make the folder", path, error);
}

Strings folder_match(Arena *arena, const char *folder, const char *pattern) {
    Text escaped = {.arena = arena};
    for (const char *c = folder; *c; c++)
        text_printf(&escaped, "%s%c", strchr("*?[\\", *c) ? "\\" : "", *c);
    glob_t found = {0};
    glob(path_join(arena, text_string(&escaped), pattern), 0, NULL, &found);
    Strings paths = {0};
    for (size_t i = 0; i < found.gl_pathc; i++)
        VEC_PUSH(arena, &paths, arena_printf(arena, "%s", found.gl_pathv[i]));
    globfree(&found);
    return paths;
}

void folder_list_contents(Text *list, const char *folder, const char *pattern) {
    Strings paths = folder_match(list->arena, folder, pattern);
    FOR_EACH (path, paths) {
        const char *fingerprint = file_fingerprint(list->arena, path);
        if (fingerprint) text_printf(list, "%s %s\n", path_name(path), fingerprint);
    }
}

static int remove_entry(const char *path, const struct stat *status __attribute__((unused)),
                        int kind __attribute__((unused)), struct FTW *at __attribute__((unused))) {
    remove(path);
    return 0;
}

static void remove_scratch(int exit_status __attribute__((unused)), void *path) {
    nftw(path, remove_entry, OPEN_FOLDER_LIMIT, FTW_DEPTH | FTW_PHYS);
}

const char *folder_make_scratch(Arena *arena) {
    process_defer_interrupts();
    const char *chosen = getenv("TMPDIR");
    const char *parent = path_absolute(arena, chosen && *chosen ? chosen : P_tmpdir);
    char *path = (char *)path_join(arena, parent, "oxlab-XXXXXX");
    if (!mkdtemp(path))
        fail("cannot make a folder in %s: %s; set TMPDIR to another place", parent,
             strerror(errno));
    on_exit(remove_scratch, path);
    return path;
}
