// Sys.signal. A signal only sets a bit; its OCaml handler runs at the next poll.
#include <caml/alloc.h>
#include <caml/callback.h>
#include <caml/fail.h>
#include <caml/memory.h>
#include <errno.h>
#include <signal.h>
#include <stdatomic.h>

#include "prims/system.h"
#include "sched/lock.h"
#include "sched/thread.h"
#include "sched/world.h"

// OCaml numbers these -1, -2 and so on. Any other signal goes by the system's number.
static const int portable_signals[] = {
    SIGABRT, SIGALRM, SIGFPE,  SIGHUP,  SIGILL,  SIGINT,  SIGKILL, SIGPIPE, SIGQUIT, SIGSEGV,
    SIGTERM, SIGUSR1, SIGUSR2, SIGCHLD, SIGCONT, SIGSTOP, SIGTSTP, SIGTTIN, SIGTTOU, SIGVTALRM,
    SIGPROF, SIGBUS,  SIGPOLL, SIGSYS,  SIGTRAP, SIGURG,  SIGXCPU, SIGXFSZ};

enum { PORTABLE_COUNT = sizeof portable_signals / sizeof *portable_signals, LAST_SIGNAL = 64 };

// The constant constructors of Sys.signal_behavior.
enum { SIGNAL_DEFAULT, SIGNAL_IGNORE };

static _Atomic uint64_t arrived; // Bit n - 1 stands for signal n.

// Roots that hold `Signal_handle f`, or 0. They are written under the lock.
static value handlers[LAST_SIGNAL + 1];
static OxrtLock handlers_lock;

static int system_signal(value number) {
    intnat n = Long_val(number);
    return n < 0 && n >= -PORTABLE_COUNT ? portable_signals[-n - 1] : n;
}

static value portable_number(int signal) {
    for (int i = 0; i < PORTABLE_COUNT; i++)
        if (portable_signals[i] == signal) return Val_long(-i - 1);
    return Val_long(signal);
}

static void request_poll(OxrtThread *thread) {
    __atomic_store_n(&thread->stack_limit, UINTPTR_MAX, __ATOMIC_RELAXED);
}

// The signal may have reached an idle thread, so the first thread is asked to poll as well.
static OxrtThread *first_thread;

__attribute__((constructor)) static void note_first_thread(void) {
    first_thread = &oxrt_thread;
}

static void note_arrival(int signal) {
    arrived |= 1ULL << (signal - 1);
    request_poll(&oxrt_thread);
    request_poll(first_thread);
}

// A handler's exception, or 0, while it waits for a place that may raise.
static _Thread_local value postponed;

static void run_handlers(bool may_raise) {
    for (uint64_t waiting; !postponed && (waiting = arrived);) {
        int signal = __builtin_ctzll(waiting) + 1;
        uint64_t bit = 1ULL << (signal - 1);
        if (!(atomic_fetch_and(&arrived, ~bit) & bit)) continue;
        value outcome = caml_callback_exn(Field(handlers[signal], 0), portable_number(signal));
        if (Is_exception_result(outcome)) {
            postponed = Extract_exception(outcome);
            caml_register_global_root(&postponed);
        }
    }
    value exception = postponed;
    if (!exception) return;
    request_poll(&oxrt_thread);
    if (!may_raise) return;
    caml_remove_global_root(&postponed);
    postponed = 0;
    caml_raise(exception);
}

static value replace_handler(int signal, value behavior) {
    oxrt_lock(&handlers_lock);
    value previous = handlers[signal];
    if (Is_block(behavior)) {
        handlers[signal] = behavior;
        if (!previous) caml_register_global_root(&handlers[signal]);
    }
    oxrt_unlock(&handlers_lock);
    return previous;
}

value caml_install_signal_handler(value number, value behavior) {
    int signal = system_signal(number);
    if (signal < 1 || signal > LAST_SIGNAL) caml_invalid_argument("Sys.signal: unavailable signal");
    value previous = replace_handler(signal, behavior);
    oxrt_signal_hook = run_handlers;
    struct sigaction action = {.sa_handler = note_arrival}, old;
    if (Is_long(behavior))
        action.sa_handler = Int_val(behavior) == SIGNAL_IGNORE ? SIG_IGN : SIG_DFL;
    if (sigaction(signal, &action, &old) < 0) oxrt_raise_system_error(errno, NULL);
    run_handlers(true);
    if (old.sa_handler == note_arrival) return previous;
    return Val_long(old.sa_handler == SIG_IGN ? SIGNAL_IGNORE : SIGNAL_DEFAULT);
}
