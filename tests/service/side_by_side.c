// Runs many compilations on two threads, from sources in memory: side_by_side COUNT BUILD_EVERY
//
// A sanitizer looks for races, or for leaks from malloc. Mappings and descriptors are counted here.

#include <fcntl.h>
#include <limits.h>
#include <oxopt.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

static atomic_long mapped_bytes;

// The linker sends the compiler's calls here.
void *__real_mmap64(void *address, size_t size, int protection, int flags, int file, off_t offset);
int __real_munmap(void *address, size_t size);

void *__wrap_mmap64(void *address, size_t size, int protection, int flags, int file, off_t offset) {
    mapped_bytes += (long)size;
    return __real_mmap64(address, size, protection, flags, file, offset);
}

int __wrap_munmap(void *address, size_t size) {
    mapped_bytes -= (long)size;
    return __real_munmap(address, size);
}

typedef struct {
    const char *left; // The text of left.ml.
    const char *message;
} Scenario;

static const Scenario scenarios[] = {
    {"let value = List.length [ Base.number ]", ""},
    {"let value = Base.number + \"\"", "Error: This expression has type string"},
    {"let value = match Base.number with 0 -> 1", "Warning 8"},
    {"let value = Main.total", "cycle: Main -> Left -> Main"},
    {"let value = (", "Syntax error"},
};

typedef struct {
    int count, build_every, number;
    const Scenario *scenario;
    char base[32], program[PATH_MAX];
} Client;

static const char *load(void *context, const char *path, size_t *length) {
    const Client *client = context;
    const char *files[][2] = {
        {"main.ml", "let total = Left.value + Right.value let () = exit total"},
        {"left.ml", client->scenario->left},
        {"right.mli", "val value : int"},
        {"right.ml", "let value = Base.number"},
        {"base.ml", client->base},
    };
    for (size_t i = 0; i < sizeof files / sizeof files[0]; i++) {
        if (strcmp(path, files[i][0]) != 0) continue;
        *length = strlen(files[i][1]);
        return files[i][1];
    }
    return NULL;
}

static void require(bool holds, const char *what) {
    if (holds) return;
    fprintf(stderr, "failed: %s\n", what);
    exit(1);
}

static int exit_status_of(const char *program) {
    int status = 0;
    pid_t child = fork();
    if (child == 0) _exit(execl(program, program, NULL));
    require(waitpid(child, &status, 0) == child, "waiting for the program");
    return WEXITSTATUS(status);
}

static void build(Client *client, OxoptService *service, const char *level) {
    client->scenario = &scenarios[0];
    const char *arguments[] = {"-j2", level, "main.ml", "-o", client->program, NULL};
    const OxoptResult *result = oxopt_run(service, arguments);
    require(result->status == 0, result->messages);
    require(exit_status_of(client->program) == client->number + 1, "the program's answer");
}

static void check(Client *client, OxoptService *service, int turn) {
    client->scenario = &scenarios[turn % (sizeof scenarios / sizeof scenarios[0])];
    const char *wanted = client->scenario->message;
    const OxoptResult *result = oxopt_run(service, (const char *[]){"-j2", "-i", "main.ml", NULL});
    bool is_valid = !*wanted || wanted[0] == 'W';
    require(*wanted ? strstr(result->messages, wanted) != NULL : !*result->messages,
            result->messages);
    require(result->status == (is_valid ? 0 : 2), "the status");
    require(!is_valid || strcmp(result->output, "val total : int\n") == 0, "the signature");
}

// A service lasts for three compilations, so both new and used ones are tried.
static void *serve(void *argument) {
    Client *client = argument;
    OxoptService *service = NULL;
    for (int turn = 0; turn < client->count; turn++) {
        if (turn % 3 == 0) {
            oxopt_free(service);
            service = oxopt_new(load, client);
        }
        client->number = turn % 100;
        snprintf(client->base, sizeof client->base, "let number = %d", client->number);
        if (turn % client->build_every == 0)
            build(client, service, turn / client->build_every % 2 ? "-O0" : "-O3");
        else
            check(client, service, turn);
    }
    oxopt_free(service);
    unlink(client->program);
    return NULL;
}

static int open_descriptors(void) {
    int count = 0;
    for (int file = 0; file < 1024; file++) count += fcntl(file, F_GETFD) != -1;
    return count;
}

int main(int argc, char **argv) {
    require(argc == 3, "usage: side_by_side COUNT BUILD_EVERY");
    int descriptors = open_descriptors();
    pthread_t threads[2];
    Client clients[2];
    for (int i = 0; i < 2; i++) {
        clients[i] = (Client){.count = strtol(argv[1], NULL, 10) / 2,
                              .build_every = strtol(argv[2], NULL, 10)};
        snprintf(clients[i].program, PATH_MAX, "%s.program%d", argv[0], i);
        require(pthread_create(&threads[i], NULL, serve, &clients[i]) == 0, "starting a thread");
    }
    for (int i = 0; i < 2; i++) pthread_join(threads[i], NULL);
    require(mapped_bytes == 0, "all mappings are gone");
    require(open_descriptors() == descriptors, "all descriptors are closed");
    return 0;
}
