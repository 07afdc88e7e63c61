// What C uses from entry.S.
#pragma once

#include "base/base.h"

#define CHECK_OFFSET(type, field, offset) _Static_assert(offsetof(type, field) == (offset), #field)

// Code in the OCaml convention. C may only take its address.
typedef void OcamlCode(void);
OcamlCode oxrt_apply_slow, oxrt_partial_code;
OcamlCode oxrt_partial_code_1, oxrt_partial_code_2, oxrt_partial_code_3;

// Calls oxrt_gc_collect with the dead registers cleared, and the stack that its frames will use.
OcamlCode oxrt_collector_code;

// Calls `code` with the closure, and with the words in `oxrt_thread.arguments`.
value oxrt_enter_ocaml(value closure, OcamlCode *code);

// Cuts the stack back to the innermost handler, which must exist.
CAMLnoret void oxrt_raise_from_c(value exception, bool may_be_reraise);

// Calls `try_target` under a handler. If that raises, it returns with `exception` set.
OcamlCode oxrt_try;

// Whether there are ymm registers to save. Set at start-up.
extern bool oxrt_has_avx;

// The top of a stack that is not running.
typedef struct {
    uintptr_t r15, r14, r13, r12, rbx, rbp;
    void (*return_address)(void);
} SwitchFrame;

// Saves the stack pointer in `*from`, and returns `message` from the call that saved `to`.
uintptr_t oxrt_switch_stack(uintptr_t **from, uintptr_t *to, uintptr_t message);

// A return address that calls the function in rbx with the message.
void oxrt_fiber_start(void);
