// Where the sources of compilation units are found.
#pragma once

#include "support/symbol.h"

// Checking takes some hundred times the size of a source in memory.
enum { LARGEST_SOURCE = 64 << 20 };

// Gives the contents of a file, which may be in `scratch`, and must last until the next call.
// Returns false, with `errno` set, if it cannot; ENOENT means that there is no such file.
typedef struct {
    bool (*read)(void *context, Arena *scratch, const char *path, Slice *text);
    void *context;
} FileReader;

FileReader file_reader_on_disk(void);

typedef struct {
    FileReader reader; // For all but the library, which is on the disk.
    VEC(const char *) include_folders;
    const char *library_folder;
} LoadPath;

// The folder of a file with its final slash, or "" if the path names none.
const char *load_path_folder_of(Arena *arena, const char *path);
// A path for the same folder that ends in a slash, and is the same for its usual spellings.
const char *load_path_normalize(Arena *arena, const char *folder);
// The name of the unit in a file: `Pi_day` for "src/pi_day.ml".
Symbol load_path_unit_name(Compilation *comp, const char *path);
