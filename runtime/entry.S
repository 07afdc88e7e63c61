// The entry points whose conventions C cannot express. oxrt/abi.h and entry.h describe them.
#include "assembly.inc"

.macro SAVE_C_REGISTERS
    SAVE %rbp, %rbx, %r12, %r13, %r14, %r15
.endm

.macro RESTORE_C_REGISTERS
    RESTORE %r15, %r14, %r13, %r12, %rbx, %rbp
.endm

// Applies a macro to each of a closure's argument registers and its place in `arguments`.
.macro EACH_ARGUMENT action
    .set place, ABI_ARGUMENTS
    .irp register, %r13, %r14, %r15, %rdi, %rsi, %rdx, %rcx, %r8, %r9, %r11
    \action \register
    .set place, place + 8
    .endr
.endm

.macro STORE_ARGUMENT register
    mov \register, ABI(place)
.endm

.macro LOAD_ARGUMENT register
    mov ABI(place), \register
.endm

#define VECTOR_NUMBERS 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15

// Calls the C function in r11, and returns its result in r11. All other registers survive. C's
// callee-saved ones reach the stack if the thread stops.
FUNCTION oxrt_call_preserving
    SAVE %rbp
    .cfi_rel_offset %rbp, 0
    mov %rsp, %rbp
    .cfi_def_cfa_register %rbp
    .irp register, %rax, %rcx, %rdx, %rsi, %rdi, %r8, %r9, %r10
    push \register
    .endr
    sub $16 * 32, %rsp
    and $-32, %rsp
    cmpb $0, oxrt_has_avx(%rip)
    je 1f
    .irp n, VECTOR_NUMBERS
    vmovdqa %ymm\n, \n * 32(%rsp)
    .endr
    vzeroupper
    call *%r11
    .irp n, VECTOR_NUMBERS
    vmovdqa \n * 32(%rsp), %ymm\n
    .endr
    jmp 2f
1:  .irp n, VECTOR_NUMBERS
    movaps %xmm\n, \n * 32(%rsp)
    .endr
    call *%r11
    .irp n, VECTOR_NUMBERS
    movaps \n * 32(%rsp), %xmm\n
    .endr
2:  mov %rax, %r11
    lea -8 * 8(%rbp), %rsp
    .irp register, %r10, %r9, %r8, %rdi, %rsi, %rdx, %rcx, %rax, %rbp
    pop \register
    .endr
    .cfi_def_cfa %rsp, 8
    ret
END oxrt_call_preserving

.macro SLOW_ALLOCATOR name, handler
FUNCTION \name
    lea \handler(%rip), %r11
    call oxrt_call_preserving
    mov %r11, %rax
    ret
END \name
.endm

.macro JUMP_PRESERVING handler
    lea \handler(%rip), %r11
    jmp oxrt_call_preserving
.endm

SLOW_ALLOCATOR oxrt_heap_slow, oxrt_heap_exhausted
SLOW_ALLOCATOR oxrt_region_slow, oxrt_region_exhausted

FUNCTION oxrt_poll
    JUMP_PRESERVING oxrt_handle_poll
END oxrt_poll

FUNCTION oxrt_stack_check
    JUMP_PRESERVING oxrt_handle_stack_check
END oxrt_stack_check

// The common cases of oxrt_remember_slot in gc/barrier.c.
FUNCTION oxrt_remember
    mov %rdi, %r11
    sub oxrt_heap + HEAP_OLD_START(%rip), %r11
    cmp oxrt_heap + HEAP_OLD_SIZE(%rip), %r11
    jae .Lnot_old
    SAVE %rax, %rcx, %rdx
    shr $3, %r11
    xor %ecx, %ecx
    bts %r11, %rcx                      // The slot's bit,
    shr $6, %r11                        // in this card.
    mov oxrt_heap + HEAP_REMEMBERED(%rip), %rax
    mov (%rax, %r11, 8), %rdx
    test %rcx, %rdx
    jnz .Lremembered
    test %rdx, %rdx
    jnz .Lcard_listed
    mov %fs:oxrt_self@tpoff, %rax
    mov THREAD_CARD_COUNT(%rax), %rdx
    cmp THREAD_CARD_CAPACITY(%rax), %rdx
    je .Llist_full
    incq THREAD_CARD_COUNT(%rax)
    mov THREAD_CARD_ITEMS(%rax), %rax
    mov %r11, (%rax, %rdx, 8)
    mov oxrt_heap + HEAP_REMEMBERED(%rip), %rax
.Lcard_listed:
    cmpb $0, oxrt_multithreaded(%rip)
    jne .Lshared
    or %rcx, (%rax, %r11, 8)
.Lremembered:
    .cfi_remember_state
    RESTORE %rdx, %rcx, %rax
    ret
    .cfi_restore_state
.Lshared:
    lock or %rcx, (%rax, %r11, 8)
    jmp .Lremembered
.Llist_full:
    RESTORE %rdx, %rcx, %rax
.Lslow:
    JUMP_PRESERVING oxrt_remember_slow
.Lnot_old:                              // Above its watermark, a region is scanned anyway.
    cmp ABI(ABI_REGION_WATERMARK), %rdi
    jb .Lslow
    cmp ABI(ABI_REGION_NEXT), %rdi
    jae .Lslow
    ret
END oxrt_remember

FUNCTION oxrt_try
    lea -48(%rsp), %rax                 // Where the call below puts its return address.
    SAVE %rax, %rax, %rbp               // Alignment, and an OxrtHandler.
    SAVE ABI(ABI_REGION_NEXT)
    SAVE ABI(ABI_HANDLER)
    mov %rsp, ABI(ABI_HANDLER)
    call *ABI(ABI_TRY_TARGET)
    RESTORE %r10
    mov %r10, ABI(ABI_HANDLER)
    GROW_STACK -32
    ret
END oxrt_try

// It ends with a jump, because a return from here would always be mispredicted.
.macro RAISE may_be_reraise, is_from_c
    cmpb $0, oxrt_records_backtraces(%rip)
    je 1f
    mov %r12, %rdi
    mov \may_be_reraise, %esi
    mov $\is_from_c, %edx
    GROW_STACK 8
    call oxrt_backtrace_record
    GROW_STACK -8
1:  mov %r12, ABI(ABI_EXCEPTION)
    mov ABI(ABI_HANDLER), %rax
    mov HANDLER_REGION_MARK(%rax), %rcx
    mov HANDLER_RBP(%rax), %rbp
    mov HANDLER_RETURN(%rax), %rsp
    mov ABI(ABI_REGION_NEXT), %rax
    sub %rcx, %rax
    jz 2f
    add %rax, ABI(ABI_REGION_RELEASED)
    mov %rcx, ABI(ABI_REGION_NEXT)
    cmp ABI(ABI_REGION_WATERMARK), %rcx
    jae 2f
    mov %rcx, ABI(ABI_REGION_WATERMARK)
2:  RESTORE %r10
    jmp *%r10
.endm

FUNCTION oxrt_raise
    RAISE $0, 0
END oxrt_raise

FUNCTION oxrt_reraise
    RAISE $1, 0
END oxrt_reraise

FUNCTION oxrt_raise_from_c
    mov %rdi, %r12
    RAISE %esi, 1
END oxrt_raise_from_c

// Hands the closure and its arguments to a C function, which returns a Resolution (apply.c).
.macro RESOLVING_CODE name, resolver
FUNCTION \name
    EACH_ARGUMENT STORE_ARGUMENT
    mov %r12, %rdi
    GROW_STACK 8
    call \resolver
    GROW_STACK -8
    test %rdx, %rdx
    jnz 1f
    ret
1:  mov %rax, %r12
    mov %rdx, %rax
    EACH_ARGUMENT LOAD_ARGUMENT
    jmp *%rax
END \name
.endm

RESOLVING_CODE oxrt_apply_general, oxrt_resolve_application
RESOLVING_CODE oxrt_partial_code, oxrt_resolve_partial

// Deals with a few arguments that are all values, and leaves the rest to oxrt_apply_general.
FUNCTION oxrt_apply_slow
    mov ABI(ABI_ARGUMENT_COUNT), %r10
    mov CLOSURE_ARITY(%r12), %rbx
    shr $1, %rbx
    cmpq $0, ABI(ABI_RAW_ARGUMENTS)
    jne oxrt_apply_general
    cmp %rbx, %r10
    ja .Ltoo_many
    cmp $MAX_QUICK_HELD, %r10
    ja oxrt_apply_general
    cmp $MAX_QUICK_ARGUMENTS, %rbx
    ja oxrt_apply_general
    mov %r12, %rdi
    mov %r10, %rsi
    mov %r13, %rdx
    mov %r14, %rcx
    mov %r15, %r8
    jmp oxrt_new_quick_partial
.Ltoo_many:
    cmp $MAX_QUICK_ARGUMENTS, %r10
    ja oxrt_apply_general
    sub %rbx, %r10
    SAVE %rdx, %rsi, %rdi, %r15, %r14, %r10, %rbx
    call *(%r12)
    mov %rax, %r12
    RESTORE %rbx, %r10
    lea -8(%rsp, %rbx, 8), %rax         // The first argument that the call did not take.
    .set place, 0
    .irp register, %r13, %r14, %r15, %rdi, %rsi
    mov place(%rax), \register
    .set place, place + 8
    .endr
    GROW_STACK -40
    lea 1(%r10, %r10), %rax
    cmp CLOSURE_ARITY(%r12), %rax
    jne 1f
    jmp *(%r12)
1:  mov %r10, ABI(ABI_ARGUMENT_COUNT)
    movq $0, ABI(ABI_RAW_ARGUMENTS)
    jmp oxrt_apply_slow
END oxrt_apply_slow

// Moves the arguments up to make room for those that the partial application holds.
.macro QUICK_PARTIAL_CODE count, held:vararg
FUNCTION oxrt_partial_code_\count
    .rept \count
    mov %rsi, %rdx
    mov %rdi, %rsi
    mov %r15, %rdi
    mov %r14, %r15
    mov %r13, %r14
    .endr
    .set place, PARTIAL_ARGUMENTS_OFFSET
    .irp register, \held
    mov place(%r12), \register
    .set place, place + 8
    .endr
    mov PARTIAL_FUNCTION_OFFSET(%r12), %r12
    jmp *(%r12)
END oxrt_partial_code_\count
.endm

QUICK_PARTIAL_CODE 1, %r13
QUICK_PARTIAL_CODE 2, %r13, %r14
QUICK_PARTIAL_CODE 3, %r13, %r14, %r15

FUNCTION oxrt_enter_ocaml
    SAVE_C_REGISTERS
    GROW_STACK 8
    mov %rdi, %r12
    mov %rsi, %rax
    EACH_ARGUMENT LOAD_ARGUMENT
    call *%rax
    GROW_STACK -8
    RESTORE_C_REGISTERS
    ret
END oxrt_enter_ocaml

FUNCTION oxrt_collector_code
    mov %r13, %rdi
    .irp register, %ebx, %r12d, %r13d, %r14d, %r15d
    xor \register, \register
    .endr
    GROW_STACK 512
    mov %rsp, %rax
1:  movq $0, (%rax, %rbx)
    add $8, %ebx
    cmp $512, %ebx
    jne 1b
    GROW_STACK -512
    jmp oxrt_gc_collect
END oxrt_collector_code

FUNCTION caml_enter_blocking_section
    SAVE_C_REGISTERS
    mov %rsp, %rdi
    GROW_STACK 8
    call oxrt_world_stop_here
    GROW_STACK -56
    ret
END caml_enter_blocking_section

FUNCTION oxrt_switch_stack
    SAVE_C_REGISTERS
    mov %rsp, (%rdi)
    mov %rsi, %rsp
    mov %rdx, %rax
    RESTORE_C_REGISTERS
    RESTORE %rcx
    jmp *%rcx                           // A return would always be mispredicted.
END oxrt_switch_stack

FUNCTION oxrt_fiber_start
    .cfi_undefined %rip
    mov %rax, %rdi
    and $-16, %rsp
    call *%rbx
    ud2
END oxrt_fiber_start

// A constructor is a block with the object tag: its name, a padded string, then its integer.
.set unique_integer, 0
.macro EXCEPTION name
    .set unique_integer, unique_integer - 1
    .section .data.rel.ro.oxrt_exception_\name, "aw", @progbits
    .p2align 3
    .quad (3f - 1f) / 8 << 10 | 252
1:  .ascii "\name"
2:  .fill 7 - (2b - 1b) % 8, 1, 0
    .byte 7 - (2b - 1b) % 8
3:  .quad 2 << 10 | 248
    .globl oxrt_exception_\name
oxrt_exception_\name:
    .quad 1b, 2 * unique_integer + 1
.endm

.irp name, Out_of_memory, Sys_error, Failure, Invalid_argument, End_of_file, Division_by_zero, \
    Not_found, Match_failure, Stack_overflow, Sys_blocked_io, Assert_failure, \
    Undefined_recursive_module
EXCEPTION \name
.endr
