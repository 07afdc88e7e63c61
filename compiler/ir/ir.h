// The mid-level IR: closed first-order functions, each a control-flow graph in SSA form whose
// blocks take parameters.
//
// - Every call ends its block. Its results are the parameters of `next`, and an exception is the
//   parameter of `handler`, so inlining turns returns and raises into jumps.
// - Only jumps may meet: the target of a switch or a call has no other predecessor.
// - A function takes what it captures as its first parameters. A closure is a block that pairs a
//   function with those first arguments, so partial application makes the same thing.
// - Each value is one machine word. An unboxed product is several values.
// - A boxed number is a block with one raw field: boxing is `alloc`, and unboxing is `field`.
#pragma once

#include "ir/ops.h"
#include "support/source.h"
#include "support/symbol.h"

typedef struct IrValue IrValue;
typedef struct IrInstr IrInstr;
typedef struct IrBlock IrBlock;
typedef struct IrFunc IrFunc;

// An int32 or a nativeint is held sign-extended in an IR_I64.
typedef enum { IR_VALUE, IR_I64, IR_F64 } IrLayout;

// What a value's type says about it. It holds wherever the value is in scope.
typedef enum {
    SHAPE_ANY,
    SHAPE_IMMEDIATE, // Never a pointer.
    SHAPE_FLOAT,     // These four are boxed.
    SHAPE_INT32,
    SHAPE_INT64,
    SHAPE_NATIVEINT,
    SHAPE_STRING,      // Also bytes.
    SHAPE_FLOAT_ARRAY, // Flat, or empty.
    SHAPE_IMMEDIATE_ARRAY,
    SHAPE_VALUE_ARRAY, // Its elements are not floats.
    SHAPE_OTHER,       // Anything but a float.
} IrShape;

typedef struct {
    IrLayout layout;
    IrShape shape;
} IrType;

typedef VEC(IrType) IrTypes;
typedef VEC(IrValue *) IrValues;
typedef VEC(IrInstr *) IrInstrs;
typedef VEC(IrBlock *) IrBlocks;
typedef VEC(IrFunc *) IrFuncs;

typedef enum {
    FORM_BLOCK, // Also a boxed float, a float record or an array, by its tag.
    FORM_INT32,
    FORM_INT64,
    FORM_NATIVEINT,
    FORM_CLOSURE,
} IrFormKind;

// The structure of a block. Fields are numbered in source order; in memory, values come before
// raw words. Forms are interned, so equal forms are the same pointer.
typedef struct {
    IrFormKind kind;
    uint8_t tag;
    bool is_mutable;
    IrFunc *func; // FORM_CLOSURE: the fields are its first arguments.
    VEC(IrLayout) fields;
    uint32_t raw_count; // Filled in by ir_form.
} IrForm;

typedef enum {
    IR_VAR,
    IR_BITS,      // A constant word: a tagged integer, Null, a raw integer or a float.
    IR_STRING,    // A static string.
    IR_STATIC,    // A static block whose fields are not variables.
    IR_GLOBAL,    // A cell that `set_global` fills once, before any use. It stands for its content.
    IR_SYMBOL,    // The address of data that the runtime defines.
    IR_UNDEFINED, // Never looked at.
} IrValueKind;

struct IrValue {
    IrValueKind kind;
    IrType type;
    uint32_t id; // Dense: a variable's within its function, and static data's within the program.
    union {
        struct {
            IrInstr *definition;      // NULL for a block's parameter.
            const IrForm *known_form; // The form that it always has, if a pass found one.
        } var;
        int64_t bits; // IR_BITS
        Slice string; // IR_STRING
        struct {
            const IrForm *form;
            IrValues fields;
        } block;                   // IR_STATIC
        const IrForm *global_form; // IR_GLOBAL: as `known_form`.
        Symbol symbol;             // IR_SYMBOL
    };
};

typedef enum {
    PLACE_HEAP,
    PLACE_REGION,          // Inferred from modes.
    PLACE_REGION_REQUIRED, // Written with stack_.
} IrPlace;

struct IrInstr {
    IrOp op;
    Span span;
    IrValue *result; // NULL if it gives nothing.
    IrValues args;
    const IrForm *form; // For a field of a block that holds only values, it may be NULL.
    uint32_t index;
    IrPlace place;
    bool through_obj;      // An element access that may be to a block that is not an array.
    bool stores_immediate; // A store that needs no write barrier.
    bool stays_fresh;      // An allocation that is made even if its fields are constant.
    bool reads_string;     // By its type, a load is from a string, or a field is one: not bytes.
};

typedef enum {
    COMPARISON_NONE,
    COMPARISON_EQUAL,
    COMPARISON_NOT_EQUAL,
    COMPARISON_LESS,
    COMPARISON_LESS_EQUAL,
    COMPARISON_GREATER,
    COMPARISON_GREATER_EQUAL,
    COMPARISON_THREE_WAY,
} IrComparison;

// A C function. It takes and gives words in the layouts that each call uses.
typedef struct {
    Symbol name;
    bool noalloc; // It neither allocates, raises nor calls back.
} IrExternal;

typedef enum { CALL_DIRECT, CALL_CLOSURE, CALL_EXTERNAL } IrCallKind;

typedef struct {
    IrCallKind kind;
    IrFunc *func;               // CALL_DIRECT
    const IrExternal *external; // CALL_EXTERNAL
    IrBlock *next;              // NULL for a tail call, which an external never is.
    IrBlock *handler;           // NULL if exceptions leave the function.
} IrCall;

typedef struct {
    int64_t bits;
    IrBlock *target;
} IrCase;

typedef VEC(IrCase) IrCases;

typedef enum {
    EXIT_UNREACHABLE,
    EXIT_JUMP,   // args: for the target's parameters.
    EXIT_SWITCH, // args: the word that selects a case.
    EXIT_CALL,   // args: the arguments, after the closure if there is one.
    EXIT_RETURN, // args: the results.
    EXIT_RAISE,  // args: the exception, which leaves the function.
} IrExitKind;

typedef struct {
    IrExitKind kind;
    Span span;
    IrValues args;
    union {
        IrBlock *target; // EXIT_JUMP
        struct {
            IrCases cases;
            IrBlock *otherwise;
        } choice;    // EXIT_SWITCH
        IrCall call; // EXIT_CALL
    };
} IrExit;

struct IrBlock {
    uint32_t id; // Its index in the function's blocks.
    IrValues params;
    IrInstrs instrs;
    IrExit exit;

    bool is_bounded; // A loop with no more turns than an array has elements, so it need not poll.

    // Set by cfg_normalise.
    IrBlocks predecessors;
    IrBlock *dominator;
    IrBlock *loop;       // The header of the innermost loop that holds it, which may be itself.
    IrBlock *outer_loop; // For a header, the loop around its own.
    uint32_t loop_depth;
    bool is_cold; // Every path from here raises.
    bool is_rare; // It is cold, or on its way to give a fault to a handler in this function.
};

typedef enum { INLINE_DEFAULT, INLINE_ALWAYS, INLINE_NEVER } IrInlining;

typedef enum {
    ZERO_ALLOC_NONE,
    ZERO_ALLOC_CHECK,
    ZERO_ALLOC_STRICT,
    ZERO_ALLOC_ASSUME, // From here on, the function stays a call so that the check can see it.
    ZERO_ALLOC_ASSUME_STRICT,
    ZERO_ALLOC_ASSUME_ERROR,
} IrZeroAlloc;

struct IrFunc {
    uint32_t id;
    Symbol name; // Such as `Module.inner.name`. It need not be unique.
    Span span;
    IrInlining inlining;
    IrZeroAlloc zero_alloc;
    bool builds_module; // A functor or a unit's initialiser, which runs inline where it can.
    bool in_library;    // From the standard library.
    bool is_polymorphic;
    IrTypes results;
    IrBlocks blocks; // The first is the entry, which nothing jumps to.
    uint32_t var_count;
    uint32_t capture_count; // How many parameters stand for variables that it captured.
    IrFunc *origin;         // The lowered function that this is a copy of, or itself.
    bool never_returns;
    bool returns_exception; // Its last result is what it raises, or Null.
    // Other code may now rely on the forms of the closures that it makes, so they are final.
    bool is_simplified;
    bool has_lanes;   // It does the same sums side by side, which are worth putting in vectors.
    bool is_enlisted; // It is in the program's `checked`.

    // Set by pruning.
    uint32_t call_count; // Direct calls from other functions.
    bool has_closure;

    // It takes a closure and then the arguments, in the convention that all closures share.
    bool is_closure_entry;
};

typedef struct {
    Compilation *comp;
    Arena *arena;
    IrFunc *main;  // Takes unit, and runs the whole program.
    IrFuncs funcs; // After pruning, only those that can run.
    uint32_t func_count, static_count, constructor_count;
    IrValues checked; // Closures of the functions that [@zero_alloc] must check, used or not.
    IrValues data;    // Set by pruning: the static blocks and globals in use.
    bool has_threads; // It may run OCaml code on more than one thread, or in a signal handler.
    bool handles_signals;
    bool interrupts_loops; // See lower/interrupts.h.
    // It could tell a boxed number from a copy: by `==`, a weak pointer, a finaliser or Marshal.
    bool numbers_have_identity;
    bool traces_raises;   // Backtraces matter more than the speed of exceptions.
    bool *is_user_source; // By source: it is not the library's. Set before the first pass.
    bool carries_ir;      // It calls Jtrt: see passes/carry.c.
    bool is_fragment;     // It is made at run time, and runs inside such a program.
    Map forms, externals, constants;
} IrProgram;

IrProgram *ir_program_new(Compilation *comp);

// The function has an empty entry block, whose parameters are the function's.
IrFunc *ir_func_new(IrProgram *program, Symbol name, Span span);
// A new function with the same name, attributes and results, and no parameters yet.
IrFunc *ir_func_like(IrProgram *program, const IrFunc *model);
IrBlock *ir_block_new(IrProgram *program, IrFunc *func);
IrValue *ir_var_new(IrProgram *program, IrFunc *func, IrType type);
IrValue *ir_param_add(IrProgram *program, IrFunc *func, IrBlock *block, IrType type);

static inline IrValues *ir_func_params(const IrFunc *func) {
    return &func->blocks.items[0]->params;
}

#define IR_ANY ((IrType){IR_VALUE, SHAPE_ANY})
#define IR_INT ((IrType){IR_VALUE, SHAPE_IMMEDIATE})
#define IR_RAW(layout) ((IrType){layout, SHAPE_ANY})

// A list that lasts as long as the enclosing C block. Whatever keeps one copies it.
#define IR_LIST(...)                                                                               \
    ((IrValues){(IrValue *[]){__VA_ARGS__},                                                        \
                sizeof((IrValue *[]){__VA_ARGS__}) / sizeof(IrValue *), 0})
#define IR_ONE_TYPE(type) ((IrTypes){(IrType[]){type}, 1, 0})

// Every block that the exit may lead to.
uint32_t ir_successor_count(const IrExit *exit);
IrBlock **ir_successor(IrExit *exit, uint32_t index);

// Whether the block ends in a call of this kind.
static inline bool ir_calls(const IrBlock *block, IrCallKind kind) {
    return block->exit.kind == EXIT_CALL && block->exit.call.kind == kind;
}

static inline bool ir_calls_func(const IrBlock *block, const IrFunc *callee) {
    return ir_calls(block, CALL_DIRECT) && block->exit.call.func == callee;
}

static inline bool ir_may_raise(const IrCall *call) {
    return call->kind != CALL_EXTERNAL || !call->external->noalloc;
}

// A rough count of the machine instructions that the function needs.
uint32_t ir_func_size(const IrFunc *func);

// Whether they have the same number of words, in the same layouts.
bool ir_values_fit(IrValues values, IrTypes types);
bool ir_types_agree(IrTypes a, IrTypes b);

IrTypes ir_types_of(IrProgram *program, IrValues values);
IrTypes ir_types_copy(IrProgram *program, IrTypes types);
IrValues ir_values_copy(IrProgram *program, IrValues values);
IrValues ir_values_join(IrProgram *program, IrValues first, IrValues second);

static inline IrValues ir_values_slice(IrValues values, uint32_t start, uint32_t end) {
    return (IrValues){values.items + start, end - start, 0};
}

const IrExternal *ir_external(IrProgram *program, Symbol name, bool noalloc);
