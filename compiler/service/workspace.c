#include "service/round.h"
#include "typing/predef.h"
#include <ctype.h>
#include <errno.h>

Workspace *workspace_new(void) {
    Workspace *workspace = calloc(1, sizeof *workspace);
    if (!workspace) abort_for_lack_of_memory();
    ModuleState modules = {0};
    Checker ck = {&workspace->comp, &workspace->arena, .modules = &modules};
    predef_create(&ck, NULL);
    workspace->predef = ck.predef;
    return workspace;
}

void result_free_checker(File *file) {
    Result *result = &file->result;
    arena_free(&result->comp.arena);
    result->comp = (Compilation){0};
    result->checker = NULL;
    result->type = NULL;
    result->module = NULL;
    source_clear_notes(&file->source);
}

void result_free(File *file) {
    result_free_checker(file);
    arena_free(&file->result.arena);
    file->result = (Result){0};
}

static void set_text(File *file, Slice text) {
    arena_free(&file->text);
    source_set_text(&file->source, &file->text, text);
}

// A sweep leaves the record, which other files' results may point to.
void workspace_sweep(Workspace *workspace) {
    FOR_EACH (file, workspace->files) {
        if (file->round == workspace->round && file->error != ENOENT) continue;
        result_free(file);
        if (file->source.text.length) set_text(file, slice_of(""));
    }
}

// Later phases still read a source's directives and warning scopes.
void workspace_drop_trees(Workspace *workspace) {
    FOR_EACH (file, workspace->files)
        if (!file->source.directives.count && !file->source.warning_scopes.count)
            result_free_checker(file);
}

void workspace_free(Workspace *workspace) {
    FOR_EACH (file, workspace->files) {
        result_free(file);
        arena_free(&file->text);
    }
    arena_pool_free(&workspace->pool);
    arena_free(&workspace->arena);
    arena_free(&workspace->comp.arena);
    free(workspace);
}

Folder *workspace_folder(Workspace *workspace, const char *path) {
    path = load_path_normalize(workspace->current->arena, path);
    Folder *folder = map_get_bytes(&workspace->folders, slice_of(path));
    if (folder) return folder;
    folder = NEW(&workspace->arena, Folder);
    folder->path = arena_printf(&workspace->arena, "%s", path);
    map_put_bytes(&workspace->arena, &workspace->folders, slice_of(folder->path), folder);
    return folder;
}

static Place *place_in(Workspace *workspace, Folder *folder, Symbol name) {
    Place *place = map_get(&folder->places, name);
    if (place) return place;
    place = NEW(&workspace->arena, Place);
    place->ident =
        (Ident){name, .is_global = true, .in_library = folder == workspace->current->library};
    place->folder = folder;
    map_put(&workspace->arena, &folder->places, name, place);
    return place;
}

static File *file_at(Workspace *workspace, Place *place, const char *stem, bool is_interface) {
    const char *path =
        arena_printf(workspace->current->arena, "%s.ml%s", stem, is_interface ? "i" : "");
    File *file = map_get_bytes(&workspace->files_by_path, slice_of(path));
    if (file) return file;
    file = NEW(&workspace->arena, File);
    path = arena_printf(&workspace->arena, "%s", path);
    *file =
        (File){.source.path = path, .place = place, .is_interface = is_interface, .error = ENOENT};
    map_put_bytes(&workspace->arena, &workspace->files_by_path, slice_of(path), file);
    VEC_PUSH(&workspace->arena, &workspace->files, file);
    return file;
}

static int read_text(Workspace *workspace, const File *file, Arena *scratch, Slice *text) {
    FileReader reader = file->place->ident.in_library
                            ? file_reader_on_disk()
                            : workspace->current->options->load_path.reader;
    errno = ENOENT;
    if (reader.read(reader.context, scratch, file->source.path, text))
        return text->length > LARGEST_SOURCE ? EFBIG : 0;
    return !errno || errno == ENOTDIR || errno == ENAMETOOLONG ? ENOENT : errno;
}

// Reads the file, once in each round. Returns NULL if there is none.
static File *refresh(Workspace *workspace, File *file) {
    if (file->round != workspace->round) {
        Arena scratch = {0};
        Slice text = {0};
        int error = read_text(workspace, file, &scratch, &text);
        if (error) text = slice_of("");
        if (error != file->error || !slice_equal(text, file->source.text)) {
            if (!file->source.id) source_register(&workspace->comp, &file->source);
            set_text(file, text);
            file->changed = workspace->round;
        }
        arena_free(&scratch);
        file->error = error;
        file->round = workspace->round;
        file->progress = PROGRESS_NONE;
        file->is_queued = file->is_reported = false;
    }
    return file->error == ENOENT ? NULL : file;
}

static bool settle(Workspace *workspace, Place *place, File *const *files, bool may_trust) {
    place->round = workspace->round;
    place->ordering = PROGRESS_NONE;
    place->interface = refresh(workspace, files[true]);
    bool is_trusted = may_trust && place->ident.in_library;
    place->implementation =
        is_trusted && place->interface ? NULL : refresh(workspace, files[false]);
    return place_typing_file(place);
}

static void list_files(Workspace *workspace, Place *place, const char *stem, File **files) {
    files[false] = file_at(workspace, place, stem, false);
    files[true] = file_at(workspace, place, stem, true);
}

static bool try_initial(Workspace *workspace, Place *place, bool is_upper) {
    const char *name = place->ident.name->text;
    if (!place->candidates[is_upper][0]) {
        int initial = is_upper ? name[0] : tolower((unsigned char)name[0]);
        list_files(workspace, place,
                   arena_printf(workspace->current->arena, "%s%c%s", place->folder->path, initial,
                                name + 1),
                   place->candidates[is_upper]);
    }
    return settle(workspace, place, place->candidates[is_upper],
                  workspace->current->options->trusts_library);
}

Place *workspace_find(Workspace *workspace, Folder *folder, Symbol name) {
    Place *place = place_in(workspace, folder, name);
    if (place->round != workspace->round && !try_initial(workspace, place, false))
        try_initial(workspace, place, true);
    return place_typing_file(place) ? place : NULL;
}

Place *workspace_find_file(Workspace *workspace, const char *path) {
    Compilation *comp = workspace->current->comp;
    Folder *folder = workspace_folder(workspace, load_path_folder_of(&comp->arena, path));
    Place *place = place_in(workspace, folder, load_path_unit_name(comp, path));
    const char *ending = strrchr(path, '.');
    File *files[2];
    list_files(workspace, place, arena_printf(&comp->arena, "%.*s", (int)(ending - path), path),
               files);
    if (!refresh(workspace, files[strcmp(ending, ".mli") == 0])) return NULL;
    if (place->round != workspace->round) settle(workspace, place, files, false);
    return place;
}
