#include "call_stack.h"

#include "base/settings.h"
#include "entry.h"
#include "frames.h"
#include "sched/thread.h"

#include <backtrace.h>
#include <ctype.h>
#include <pthread.h>
#include <string.h>

struct Backtrace {
    Words entries;
    FrameTable *frames;
    value constructor_id;   // The exception's. Unlike the exception, it needs no root.
    uintptr_t next_handler; // The one in force where the exception was caught, or 0 for any.
};

extern const uintptr_t oxrt_traces_raises;

static struct backtrace_state *executable;
static pthread_once_t executable_once = PTHREAD_ONCE_INIT;

// A missing table only leaves a place unknown.
static void ignore_error(void *place, const char *message, int code) {
    (void)place, (void)message, (void)code;
}

static void open_executable(void) {
    executable = backtrace_create_state(NULL, true, ignore_error, NULL);
}

// An OCaml function's symbol starts with its module's name and a dot.
static void take_symbol(void *place, uintptr_t address, const char *symbol, uintptr_t start,
                        uintptr_t size) {
    (void)address;
    if (symbol && isupper((uint8_t)*symbol) && strchr(symbol, '.'))
        *(SourcePlace *)place = (SourcePlace){.symbol = symbol, .start = start, .bytes = size};
}

static int take_line(void *message, uintptr_t address, const char *file, int line,
                     const char *function) {
    (void)address, (void)function;
    SourcePlace *place = message;
    if (!file || !line) return 1;
    while (strncmp(file, "./", 2) == 0) file += 2;
    place->file = file;
    place->line = line;
    return 1;
}

static SourcePlace function_at(uintptr_t address) {
    SourcePlace place = {0};
    pthread_once(&executable_once, open_executable);
    if (executable) backtrace_syminfo(executable, address, take_symbol, ignore_error, &place);
    return place;
}

SourcePlace oxrt_backtrace_place(BacktraceEntry entry) {
    SourcePlace place = function_at(entry >> 1);
    if (place.symbol) backtrace_pcinfo(executable, entry >> 1, take_line, ignore_error, &place);
    return place;
}

static struct Backtrace *own_trace(void) {
    if (!oxrt_self->backtrace) oxrt_self->backtrace = oxrt_new_record(sizeof(struct Backtrace));
    return oxrt_self->backtrace;
}

static OcamlFunction code_at(uintptr_t address) {
    SourcePlace place = function_at(address);
    return (OcamlFunction){(const void *)place.start, place.bytes};
}

// Goes as far as the return address `last`, if that is not 0.
static void add_frames(Words *entries, size_t most, uintptr_t last) {
    size_t start = entries->count;
    oxrt_frames_walk(&own_trace()->frames, (FrameQuery){code_at, most, last}, entries);
    for (size_t i = start; i < entries->count; i++)
        entries->items[i] = (entries->items[i] - 1) << 1;
}

void oxrt_backtrace_add_stack(Words *entries, size_t most) {
    add_frames(entries, most, 0);
}

static value constructor_id(value exception) {
    return Field(constructor_of(exception), 1);
}

const Words *oxrt_backtrace_entries(void) {
    return &own_trace()->entries;
}

Words *oxrt_backtrace_restart(value exception) {
    struct Backtrace *trace = own_trace();
    trace->entries.count = 0;
    trace->constructor_id = constructor_id(exception);
    trace->next_handler = 0;
    return &trace->entries;
}

static bool continues(const struct Backtrace *trace, value exception) {
    return trace->constructor_id == constructor_id(exception) &&
           (!trace->next_handler || trace->next_handler == oxrt_thread.handler);
}

void oxrt_backtrace_record(value exception, bool may_be_reraise, bool is_from_c) {
    const OxrtHandler *handler = (const OxrtHandler *)oxrt_thread.handler;
    uintptr_t next_handler = handler->previous;
    bool is_uncaught = !next_handler && oxrt_self->fiber == oxrt_self->home;
    // Where some raises go unseen, a handler could be shown the trace of an earlier exception.
    if (!oxrt_traces_raises && !is_uncaught) return;
    struct Backtrace *trace = own_trace();
    if (!may_be_reraise || !continues(trace, exception)) oxrt_backtrace_restart(exception);
    size_t start = trace->entries.count;
    add_frames(&trace->entries, MAX_BACKTRACE_ENTRIES - smaller(start, MAX_BACKTRACE_ENTRIES),
               (uintptr_t)*handler->return_address);
    if (start < trace->entries.count) trace->entries.items[start] |= !is_from_c;
    trace->next_handler = next_handler;
}

value oxrt_backtrace_note_jump(value exception) {
    if (!oxrt_records_backtraces) return Val_unit;
    Words *entries = oxrt_backtrace_restart(exception);
    add_frames(entries, 1, (uintptr_t)__builtin_return_address(0));
    if (entries->count) entries->items[0] |= true;
    own_trace()->next_handler = oxrt_thread.handler;
    return Val_unit;
}
