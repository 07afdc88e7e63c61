// What oxopt.h declares.

#include "driver/build.h"

struct OxoptService {
    OxoptLoadPath *load_path;
    void *context;
    Builder builder;
    Arena arena; // Of the latest run.
    OxoptResult result;
};

static bool ask_load_path(void *context, Arena *scratch, const char *path, Slice *text) {
    (void)scratch;
    const OxoptService *service = context;
    text->data = service->load_path(service->context, path, &text->length);
    return text->data != NULL;
}

OxoptService *oxopt_new(OxoptLoadPath *load_path, void *context) {
    OxoptService *service = calloc(1, sizeof *service);
    if (!service) return NULL;
    FileReader reader = load_path ? (FileReader){ask_load_path, service} : file_reader_on_disk();
    *service = (OxoptService){load_path, context, .builder = {reader, .is_reused = true}};
    return service;
}

const OxoptResult *oxopt_run(OxoptService *service, const char *const *arguments) {
    arena_free(&service->arena);
    Options options;
    const char *problem = options_parse(&service->arena, arguments, &options);
    if (!problem && options.watches) problem = "--watch is the command's. Call oxopt_run again.";
    service->result = problem ? result_of_bad_usage(&service->arena, problem)
                              : builder_run(&service->builder, &options, &service->arena);
    return &service->result;
}

void oxopt_free(OxoptService *service) {
    if (!service) return;
    builder_free(&service->builder);
    arena_free(&service->arena);
    free(service);
}
