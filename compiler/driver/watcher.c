// Folders are watched, not files: editors save by replacing a file, and a new one can change what
// a name means.
#include "driver/watcher.h"
#include <errno.h>
#include <limits.h>
#include <poll.h>
#include <stdalign.h>
#include <sys/inotify.h>
#include <unistd.h>

enum {
    SAVED = IN_CLOSE_WRITE | IN_MOVED_TO,
    // These are often the first step of a save, so the rest is given a moment to follow.
    DISTURBED = IN_CREATE | IN_DELETE | IN_MOVED_FROM | IN_ATTRIB | IN_DELETE_SELF | IN_MOVE_SELF,
    MOMENT_MILLISECONDS = 50,
};

// For a folder that is missing, it watches where that would appear.
static void watch_folder_of(Watcher *watcher, const char *path) {
    const char *folder = load_path_folder_of(&watcher->arena, path);
    if (map_get_bytes(&watcher->folders, slice_of(folder))) return;
    map_put_bytes(&watcher->arena, &watcher->folders, slice_of(folder), watcher);
    if (inotify_add_watch(watcher->events, *folder ? folder : ".", SAVED | DISTURBED) >= 0) return;
    if (*folder && (errno == ENOENT || errno == ENOTDIR || errno == EACCES))
        watch_folder_of(watcher,
                        arena_printf(&watcher->arena, "%.*s", (int)strlen(folder) - 1, folder));
    else if (!watcher->error)
        watcher->error = errno;
}

static void watch_link_target(Watcher *watcher, const char *path) {
    char target[PATH_MAX];
    if (readlink(path, target, sizeof target) > 0 && realpath(path, target))
        watch_folder_of(watcher, target);
}

static void watch_c_files(Watcher *watcher) {
    FOR_EACH (path, watcher->options->c_files) {
        watch_folder_of(watcher, path);
        watch_link_target(watcher, path);
    }
}

void watcher_start(Watcher *watcher, const Options *options) {
    *watcher = (Watcher){inotify_init1(IN_CLOEXEC), .options = options};
    if (watcher->events < 0) watcher->error = errno;
    watch_c_files(watcher);
}

static bool watch_and_read(void *context, Arena *scratch, const char *path, Slice *text) {
    FileReader disk = file_reader_on_disk();
    watch_folder_of(context, path);
    if (!disk.read(disk.context, scratch, path, text)) return false;
    watch_link_target(context, path);
    return true;
}

FileReader watcher_reader(Watcher *watcher) {
    return (FileReader){watch_and_read, watcher};
}

static bool matters(const Watcher *watcher, const struct inotify_event *event) {
    if (!event->len || (event->mask & IN_ISDIR) || options_names_source(event->name)) return true;
    FOR_EACH (path, watcher->options->c_files)
        if (strcmp(basename(path), event->name) == 0) return true;
    return false;
}

// Reads the waiting events, and returns how long to wait for more.
static int take_events(Watcher *watcher, int timeout) {
    alignas(struct inotify_event) char buffer[64 << 10];
    ssize_t size = read(watcher->events, buffer, sizeof buffer);
    if (size < 0 && errno != EINTR) watcher->error = errno;
    for (ssize_t at = 0; at < size;) {
        const struct inotify_event *event = (const struct inotify_event *)(buffer + at);
        if (matters(watcher, event)) timeout = event->mask & SAVED ? 0 : MOMENT_MILLISECONDS;
        at += (ssize_t)sizeof *event + event->len;
    }
    return timeout;
}

int watcher_wait(Watcher *watcher) {
    struct pollfd events = {watcher->events, POLLIN, 0};
    for (int timeout = -1; !watcher->error && poll(&events, 1, timeout) != 0;)
        timeout = take_events(watcher, timeout);
    arena_free(&watcher->arena);
    watcher->folders = (Map){0};
    watch_c_files(watcher);
    return watcher->error;
}
