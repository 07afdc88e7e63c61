// What the parts of the back end share while they build one LLVM module.
//
// Values are i64, not pointers: the collector finds roots by scanning the stack conservatively, so
// LLVM needs to know nothing about it.
#pragma once

#include "backend/backend.h"
#include "backend/partition.h"
#include "ir/value.h"
#include "oxrt/abi.h"
#include <llvm-c/Core.h>

// preserve_none is missing from the C API's list.
enum { CONVENTION_OCAML = 21, CONVENTION_SLOW_PATH = LLVMPreserveAllCallConv };

// Memory that is accessed as one class is never accessed as another, so LLVM may reorder them.
typedef enum {
    MEMORY_ANY_BLOCK, // Overlaps every class of block contents.
    MEMORY_HEADER,    // Also a string's padding, which gives its length.
    MEMORY_BYTES,
    MEMORY_VALUE_ELEMENT,
    MEMORY_RAW_ELEMENT,
    MEMORY_GLOBAL, // These two are not in blocks.
    MEMORY_THREAD,
    MEMORY_FIELD, // And the next few, by offset.
} MemoryClass;

enum { FIELD_CLASS_COUNT = 8, MEMORY_CLASS_COUNT = MEMORY_FIELD + FIELD_CLASS_COUNT };

typedef struct LineTables LineTables;

typedef struct {
    const IrProgram *program; // Other threads read it too, so nothing may use its arena.
    const BackendOptions *options;
    const CodePlan *plan;
    const Partition *partition;
    Arena arena;
    LLVMContextRef context;
    LLVMModuleRef module;
    LLVMBuilderRef builder;
    LLVMTypeRef i64, f64, pointer;
    LLVMValueRef memory_tags[MEMORY_CLASS_COUNT];
    LineTables *lines; // NULL without line tables.
    const Prototype *prototypes;
    Map symbols; // From a function or static data to its LLVM global.

    // Of the function being built.
    const IrFunc *func;
    LLVMValueRef function;
    LLVMValueRef *vars;
    LLVMBasicBlockRef *blocks;
    LLVMValueRef handler;  // Its OxrtHandler, if it has calls that need one.
    LLVMValueRef reserved; // Where the current run of allocations starts.
    uint32_t reserved_used, reserved_size;
} Emitter;

typedef VEC(LLVMValueRef) Words;

#define LANES_ATTRIBUTE "has-lanes"
#define THREAD_FIELD(name) offsetof(OxrtThread, name)

// A hidden reference would hide the runtime's symbol from code that is made at run time.
static inline LLVMVisibility runtime_visibility(const Emitter *e) {
    return e->program->carries_ir ? LLVMProtectedVisibility : LLVMHiddenVisibility;
}

// llvm_util.c
void emitter_define_memory_classes(Emitter *e);
LLVMTypeRef emit_type(const Emitter *e, IrLayout layout);
LLVMValueRef emit_int(const Emitter *e, int64_t number);
LLVMValueRef emit_tag(Emitter *e, LLVMValueRef number);
LLVMValueRef emit_untag(Emitter *e, LLVMValueRef value);
LLVMValueRef emit_condition(Emitter *e, LLVMValueRef flag); // An i1 as an OCaml bool.
LLVMValueRef emit_offset(Emitter *e, LLVMValueRef word, int64_t bytes);
LLVMValueRef emit_load(Emitter *e, LLVMTypeRef type, LLVMValueRef address, MemoryClass class);
LLVMValueRef emit_store(Emitter *e, LLVMValueRef value, LLVMValueRef address, MemoryClass class);
LLVMValueRef emit_thread_load(Emitter *e, LLVMTypeRef type, size_t offset);
void emit_thread_store(Emitter *e, size_t offset, LLVMValueRef value);
LLVMBasicBlockRef emit_new_block(Emitter *e);
// Branches, and goes on in the block for when the condition holds. Returns the other block.
LLVMBasicBlockRef emit_unlikely(Emitter *e, LLVMValueRef condition);
// Ends an unlikely block, and goes on in `rest`.
void emit_rejoin(Emitter *e, LLVMBasicBlockRef rest);
// The same, giving `usual` if control came straight from `from`, and `rare` if not.
LLVMValueRef emit_rejoin_with(Emitter *e, LLVMBasicBlockRef rest, LLVMBasicBlockRef from,
                              LLVMValueRef usual, LLVMValueRef rare);
void emit_branch_weights(Emitter *e, LLVMValueRef branch, const bool *is_rare, uint32_t count);
// Calls a function or an intrinsic by name, declaring it with these arguments' types.
LLVMValueRef emit_named_call(Emitter *e, const char *name, unsigned convention, LLVMTypeRef result,
                             LLVMValueRef *args, uint32_t count);
LLVMValueRef emit_symbol(Emitter *e, const char *name, LLVMTypeRef function_type,
                         unsigned convention);
// The call stays in order with other calls, but touches no memory that compiled code can see.
void emit_hide_effects(Emitter *e, LLVMValueRef call);
// `operand` may be NULL.
LLVMValueRef emit_assembly(Emitter *e, const char *text, const char *constraints,
                           LLVMTypeRef result, LLVMValueRef operand);
void emit_attribute(Emitter *e, LLVMValueRef function_or_call, const char *name, uint64_t value);

// outline.c
typedef enum {
    SEQUENCE_RESERVE_HEAP, // These two take a count of bytes, and give their address.
    SEQUENCE_RESERVE_REGION,
    SEQUENCE_REGION_MARK,
    SEQUENCE_REGION_RELEASE, // Takes a mark.
    SEQUENCE_BARRIER,        // These two take a slot, and the word that was stored there.
    SEQUENCE_BARRIER_FRESH,
    SEQUENCE_STACK_CHECK,
    SEQUENCE_POLL,
    SEQUENCE_NOTE_ARGUMENTS, // Takes their count, and a mask of the raw ones.
} Sequence;

// Operands and results are i64. A sequence without a result gives NULL.
typedef LLVMValueRef SequenceEmitter(Emitter *e, const LLVMValueRef *operands);
SequenceEmitter sequence_reserve_heap, sequence_reserve_region, sequence_region_mark,
    sequence_region_release, sequence_barrier, sequence_barrier_fresh, sequence_stack_check,
    sequence_poll, sequence_note_arguments;
LLVMValueRef emit_sequence(Emitter *e, Sequence sequence, LLVMValueRef *operands);
void emit_shared_sequences(Emitter *e); // Once for the program, before any function's body.

// emit_data.c
LLVMValueRef emit_value(Emitter *e, const IrValue *value);
// Word `index` of a block with this form, where that belongs to the runtime and not to a field.
LLVMValueRef emit_leading_word(Emitter *e, const IrForm *form, uint32_t index);
void emit_set_global(Emitter *e, const IrValue *global, LLVMValueRef content);
void emit_partition_data(Emitter *e);
void emit_program_data(Emitter *e); // What the runtime looks for.

// emit_arithmetic.c
LLVMValueRef emit_arithmetic(Emitter *e, const IrInstr *instr);

// emit_memory.c
LLVMValueRef emit_memory_access(Emitter *e, const IrInstr *instr);
void emit_barriered_store(Emitter *e, const IrValue *value, LLVMValueRef address,
                          MemoryClass class);
MemoryClass field_class(uint32_t offset);

// emit_alloc.c
LLVMValueRef emit_alloc(Emitter *e, const IrBlock *block, uint32_t position);

// emit_call.c
LLVMTypeRef emit_function_type(Emitter *e, const IrFunc *func);
void emit_reserve_handler(Emitter *e);
void emit_receive_arguments(Emitter *e);
void emit_return(Emitter *e, IrValues results);
void emit_call(Emitter *e, const IrExit *exit);

// emit_func.c
LLVMValueRef emit_function(Emitter *e, const IrFunc *func); // Its address.
void emit_func(Emitter *e, const IrFunc *func);

// line_tables.c
void lines_start(Emitter *e);
void lines_enter_function(Emitter *e);
void lines_set_place(Emitter *e, Span span);
void lines_keep_call_apart(Emitter *e, LLVMValueRef call);
void lines_finish(Emitter *e);
