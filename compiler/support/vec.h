// Growable arrays in an arena. A zeroed vector is empty.
//     typedef VEC(Expr *) Exprs;
//     VEC_PUSH(arena, &exprs, expr);
//     FOR_EACH (expr, exprs) visit(expr);
#pragma once

#include "support/arena.h"

#define VEC(Type)                                                                                  \
    struct {                                                                                       \
        Type *items;                                                                               \
        uint32_t count, capacity;                                                                  \
    }

// Returns storage that holds the `count` items and has room for one more.
static inline void *vec_reserve(Arena *arena, void *items, uint32_t count, uint32_t *capacity,
                                size_t item_size) {
    if (items && count < *capacity) return items;
    // Most vectors stay short, so one of large items starts small.
    *capacity = count ? count * 2 : item_size > 32 ? 1 : 2;
    void *grown = arena_alloc(arena, *capacity * item_size);
    return items ? memcpy(grown, items, count * item_size) : grown;
}

// The item is evaluated first, so computing it may itself push to the vector.
#define VEC_PUSH(arena, vec, ...)                                                                  \
    do {                                                                                           \
        __typeof__(*(vec)->items) pushed_ = __VA_ARGS__;                                           \
        __auto_type vec_ = (vec);                                                                  \
        vec_->items =                                                                              \
            vec_reserve(arena, vec_->items, vec_->count, &vec_->capacity, sizeof pushed_);         \
        vec_->items[vec_->count++] = pushed_;                                                      \
    } while (0)

#define VEC_LAST(vec) ((vec).items[(vec).count - 1])

#define FOR_INDEX(index, vec) for (uint32_t index = 0; index < (vec).count; index++)

// Binds a copy of each item in turn. `break` and `continue` work, and items pushed meanwhile are
// visited too.
#define FOR_EACH(item, vec)                                                                        \
    for (uint32_t item##_at_ = 0, item##_go_ = 1; item##_go_ && item##_at_ < (vec).count;          \
         item##_go_ = !item##_go_, item##_at_++)                                                   \
        for (__typeof__(*(vec).items) item = (vec).items[item##_at_]; item##_go_; item##_go_ = 0)
