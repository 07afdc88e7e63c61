// The primitives behind Effect. They are closures, so that calls of them can be tail calls.
//
// A fiber that is not running has rbp and a return address on top of its stack. When a fiber
// performs or ends, its receiver runs on its parent's stack, in place of whatever call started or
// resumed it.
//
// The processor predicts returns from one stack of its own, and a miss costs more than all the rest
// of a switch. So an effect's receiver is called, and returns to .Lreceived, which jumps on. If it
// ends by resuming, it returns there too, and then returns from the call that performed. Any other
// resumption jumps.
//
// Throughout, r8 is the thread, r9 the fiber that is running, and rbx the one to go to.
#include "assembly.inc"

#define ENDING_RETURNED 1 // The library's type `ending`, tagged.
#define ENDING_RAISED 3
#define WANTS_TO_RESUME 2 // A result that is no value.

// Defines a closure, and begins its code.
.macro PRIMITIVE name, arity
    .section .data.rel.ro.\name, "aw", @progbits
    .p2align 3
    .quad 2 << 10 | 247
    .globl \name
\name:
    .quad \name\()_code, 2 * \arity + 1
FUNCTION \name\()_code
.endm

.macro COMPARE_WITH_RECEIVED return_address
    lea .Lreceived(%rip), %r11
    cmp %r11, \return_address
.endm

.macro FIND_FIBER
    mov %fs:oxrt_self@tpoff, %r8
    mov THREAD_FIBER(%r8), %r9
.endm

// What is uncommon goes after the function, so that the usual path takes no branch.
.macro ASIDE name
    .subsection 1
\name:
.endm

.macro BACK name
    jmp \name
    .subsection 0
.endm

.macro COPY from, to
    mov \from, %rax
    mov %rax, \to
.endm

.macro PUSH_FRAME
    SAVE %rbp
    .cfi_rel_offset %rbp, 0
.endm

.macro POP_FRAME
    RESTORE %rbp
    .cfi_restore %rbp
.endm

// Stores are what a switch costs, and most of these would change nothing.
.macro LEAVE_FIBER
    mov %rsp, FIBER_STACK_POINTER(%r9)
    mov ABI(ABI_REGION_NEXT), %rax
    mov ABI(ABI_REGION_WATERMARK), %rcx
    mov ABI(ABI_HANDLER), %rdx
    cmp %rax, FIBER_REGION_NEXT(%r9)
    jne .Lsave\@
    cmp %rcx, FIBER_REGION_WATERMARK(%r9)
    jne .Lsave\@
    cmp %rdx, FIBER_HANDLER(%r9)
    jne .Lsave\@
.Lsaved\@:
    ASIDE .Lsave\@
    mov %rax, FIBER_REGION_NEXT(%r9)
    mov %rcx, FIBER_REGION_WATERMARK(%r9)
    mov %rdx, FIBER_HANDLER(%r9)
    BACK .Lsaved\@
.endm

// The same in a receiver's tail call. The record is as the receiver found it, unless the fiber has
// been left since, and then it has a deeper stack pointer.
.macro LEAVE_FIBER_AGAIN
    cmp %rsp, FIBER_STACK_POINTER(%r9)
    jne .Lleave\@
.Lleft\@:
    ASIDE .Lleave\@
    mov %rsp, FIBER_STACK_POINTER(%r9)
    COPY ABI(ABI_REGION_NEXT), FIBER_REGION_NEXT(%r9)
    COPY ABI(ABI_REGION_WATERMARK), FIBER_REGION_WATERMARK(%r9)
    COPY ABI(ABI_HANDLER), FIBER_HANDLER(%r9)
    BACK .Lleft\@
.endm

// Makes rbx the running fiber, with the stack pointer at the given offset in its record.
.macro CHANGE_STACK offset
    mov %rbx, THREAD_FIBER(%r8)
    // A request for a poll stays, unless it comes just now. A collection's leader repeats it.
    cmpq $-1, ABI(ABI_STACK_LIMIT)
    je .Llimited\@
    COPY FIBER_STACK_LIMIT(%rbx), ABI(ABI_STACK_LIMIT)
.Llimited\@:
    cmpw $1, FIBER_IS_DIRTY(%rbx)       // It is dirty, and no guest.
    jne .Ladmit\@
.Ladmitted\@:
    mov \offset(%rbx), %rsp
    ASIDE .Ladmit\@
    mov THREAD_NATIVE_STACK_POINTER(%r8), %rsp
    and $-16, %rsp
    mov %rbx, %rdi
    call oxrt_effect_admit
    BACK .Ladmitted\@
.endm

.macro ENTER_FIBER
    movups FIBER_REGION_NEXT(%rbx), %xmm0
    movups FIBER_REGION_WATERMARK(%rbx), %xmm1
    movups %xmm0, ABI(ABI_REGION_NEXT)
    movups %xmm1, ABI(ABI_REGION_WATERMARK)
    CHANGE_STACK FIBER_STACK_POINTER
.endm

// Leaves the fiber's receiver in r12.
.macro ENTER_PARENT
    mov FIBER_PARENT(%r9), %rbx
    mov FIBER_RECEIVER(%r9), %r12
    ENTER_FIBER
.endm

// Leaves the fiber with a new frame, or in a receiver's tail call, with the one that is there.
.macro LEAVE_IN_FRAME
    COMPARE_WITH_RECEIVED (%rsp)
    jne .Lpush\@
    add $8, %rsp
.Lpushed\@:
    .cfi_adjust_cfa_offset 8
    .cfi_rel_offset %rbp, 0
    LEAVE_FIBER_AGAIN
    ASIDE .Lpush\@
    push %rbp
    movq $0, FIBER_STACK_POINTER(%r9)
    BACK .Lpushed\@
.endm

// Tail-calls the closure in r12.
.macro APPLY count
    cmpq $2 * \count + 1, CLOSURE_ARITY(%r12)
    jne .Lmismatch\@
    jmp *(%r12)
    ASIDE .Lmismatch\@
    movq $\count, ABI(ABI_ARGUMENT_COUNT)
    movq $0, ABI(ABI_RAW_ARGUMENTS)
    BACK oxrt_apply_slow
.endm

// Uses up the continuation in r13, and makes the running fiber the parent of its outermost, which
// is left in r10. If it has been used, this raises the exception in r15.
.macro TAKE_CHAIN
    cmpb $0, oxrt_multithreaded(%rip)
    jne .Lshared\@
    mov CONTINUATION_OUTERMOST(%r13), %r10
    movq $0, CONTINUATION_OUTERMOST(%r13)
.Ltaken\@:
    test %r10, %r10
    jz oxrt_already_resumed
    mov CONTINUATION_INNERMOST(%r13), %rbx
    FIND_FIBER
    mov %r9, FIBER_PARENT(%r10)
    ASIDE .Lshared\@
    xor %r10d, %r10d
    xchg %r10, CONTINUATION_OUTERMOST(%r13)
    BACK .Ltaken\@
.endm

// Gives the fiber in r10 the receiver in rdi.
.macro SET_RECEIVER
    mov %rdi, FIBER_RECEIVER(%r10)
    cmpb $0, FIBER_IS_DIRTY(%r10)
    je .Lnote\@
.Lnoted\@:
    ASIDE .Lnote\@
    mov %r10, %rdi
    push %rbp
    call oxrt_effect_note
    pop %rbp
    FIND_FIBER
    BACK .Lnoted\@
.endm

FUNCTION oxrt_already_resumed
    mov %r15, %r12
    jmp oxrt_raise
END oxrt_already_resumed

// Takes an effect, and what to apply to it if there is no handler.
PRIMITIVE oxrt_perform, 2
    FIND_FIBER
    cmpl $0, FIBER_BARRIERS(%r9)
    jne .Lunhandled
    mov ABI(ABI_HEAP_NEXT), %rax
    lea CONTINUATION_BYTES(%rax), %rcx
    cmp ABI(ABI_HEAP_LIMIT), %rcx
    ja .Lnursery_full
    mov %rcx, ABI(ABI_HEAP_NEXT)
.Lallocated:
    lea 8(%rax), %r14
    movq $CONTINUATION_HEADER, (%rax)
    mov %r9, CONTINUATION_OUTERMOST(%r14)
    mov %r9, CONTINUATION_INNERMOST(%r14)
    PUSH_FRAME
    LEAVE_FIBER
    ENTER_PARENT
    call *(%r12)
.Lreceived:
    cmp $WANTS_TO_RESUME, %rax
    jne .Lreturn_result
    LEAVE_FIBER_AGAIN
    ENTER_FIBER
    mov %r14, %rax
    .cfi_remember_state
    POP_FRAME
    ret
    .cfi_restore_state
.Lreturn_result:
    POP_FRAME
    pop %rcx
    jmp *%rcx
.Lunhandled:
    mov %r14, %r12
    APPLY 1
.Lnursery_full:
    mov $CONTINUATION_BYTES, %edi
    call oxrt_heap_slow
    jmp .Lallocated
END oxrt_perform_code

// Takes an effect, its continuation, and what to apply to them if there is no handler. The running
// fiber joins the continuation.
PRIMITIVE oxrt_forward, 3
    FIND_FIBER
    cmpl $0, FIBER_BARRIERS(%r9)
    jne .Lnot_forwarded
    mov CONTINUATION_OUTERMOST(%r14), %r10
    test %r10, %r10
    jz .Lnot_forwarded
    mov %r9, FIBER_PARENT(%r10)
    mov %r9, CONTINUATION_OUTERMOST(%r14)
    .cfi_remember_state
    LEAVE_IN_FRAME
    ENTER_PARENT
    lea .Lreceived(%rip), %r11
    push %r11                           // The processor still expects the first receiver's return.
    jmp *(%r12)
    .cfi_restore_state
.Lnot_forwarded:
    mov %r15, %r12
    APPLY 2
END oxrt_forward_code

// Each takes a continuation, an answer, the exception for a second use, and perhaps a receiver.
.macro RESUMING_CODE name, arity, step
PRIMITIVE \name, \arity
    TAKE_CHAIN
    \step
    COMPARE_WITH_RECEIVED (%rsp)
    jne 1f
    mov $WANTS_TO_RESUME, %eax
    ret
1:  PUSH_FRAME
    LEAVE_FIBER
    ENTER_FIBER
    mov %r14, %rax
    POP_FRAME
    pop %rcx
    jmp *%rcx
END \name\()_code
.endm

RESUMING_CODE oxrt_resume, 3
RESUMING_CODE oxrt_resume_with, 4, SET_RECEIVER

// The same, with an exception for the answer.
.macro INTERRUPTING_CODE name, arity, step
PRIMITIVE \name, \arity
    TAKE_CHAIN
    \step
    LEAVE_IN_FRAME
    ENTER_FIBER
    POP_FRAME
    mov %r14, %r12
    jmp oxrt_reraise
END \name\()_code
.endm

INTERRUPTING_CODE oxrt_interrupt, 3
INTERRUPTING_CODE oxrt_interrupt_with, 4, SET_RECEIVER

.macro TAKE_SPARE list, otherwise
    mov THREAD_SPARE_FIBERS + 8 * \list(%r8), %rbx
    test %rbx, %rbx
    jz \otherwise
    mov FIBER_NEXT_FREE(%rbx), %rax
    mov %rax, THREAD_SPARE_FIBERS + 8 * \list(%r8)
.endm

.macro KEEP_SPARE list
    mov THREAD_SPARE_FIBERS + 8 * \list(%r8), %rax
    mov %rax, FIBER_NEXT_FREE(%r9)
    mov %r9, THREAD_SPARE_FIBERS + 8 * \list(%r8)
.endm

// Takes a function, its argument and a receiver.
PRIMITIVE oxrt_start, 3
    // A receiver's tail call keeps its frame, so that a resumption after this fiber ends is still
    // predicted. One such frame is enough: the stack must not grow.
    COMPARE_WITH_RECEIVED (%rsp)
    je .Lin_receiver
.Lframes_merged:
    PUSH_FRAME
    FIND_FIBER
    TAKE_SPARE 0, .Lno_large_spare
.Lnew:
    mov %r9, FIBER_PARENT(%rbx)
    mov %r15, FIBER_RECEIVER(%rbx)
    movb $1, FIBER_IN_USE(%rbx)
    LEAVE_FIBER
    COPY FIBER_REGION_END(%rbx), ABI(ABI_REGION_LIMIT)
    mov FIBER_REGION_START(%rbx), %r15
    mov %r15, ABI(ABI_REGION_NEXT)
    mov %r15, ABI(ABI_REGION_WATERMARK)
    CHANGE_STACK FIBER_STACK_TOP
    .cfi_remember_state
    .cfi_undefined %rip
    xor %ebp, %ebp
    mov %r13, %r12
    mov %r14, %r13
    lea .Lraised(%rip), %r11
    SAVE %r11, %rsp, %rbp, %r15, %rbp   // Where a raise goes on, and an OxrtHandler for it.
    mov %rsp, ABI(ABI_HANDLER)
    SAVE %rbp                           // For alignment.
    cmpq $3, CLOSURE_ARITY(%r12)
    jne .Lother_arity
    call *(%r12)
.Lreturned:
    mov %rax, %r13
    mov $ENDING_RETURNED, %r14d
.Lended:
    FIND_FIBER
    mov ABI(ABI_REGION_NEXT), %rax
    sub FIBER_REGION_START(%r9), %rax
    add %rax, THREAD_ENDED_REGION_BYTES(%r8)
    movb $0, FIBER_IN_USE(%r9)
    cmpb $1, FIBER_SPARE_LIST(%r9)
    jae .Lnot_large
    KEEP_SPARE 0
.Lretired:
    ENTER_PARENT
    pop %rbp
    jmp *(%r12)
.Lraised:
    mov %r12, %r13
    mov $ENDING_RAISED, %r14d
    movq $0, ABI(ABI_EXCEPTION)
    jmp .Lended
.Lother_arity:
    movq $1, ABI(ABI_ARGUMENT_COUNT)
    movq $0, ABI(ABI_RAW_ARGUMENTS)
    call oxrt_apply_slow
    jmp .Lreturned
.Lnot_large:
    ja .Lnot_spare
    KEEP_SPARE 1
    jmp .Lretired
.Lnot_spare:
    mov %r9, %rdi
    call oxrt_effect_retire
    FIND_FIBER
    jmp .Lretired
    .cfi_restore_state
.Lno_large_spare:
    TAKE_SPARE 1, .Lno_spare
    jmp .Lnew
.Lno_spare:
    call oxrt_fiber_new
    mov %rax, %rbx
    FIND_FIBER
    jmp .Lnew
.Lin_receiver:
    .cfi_def_cfa_offset 8
    COMPARE_WITH_RECEIVED 16(%rsp)
    jne .Lframes_merged
    add $8, %rsp
    pop %rbp
    jmp .Lframes_merged
END oxrt_start_code
