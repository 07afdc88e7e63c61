// A constant that never moves becomes its address. Any other is loaded from the pool at each use,
// as a global is from its cell.

#include "jit/pool.h"
#include "ir/builder.h"
#include "ir/cfg.h"
#include "oxrt/abi.h"
#include "passes/live.h"
#include <dlfcn.h>

typedef struct {
    Image *image;
    Map entries; // By constant: its place in `words`.
    VEC(uintptr_t) words;
    uintptr_t block;
    bool has_failed;
} Pool;

static uintptr_t word_of(Pool *pool, const IrValue *constant);

static uintptr_t allocate(Pool *pool, uint64_t header, const uintptr_t *words) {
    uintptr_t block = pool->image->process->allocate(header, words);
    pool->has_failed |= !block;
    return block;
}

static uintptr_t runtime_symbol(Pool *pool, const char *name) {
    void *address = dlsym(RTLD_DEFAULT, name);
    pool->has_failed |= !address;
    return (uintptr_t)address;
}

static uintptr_t allocate_string(Pool *pool, Slice string) {
    Slice padded = ir_string_words(pool->image->program->arena, string);
    return allocate(pool,
                    padded.length / sizeof(uintptr_t) << OXRT_HEADER_SIZE_SHIFT | OXRT_TAG_STRING,
                    (const uintptr_t *)padded.data);
}

static uintptr_t allocate_block(Pool *pool, const IrForm *form, IrValues fields) {
    assert(form->kind != FORM_CLOSURE);
    uintptr_t *words = NEW_ARRAY(pool->image->program->arena, uintptr_t, ir_form_words(form));
    if (form->kind != FORM_BLOCK) words[0] = runtime_symbol(pool, ir_form_operations(form));
    FOR_INDEX (i, fields) words[ir_field_offset(form, i)] = word_of(pool, fields.items[i]);
    return allocate(pool, ir_form_header(form), words);
}

static uintptr_t address_of(Pool *pool, const IrValue *constant) {
    if (constant->kind == IR_STRING) return allocate_string(pool, constant->string);
    if (constant->kind == IR_SYMBOL) return runtime_symbol(pool, constant->symbol->text);
    if (constant->kind == IR_GLOBAL) return live_address(pool->image, constant);
    return allocate_block(pool, constant->block.form, constant->block.fields);
}

static bool is_pooled(const IrValue *value) {
    return value->kind != IR_VAR && value->kind != IR_BITS && value->kind != IR_UNDEFINED;
}

static uint32_t entry_of(Pool *pool, const IrValue *constant) {
    Arena *arena = pool->image->program->arena;
    uintptr_t entry = (uintptr_t)map_get(&pool->entries, constant);
    if (entry) return entry;
    VEC_PUSH(arena, &pool->words, address_of(pool, constant));
    map_put(arena, &pool->entries, constant, (void *)(entry = pool->words.count - 1));
    return entry;
}

static uintptr_t word_of(Pool *pool, const IrValue *constant) {
    if (!is_pooled(constant)) return constant->kind == IR_BITS ? constant->bits : 1;
    uint32_t entry = entry_of(pool, constant);
    return pool->words.items[entry];
}

static void enter_all(Pool *pool, IrValues values) {
    FOR_EACH (value, values)
        if (is_pooled(value)) entry_of(pool, value);
}

static void bind_all(Pool *pool, IrBuilder *b, IrValues *values) {
    *values = ir_values_copy(b->program, *values);
    FOR_INDEX (i, *values) {
        const IrValue *value = values->items[i];
        if (!is_pooled(value)) continue;
        uintptr_t word = word_of(pool, value);
        values->items[i] = pool->image->process->may_move(word)
                               ? ir_field(b, ir_bits(b->program, IR_VALUE, (int64_t)pool->block),
                                          NULL, entry_of(pool, value), value->type)
                               : ir_bits(b->program, IR_VALUE, (int64_t)word);
    }
}

static void bind_func(Pool *pool, IrFunc *func) {
    IrBuilder b = ir_builder_new(pool->image->program, func);
    FOR_EACH (block, func->blocks) {
        IrInstrs instrs = block->instrs;
        block->instrs = (IrInstrs){0};
        b.block = block;
        FOR_EACH (instr, instrs) {
            bind_all(pool, &b, &instr->args);
            VEC_PUSH(b.program->arena, &block->instrs, instr);
        }
        bind_all(pool, &b, &block->exit.args);
    }
    cfg_normalise(b.program, func);
}

uintptr_t pool_bind(Image *image) {
    IrProgram *program = image->program;
    Pool pool = {.image = image};
    while (pool.words.count < OXRT_POOL_RESERVED_WORDS) VEC_PUSH(program->arena, &pool.words, 1);
    FOR_EACH (func, program->funcs) {
        FOR_EACH (block, func->blocks) {
            FOR_EACH (instr, block->instrs) enter_all(&pool, instr->args);
            enter_all(&pool, block->exit.args);
        }
    }
    pool.block =
        allocate(&pool, (uint64_t)pool.words.count << OXRT_HEADER_SIZE_SHIFT, pool.words.items);
    if (pool.has_failed) return 0;
    FOR_EACH (func, program->funcs) bind_func(&pool, func);
    program->data.count = 0;
    return pool.block;
}
