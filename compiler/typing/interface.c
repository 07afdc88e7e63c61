// One walk both encodes and decodes: each function passes the fields of a node to `transfer`, which
// either writes them out or fills them in.
#include "typing/interface.h"
#include "typing/mode_solver.h"
#include "typing/predef.h"

typedef struct {
    Text out;
    const char *in;
} Stream;

// A shared node, or the value whose decoding will make it.
typedef struct {
    void *node;
    Deferred *owner;
} NodeSlot;

typedef struct {
    Checker *ck;
    bool decodes, has_holes;
    Stream meaning, places;

    // For encoding.
    uint32_t source;
    Map numbers, is_quoted;
    VEC(uint32_t) quoted;
    uint32_t steps; // Type nodes in the current item.
    InterfaceExtents values;

    // For decoding.
    const Interface *interface;
    NodeSlot *nodes;
    uint32_t next_node, next_value;
    Mode *plain_mode;
} Codec;

struct Deferred {
    const Codec *codec;
    ValueDecl *value;
    uint32_t index; // Among the interface's values.
};

static inline void transfer(const Codec *c, Stream *stream, const void *field, size_t size) {
    if (!c->decodes) {
        text_add_slice(&stream->out, (Slice){field, size});
        return;
    }
    memcpy((void *)field, stream->in, size);
    stream->in += size;
}

// For what has no padding, and points at most to symbols.
#define FIELD(c, field) transfer(c, &(c)->meaning, &(field), sizeof(field))
#define PLACE(c, field) transfer(c, &(c)->places, &(field), sizeof(field))

static void *items_of(Codec *c, const uint32_t *count, void *items, size_t size) {
    FIELD(c, *count);
    return c->decodes && *count ? arena_alloc(c->ck->arena, *count * size) : items;
}

// Transfers a vector's length, and runs the statement that follows for each index.
#define FOR_ITEMS(c, index, vec)                                                                   \
    (vec).items = items_of(c, &(vec).count, (vec).items, sizeof *(vec).items);                     \
    FOR_INDEX (index, vec)

enum { NODE_NULL, NODE_NEW, NODE_NEW_SHARED, NODE_FIRST_NUMBER };

static uint32_t code_of(Codec *c, const void *node, bool is_shared) {
    if (!node) return NODE_NULL;
    uintptr_t number = (uintptr_t)map_get(&c->numbers, node);
    if (number || !is_shared) return number ? number : NODE_NEW;
    number = NODE_FIRST_NUMBER + c->numbers.count;
    map_put(c->ck->arena, &c->numbers, node, (void *)number);
    return NODE_NEW_SHARED;
}

static void *decoded_node(const Codec *c, uint32_t number) {
    assert(number < c->next_node);
    if (!c->nodes[number].node) interface_decode_value(c->nodes[number].owner);
    return c->nodes[number].node;
}

// Transfers the pointer at `slot`, and returns the node if its fields are still to be transferred.
// Only the nodes that are said to be shared stay so.
static void *enter(Codec *c, const void *slot, size_t size, bool is_shared) {
    void *node;
    memcpy(&node, slot, sizeof node);
    uint32_t code = c->decodes ? 0 : code_of(c, node, is_shared);
    FIELD(c, code);
    bool is_new = code == NODE_NEW || code == NODE_NEW_SHARED;
    if (c->decodes && code != NODE_NULL) {
        node = is_new ? arena_alloc(c->ck->arena, size) : decoded_node(c, code - NODE_FIRST_NUMBER);
        if (code == NODE_NEW_SHARED) c->nodes[c->next_node++].node = node;
        memcpy((void *)slot, &node, sizeof node);
    }
    return is_new ? node : NULL;
}

#define ENTER(c, slot, is_shared) enter(c, slot, sizeof **(slot), is_shared)

static void code_span(Codec *c, Span *span) {
    PLACE(c, *span);
    const void *key = (void *)(uintptr_t)span->source;
    if (c->decodes || !key || span->source == c->source || map_get(&c->is_quoted, key)) return;
    map_put(c->ck->arena, &c->is_quoted, key, c);
    VEC_PUSH(c->ck->arena, &c->quoted, span->source);
}

static void code_ident(Codec *c, const Ident **slot) {
    bool is_global = *slot && (*slot)->is_global;
    FIELD(c, is_global);
    if (is_global) FIELD(c, *slot);
    Ident *ident = is_global ? NULL : ENTER(c, slot, true);
    if (!ident) return;
    FIELD(c, ident->name);
    FIELD(c, ident->scope);
}

static void code_path(Codec *c, const Path **slot) {
    Path *path = ENTER(c, slot, false);
    if (!path) return;
    FIELD(c, path->kind);
    FIELD(c, path->scope);
    FIELD(c, path->name);
    if (path->kind == PATH_IDENT) code_ident(c, &path->ident);
    if (path->kind != PATH_IDENT) code_path(c, &path->prefix);
    if (path->kind == PATH_APPLY) code_path(c, &path->argument);
}

static void code_layout(Codec *c, Layout *layout) {
    Layout known = layout_resolve(*layout);
    FIELD(c, known.kind);
    if (known.kind == LAYOUT_PRODUCT) {
        Layout *factors = items_of(c, &known.count, (Layout *)known.factors, sizeof(Layout));
        for (uint32_t i = 0; i < known.count; i++) code_layout(c, &factors[i]);
        known.factors = factors;
    } else if (known.kind == LAYOUT_UNKNOWN) {
        Layout *cell = ENTER(c, &known.shared, true);
        if (cell) cell->kind = LAYOUT_UNKNOWN;
    }
    if (c->decodes) *layout = known;
}

static void code_kind(Codec *c, Kind *kind) {
    code_layout(c, &kind->layout);
    FIELD(c, kind->promises);
}

static void code_mode_words(Codec *c, ModeWords *words) {
    FIELD(c, words->written);
    FIELD(c, words->points);
    code_span(c, &words->span);
}

// Only the last step is kept: a whole chain can lead through the rest of the program.
static void code_cause(Codec *c, const Cause **slot) {
    bool is_kept =
        *slot && (!(*slot)->reason.span.source || (*slot)->reason.span.source == c->source);
    PLACE(c, is_kept);
    if (!is_kept) return;
    if (c->decodes) *slot = NEW(c->ck->arena, Cause);
    transfer(c, &c->places, *slot, offsetof(Cause, earlier));
}

typedef enum { MODE_IS_LEGACY, MODE_EQUALS_LEGACY, MODE_IS_FIXED, MODE_IS_OPEN } ModeClass;

static uint8_t classify_mode(Checker *ck, const Mode *mode) {
    if (mode == mode_legacy(ck)) return MODE_IS_LEGACY;
    ModeClass class = MODE_EQUALS_LEGACY;
    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        if (mode->axes[axis].lower != mode->axes[axis].upper) return MODE_IS_OPEN;
        if (mode->axes[axis].lower != mode_axes[axis].legacy) class = MODE_IS_FIXED;
    }
    return class;
}

// The unit is finished, so a variable's range says all that its constraints did.
static void code_mode_axes(Codec *c, Mode **slot, bool is_shared) {
    Mode *mode = ENTER(c, slot, is_shared);
    for (int axis = 0; mode && axis < AXIS_COUNT; axis++) {
        ModeVar *var = &mode->axes[axis];
        var->axis = axis;
        FIELD(c, var->lower);
        FIELD(c, var->upper);
        if (var->lower > 0) code_cause(c, &var->lower_cause);
        if (var->upper < POINT_COUNT - 1) code_cause(c, &var->upper_cause);
    }
}

// Why an arrow is as plain OCaml's is not worth keeping, but why a value is may be.
static void code_mode(Codec *c, Mode **slot, bool keeps_causes) {
    uint8_t class = c->decodes ? 0 : classify_mode(c->ck, *slot);
    FIELD(c, class);
    if (class > MODE_EQUALS_LEGACY || (class == MODE_EQUALS_LEGACY && keeps_causes))
        code_mode_axes(c, slot, class == MODE_IS_OPEN);
    else if (c->decodes)
        *slot = class == MODE_IS_LEGACY ? mode_legacy(c->ck) : c->plain_mode;
}

static void code_type(Codec *c, Type **slot);

static void code_types(Codec *c, Types *types) {
    FOR_ITEMS (c, i, *types) code_type(c, &types->items[i]);
}

static void code_arrow(Codec *c, Arrow *arrow) {
    FIELD(c, arrow->label.kind);
    if (arrow->label.kind != AST_LABEL_NONE) FIELD(c, arrow->label.name);
    code_mode(c, &arrow->parameter_mode, false);
    code_mode(c, &arrow->result_mode, false);
    code_type(c, &arrow->parameter);
    code_type(c, &arrow->result);
}

static void code_row(Codec *c, Row *row) {
    FIELD(c, row->closed);
    FIELD(c, row->is_rigid);
    FOR_ITEMS (c, i, row->tags) {
        Tag *tag = &row->tags.items[i];
        FIELD(c, tag->name);
        FIELD(c, tag->required);
        FIELD(c, tag->constant);
        code_types(c, &tag->arguments);
    }
}

static void code_package(Codec *c, Type *type) {
    code_path(c, &type->package.path);
    FOR_ITEMS (c, i, type->package.constraints) {
        FIELD(c, type->package.constraints.items[i].name);
        code_type(c, &type->package.constraints.items[i].type);
    }
}

static void code_type_node(Codec *c, Type *type) {
    FIELD(c, type->kind);
    FIELD(c, type->level);
    switch (type->kind) {
    case TYPE_VAR:
        FIELD(c, type->var.name);
        FIELD(c, type->var.is_rigid);
        code_kind(c, &type->var.kind);
        break;
    case TYPE_ARROW: code_arrow(c, &type->arrow); break;
    case TYPE_TUPLE:
    case TYPE_UNBOXED_TUPLE: code_types(c, &type->elements); break;
    case TYPE_CONSTRUCTOR:
        code_path(c, &type->constructor.path);
        code_types(c, &type->constructor.arguments);
        break;
    case TYPE_VARIANT: code_row(c, &type->row); break;
    case TYPE_PACKAGE: code_package(c, type); break;
    case TYPE_ERROR: c->has_holes = true; break;
    case TYPE_LINK: UNREACHABLE();
    }
}

// PREDEF_TYPE_COUNT unless it is a predefined type without parameters.
static uint8_t predefined_index(const Checker *ck, const Type *type) {
    if (type && type->kind == TYPE_CONSTRUCTOR && type->constructor.path->kind == PATH_IDENT)
        for (PredefType which = 0; which < PREDEF_TYPE_COUNT; which++)
            if (predef_path(ck, which)->ident == type->constructor.path->ident)
                return predef_type(ck, which) ? which : PREDEF_TYPE_COUNT;
    return PREDEF_TYPE_COUNT;
}

// What a small type happens to share depends on the code that it was inferred from, so it is
// written as a tree.
static void code_type(Codec *c, Type **slot) {
    if (*slot) *slot = type_resolve(*slot);
    uint8_t predefined = predefined_index(c->ck, *slot);
    FIELD(c, predefined);
    if (predefined < PREDEF_TYPE_COUNT) {
        if (c->decodes) *slot = predef_type(c->ck, predefined);
        return;
    }
    bool is_shared = *slot && ((*slot)->kind == TYPE_VAR || (*slot)->kind == TYPE_VARIANT ||
                               ++c->steps > STEPS_WITHOUT_MEMO);
    Type *type = ENTER(c, slot, is_shared);
    if (type) code_type_node(c, type);
}

static void code_type_decl(Codec *c, const TypeDecl **slot);

static void code_fields(Codec *c, FieldDecls *fields) {
    FOR_ITEMS (c, i, *fields) {
        FieldDecl *field = ENTER(c, &fields->items[i], true);
        if (!field) continue;
        FIELD(c, field->name);
        FIELD(c, field->is_mutable);
        FIELD(c, field->position);
        code_span(c, &field->span);
        code_type(c, &field->type);
        code_types(c, &field->quantified);
        code_mode_words(c, &field->modality);
        code_type_decl(c, &field->owner);
    }
}

static void code_constructor(Codec *c, const ConstructorDecl **slot) {
    ConstructorDecl *constructor = ENTER(c, slot, true);
    if (!constructor) return;
    FIELD(c, constructor->name);
    FIELD(c, constructor->is_gadt);
    FIELD(c, constructor->is_private);
    FIELD(c, constructor->form);
    FIELD(c, constructor->tag);
    code_span(c, &constructor->span);
    code_fields(c, &constructor->arguments);
    code_type(c, &constructor->result);
    code_type_decl(c, &constructor->inline_record);
    code_path(c, &constructor->extension);
    code_type_decl(c, &constructor->owner);
}

static void code_type_decl(Codec *c, const TypeDecl **slot) {
    TypeDecl *decl = ENTER(c, slot, true);
    if (!decl) return;
    FIELD(c, decl->kind);
    FIELD(c, decl->is_private);
    FIELD(c, decl->is_local_abstract);
    FIELD(c, decl->constant_count);
    FIELD(c, decl->block_count);
    FIELD(c, decl->record_form);
    code_path(c, &decl->path);
    code_span(c, &decl->span);
    code_types(c, &decl->params);
    FOR_ITEMS (c, i, decl->variances) FIELD(c, decl->variances.items[i]);
    code_type(c, &decl->manifest);
    FOR_ITEMS (c, i, decl->constructors)
        code_constructor(c, (const ConstructorDecl **)&decl->constructors.items[i]);
    code_fields(c, &decl->fields);
    code_constructor(c, &decl->inlined_in);
    code_kind(c, &decl->declared_kind);
    FOR_ITEMS (c, i, decl->kind_bounds) {
        code_type(c, &decl->kind_bounds.items[i].type);
        code_mode_words(c, &decl->kind_bounds.items[i].modality);
    }
}

static void code_primitive_slot(Codec *c, PrimitiveSlot *slot) {
    FIELD(c, slot->form);
    FIELD(c, slot->local_opt);
}

static void code_primitive(Codec *c, const Primitive **slot) {
    Primitive *primitive = ENTER(c, slot, false);
    if (!primitive) return;
    FIELD(c, primitive->name);
    FIELD(c, primitive->native_name);
    FIELD(c, primitive->noalloc);
    FOR_ITEMS (c, i, primitive->parameters) code_primitive_slot(c, &primitive->parameters.items[i]);
    code_primitive_slot(c, &primitive->result);
}

// Only its own unit has its `definition`.
static void code_value_details(Codec *c, ValueDecl *value) {
    FIELD(c, value->zero_alloc);
    FIELD(c, value->lock_depth);
    FIELD(c, value->is_mutable);
    FIELD(c, value->in_library);
    code_span(c, &value->span);
    code_type(c, &value->type);
    code_mode(c, &value->mode, true);
    code_mode_words(c, &value->modality);
}

static InterfaceMark written_so_far(const Codec *c) {
    return (InterfaceMark){c->meaning.out.length, c->places.out.length, c->numbers.count};
}

static void seek(Codec *c, InterfaceMark mark) {
    c->meaning.in = c->interface->meaning.data + mark.meaning;
    c->places.in = c->interface->places.data + mark.places;
    c->next_node = mark.nodes;
}

static void defer(Codec *c, ValueDecl *value) {
    value->deferred = NEW(c->ck->arena, Deferred);
    *value->deferred = (Deferred){c, value, c->next_value++};
    InterfaceMark end = c->interface->values.items[value->deferred->index].end;
    for (uint32_t i = c->next_node; i < end.nodes; i++) c->nodes[i].owner = value->deferred;
    seek(c, end);
}

void interface_decode_value(Deferred *deferred) {
    Codec c = *deferred->codec;
    seek(&c, c.interface->values.items[deferred->index].start);
    deferred->value->deferred = NULL;
    code_value_details(&c, deferred->value);
}

static void code_value(Codec *c, SigItem *item) {
    ValueDecl *value =
        c->decodes ? NEW(c->ck->arena, ValueDecl) : (ValueDecl *)sig_item_value(item);
    code_primitive(c, &value->primitive);
    if (c->decodes) {
        item->stored_value = value;
        defer(c, value);
        return;
    }
    InterfaceMark start = written_so_far(c);
    code_value_details(c, value);
    VEC_PUSH(c->meaning.out.arena, &c->values, {start, written_so_far(c)});
}

static void code_module_type(Codec *c, const ModuleType **slot);

static void code_item(Codec *c, SigItem *item) {
    c->steps = 0;
    FIELD(c, item->kind);
    FIELD(c, item->continues_group);
    FIELD(c, item->is_recursive);
    code_ident(c, &item->ident);
    code_span(c, &item->span);
    switch (item->kind) {
    case SIG_VALUE: code_value(c, item); break;
    case SIG_TYPE: code_type_decl(c, &item->type); break;
    case SIG_EXTENSION: code_constructor(c, &item->extension); break;
    case SIG_MODULE:
    case SIG_MODULE_TYPE: code_module_type(c, &item->module); break;
    }
}

static void code_module_type(Codec *c, const ModuleType **slot) {
    ModuleType *type = ENTER(c, slot, true);
    if (!type) return;
    FIELD(c, type->kind);
    switch (type->kind) {
    case MODULE_TYPE_NAMED:
    case MODULE_TYPE_ALIAS: code_path(c, &type->path); break;
    case MODULE_TYPE_SIGNATURE:
        FOR_ITEMS (c, i, type->signature) code_item(c, &type->signature.items[i]);
        break;
    case MODULE_TYPE_FUNCTOR:
        code_ident(c, &type->functor.parameter);
        code_module_type(c, &type->functor.parameter_type);
        code_module_type(c, &type->functor.result);
        break;
    case MODULE_TYPE_ERROR: c->has_holes = true; break;
    }
}

static void code_unit(Codec *c, const ModuleType **type) {
    bool saw_layout_any = c->ck->saw_layout_any;
    FIELD(c, saw_layout_any);
    c->ck->saw_layout_any |= saw_layout_any;
    code_module_type(c, type);
}

static Slice copy_out(Arena *arena, const Stream *stream) {
    return (Slice){arena_copy(arena, stream->out.data, stream->out.length), stream->out.length};
}

Interface interface_encode(Checker *ck, const ModuleType *type, const Source *source,
                           Arena *arena) {
    Arena scratch = {.pool = ck->arena->pool};
    Codec c = {ck, .meaning.out.arena = &scratch, .places.out.arena = &scratch,
               .source = source->id};
    code_unit(&c, &type);
    Interface interface = {copy_out(arena, &c.meaning), copy_out(arena, &c.places),
                           .values.count = c.values.count, .node_count = c.numbers.count,
                           .has_holes = c.has_holes};
    interface.values.items =
        arena_copy(arena, c.values.items, c.values.count * sizeof(InterfaceExtent));
    FOR_EACH (id, c.quoted) VEC_PUSH(arena, &interface.quoted, id);
    arena_free(&scratch);
    return interface;
}

const ModuleType *interface_decode(Checker *ck, const Interface *interface) {
    Codec *c = NEW(ck->arena, Codec);
    *c = (Codec){ck, .decodes = true, .interface = interface,
                 .nodes = NEW_ARRAY(ck->arena, NodeSlot, interface->node_count),
                 .plain_mode = arena_copy(ck->arena, mode_legacy(ck), sizeof(Mode))};
    seek(c, (InterfaceMark){0});
    const ModuleType *type = NULL;
    code_unit(c, &type);
    ck->comp->error_count += interface->has_holes;
    return type;
}

// A structure that has grown probably has a new field to transfer.
_Static_assert(sizeof(TypeDecl) == 184 && sizeof(FieldDecl) == 88 &&
                   sizeof(ConstructorDecl) == 88 && sizeof(ValueDecl) == 96 &&
                   sizeof(SigItem) == 40,
               "update the functions above");
