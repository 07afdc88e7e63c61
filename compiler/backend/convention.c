#include "backend/convention.h"
#include "passes/tail_groups.h"

Registers argument_registers(bool of_closure) {
    return (Registers){INTEGER_ARGUMENT_REGISTERS, of_closure ? 0 : FLOAT_ARGUMENT_REGISTERS, 0, 0};
}

Registers result_registers(bool of_closure) {
    return of_closure ? (Registers){1, 0, 0, 0}
                      : (Registers){INTEGER_RESULT_REGISTERS, FLOAT_RESULT_REGISTERS, 0, 0};
}

Location registers_take(Registers *registers, IrLayout layout) {
    if (layout == IR_F64 && registers->float_limit) {
        if (registers->floats < registers->float_limit)
            return (Location){IN_FLOAT, registers->floats++};
    } else if (registers->integers < registers->integer_limit) {
        return (Location){IN_INTEGER, registers->integers++};
    }
    return (Location){IN_THREAD, 0};
}

static void widen(Prototype *prototype, IrValues words, bool of_closure) {
    Registers registers = argument_registers(of_closure);
    FOR_EACH (word, words) registers_take(&registers, word->type.layout);
    prototype->integers = MAX(prototype->integers, registers.integers);
    prototype->floats = MAX(prototype->floats, registers.floats);
    prototype->closure_results |= of_closure;
}

Prototype *prototypes_of(IrProgram *program) {
    const uint32_t *groups = tail_groups_find(program, program->arena);
    Prototype *prototypes = NEW_ARRAY(program->arena, Prototype, program->func_count);
    FOR_EACH (func, program->funcs) {
        Prototype *shared = &prototypes[groups[func->id]];
        widen(shared, *ir_func_params(func), func->is_closure_entry);
        // The runtime calls `main` as a closure. It ignores both the closure and its argument.
        shared->closure_results |= func == program->main;
        FOR_EACH (block, func->blocks)
            if (ir_calls(block, CALL_CLOSURE) && !block->exit.call.next)
                widen(shared, block->exit.args, true);
    }
    FOR_EACH (func, program->funcs) prototypes[func->id] = prototypes[groups[func->id]];
    return prototypes;
}
