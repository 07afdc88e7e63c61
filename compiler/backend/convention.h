// Calling conventions. LLVM guarantees a tail call only between equal prototypes, so functions
// that tail-call one another share one, wide enough for them all.
#pragma once

#include "ir/ir.h"

enum {
    INTEGER_ARGUMENT_REGISTERS = 11,
    FLOAT_ARGUMENT_REGISTERS = 8,
    INTEGER_RESULT_REGISTERS = 3,
    FLOAT_RESULT_REGISTERS = 4,
};

typedef struct {
    uint32_t integers, floats; // Argument registers.
    bool closure_results;      // Results are returned as a closure returns them.
} Prototype;

// Each function's prototype, by id.
Prototype *prototypes_of(IrProgram *program);

// Assigns words to registers in order.
typedef struct {
    uint32_t integer_limit, float_limit; // With no float registers, a float travels as its bits.
    uint32_t integers, floats;
} Registers;

typedef struct {
    enum { IN_INTEGER, IN_FLOAT, IN_THREAD } kind;
    uint32_t index; // Among registers of its kind.
} Location;

Registers argument_registers(bool of_closure);
Registers result_registers(bool of_closure);
Location registers_take(Registers *registers, IrLayout layout);
