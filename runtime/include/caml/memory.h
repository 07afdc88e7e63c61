// Roots and the write barrier.
//
// The collector scans C stacks conservatively, and never moves a block that a stack points at or
// into. So the CAMLparam and CAMLlocal macros only have to keep a variable in its stack slot.
#pragma once

#include "mlvalues.h"

OXRT_BEGIN_DECLARATIONS

// Once its address has escaped, the C compiler keeps a variable in memory until its scope ends.
static inline void oxrt_keep_on_stack(const void *variable) {
    __asm__ volatile("" : : "r"(variable) : "memory");
}

#define CAMLxparam1(a) oxrt_keep_on_stack(&(a))
#define CAMLxparam2(a, b) (CAMLxparam1(a), CAMLxparam1(b))
#define CAMLxparam3(a, b, c) (CAMLxparam2(a, b), CAMLxparam1(c))
#define CAMLxparam4(a, b, c, d) (CAMLxparam3(a, b, c), CAMLxparam1(d))
#define CAMLxparam5(a, b, c, d, e) (CAMLxparam4(a, b, c, d), CAMLxparam1(e))
#define CAMLxparamN(array, count) ((void)(count), oxrt_keep_on_stack(array))

#define CAMLparam0() ((void)0)
#define CAMLparam1 CAMLxparam1
#define CAMLparam2 CAMLxparam2
#define CAMLparam3 CAMLxparam3
#define CAMLparam4 CAMLxparam4
#define CAMLparam5 CAMLxparam5
#define CAMLparamN CAMLxparamN

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names being declared.
#define CAMLlocal1(a)                                                                              \
    value a = Val_unit;                                                                            \
    CAMLxparam1(a)
#define CAMLlocal2(a, b)                                                                           \
    CAMLlocal1(a);                                                                                 \
    CAMLlocal1(b)
#define CAMLlocal3(a, b, c)                                                                        \
    CAMLlocal2(a, b);                                                                              \
    CAMLlocal1(c)
#define CAMLlocal4(a, b, c, d)                                                                     \
    CAMLlocal3(a, b, c);                                                                           \
    CAMLlocal1(d)
#define CAMLlocal5(a, b, c, d, e)                                                                  \
    CAMLlocal4(a, b, c, d);                                                                        \
    CAMLlocal1(e)
#define CAMLlocalN(array, count)                                                                   \
    value array[count];                                                                            \
    for (size_t oxrt_index = 0; oxrt_index < (size_t)(count); oxrt_index++)                        \
        array[oxrt_index] = Val_unit;                                                              \
    CAMLxparamN(array, count)
#define CAMLlocalresult(a)                                                                         \
    caml_result a = Result_unit;                                                                   \
    CAMLxparam1(a)
// NOLINTEND(bugprone-macro-parentheses)

#define CAMLreturn(result) return (result)
#define CAMLreturnT(type, result) return (result)
#define CAMLreturn0 return
#define CAMLdrop ((void)0)
#define CAMLnoreturn ((void)0)

// The older spelling, which brackets a C block.
#define OXRT_BEGIN_ROOTS(registration)                                                             \
    {                                                                                              \
        registration;
#define Begin_root Begin_roots1
#define Begin_roots1(a) OXRT_BEGIN_ROOTS(CAMLxparam1(a))
#define Begin_roots2(a, b) OXRT_BEGIN_ROOTS(CAMLxparam2(a, b))
#define Begin_roots3(a, b, c) OXRT_BEGIN_ROOTS(CAMLxparam3(a, b, c))
#define Begin_roots4(a, b, c, d) OXRT_BEGIN_ROOTS(CAMLxparam4(a, b, c, d))
#define Begin_roots5(a, b, c, d, e) OXRT_BEGIN_ROOTS(CAMLxparam5(a, b, c, d, e))
#define End_roots() }

// Allocation itself starts a collection that is due, so there is never one to catch up on.
static inline value caml_check_urgent_gc(value kept) {
    return kept;
}

// Stores into a block's slot, with the write barrier. Neither of these collects.
void caml_modify(volatile value *slot, value stored);
void caml_initialize(volatile value *slot, value stored);

// The new value comes first, because computing it may allocate.
#define Store_field(block, index, stored)                                                          \
    do {                                                                                           \
        mlsize_t oxrt_index = (index);                                                             \
        value oxrt_stored = (stored);                                                              \
        caml_modify(&Field(block, oxrt_index), oxrt_stored);                                       \
    } while (0)

// Bulk stores into one block, with the barrier and by whole words. The ranges may overlap, and the
// slots may be uninitialised. Neither collects.
void oxrt_blit_values(value *target, const value *source, mlsize_t count);
void oxrt_fill_values(value *target, value stored, mlsize_t count);

// The barrier alone, for `count` slots that were stored into directly.
void oxrt_remember_values(value *slots, mlsize_t count);

// Makes a variable outside the heap a root. The collector updates it when its block moves.
void caml_register_global_root(value *root);
void caml_remove_global_root(value *root);

// The same, for a variable that changes only through the third function.
void caml_register_generational_global_root(value *root);
void caml_remove_generational_global_root(value *root);
void caml_modify_generational_global_root(value *root, value stored);

// malloc and its kin, raising Out_of_memory when they fail.
void *caml_stat_alloc(asize_t bytes);
void *caml_stat_resize(void *memory, asize_t bytes);
char *caml_stat_strdup(const char *text);
void caml_stat_free(void *memory);
#define caml_stat_alloc_noexc malloc
#define caml_stat_calloc_noexc calloc
#define caml_stat_resize_noexc realloc

OXRT_END_DECLARATIONS
