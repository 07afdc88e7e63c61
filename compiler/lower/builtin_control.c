// Primitives that call, raise, inspect a value or describe the source.
#include "lower/builtin.h"
#include "lower/data.h"

IrValues expand_identity(PrimitiveCall *call) {
    return call->operands[0].words;
}

IrValues expand_opaque(PrimitiveCall *call) {
    Frame *frame = call->frame;
    IrValues hidden = {0};
    FOR_EACH (word, call->operands[0].words)
        VEC_PUSH(frame->lowerer->arena, &hidden, ir_unary(&frame->b, OP_OPAQUE, word));
    return hidden;
}

IrValues expand_constant(PrimitiveCall *call) {
    return give(call, ir_int(call->frame->b.program, call->builtin->number));
}

IrValues expand_inspect(PrimitiveCall *call) {
    return give(call, ir_unary(&call->frame->b, call->builtin->op, operand_value(call, 0)));
}

IrValues expand_is_null(PrimitiveCall *call) {
    IrBuilder *b = &call->frame->b;
    IrValue *null = ir_bits(b->program, IR_VALUE, 0);
    return give(call, ir_binary(b, OP_EQUAL, operand_value(call, 0), null));
}

IrValues expand_raise(PrimitiveCall *call) {
    ir_raise(&call->frame->b, operand_value(call, 0));
    return NO_VALUES;
}

// `number` is the operand that is the function.
static IrValues give_application(PrimitiveCall *call, IrValue *function, IrValues arguments) {
    IrBuilder *b = &call->frame->b;
    if (!call->is_tail) return ir_apply(b, function, arguments, call->result->words);
    ir_tail_apply(b, function, arguments);
    return NO_VALUES;
}

IrValues expand_apply(PrimitiveCall *call) {
    return give_application(call, operand_value(call, call->builtin->number),
                            call->operands[1 - call->builtin->number].words);
}

IrValues expand_force(PrimitiveCall *call) {
    IrType type = {IR_VALUE, call->result->shape};
    return give(call, lazy_force(call->frame, operand_value(call, 0), type));
}

IrValues expand_poll(PrimitiveCall *call) {
    ir_emit(&call->frame->b, (IrInstr){.op = OP_POLL}, NULL);
    return give_unit(call);
}

static IrValues operand_values(PrimitiveCall *call) {
    IrValues values = {0};
    for (uint32_t i = 0; i < call->builtin->arity; i++)
        VEC_PUSH(call->frame->lowerer->arena, &values, operand_value(call, i));
    return values;
}

IrValues expand_runtime_apply(PrimitiveCall *call) {
    IrValue *closure = ir_runtime_data(call->frame->b.program, call->builtin->function);
    return give_application(call, closure, operand_values(call));
}

IrValues expand_runtime_call(PrimitiveCall *call) {
    IrValues arguments = operand_values(call);
    if (!arguments.count) arguments = give_unit(call);
    IrType type = {IR_VALUE, call->result->shape};
    return give(call, call_runtime(call->frame, call->builtin->function, arguments, type));
}

// OCaml writes an anonymous function as `(fun)`.
static IrValue *function_name(const Frame *frame) {
    Text text = {.arena = frame->lowerer->arena};
    for (const char *part = frame->scope->text; *part;) {
        size_t length = strcspn(part, ".");
        Slice name = {part, length};
        text_add_slice(&text, slice_equal(name, slice_of("fun")) ? slice_of("(fun)") : name);
        part += length;
        if (*part) text_add_char(&text, *part++);
    }
    return ir_string(frame->b.program, text_slice(&text));
}

static IrValue *location_part(Frame *frame, LocationPart part, Span span) {
    IrProgram *program = frame->b.program;
    Position start = span_start(program->comp, span);
    uint32_t end = start.column + (span.end - span.start);
    IrValue *file = ir_shared_string(program, start.path), *line = ir_int(program, start.line);
    switch (part) {
    case LOCATION_FILE: return file;
    case LOCATION_LINE: return line;
    case LOCATION_FUNCTION: return function_name(frame);
    case LOCATION_MODULE:
        return ir_string(program, (Slice){frame->scope->text, strcspn(frame->scope->text, ".")});
    case LOCATION_POSITION:
        return alloc_tuple(
            frame, IR_LIST(file, line, ir_int(program, start.column), ir_int(program, end)));
    case LOCATION_TEXT:
        return ir_shared_string(program, arena_printf(program->arena,
                                                      "File \"%s\", line %u, characters %u-%u",
                                                      start.path, start.line, start.column, end));
    }
    UNREACHABLE();
}

// `number` is the LocationPart. Given an argument, it returns the two as a pair.
IrValues expand_location(PrimitiveCall *call) {
    IrValue *location = location_part(call->frame, call->builtin->number, call->span);
    if (!call->decl->primitive->parameters.count) return give(call, location);
    return give(call, alloc_tuple(call->frame, IR_LIST(location, operand_value(call, 0))));
}
