// What the files in assembly share.
#include "offsets.h"

// As in compiled code. Some processors forward a store to this form of address much sooner.
// Position-independent code cannot have it, as it does not know how far away zero is.
#ifdef __PIC__
#define ABI(offset) %gs:offset
#else
#define ABI(offset) %gs:oxrt_origin + offset(%rip)
#endif

.macro FUNCTION name
    .section .text.\name, "ax", @progbits
    .globl \name
    .type \name, @function
    .p2align 4
\name:
    .cfi_startproc
.endm

.macro END name
    .cfi_endproc
    .subsection 1                       // Code that has been put aside.
    .size \name, . - \name
.endm

.macro SAVE operands:vararg
    .irp operand, \operands
    pushq \operand
    .cfi_adjust_cfa_offset 8
    .endr
.endm

.macro RESTORE registers:vararg
    .irp register, \registers
    popq \register
    .cfi_adjust_cfa_offset -8
    .endr
.endm

.macro GROW_STACK bytes
    sub $\bytes, %rsp
    .cfi_adjust_cfa_offset \bytes
.endm

.section .note.GNU-stack, "", @progbits
