// Each `code_` function describes one structure for both directions: writing, it records its
// argument and returns it, and reading, it ignores the argument and returns what was recorded.
//
// The descriptions list every field by position, so a new field in the IR stops the build here.
// Give it SCALAR or a `code_` function if it must be carried, and repeat it as it is if not.

#include "passes/image.h"
#include "ir/builder.h"
#include "ir/cfg.h"
#include "oxrt/abi.h"
#include "passes/live.h"
#include "support/text.h"

enum { FORMAT = 1 };
enum { SLOT_HEADER, SLOT_PROGRESS, SLOT_CLOSURES, FIRST_FREE_SLOT };

typedef struct {
    const ImageContents *contents;
    IrValues slots;
    Map slot_numbers; // By function or value.
    IrFuncs named;
    Map complete_at; // By static block: the progress that says that its globals are set, plus one.
} Writer;

typedef struct {
    IrProgram *program;
    Writer *writer; // NULL when reading.
    Text written;
    Image *image; // NULL when writing.
    const uint8_t *next;
    IrFunc *func;
    IrValue **vars; // When reading: by id.
    IrBuilder late; // When reading: what must come first in the current block.
} Codec;

typedef struct {
    Carried carried;
    const uint8_t *body; // NULL once it is read.
} Loaded;

static uint64_t code_number(Codec *c, uint64_t number) {
    if (c->writer) {
        uint64_t rest = number;
        for (; rest >= 0x80; rest >>= 7) text_add_char(&c->written, (char)(rest | 0x80));
        text_add_char(&c->written, (char)rest);
        return number;
    }
    number = 0;
    for (int shift = 0;; shift += 7) {
        number |= (uint64_t)(*c->next & 0x7F) << shift;
        if (*c->next++ < 0x80) return number;
    }
}

#define SCALAR(field) ((__typeof__(field))code_number(c, (uint64_t)(field)))

static void *code_length(Codec *c, void *items, uint32_t *count, size_t item_size) {
    *count = SCALAR(*count);
    return c->writer ? items : arena_alloc(c->program->arena, *count * item_size);
}

#define VECTOR(vector, code_item)                                                                  \
    ({                                                                                             \
        __auto_type all = (vector);                                                                \
        all.items = code_length(c, all.items, &all.count, sizeof *all.items);                      \
        FOR_INDEX (at, all) all.items[at] = code_item(c, all.items[at]);                           \
        all;                                                                                       \
    })

static Codec codec_writing(Writer *writer) {
    IrProgram *program = writer->contents->program;
    return (Codec){program, writer, .written.arena = program->arena};
}

static Codec codec_reading(Image *image, uintptr_t string) {
    return (Codec){image->program, .image = image, .next = (const uint8_t *)string};
}

// The slot that stands for `key`. The first to ask for it supplies its content.
static uint32_t code_slot(Codec *c, const void *key, IrValue *content) {
    Writer *w = c->writer;
    if (!w) return code_number(c, 0);
    uintptr_t slot = (uintptr_t)map_get(&w->slot_numbers, key);
    if (!slot) {
        map_put(c->program->arena, &w->slot_numbers, key, (void *)(slot = w->slots.count));
        VEC_PUSH(c->program->arena, &w->slots, content);
    }
    return code_number(c, slot);
}

static Symbol code_symbol(Codec *c, Symbol symbol) {
    size_t length = code_number(c, c->writer ? symbol->length : 0);
    if (c->writer) {
        text_add_slice(&c->written, (Slice){symbol->text, length});
        return symbol;
    }
    c->next += length;
    return symbol_intern(c->program->comp, (Slice){(const char *)c->next - length, length});
}

static IrLayout code_layout(Codec *c, IrLayout layout) {
    return SCALAR(layout);
}

static IrType code_type(Codec *c, IrType type) {
    return (IrType){SCALAR(type.layout), SCALAR(type.shape)};
}

static IrValue *code_value(Codec *c, IrValue *value);

static IrValue *code_optional_value(Codec *c, IrValue *value) {
    return code_number(c, value != NULL) ? code_value(c, value) : NULL;
}

static void code_signature(Codec *c, Carried *carried) {
    IrFunc *f = carried->func;
    *f = (IrFunc){f->id,
                  code_symbol(c, f->name),
                  f->span,
                  SCALAR(f->inlining),
                  f->zero_alloc,
                  f->builds_module,
                  SCALAR(f->in_library),
                  f->is_polymorphic,
                  VECTOR(f->results, code_type),
                  f->blocks,
                  SCALAR(f->var_count),
                  f->capture_count,
                  f->origin,
                  SCALAR(f->never_returns),
                  SCALAR(f->returns_exception),
                  f->is_simplified,
                  f->has_lanes,
                  f->is_enlisted,
                  f->call_count,
                  f->has_closure,
                  SCALAR(f->is_closure_entry)};
    IrTypes params = VECTOR(ir_types_of(c->program, *ir_func_params(f)), code_type);
    for (uint32_t i = 0; c->image && i < params.count; i++) {
        IrValue *param = NEW(c->program->arena, IrValue);
        *param = (IrValue){.kind = IR_VAR, .type = params.items[i], .id = i};
        VEC_PUSH(c->program->arena, ir_func_params(f), param);
    }
    *carried = (Carried){f, SCALAR(carried->has_body), SCALAR(carried->reads_user_data),
                         code_optional_value(c, carried->door)};
}

static IrFunc *read_signature(Image *image, uintptr_t slot) {
    Arena *arena = image->program->arena;
    Loaded *loaded = map_get(&image->by_slot, (void *)slot);
    if (loaded) return loaded->carried.func;
    loaded = NEW(arena, Loaded);
    IrFunc *func = loaded->carried.func = ir_func_new(image->program, NULL, (Span){0});
    func->is_simplified = true;
    map_put(arena, &image->by_slot, (void *)slot, loaded);
    map_put(arena, &image->by_func, func, loaded);
    Codec codec = codec_reading(image, image->process->image[slot]);
    code_signature(&codec, &loaded->carried);
    loaded->body = codec.next;
    return func;
}

static IrFunc *code_func(Codec *c, IrFunc *func) {
    if (!code_number(c, func != NULL)) return NULL;
    if (c->writer && !map_get(&c->writer->slot_numbers, func))
        VEC_PUSH(c->program->arena, &c->writer->named, func);
    uint32_t slot = code_slot(c, func, NULL);
    return c->writer ? func : read_signature(c->image, slot);
}

static IrValue *prototype_of(IrProgram *program, const IrForm *form) {
    IrValues captures = {0};
    FOR_EACH (layout, form->fields)
        VEC_PUSH(program->arena, &captures, ir_undefined(program, IR_RAW(layout)));
    return ir_static(program, form, captures);
}

static const IrForm *code_form(Codec *c, const IrForm *form) {
    if (!code_number(c, form != NULL)) return NULL;
    IrForm f = form ? *form : (IrForm){0};
    f = (IrForm){SCALAR(f.kind),
                 SCALAR(f.tag),
                 SCALAR(f.is_mutable),
                 code_func(c, f.func),
                 VECTOR(f.fields, code_layout),
                 f.raw_count};
    return c->writer ? form : ir_form(c->program, f);
}

// Specialised code makes the very closures that the program does, so all that the passes have
// found out about them stays true.
static void code_prototype(Codec *c, const IrForm *form) {
    uint32_t slot = code_slot(c, form, c->writer ? prototype_of(c->program, form) : NULL);
    if (c->image)
        map_put(c->program->arena, &c->image->prototypes, form,
                (void *)c->image->process->image[slot]);
}

static IrValue *code_use(Codec *c, IrValue *var) {
    uint32_t id = code_number(c, var ? var->id : 0);
    if (c->writer) return var;
    if (!c->vars[id]) c->vars[id] = NEW(c->program->arena, IrValue);
    return c->vars[id];
}

static IrValue *code_definition(Codec *c, IrValue *var) {
    IrValue *v = code_use(c, var);
    __typeof__(v->var) facts = {v->var.definition, code_form(c, v->var.known_form)};
    *v = (IrValue){IR_VAR, code_type(c, v->type), v->id, {facts}};
    return v;
}

static IrValue *block_of(IrProgram *program, IrValues fields) {
    return ir_static(program, ir_block_form(program, 0, false, fields), fields);
}

static uint32_t progress_needed(Writer *w, const IrValue *value) {
    if (value->kind != IR_STATIC) return (uintptr_t)map_get(&w->contents->set_at, value);
    uintptr_t needed = (uintptr_t)map_get(&w->complete_at, value);
    if (needed) return needed - 1;
    FOR_EACH (field, value->block.fields) {
        uint32_t for_field = progress_needed(w, field);
        needed = MAX(needed, for_field);
    }
    map_put(w->contents->program->arena, &w->complete_at, value, (void *)(needed + 1));
    return needed;
}

// A global is put in a block of its own, which may hold a raw word. What is not yet set is read
// when the code runs.
static IrValue *code_data(Codec *c, IrValue *data, IrValueKind kind, IrType type) {
    IrValue *content = data && kind == IR_GLOBAL ? block_of(c->program, IR_LIST(data)) : data;
    uint32_t slot = code_slot(c, data, content);
    uint32_t needed = code_number(c, c->writer && data ? progress_needed(c->writer, data) : 0);
    if (!c->image) return data;
    uintptr_t address = c->image->process->image[slot];
    if (kind == IR_STRING) return live_string(c->image, address);
    bool is_set = needed <= c->image->progress;
    if (kind == IR_GLOBAL && is_set)
        return live_constant(c->image, type.layout, *(const uintptr_t *)address);
    IrValue *block = live_constant(c->image, IR_VALUE, address);
    if (is_set) return block;
    return kind == IR_GLOBAL ? ir_mutable_field(&c->late, block, NULL, 0, type)
                             : ir_unary(&c->late, OP_OPAQUE, block);
}

static IrValue *code_value(Codec *c, IrValue *value) {
    const IrValue v = value ? *value : (IrValue){0};
    IrValueKind kind = SCALAR(v.kind);
    if (kind == IR_VAR) return code_use(c, value);
    IrType type = code_type(c, v.type);
    switch (kind) {
    case IR_BITS: return ir_bits(c->program, type.layout, SCALAR(v.bits));
    case IR_UNDEFINED: return ir_undefined(c->program, type);
    case IR_GLOBAL:
    case IR_STRING:
    case IR_STATIC:
    case IR_SYMBOL: return code_data(c, value, kind, type);
    case IR_VAR: break;
    }
    UNREACHABLE();
}

static IrValue *code_result(Codec *c, IrInstr *instr) {
    if (!code_number(c, instr->result != NULL)) return NULL;
    IrValue *result = code_definition(c, instr->result);
    result->var.definition = instr;
    return result;
}

static IrInstr *code_instr(Codec *c, IrInstr *instr) {
    IrInstr *i = c->writer ? instr : NEW(c->program->arena, IrInstr);
    *i = (IrInstr){SCALAR(i->op),
                   i->span,
                   code_result(c, i),
                   VECTOR(i->args, code_value),
                   code_form(c, i->form),
                   SCALAR(i->index),
                   SCALAR(i->place),
                   SCALAR(i->through_obj),
                   SCALAR(i->stores_immediate),
                   SCALAR(i->stays_fresh),
                   SCALAR(i->reads_string)};
    if (i->op == OP_ALLOC && i->form && i->form->func) code_prototype(c, i->form);
    return i;
}

static IrBlock *code_target(Codec *c, IrBlock *block) {
    uint32_t number = code_number(c, block ? block->id + 1 : 0);
    return number ? c->func->blocks.items[number - 1] : NULL;
}

static const IrExternal *code_external(Codec *c, const IrExternal *external) {
    IrExternal e = c->writer ? *external : (IrExternal){0};
    e = (IrExternal){code_symbol(c, e.name), SCALAR(e.noalloc)};
    return c->writer ? external : ir_external(c->program, e.name, e.noalloc);
}

static IrCall code_call(Codec *c, IrCall call) {
    IrCallKind kind = SCALAR(call.kind);
    return (IrCall){kind, kind == CALL_DIRECT ? code_func(c, call.func) : call.func,
                    kind == CALL_EXTERNAL ? code_external(c, call.external) : call.external,
                    code_target(c, call.next), code_target(c, call.handler)};
}

static IrCase code_case(Codec *c, IrCase arm) {
    return (IrCase){SCALAR(arm.bits), code_target(c, arm.target)};
}

static IrExit code_exit(Codec *c, IrExit e) {
    IrExit exit = {SCALAR(e.kind), e.span, VECTOR(e.args, code_value), {NULL}};
    switch (exit.kind) {
    case EXIT_JUMP: exit.target = code_target(c, e.target); break;
    case EXIT_SWITCH:
        exit.choice = (__typeof__(e.choice)){VECTOR(e.choice.cases, code_case),
                                             code_target(c, e.choice.otherwise)};
        break;
    case EXIT_CALL: exit.call = code_call(c, e.call); break;
    case EXIT_UNREACHABLE:
    case EXIT_RETURN:
    case EXIT_RAISE: break;
    }
    return exit;
}

static void code_block(Codec *c, IrBlock *b) {
    *b = (IrBlock){b->id,
                   VECTOR(b->params, code_definition),
                   VECTOR(b->instrs, code_instr),
                   code_exit(c, b->exit),
                   SCALAR(b->is_bounded),
                   b->predecessors,
                   b->dominator,
                   b->loop,
                   b->outer_loop,
                   b->loop_depth,
                   b->is_cold,
                   b->is_rare};
}

static void code_body(Codec *c, IrFunc *func) {
    c->func = func;
    uint32_t count = SCALAR(func->blocks.count);
    if (c->image) {
        c->vars = NEW_ARRAY(c->program->arena, IrValue *, func->var_count);
        func->blocks = (IrBlocks){0};
        while (func->blocks.count < count) ir_block_new(c->program, func);
    }
    FOR_EACH (block, func->blocks) {
        IrBlock first = {0};
        c->late = (IrBuilder){.program = c->program, .func = func, .block = &first};
        code_block(c, block);
        if (!first.instrs.count) continue;
        FOR_EACH (instr, block->instrs) VEC_PUSH(c->program->arena, &first.instrs, instr);
        block->instrs = first.instrs;
    }
    c->late.block = NULL;
}

// Operations and layouts are written as their numbers, so their tables are part of the version.
static bool code_version(Codec *c) {
#define X(name, text, effect) text " "
    const char *version =
        arena_printf(c->program->arena, "%d %s %s", FORMAT, OXLAB_VERSION, IR_OPS(X));
#undef X
    return symbol_is(code_symbol(c, symbol_of(c->program->comp, version)), version);
}

static bool code_header(Codec *c, PassOptions *o) {
    if (!code_version(c)) return false;
    *o = (PassOptions){o->level, SCALAR(o->unbox_across_calls), SCALAR(o->infer_regions),
                       o->check_zero_alloc};
    IrProgram *p = c->program;
    p->has_threads = SCALAR(p->has_threads);
    p->handles_signals = SCALAR(p->handles_signals);
    p->interrupts_loops = SCALAR(p->interrupts_loops);
    p->numbers_have_identity = SCALAR(p->numbers_have_identity);
    p->traces_raises = SCALAR(p->traces_raises);
    return true;
}

static IrValue *string_of(const Codec *c) {
    return ir_string(c->program, text_slice(&c->written));
}

// Pairs of a closure and the description of its form.
static IrValue *write_closures(Writer *writer) {
    IrProgram *program = writer->contents->program;
    IrValues pairs = {0};
    FOR_EACH (form, writer->contents->closures) {
        Codec codec = codec_writing(writer);
        code_form(&codec, form);
        VEC_PUSH(program->arena, &pairs, prototype_of(program, form));
        VEC_PUSH(program->arena, &pairs, string_of(&codec));
    }
    return block_of(program, pairs);
}

static void write_func(Writer *writer, IrFunc *func) {
    Carried carried = writer->contents->carried[func->id];
    carried.func = func;
    Codec codec = codec_writing(writer);
    code_signature(&codec, &carried);
    if (carried.has_body) code_body(&codec, func);
    writer->slots.items[(uintptr_t)map_get(&writer->slot_numbers, func)] = string_of(&codec);
}

IrValue *image_write(const ImageContents *contents) {
    IrProgram *program = contents->program;
    Writer writer = {.contents = contents};
    while (writer.slots.count < FIRST_FREE_SLOT) VEC_PUSH(program->arena, &writer.slots, NULL);
    Codec header = codec_writing(&writer);
    PassOptions options = contents->options;
    code_header(&header, &options);
    IrValue *closures = write_closures(&writer);
    FOR_EACH (func, writer.named) write_func(&writer, func);
    writer.slots.items[SLOT_HEADER] = string_of(&header);
    writer.slots.items[SLOT_PROGRESS] = contents->progress;
    writer.slots.items[SLOT_CLOSURES] = closures;
    return block_of(program, writer.slots);
}

bool image_open(Image *image, IrProgram *program, const OxrtProcess *process) {
    *image = (Image){.program = program, .process = process};
    Codec codec = codec_reading(image, process->image[SLOT_HEADER]);
    if (!code_header(&codec, &image->options)) return false;
    const uintptr_t *progress = (const uintptr_t *)process->image[SLOT_PROGRESS];
    image->progress = __atomic_load_n(progress, __ATOMIC_ACQUIRE) >> 1;
    return true;
}

const Carried *image_carried(const Image *image, const IrFunc *func) {
    const Loaded *loaded = map_get(&image->by_func, func);
    return loaded ? &loaded->carried : NULL;
}

bool image_load(Image *image, IrFunc *func) {
    Loaded *loaded = map_get(&image->by_func, func);
    if (!loaded->carried.has_body) return false;
    if (!loaded->body) return true;
    Codec codec = codec_reading(image, (uintptr_t)loaded->body);
    loaded->body = NULL;
    code_body(&codec, func);
    cfg_normalise(image->program, func);
    return true;
}

const IrForm *image_closure_form(Image *image, uintptr_t code) {
    uintptr_t closures = image->process->image[SLOT_CLOSURES];
    const uintptr_t *pairs = (const uintptr_t *)closures;
    for (size_t i = 0; i < live_words(closures); i += 2) {
        if (((const uintptr_t *)pairs[i])[OXRT_CLOSURE_CODE] != code) continue;
        Codec codec = codec_reading(image, pairs[i + 1]);
        return code_form(&codec, NULL);
    }
    return NULL;
}

void image_add_closure(Image *image, const IrForm *form, uintptr_t code) {
    Arena *arena = image->program->arena;
    Loaded loaded = {.carried = {.func = form->func, .has_body = true}};
    map_put(arena, &image->by_func, form->func, arena_copy(arena, &loaded, sizeof loaded));
    uintptr_t arity = ir_func_params(form->func)->count - form->fields.count;
    uintptr_t words[] = {[OXRT_CLOSURE_CODE] = code, [OXRT_CLOSURE_ARITY] = 2 * arity + 1};
    map_put(arena, &image->prototypes, form, arena_copy(arena, words, sizeof words));
}

const uintptr_t *image_prototype(const Image *image, const IrForm *form) {
    return map_get(&image->prototypes, form);
}
