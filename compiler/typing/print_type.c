#include "typing/print_type.h"
#include "typing/env.h"
#include "typing/predef.h"
#include "typing/unboxed_version.h"

// A type that shares much can be far too long to write out.
enum { LONGEST_TYPE = 20000, LETTER_COUNT = 26 };

// The loosest construct that may stand without parentheses.
typedef enum { BINDS_ALIAS, BINDS_ARROW, BINDS_TUPLE, BINDS_ATOM } Precedence;

typedef struct {
    TypePrinter *printer;
    Text out;
    Map seen;    // The nodes met so far: finished ones map to themselves.
    Map aliased; // The rows that are shared or recursive, and so need `as 'a`.
    Map shown;   // Those of them that have been written out.
} Writer;

static void write_path(const Checker *ck, const Path *path, Text *out) {
    if (path->kind == PATH_APPLY) {
        write_path(ck, path->prefix, out);
        text_add_char(out, '(');
        write_path(ck, path->argument, out);
        text_add_char(out, ')');
        return;
    }
    if (path->kind == PATH_DOT &&
        (path->prefix->kind != PATH_IDENT || path->prefix->ident != ck->modules->stdlib)) {
        write_path(ck, path->prefix, out);
        if (!path_is_unboxed_version(path)) text_add_char(out, '.');
    }
    text_add(out, path->name->text);
}

const char *path_text(Checker *ck, const Path *path) {
    Text out = {.arena = ck->arena};
    write_path(ck, path, &out);
    return text_string(&out);
}

typedef VEC(const Path *) Paths;

// Different types that would look the same are told apart as t, t/2, and so on.
static void write_type_name(Writer *writer, const Path *path) {
    TypePrinter *printer = writer->printer;
    Checker *ck = printer->ck;
    Symbol text = symbol_of(ck->comp, path_text(ck, path));
    text_add(&writer->out, text->text);
    Paths *homonyms = map_get(&printer->homonyms, text);
    if (!homonyms) {
        homonyms = NEW(ck->arena, Paths);
        map_put(ck->arena, &printer->homonyms, text, homonyms);
    }
    uint32_t index = 0;
    while (index < homonyms->count && !path_equal(homonyms->items[index], path)) index++;
    if (index == homonyms->count) VEC_PUSH(ck->arena, homonyms, path);
    if (index) text_printf(&writer->out, "/%u", index + 1);
}

static Symbol invent_name(TypePrinter *printer, bool is_weak) {
    Checker *ck = printer->ck;
    if (is_weak)
        return symbol_of(ck->comp, arena_printf(ck->arena, "_weak%u", ++printer->weak_count));
    uint32_t round = printer->invented / LETTER_COUNT;
    char letter = (char)('a' + printer->invented++ % LETTER_COUNT);
    return symbol_of(ck->comp, arena_printf(ck->arena, "%c%.0u", letter, round));
}

static const char *name_of(TypePrinter *printer, Type *type) {
    Symbol name = map_get(&printer->names, type);
    if (name) return name->text;
    bool is_var = type->kind == TYPE_VAR;
    bool is_weak = printer->marks_weak && type->level != LEVEL_GENERIC && type_is_variable(type) &&
                   !type_is_rigid(type);
    name = is_var && !is_weak ? type->var.name : NULL;
    while (!name || map_get(&printer->taken, name)) name = invent_name(printer, is_weak);
    map_put(printer->ck->arena, &printer->names, type, (void *)name);
    map_put(printer->ck->arena, &printer->taken, name, type);
    return name->text;
}

// Written names are claimed first, so that no invented one takes their place.
static bool survey(void *context, Type *type) {
    Writer *writer = context;
    Arena *arena = writer->out.arena;
    type = type_resolve(type);
    if (type->kind == TYPE_VAR && type->var.name) name_of(writer->printer, type);
    const void *state = map_get(&writer->seen, type);
    if (state) {
        if (type->kind == TYPE_VARIANT && (state != type || type_is_variable(type)))
            map_put(arena, &writer->aliased, type, type);
        return true;
    }
    map_put(arena, &writer->seen, type, writer);
    type_all_children(type, survey, writer);
    map_put(arena, &writer->seen, type, type);
    return true;
}

static void write_type(Writer *writer, Type *type, Precedence context);

static void write_list(Writer *writer, Types types, const char *separator, Precedence context) {
    FOR_INDEX (i, types) {
        if (i) text_add(&writer->out, separator);
        write_type(writer, types.items[i], context);
    }
}

static void write_modes(Writer *writer, ModeWords words) {
    Text text = {.arena = writer->out.arena};
    mode_words_print(words, &text);
    if (text.length) text_printf(&writer->out, " @%s", text_string(&text));
}

static Type *written_parameter(const Checker *ck, const Arrow *arrow) {
    Type *type = type_resolve(arrow->parameter);
    bool is_option = type->kind == TYPE_CONSTRUCTOR &&
                     path_equal(type->constructor.path, predef_path(ck, PREDEF_OPTION));
    return arrow->label.kind == AST_LABEL_OPTIONAL && is_option
               ? type->constructor.arguments.items[0]
               : type;
}

// The mode of a curried function's result follows from the parameters, and is not shown.
static void write_arrow(Writer *writer, const Arrow *arrow) {
    Text *out = &writer->out;
    if (arrow->label.kind != AST_LABEL_NONE)
        text_printf(out, "%s%s:", arrow->label.kind == AST_LABEL_OPTIONAL ? "?" : "",
                    arrow->label.name->text);
    write_type(writer, written_parameter(writer->printer->ck, arrow), BINDS_TUPLE);
    write_modes(writer, mode_to_words(arrow->parameter_mode));
    text_add(out, " -> ");
    write_type(writer, arrow->result, BINDS_ARROW);
    if (type_resolve(arrow->result)->kind != TYPE_ARROW)
        write_modes(writer, mode_to_words(arrow->result_mode));
}

static void write_constructor(Writer *writer, const Type *type) {
    Types arguments = type->constructor.arguments;
    if (arguments.count > 1) text_add_char(&writer->out, '(');
    write_list(writer, arguments, ", ", arguments.count > 1 ? BINDS_ALIAS : BINDS_ATOM);
    if (arguments.count) text_add(&writer->out, arguments.count > 1 ? ") " : " ");
    write_type_name(writer, type->constructor.path);
}

static void write_row(Writer *writer, const Row *row) {
    Text *out = &writer->out;
    bool has_bound = row->closed && !row_is_static(row);
    text_add(out, !row->closed ? "[>" : has_bound ? "[<" : "[");
    FOR_INDEX (i, row->tags) {
        Tag tag = row->tags.items[i];
        text_printf(out, "%s `%s", i ? " |" : "", tag.name->text);
        if (tag.arguments.count) text_add(out, tag.constant ? " of & " : " of ");
        write_list(writer, tag.arguments, " & ", BINDS_ARROW);
    }
    const char *separator = " >";
    FOR_EACH (tag, row->tags) {
        if (!has_bound || !tag.required) continue;
        text_printf(out, "%s `%s", separator, tag.name->text);
        separator = "";
    }
    text_add(out, " ]");
}

static void write_package(Writer *writer, const Type *type) {
    text_printf(&writer->out, "(module %s", path_text(writer->printer->ck, type->package.path));
    FOR_INDEX (i, type->package.constraints) {
        PackageConstraint constraint = type->package.constraints.items[i];
        text_printf(&writer->out, " %s type %s = ", i ? "and" : "with", constraint.name->text);
        write_type(writer, constraint.type, BINDS_ARROW);
    }
    text_add_char(&writer->out, ')');
}

static void write_node(Writer *writer, Type *type) {
    switch (type->kind) {
    case TYPE_VAR: text_printf(&writer->out, "'%s", name_of(writer->printer, type)); break;
    case TYPE_ARROW: write_arrow(writer, &type->arrow); break;
    case TYPE_TUPLE: write_list(writer, type->elements, " * ", BINDS_ATOM); break;
    case TYPE_UNBOXED_TUPLE:
        text_add(&writer->out, "#(");
        write_list(writer, type->elements, " * ", BINDS_ATOM);
        text_add_char(&writer->out, ')');
        break;
    case TYPE_CONSTRUCTOR: write_constructor(writer, type); break;
    case TYPE_VARIANT: write_row(writer, &type->row); break;
    case TYPE_PACKAGE: write_package(writer, type); break;
    case TYPE_ERROR: text_add_char(&writer->out, '_'); break;
    case TYPE_LINK: UNREACHABLE();
    }
}

static void write_type(Writer *writer, Type *type, Precedence context) {
    Text *out = &writer->out;
    if (out->length > LONGEST_TYPE) return;
    type = type_resolve(type);
    const char *alias = map_get(&writer->aliased, type) ? name_of(writer->printer, type) : NULL;
    if (map_get(&writer->shown, type)) {
        text_printf(out, "'%s", alias);
        return;
    }
    if (alias) map_put(out->arena, &writer->shown, type, type);
    Precedence own = type->kind == TYPE_ARROW   ? BINDS_ARROW
                     : type->kind == TYPE_TUPLE ? BINDS_TUPLE
                                                : BINDS_ATOM;
    bool needs_parentheses = (alias ? BINDS_ALIAS : own) < context;
    if (needs_parentheses) text_add_char(out, '(');
    write_node(writer, type);
    if (alias) text_printf(out, " as '%s", alias);
    if (needs_parentheses) text_add_char(out, ')');
}

static const char *print_in(TypePrinter *printer, Type *type, Precedence context) {
    Writer writer = {.printer = printer, .out = {.arena = printer->ck->arena}};
    survey(&writer, type);
    write_type(&writer, type, context);
    if (writer.out.length > LONGEST_TYPE) text_add(&writer.out, " ...");
    return text_string(&writer.out);
}

const char *print_type(TypePrinter *printer, Type *type) {
    return print_in(printer, type, BINDS_ALIAS);
}

const char *print_type_operand(TypePrinter *printer, Type *type) {
    return print_in(printer, type, BINDS_ATOM);
}

const char *type_text(Checker *ck, Type *type) {
    return print_type(&(TypePrinter){.ck = ck}, type);
}
