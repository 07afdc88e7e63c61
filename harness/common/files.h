// Paths and whole files. A function that cannot do its job calls fail().
#pragma once

#include "common/strings.h"

// An absolute `path` is returned as it is.
const char *path_join(Arena *arena, const char *folder, const char *path);
const char *path_name(const char *path);
const char *path_stem(Arena *arena, const char *path);
const char *path_folder(Arena *arena, const char *path);
const char *path_absolute(Arena *arena, const char *path);

// A file name made of ASCII letters, digits, `-` and `_`, which differs for different names.
const char *path_safe_name(Arena *arena, const char *name);

bool path_is_file(const char *path);
bool path_is_folder(const char *path);

// The bytes are followed by a zero. A file over 256 MiB is refused.
Slice file_read(Arena *arena, const char *path);

// The same, without a byte-order mark or the carriage returns of CRLF line ends.
Slice file_read_text(Arena *arena, const char *path);

// Makes the folders on the way. Whatever happens, the file holds its old content or its new.
void file_write(Arena *arena, const char *path, Slice content);

// The same, and it waits for the disk, so that not even a power cut can empty the file.
void file_write_durably(Arena *arena, const char *path, Slice content);

void file_copy(Arena *arena, const char *from, const char *to);

// The fingerprint of its content, of any size, or NULL if it is not a file that can be read.
const char *file_fingerprint(Arena *arena, const char *path);

void folder_make(Arena *arena, const char *path);

// The paths in `folder` that match a shell pattern, in order.
Strings folder_match(Arena *arena, const char *folder, const char *pattern);

// Adds a line with the name and fingerprint of each file that matches.
void folder_list_contents(Text *list, const char *folder, const char *pattern);

// A new temporary folder, which is removed when the process exits. So it defers interrupts.
const char *folder_make_scratch(Arena *arena);
