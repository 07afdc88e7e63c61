#include "installation.h"
#include "common/files.h"

// share/oxlab has the shape of the source tree, and a build folder has a link to that tree.
Installation installation_find(Arena *arena) {
    const char *here = path_folder(arena, path_absolute(arena, "/proc/self/exe"));
    const char *above = path_folder(arena, here);
    const char *link = path_join(arena, here, "source-tree");
    bool is_build = path_is_folder(link);
    const char *data =
        is_build ? path_absolute(arena, link) : path_join(arena, above, "share/oxlab");
    return (Installation){
        .oxopt = path_join(arena, above, is_build ? "compiler/driver/oxopt" : "bin/oxopt"),
        .shim = path_join(arena, is_build ? here : data, "liboxlab_shim.a"),
        .bundled = path_join(arena, data, "benchmarks"),
        .suite = path_join(arena, data, "benchmarks/speed"),
        .supplied = path_join(arena, data, "harness/ocaml"),
        .assets = path_join(arena, data, "reports/assets"),
    };
}
