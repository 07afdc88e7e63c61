#include "common/process.h"
#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum {
    STREAM_COUNT = 2, // Standard output, then standard error.
    MOST_OUTPUT_MIB = 64,
    MOST_QUOTED_BYTES = 2000,
    EXIT_CANNOT_EXECUTE = 127,
    EXIT_BY_SIGNAL = 128,
    LONGEST_WAIT_SECONDS = 60,
    QUESTION_TIMEOUT_SECONDS = 60,
};

// A free slot has no process.
typedef struct {
    Process *process;
    pid_t pid;
    double deadline;
    int pipes[STREAM_COUNT];
    Text streams[STREAM_COUNT];
} Slot;

typedef struct {
    Slot *slots;
    unsigned slot_count;
    struct pollfd *watched;
    int signals;
} Pool;

double clock_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static bool is_ignored(int signal) {
    struct sigaction action;
    return sigaction(signal, NULL, &action) == 0 && action.sa_handler == SIG_IGN;
}

static sigset_t watched_signals(void) {
    sigset_t signals;
    sigemptyset(&signals);
    const int members[] = {SIGCHLD, SIGINT, SIGTERM};
    for (size_t i = 0; i < COUNT_OF(members); i++) sigaddset(&signals, members[i]);
    // A blocked signal is kept even if it is to be ignored, as under nohup.
    if (!is_ignored(SIGHUP)) sigaddset(&signals, SIGHUP);
    if (!is_ignored(SIGPIPE)) sigaddset(&signals, SIGPIPE);
    return signals;
}

void process_defer_interrupts(void) {
    sigset_t signals = watched_signals();
    sigprocmask(SIG_BLOCK, &signals, NULL);
}

static void open_pipe(int ends[2]) {
    if (pipe2(ends, O_CLOEXEC) != 0) fail("cannot make a pipe: %s", strerror(errno));
}

static void enter_environment(const Process *process) {
    if (process->has_bare_environment) {
        const char *path = getenv("PATH");
        clearenv();
        if (path) setenv("PATH", path, true);
    }
    FOR_EACH (setting, process->environment) putenv((char *)setting);
}

// Runs in the child. The lab lets it go on by closing the gate's other end.
static _Noreturn void execute(Arena *arena, const Process *process, const int outputs[], int gate) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    sigset_t signals = watched_signals();
    sigprocmask(SIG_UNBLOCK, &signals, NULL);
    int nothing = open("/dev/null", O_RDONLY | O_CLOEXEC);
    if (nothing >= 0) dup2(nothing, STDIN_FILENO);
    dup2(outputs[0], STDOUT_FILENO);
    dup2(outputs[1], STDERR_FILENO);
    enter_environment(process);
    char **words = NEW_ARRAY(arena, char *, process->command.count + 1);
    memcpy(words, process->command.items, process->command.count * sizeof *words);
    if (read(gate, &(char){0}, 1) == 0 && (!process->folder || chdir(process->folder) == 0))
        execvp(words[0], words);
    dprintf(STDERR_FILENO, "cannot run %s: %s\n", words[0], strerror(errno));
    _exit(EXIT_CANNOT_EXECUTE);
}

static void start(Arena *arena, Slot *slot, Process *process) {
    int output[2], errors[2], gate[2];
    open_pipe(output);
    open_pipe(errors);
    open_pipe(gate);
    pid_t pid = fork();
    if (pid < 0) fail("cannot start a process: %s", strerror(errno));
    if (pid == 0) {
        close(gate[1]);
        execute(arena, process, (int[]){output[1], errors[1]}, gate[0]);
    }
    setpgid(pid, pid);
    if (process->before_start) process->before_start(pid, process->context);
    const int childs_ends[] = {output[1], errors[1], gate[0], gate[1]};
    for (size_t i = 0; i < COUNT_OF(childs_ends); i++) close(childs_ends[i]);
    double timeout = process->timeout_seconds > 0 ? process->timeout_seconds : INFINITY;
    *slot = (Slot){process,
                   pid,
                   clock_seconds() + timeout,
                   {output[0], errors[0]},
                   {{.arena = arena}, {.arena = arena}}};
    for (int i = 0; i < STREAM_COUNT; i++) fcntl(slot->pipes[i], F_SETFL, O_NONBLOCK);
}

static bool is_flooded(const Slot *slot) {
    return (slot->streams[0].length + slot->streams[1].length) >> 20 >= MOST_OUTPUT_MIB;
}

static void close_pipe(Slot *slot, int stream) {
    if (slot->pipes[stream] >= 0) close(slot->pipes[stream]);
    slot->pipes[stream] = -1;
}

static void drain(Slot *slot) {
    for (int i = 0; i < STREAM_COUNT; i++)
        while (slot->pipes[i] >= 0 && !is_flooded(slot)) {
            char chunk[1 << 16];
            ssize_t length = read(slot->pipes[i], chunk, sizeof chunk);
            if (length < 0) break;
            if (length == 0) close_pipe(slot, i);
            text_add_slice(&slot->streams[i], (Slice){chunk, length});
        }
}

// The child is left unreaped, so that its number cannot pass to another group before the kill.
static bool has_ended(const Slot *slot) {
    siginfo_t info = {0};
    return waitid(P_PID, slot->pid, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid != 0;
}

static void finish(Slot *slot) {
    bool ended_by_itself = has_ended(slot);
    int status = 0;
    kill(-slot->pid, SIGKILL);
    waitpid(slot->pid, &status, 0);
    drain(slot);
    for (int i = 0; i < STREAM_COUNT; i++) close_pipe(slot, i);
    Process *process = slot->process;
    process->end = is_flooded(slot)      ? PROCESS_FLOODED
                   : !ended_by_itself    ? PROCESS_TIMED_OUT
                   : WIFSIGNALED(status) ? PROCESS_SIGNALLED
                                         : PROCESS_EXITED;
    process->code = WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status);
    process->output = text_slice(&slot->streams[0]);
    process->errors = text_slice(&slot->streams[1]);
    slot->process = NULL;
}

static void exit_if_interrupted(const Pool *pool) {
    struct signalfd_siginfo signal;
    while (read(pool->signals, &signal, sizeof signal) == sizeof signal) {
        if (signal.ssi_signo == SIGCHLD) continue;
        for (unsigned i = 0; i < pool->slot_count; i++)
            if (pool->slots[i].process) finish(&pool->slots[i]);
        fputs("\noxlab: interrupted\n", stderr);
        exit(EXIT_BY_SIGNAL + (int)signal.ssi_signo);
    }
}

static void wait_for_news(const Pool *pool) {
    nfds_t count = 0;
    double wait = LONGEST_WAIT_SECONDS;
    pool->watched[count++] = (struct pollfd){.fd = pool->signals, .events = POLLIN};
    for (const Slot *slot = pool->slots; slot < pool->slots + pool->slot_count; slot++) {
        if (!slot->process) continue;
        wait = fmin(wait, fmax(slot->deadline - clock_seconds(), 0));
        for (int i = 0; i < STREAM_COUNT; i++)
            pool->watched[count++] = (struct pollfd){.fd = slot->pipes[i], .events = POLLIN};
    }
    poll(pool->watched, count, (int)ceil(wait * 1000));
    exit_if_interrupted(pool);
}

// Returns how many processes it found finished.
static unsigned tend_slots(const Pool *pool) {
    unsigned finished = 0;
    for (Slot *slot = pool->slots; slot < pool->slots + pool->slot_count; slot++) {
        if (!slot->process) continue;
        drain(slot);
        if (has_ended(slot) || is_flooded(slot) || clock_seconds() >= slot->deadline) {
            finish(slot);
            finished++;
        }
    }
    return finished;
}

void process_run_all(Arena *arena, Processes processes, unsigned at_once) {
    process_defer_interrupts();
    sigset_t signals = watched_signals();
    Pool pool = {NEW_ARRAY(arena, Slot, at_once), at_once,
                 NEW_ARRAY(arena, struct pollfd, 1 + STREAM_COUNT * at_once),
                 signalfd(-1, &signals, SFD_CLOEXEC | SFD_NONBLOCK)};
    if (pool.signals < 0) fail("cannot watch for signals: %s", strerror(errno));
    for (unsigned started = 0, finished = 0; finished < processes.count;) {
        for (unsigned i = 0; i < at_once && started < processes.count; i++)
            if (!pool.slots[i].process) start(arena, &pool.slots[i], processes.items[started++]);
        wait_for_news(&pool);
        finished += tend_slots(&pool);
    }
    close(pool.signals);
}

bool process_run(Arena *arena, Process *process) {
    process_run_all(arena, (Processes){.items = &process, .count = 1}, 1);
    return process_succeeded(process);
}

bool process_succeeded(const Process *process) {
    return process->end == PROCESS_EXITED && process->code == 0;
}

static const char *describe_end(Arena *arena, const Process *process) {
    switch (process->end) {
    case PROCESS_EXITED: return arena_printf(arena, "exit status %d", process->code);
    case PROCESS_SIGNALLED: return arena_printf(arena, "killed: %s", strsignal(process->code));
    case PROCESS_TIMED_OUT:
        return arena_printf(arena, "still running after %g s", process->timeout_seconds);
    case PROCESS_FLOODED: return arena_printf(arena, "printed over %d MiB", MOST_OUTPUT_MIB);
    }
    UNREACHABLE();
}

const char *process_describe_failure(Arena *arena, const Process *process) {
    const char *both = arena_printf(arena, "%s\n%.*s", describe_end(arena, process),
                                    MOST_QUOTED_BYTES, process->errors.data);
    return string_printable(arena, string_trim(arena, both));
}

const char *process_ask(Arena *arena, const char *const *null_terminated_command) {
    Process process = {.timeout_seconds = QUESTION_TIMEOUT_SECONDS};
    strings_add_array(arena, &process.command, null_terminated_command);
    return process_run(arena, &process) ? string_trim(arena, process.output.data) : NULL;
}
