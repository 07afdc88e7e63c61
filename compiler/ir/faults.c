#include "ir/faults.h"

static const char *const faults[] = {
    "oxrt_exception_Invalid_argument", "oxrt_exception_Match_failure",
    "oxrt_exception_Assert_failure",   "oxrt_exception_Division_by_zero",
    "oxrt_exception_Stack_overflow",   "oxrt_exception_Out_of_memory",
};

bool is_fault(const IrValue *exception) {
    const IrValues *fields = ir_known_fields(exception);
    if (fields && fields->count) exception = fields->items[0];
    for (size_t i = 0; exception->kind == IR_SYMBOL && i < COUNT_OF(faults); i++)
        if (symbol_is(exception->symbol, faults[i])) return true;
    return false;
}
