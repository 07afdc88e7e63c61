#include "lower/frame.h"

Frame *frame_new(Lowerer *lowerer, Symbol name, Span span) {
    Frame *frame = NEW(lowerer->arena, Frame);
    frame->lowerer = lowerer;
    frame->b = ir_builder_new(lowerer->program, ir_func_new(lowerer->program, name, span));
    frame->scope = name;
    frame->captures = NEW(lowerer->arena, Captures);
    return frame;
}

Symbol frame_qualify(const Frame *frame, const char *name) {
    Lowerer *lowerer = frame->lowerer;
    Text text = {.arena = lowerer->arena};
    text_add(&text, frame->scope->text);
    text_add_char(&text, '.');
    text_add(&text, name);
    return symbol_intern(lowerer->comp, text_slice(&text));
}

Frame *frame_nested(const Frame *parent, const char *name, Span span) {
    Frame *frame = frame_new(parent->lowerer, frame_qualify(parent, name), span);
    frame->b.func->in_library = parent->b.func->in_library;
    return frame;
}

Local *frame_join_group(Frame *frame, const Frame *parent, Captures *group) {
    frame->captures = group;
    frame->b.block = frame->body = ir_block_new(frame->b.program, frame->b.func);
    // Until the closure is made, a variable that is never defined gives its type.
    IrValue *closure =
        ir_var_new(frame->b.program, parent->b.func, (IrType){IR_VALUE, SHAPE_OTHER});
    Local *local = NEW(frame->lowerer->arena, Local);
    *local = (Local){parent->b.func, one_value(frame, closure), .function = frame};
    return local;
}

IrValues frame_add_params(Frame *frame, IrTypes types) {
    IrFunc *func = frame->b.func;
    IrValues params = {0};
    FOR_EACH (type, types) {
        IrValue *param = ir_param_add(frame->b.program, func, func->blocks.items[0], type);
        VEC_PUSH(frame->lowerer->arena, &params, param);
    }
    return params;
}

void frame_set_results(Frame *frame, IrTypes types) {
    FOR_EACH (type, types) VEC_PUSH(frame->lowerer->arena, &frame->b.func->results, type);
}

Local *local_new(Frame *frame, IrValues words) {
    Local *local = NEW(frame->lowerer->arena, Local);
    local->owner = frame->b.func;
    local->words = ir_values_copy(frame->b.program, words);
    local->contents = words.items[0];
    return local;
}

Local *local_bind(Frame *frame, const Ident *ident, IrValues words) {
    Local *local = local_new(frame, words);
    map_put(frame->lowerer->arena, &frame->lowerer->locals, ident, local);
    return local;
}

Local *local_of(const Frame *frame, const Ident *ident) {
    return map_get(&frame->lowerer->locals, ident);
}

static IrValues view_of_sibling(Frame *frame, const Local *local) {
    VEC_PUSH(frame->lowerer->arena, &frame->siblings, local);
    IrType type = local->words.items[0]->type;
    return one_value(frame, ir_param_add(frame->b.program, frame->b.func, frame->body, type));
}

// Constants need no capturing.
static IrValues view_of_capture(Frame *frame, const Local *local) {
    Arena *arena = frame->lowerer->arena;
    Captures *captures = frame->captures;
    IrValues view = ir_values_copy(frame->b.program, local->words);
    FOR_INDEX (i, view) {
        if (ir_is_constant(view.items[i])) continue;
        view.items[i] = ir_var_new(frame->b.program, frame->b.func, view.items[i]->type);
        if (map_get(&captures->seen, local)) continue;
        map_put(arena, &captures->seen, local, captures);
        VEC_PUSH(arena, &captures->locals, local);
    }
    return view;
}

IrValues local_read(Frame *frame, const Local *local) {
    if (local->owner == frame->b.func) return local->words;
    IrValues *view = map_get(&frame->views, local);
    if (view) return *view;
    bool is_sibling = local->function && local->function->captures == frame->captures;
    view = NEW(frame->lowerer->arena, IrValues);
    *view = is_sibling ? view_of_sibling(frame, local) : view_of_capture(frame, local);
    map_put(frame->lowerer->arena, &frame->views, local, view);
    return *view;
}

static IrValues read_captures(Frame *reader, const Captures *captures) {
    IrValues words = {0};
    FOR_EACH (local, captures->locals) {
        IrValues view = local_read(reader, local);
        FOR_INDEX (i, view) {
            if (ir_is_constant(local->words.items[i])) continue;
            VEC_PUSH(reader->lowerer->arena, &words, view.items[i]);
        }
    }
    return words;
}

// A rebuilt closure may be returned, so it cannot be in this function's region.
static void rebuild_siblings(Frame *frame, IrValues captured) {
    IrBuilder b = ir_builder_new(frame->b.program, frame->b.func);
    IrValues closures = {0};
    FOR_EACH (sibling, frame->siblings) {
        IrValue *closure = ir_closure(&b, sibling->function->b.func, PLACE_HEAP, captured);
        VEC_PUSH(frame->lowerer->arena, &closures, closure);
    }
    ir_jump(&b, frame->body, closures);
}

IrValues frame_finish(Frame *frame, Frame *parent) {
    IrValues captured = read_captures(frame, frame->captures);
    IrValues *params = ir_func_params(frame->b.func);
    *params = ir_values_join(frame->b.program, captured, *params);
    if (frame->body) rebuild_siblings(frame, captured);
    return read_captures(parent, frame->captures);
}

IrValue *frame_close(Frame *frame, Frame *parent, IrPlace place) {
    IrValues captured = frame_finish(frame, parent);
    parent->b.span = frame->b.func->span;
    return ir_closure(&parent->b, frame->b.func, place, captured);
}

void values_append(const Frame *frame, IrValues *values, IrValues more) {
    FOR_EACH (value, more) VEC_PUSH(frame->lowerer->arena, values, value);
}

IrValue *alloc_tuple(Frame *frame, IrValues fields) {
    const IrForm *form = ir_block_form(frame->b.program, 0, false, fields);
    return ir_alloc(&frame->b, form, PLACE_HEAP, fields);
}

void raise_located(Frame *frame, const char *exception, Span span) {
    if (!frame_is_reachable(frame)) return;
    IrProgram *program = frame->b.program;
    Position start = span_start(program->comp, span);
    IrValues place = IR_LIST(ir_shared_string(program, start.path), ir_int(program, start.line),
                             ir_int(program, start.column));
    IrValues fields =
        IR_LIST(ir_predefined_exception(program, exception), alloc_tuple(frame, place));
    frame->b.span = span;
    ir_raise(&frame->b, alloc_tuple(frame, fields));
}

IrValue *call_runtime(Frame *frame, const char *name, IrValues args, IrType result) {
    Symbol symbol = symbol_of(frame->lowerer->comp, name);
    return ir_call_external(&frame->b, ir_external(frame->b.program, symbol, false), args, result);
}
