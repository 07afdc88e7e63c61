#include "service/round.h"
#include "service/check_file.h"

// More threads than this cost a small program more than they gain a large one.
enum { MOST_THREADS = 32 };

// A unit never means itself by its own name, so `list.ml` can build on the library's `List`.
static Place *unless_own(const File *from, Place *place) {
    return place == from->place ? NULL : place;
}

static Place *search_user_folders(Round *round, const File *from, Symbol name) {
    Place *place = unless_own(from, workspace_find(round->workspace, from->place->folder, name));
    if (!place) place = unless_own(from, map_get(&round->given, name));
    FOR_EACH (folder, round->include_folders)
        if (!place) place = unless_own(from, workspace_find(round->workspace, folder, name));
    return place;
}

static Place *search(Round *round, const File *from, Symbol name, bool library_only) {
    Place *place = NULL;
    if (!library_only && !from->place->ident.in_library)
        place = search_user_folders(round, from, name);
    return place ? place : unless_own(from, workspace_find(round->workspace, round->library, name));
}

Place *round_search(Round *round, const File *from, Symbol name, bool library_only) {
    pthread_mutex_lock(&round->lock);
    Place *place = search(round, from, name, library_only);
    pthread_mutex_unlock(&round->lock);
    return place;
}

Place *round_find_again(Round *round, Place *place) {
    pthread_mutex_lock(&round->lock);
    bool is_found = place->round == round->workspace->round;
    pthread_mutex_unlock(&round->lock);
    return is_found ? place : NULL;
}

bool round_has_changed(Round *round, uint32_t source, uint32_t since) {
    pthread_mutex_lock(&round->lock);
    const File *file = (const File *)source_get(&round->workspace->comp, source);
    bool has_changed = file->round != round->workspace->round || file->changed > since;
    pthread_mutex_unlock(&round->lock);
    return has_changed;
}

static bool has_turn(const Round *round) {
    return round->taken < round->queue.count && round->running < round->jobs;
}

static void offer_turn(Round *round) {
    if (has_turn(round)) pthread_cond_signal(&round->work_waits);
}

static void enqueue(Round *round, File *file) {
    if (!file || file->is_queued || file->progress != PROGRESS_NONE) return;
    file->is_queued = true;
    VEC_PUSH(round->arena, &round->queue, file);
    offer_turn(round);
}

void round_suggest(Round *round, const Place *place) {
    pthread_mutex_lock(&round->lock);
    enqueue(round, place->interface);
    enqueue(round, place->implementation);
    pthread_mutex_unlock(&round->lock);
}

void round_suggest_names(Round *round, const File *from) {
    if (round->jobs == 1) return;
    Arena scratch = {0};
    Map seen = {0};
    FOR_EACH (name, from->source.module_names) {
        if (map_get(&seen, name)) continue;
        map_put(&scratch, &seen, name, &seen);
        pthread_mutex_lock(&round->lock);
        const Place *place = search(round, from, name, false);
        if (place) enqueue(round, place_typing_file(place));
        // What only an interface names is not needed at run time.
        if (place && !from->is_interface) enqueue(round, place->implementation);
        pthread_mutex_unlock(&round->lock);
    }
    arena_free(&scratch);
}

// The caller holds the lock, but not meanwhile.
static void start(Round *round, File *file) {
    file->progress = PROGRESS_STARTED;
    pthread_mutex_unlock(&round->lock);
    file_update(round, file);
    pthread_mutex_lock(&round->lock);
    file->progress = PROGRESS_DONE;
    pthread_cond_broadcast(&round->file_done);
}

static void sleep_until_done(Round *round, const File *file) {
    round->running--;
    offer_turn(round);
    while (file->progress != PROGRESS_DONE) pthread_cond_wait(&round->file_done, &round->lock);
    round->running++;
}

static bool leads_to(const File *file, const File *waiter) {
    while (file && file != waiter) file = file->awaited;
    return file != NULL;
}

static void describe_cycle(const File *first, Text *out) {
    const char *name = first->place->ident.name->text;
    for (const File *file = first; file; file = file->awaited)
        text_printf(out, "%s -> ", file->place->ident.name->text);
    text_add(out, name);
}

bool round_await(Round *round, File *waiter, File *file, Text *cycle) {
    pthread_mutex_lock(&round->lock);
    bool is_cyclic = leads_to(file, waiter);
    if (is_cyclic) {
        round->met_cycle = true;
        if (cycle) describe_cycle(file, cycle);
    } else if (file->progress != PROGRESS_DONE) {
        if (waiter) waiter->awaited = file;
        if (file->progress == PROGRESS_NONE)
            start(round, file);
        else
            sleep_until_done(round, file);
        if (waiter) waiter->awaited = NULL;
    }
    pthread_mutex_unlock(&round->lock);
    return !is_cyclic;
}

static void work_ahead(Round *round) {
    pthread_mutex_lock(&round->lock);
    while (!round->is_over) {
        if (!has_turn(round)) {
            pthread_cond_wait(&round->work_waits, &round->lock);
            continue;
        }
        File *file = round->queue.items[round->taken++];
        if (file->progress != PROGRESS_NONE) continue;
        round->running++;
        offer_turn(round);
        start(round, file);
        round->running--;
    }
    pthread_mutex_unlock(&round->lock);
}

typedef struct {
    Round *round;
    pthread_t walker;
    Work *walk;
    void *context;
} Team;

static void take_part(void *argument) {
    const Team *team = argument;
    Round *round = team->round;
    if (!pthread_equal(pthread_self(), team->walker)) {
        work_ahead(round);
        return;
    }
    team->walk(team->context);
    pthread_mutex_lock(&round->lock);
    round->is_over = true;
    pthread_cond_broadcast(&round->work_waits);
    pthread_mutex_unlock(&round->lock);
}

void round_run(Round *round, Work *walk, void *context) {
    round->running = 1;
    uint32_t threads = round->jobs == 1 ? 1 : MIN(2 * round->jobs, MOST_THREADS);
    workers_run(threads, take_part, &(Team){round, pthread_self(), walk, context});
}
