#include "frames.h"

#include <dlfcn.h>
#include <pthread.h>
#include <string.h>
#include <unwind.h>

enum { TABLE_LENGTH = 1 << 13, DWARF_RBP = 6 };
enum { SIZE_UNKNOWN = 0, SIZE_OUTERMOST = 1 };

typedef struct {
    uintptr_t return_address;
    uint32_t bytes; // From the stack pointer there, up to and including the next return address.
    bool is_ocaml;
} Frame;

// Open-addressed, and emptied when half full.
struct FrameTable {
    size_t count;
    Frame frames[TABLE_LENGTH];
};

typedef struct {
    FrameTable *table;
    FrameQuery query;
    Words *addresses;
} Walk;

static Frame *slot_of(FrameTable *table, uintptr_t return_address) {
    size_t index = return_address % TABLE_LENGTH;
    while (table->frames[index].return_address != return_address &&
           table->frames[index].return_address)
        index = (index + 1) % TABLE_LENGTH;
    return &table->frames[index];
}

// Code outside the executable may be replaced by other code.
static void remember(FrameTable *table, Frame frame) {
    extern const char __executable_start[], etext[];
    if (frame.return_address < (uintptr_t)__executable_start ||
        frame.return_address >= (uintptr_t)etext)
        return;
    if (table->count == TABLE_LENGTH / 2) memset(table, 0, sizeof *table);
    Frame *slot = slot_of(table, frame.return_address);
    table->count += !slot->return_address;
    *slot = frame;
}

// Says whether to go on.
static inline bool visit(Walk *walk, Frame frame) {
    if (frame.is_ocaml) words_push(walk->addresses, frame.return_address);
    walk->query.most -= frame.is_ocaml;
    return walk->query.most > 0 && frame.return_address != walk->query.last;
}

// Says whether the table had all that it took.
static bool walk_by_table(Walk walk, const char *stack_pointer) {
    for (Frame frame = {0};;) {
        uintptr_t address = ((const uintptr_t *)stack_pointer)[-1];
        if (address != frame.return_address) frame = *slot_of(walk.table, address);
        if (!frame.return_address) return false;
        if (!visit(&walk, frame) || frame.bytes == SIZE_OUTERMOST) return true;
        if (frame.bytes == SIZE_UNKNOWN) return false;
        stack_pointer += frame.bytes;
    }
}

// It is loaded on demand, since linking it would slow the start of every program.
static struct {
    __typeof__(_Unwind_Backtrace) *backtrace;
    __typeof__(_Unwind_GetIP) *return_address;
    __typeof__(_Unwind_GetCFA) *stack_pointer;
    __typeof__(_Unwind_GetGR) *read_register;
} unwinder;

static void load_unwinder(void) {
    void *library = dlopen("libgcc_s.so.1", RTLD_NOW);
    if (!library) return;
    unwinder.backtrace = dlsym(library, "_Unwind_Backtrace");
    unwinder.return_address = dlsym(library, "_Unwind_GetIP");
    unwinder.stack_pointer = dlsym(library, "_Unwind_GetCFA");
    unwinder.read_register = dlsym(library, "_Unwind_GetGR");
}

// A frame's size is known once the unwinder has gone on to the next.
typedef struct {
    Walk walk;
    Frame frame;
    OcamlFunction function;
    uintptr_t stack_pointer, rbp;
    bool goes_on;
} Lesson;

// An OCaml function's frame has one size, unless it aligns the stack for vectors.
static bool may_align_stack(OcamlFunction function) {
    static const unsigned char and_rsp[] = {0x48, 0x83, 0xE4};
    return !function.start || memmem(function.start, function.bytes, and_rsp, sizeof and_rsp);
}

// In a frame whose size varies, rbp points just below the next return address, or a copy of that.
__attribute__((no_sanitize("address"))) static uint32_t
fixed_size(const Lesson *lesson, uintptr_t end, uintptr_t next_address) {
    size_t bytes = end - lesson->stack_pointer;
    bool may_vary =
        lesson->rbp - lesson->stack_pointer < bytes - WORD_BYTES && lesson->rbp % WORD_BYTES == 0 &&
        ((const uintptr_t *)lesson->rbp)[1] == next_address && may_align_stack(lesson->function);
    return may_vary || bytes > UINT32_MAX ? SIZE_UNKNOWN : bytes;
}

static _Unwind_Reason_Code learn_frame(struct _Unwind_Context *context, void *message) {
    Lesson *lesson = message;
    uintptr_t address = unwinder.return_address(context),
              stack_pointer = unwinder.stack_pointer(context);
    if (lesson->frame.return_address) {
        lesson->frame.bytes = address ? fixed_size(lesson, stack_pointer, address) : SIZE_OUTERMOST;
        remember(lesson->walk.table, lesson->frame);
    }
    if (!address || !lesson->goes_on) return _URC_END_OF_STACK;
    lesson->function = lesson->walk.query.function_at(address - 1);
    lesson->frame = (Frame){address, .is_ocaml = lesson->function.start};
    lesson->stack_pointer = stack_pointer;
    lesson->rbp = unwinder.read_register(context, DWARF_RBP);
    lesson->goes_on = visit(&lesson->walk, lesson->frame);
    return _URC_NO_REASON;
}

NOINLINE void oxrt_frames_walk(FrameTable **table, FrameQuery query, Words *addresses) {
    if (query.most == 0) return;
    if (!*table) *table = oxrt_new_record(sizeof **table);
    Walk walk = {*table, query, addresses};
    size_t start = addresses->count;
    if (walk_by_table(walk, __builtin_dwarf_cfa())) return;
    addresses->count = start;
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_unwinder);
    if (unwinder.backtrace) unwinder.backtrace(learn_frame, &(Lesson){walk, .goes_on = true});
}
