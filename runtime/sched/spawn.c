// Spawned work must advance even if its parent or its siblings spin, so it cannot share the
// fork/join workers. It gets threads of its own, which are kept for reuse.
#include "sched/spawn.h"

#include "base/base.h"
#include "sched/thread.h"
#include "startup.h"

#include <caml/callback.h>
#include <caml/fail.h>
#include <caml/memory.h>
#include <caml/threads.h>
#include <pthread.h>

// Beyond this many at once, work waits its turn.
enum { MAX_SPAWN_THREADS = 128 };

typedef struct Work {
    value closure; // A global root until it starts.
    struct Work *next;
} Work;

// No thread holds the lock while it waits for a collection.
static struct {
    pthread_mutex_t lock;
    pthread_cond_t has_work, has_finished;
    Work *first, **last_link;
    size_t unfinished, thread_count;
} pool = {.lock = PTHREAD_MUTEX_INITIALIZER,
          .has_work = PTHREAD_COND_INITIALIZER,
          .has_finished = PTHREAD_COND_INITIALIZER,
          .last_link = &pool.first};

static Work *new_work(value closure) {
    Work *work = caml_stat_alloc(sizeof *work);
    *work = (Work){closure, NULL};
    caml_register_global_root(&work->closure);
    return work;
}

static value unwrap_work(Work *work) {
    value closure = work->closure;
    caml_remove_global_root(&work->closure);
    caml_stat_free(work);
    return closure;
}

static void run_work(void *work) {
    value result = caml_callback_exn(unwrap_work(work), Val_unit);
    if (Is_exception_result(result)) oxrt_die_of(Extract_exception(result));
}

static Work *await_work(void) {
    caml_enter_blocking_section();
    pthread_mutex_lock(&pool.lock);
    while (!pool.first) pthread_cond_wait(&pool.has_work, &pool.lock);
    Work *work = pool.first;
    pool.first = work->next;
    if (!pool.first) pool.last_link = &pool.first;
    pthread_mutex_unlock(&pool.lock);
    caml_leave_blocking_section();
    return work;
}

static void serve(void *unused) {
    (void)unused;
    for (;;) {
        run_work(await_work());
        pthread_mutex_lock(&pool.lock);
        if (--pool.unfinished == 0) pthread_cond_broadcast(&pool.has_finished);
        pthread_mutex_unlock(&pool.lock);
    }
}

value oxrt_thread_spawn(value closure) {
    Work *work = new_work(closure);
    pthread_mutex_lock(&pool.lock);
    *pool.last_link = work;
    pool.last_link = &work->next;
    if (++pool.unfinished > pool.thread_count && pool.thread_count < MAX_SPAWN_THREADS)
        pool.thread_count += oxrt_thread_start(serve, NULL);
    if (pool.thread_count == 0) caml_fatal_error("cannot start a thread for Toy.spawn");
    pthread_cond_signal(&pool.has_work);
    pthread_mutex_unlock(&pool.lock);
    return Val_unit;
}

void oxrt_spawn_await_all(void) {
    caml_enter_blocking_section();
    pthread_mutex_lock(&pool.lock);
    while (pool.unfinished) pthread_cond_wait(&pool.has_finished, &pool.lock);
    pthread_mutex_unlock(&pool.lock);
    caml_leave_blocking_section();
}

value oxrt_thread_spawn_domain(value closure) {
    Work *work = new_work(closure);
    if (oxrt_thread_start(run_work, work)) return Val_unit;
    unwrap_work(work);
    caml_failwith("failed to allocate domain");
}
