#include "ir/print.h"
#include "ir/value.h"
#include <ctype.h>
#include <inttypes.h>

// Static data can be large, so only its outer levels are shown.
enum { SHOWN_DEPTH = 2, SHOWN_BYTES = 32 };

static void print_values(IrValues values, int depth, Text *out);

static void print_type(IrType type, Text *out) {
    static const char *const layouts[] = {"value", "i64", "f64"};
    static const char *const shapes[] = {"value",     "int",         "float",    "int32",
                                         "int64",     "nativeint",   "string",   "float_array",
                                         "int_array", "value_array", "not_float"};
    text_add(out, type.layout == IR_VALUE ? shapes[type.shape] : layouts[type.layout]);
}

static void print_func_name(const IrFunc *func, Text *out) {
    text_printf(out, "%s/%u", func->name->text, func->id);
}

static void print_form(const IrForm *form, Text *out) {
    if (form->kind == FORM_CLOSURE)
        print_func_name(form->func, out);
    else if (ir_shape_is_number(ir_form_shape(form)))
        print_type((IrType){IR_VALUE, ir_form_shape(form)}, out);
    else
        text_printf(out, "%stag%u", form->is_mutable ? "mutable " : "", form->tag);
}

static void print_bits(const IrValue *value, Text *out) {
    if (value->type.layout == IR_F64)
        text_printf(out, "#%.17g", ir_float_of(value));
    else if (value->type.layout == IR_I64)
        text_printf(out, "#%" PRId64 "L", value->bits);
    else
        text_printf(out, "%s%" PRId64, value->bits & 1 ? "" : "even ", value->bits >> 1);
}

static void print_string(Slice string, Text *out) {
    text_add_char(out, '"');
    for (size_t i = 0; i < MIN(string.length, SHOWN_BYTES); i++)
        text_printf(out, isprint((uint8_t)string.data[i]) ? "%c" : "\\%03d",
                    (uint8_t)string.data[i]);
    text_add(out, string.length > SHOWN_BYTES ? "...\"" : "\"");
}

static void print_value(const IrValue *value, int depth, Text *out) {
    switch (value->kind) {
    case IR_VAR: text_printf(out, "v%u", value->id); break;
    case IR_BITS: print_bits(value, out); break;
    case IR_STRING: print_string(value->string, out); break;
    case IR_GLOBAL: text_printf(out, "global%u", value->id); break;
    case IR_SYMBOL: text_add(out, value->symbol->text); break;
    case IR_UNDEFINED: text_add(out, "undefined"); break;
    case IR_STATIC:
        text_add_char(out, '[');
        print_form(value->block.form, out);
        if (depth < SHOWN_DEPTH) print_values(value->block.fields, depth + 1, out);
        text_add_char(out, ']');
        break;
    }
}

static void print_values(IrValues values, int depth, Text *out) {
    FOR_INDEX (i, values) {
        text_add(out, i ? ", " : " ");
        print_value(values.items[i], depth, out);
    }
}

static void print_definition(const IrValue *var, Text *out) {
    text_printf(out, "v%u: ", var->id);
    if (var->var.known_form)
        print_form(var->var.known_form, out);
    else
        print_type(var->type, out);
}

static void print_instr(const IrInstr *instr, Text *out) {
    text_add(out, "    ");
    if (instr->result) {
        print_definition(instr->result, out);
        text_add(out, " = ");
    }
    text_add(out, ir_op_name(instr->op));
    if (instr->op == OP_ALLOC) {
        text_add(out, instr->place == PLACE_HEAP ? " heap " : " region ");
        print_form(instr->form, out);
    }
    if ((instr->op >= OP_FIELD && instr->op <= OP_SET_FIELD) || instr->index)
        text_printf(out, ".%u", instr->index);
    print_values(instr->args, 0, out);
    text_add_char(out, '\n');
}

static void print_call(const IrExit *exit, Text *out) {
    const IrCall *call = &exit->call;
    text_add(out, call->next ? "" : "tail ");
    text_add(out, call->kind == CALL_CLOSURE ? "apply" : "call ");
    if (call->kind == CALL_DIRECT) print_func_name(call->func, out);
    if (call->kind == CALL_EXTERNAL) text_printf(out, "external %s", call->external->name->text);
    print_values(exit->args, 0, out);
    if (call->next) text_printf(out, " -> b%u", call->next->id);
    if (call->handler) text_printf(out, " with b%u", call->handler->id);
}

static void print_exit(const IrExit *exit, Text *out) {
    switch (exit->kind) {
    case EXIT_CALL: print_call(exit, out); return;
    case EXIT_UNREACHABLE: text_add(out, "unreachable"); break;
    case EXIT_JUMP: text_printf(out, "jump b%u", exit->target->id); break;
    case EXIT_SWITCH: text_add(out, "switch"); break;
    case EXIT_RETURN: text_add(out, "return"); break;
    case EXIT_RAISE: text_add(out, "raise"); break;
    }
    print_values(exit->args, 0, out);
    if (exit->kind != EXIT_SWITCH) return;
    FOR_EACH (arm, exit->choice.cases) {
        text_add(out, " | ");
        print_bits(&(IrValue){IR_BITS, exit->args.items[0]->type, .bits = arm.bits}, out);
        text_printf(out, " -> b%u", arm.target->id);
    }
    text_printf(out, " | _ -> b%u", exit->choice.otherwise->id);
}

static void print_block(const IrBlock *block, Text *out) {
    text_printf(out, "  b%u", block->id);
    FOR_INDEX (i, block->params) {
        text_add(out, i ? ", " : "(");
        print_definition(block->params.items[i], out);
    }
    text_add(out, block->params.count ? "):\n" : ":\n");
    FOR_EACH (instr, block->instrs) print_instr(instr, out);
    text_add(out, "    ");
    print_exit(&block->exit, out);
    text_add_char(out, '\n');
}

void ir_print_func(const IrFunc *func, Text *out) {
    text_add(out, func->is_closure_entry ? "entry " : "function ");
    print_func_name(func, out);
    FOR_INDEX (i, func->results) {
        text_add(out, i ? ", " : " -> ");
        print_type(func->results.items[i], out);
    }
    text_add_char(out, '\n');
    FOR_EACH (block, func->blocks) print_block(block, out);
}

void ir_print_program(const IrProgram *program, Text *out) {
    FOR_EACH (func, program->funcs) {
        ir_print_func(func, out);
        text_add_char(out, '\n');
    }
}
