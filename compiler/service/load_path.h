// Where the sources of compilation units are found.
#pragma once

#include "support/source.h"
#include "support/symbol.h"

// Gives the contents of a file, from the disk or from anywhere else. Returns false, with `errno`
// set, if it cannot; ENOENT means that there is no such file.
typedef struct {
    bool (*read)(void *context, Arena *arena, const char *path, Slice *text);
    void *context;
} FileReader;

FileReader file_reader_on_disk(void);

typedef struct {
    FileReader reader;
    VEC(const char *) include_folders;
    const char *library_folder;
} LoadPath;

// The files of a unit, as far as they have been read.
typedef struct {
    const char *stem; // Their path without an extension.
    Source *interface, *implementation;
} UnitFiles;

// The folder of a file with its final slash, or "" if the path names none.
const char *load_path_folder_of(Arena *arena, const char *path);
// A path for the same folder that ends in a slash, and is the same for its usual spellings.
const char *load_path_normalize(Arena *arena, const char *folder);
// The name of the unit in a file: `Pi_day` for "src/pi_day.ml".
Symbol load_path_unit_name(Compilation *comp, const char *path);

// NULL if there is no such file. One that exists but cannot be read is also reported, at `span`.
Source *load_path_read(Compilation *comp, const LoadPath *load_path, const char *stem,
                       const char *extension, Span span);
// Reads the interface of the unit `name` in `folder`, or else its implementation; their names may
// start with either case. `stem` is NULL if neither exists.
UnitFiles load_path_find(Compilation *comp, const LoadPath *load_path, const char *folder,
                         Symbol name, Span span);
