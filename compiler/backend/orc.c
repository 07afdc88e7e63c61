// All of an object's sections go in one mapping. Specialised code writes to none of them.

#include "backend/orc.h"
#include "support/text.h"
#include <llvm-c/Core.h>
#include <llvm-c/LLJIT.h>
#include <llvm-c/OrcEE.h>

// The linker adds a stub and a table entry for each relocation, which together are no larger.
enum { BYTES_PER_OBJECT_BYTE = 2, SPARE_BYTES = 4096 };

typedef struct {
    OxrtCodeMemory *memory;
    uint8_t *start;
    size_t used, size;
    Linked *linked;
} Layout;

// A process has one session, as starting one takes longer than linking with it.
static struct {
    LLVMOrcLLJITRef jit;
    Layout *layout; // Of the object in hand.
} session;

static void *current_layout(void *unused) {
    (void)unused;
    return session.layout;
}

static uint8_t *place_code(void *context, uintptr_t size, unsigned alignment, unsigned id,
                           const char *name) {
    (void)id;
    Layout *layout = context;
    size_t unit = MAX(alignment, 1), offset = (layout->used + unit - 1) / unit * unit;
    layout->used = offset + size;
    assert(layout->used <= layout->size);
    if (strcmp(name, ".eh_frame") == 0)
        layout->linked->unwind_info = (uintptr_t)(layout->start + offset);
    return layout->start + offset;
}

static uint8_t *place_data(void *context, uintptr_t size, unsigned alignment, unsigned id,
                           const char *name, LLVMBool is_read_only) {
    (void)is_read_only;
    return place_code(context, size, alignment, id, name);
}

static LLVMBool protect(void *context, char **problem) {
    const Layout *layout = context;
    if (layout->memory->protect(layout->memory, layout->used)) return false;
    *problem = strdup("the system refuses to make memory executable");
    return true;
}

static void keep_memory(void *context) {
    (void)context;
}

static LLVMOrcObjectLayerRef make_linker(void *context, LLVMOrcExecutionSessionRef execution,
                                         const char *triple) {
    (void)triple;
    return LLVMOrcCreateRTDyldObjectLinkingLayerWithMCJITMemoryManagerLikeCallbacks(
        execution, context, current_layout, keep_memory, place_code, place_data, protect,
        keep_memory);
}

// The lookup fails too, so there is no need to print this.
static void ignore_error(void *context, LLVMErrorRef error) {
    (void)context;
    LLVMConsumeError(error);
}

// An LLJIT's main library sees the symbols of its process.
static LLVMErrorRef start_session(void) {
    LLVMOrcLLJITBuilderRef builder = LLVMOrcCreateLLJITBuilder();
    LLVMOrcLLJITBuilderSetObjectLinkingLayerCreator(builder, make_linker, &session);
    LLVMErrorRef error = LLVMOrcCreateLLJIT(&session.jit, builder);
    if (!error)
        LLVMOrcExecutionSessionSetErrorReporter(LLVMOrcLLJITGetExecutionSession(session.jit),
                                                ignore_error, NULL);
    return error;
}

static LLVMErrorRef link_object(Slice object, const char *symbol, Linked *linked) {
    LLVMOrcResourceTrackerRef tracker =
        LLVMOrcJITDylibCreateResourceTracker(LLVMOrcLLJITGetMainJITDylib(session.jit));
    LLVMErrorRef error = LLVMOrcLLJITAddObjectFileWithRT(
        session.jit, tracker,
        LLVMCreateMemoryBufferWithMemoryRange(object.data, object.length, "specialised", false));
    if (!error) error = LLVMOrcLLJITLookup(session.jit, &linked->symbol, symbol);
    LLVMConsumeError(LLVMOrcResourceTrackerRemove(tracker));
    LLVMOrcReleaseResourceTracker(tracker);
    LLVMOrcSymbolStringPoolClearDeadEntries(
        LLVMOrcExecutionSessionGetSymbolStringPool(LLVMOrcLLJITGetExecutionSession(session.jit)));
    return error;
}

const char *orc_link(Arena *arena, Slice object, const char *symbol, OxrtCodeMemory *memory,
                     Linked *linked) {
    size_t size = object.length * BYTES_PER_OBJECT_BYTE + SPARE_BYTES;
    Layout layout = {memory, memory->reserve(memory, size), 0, size, linked};
    if (!layout.start) return "there is no memory for more code";
    session.layout = &layout;
    LLVMErrorRef error = session.jit ? NULL : start_session();
    if (!error) error = link_object(object, symbol, linked);
    session.layout = NULL;
    if (!error) return NULL;
    char *message = LLVMGetErrorMessage(error);
    const char *problem = arena_printf(arena, "%s", message);
    LLVMDisposeErrorMessage(message);
    return problem;
}
