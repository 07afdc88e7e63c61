#include "typing/exhaustive_witness.h"
#include "typing/env.h"
#include "typing/scheme.h"
#include "typing/unify.h"
#include <inttypes.h>

// How far to look into the type of a wildcard for a proof that it has no values.
enum { DEEPEST_WILDCARD = 5, MOST_WILDCARD_STEPS = 200 };

uint32_t head_arity(const Pattern *head) {
    switch (head->kind) {
    case PATTERN_ANY:
    case PATTERN_CONSTANT: return 0;
    case PATTERN_TUPLE:
    case PATTERN_UNBOXED_TUPLE:
    case PATTERN_ARRAY: return head->elements.count;
    case PATTERN_CONSTRUCT: return head->construct.constructor->arguments.count;
    case PATTERN_VARIANT: return head->variant.argument != NULL;
    case PATTERN_RECORD: return head->record.decl->fields.count;
    case PATTERN_LAZY: return 1;
    case PATTERN_BIND:
    case PATTERN_RANGE:
    case PATTERN_OR: break;
    }
    UNREACHABLE();
}

// The types of the parts of a value that are still to be looked at. A NULL type is unknown.
typedef struct Part Part;
struct Part {
    Type *type;
    unsigned depth; // Below the wildcard that it came from.
    const Part *next;
};

// What is assumed about the value so far.
typedef struct {
    const Env *env;
    const Part *parts;
} Assumptions;

static void push_part(Checker *ck, const Part **parts, Type *type, unsigned depth) {
    *parts = arena_copy(ck->arena, &(Part){type, depth, *parts}, sizeof(Part));
}

// Assumes that `part` is built as `result` from `fields`. Returns false for a contradiction.
static bool assume_fields(Checker *ck, Assumptions *known, Part part, Type *result,
                          FieldDecls fields) {
    TypeCopier copier = instance_copier(ck);
    Mismatch why;
    if (part.type &&
        !unify_with_equations(ck, &known->env, type_copy(&copier, result), part.type, &why) &&
        why.kind == MISMATCH_TYPES)
        return false;
    for (uint32_t i = fields.count; i-- > 0;)
        push_part(ck, &known->parts, type_copy(&copier, fields.items[i]->type), part.depth + 1);
    return true;
}

static bool assume_constructor(Checker *ck, Assumptions *known, Part part,
                               const ConstructorDecl *constructor) {
    return assume_fields(ck, known, part, constructor->result, constructor->arguments);
}

static bool assume_record(Checker *ck, Assumptions *known, Part part, const TypeDecl *record) {
    return assume_fields(ck, known, part, type_constructor(ck, record->path, record->params),
                         record->fields);
}

// The type of a part of a tuple, a polymorphic variant or an array, if it can be told. That of a
// lazy value is left unknown, since even a type without values can be delayed.
static Type *child_type(const Pattern *head, const Type *type, uint32_t index) {
    if (!type || head->kind == PATTERN_LAZY) return NULL;
    if (head->kind == PATTERN_VARIANT) {
        const Tag *tag =
            type->kind == TYPE_VARIANT ? row_find(&type->row, head->variant.tag) : NULL;
        return tag && tag->arguments.count > 0 ? tag->arguments.items[0] : NULL;
    }
    if (head->kind == PATTERN_ARRAY) {
        bool is_array = type->kind == TYPE_CONSTRUCTOR && type->constructor.arguments.count == 1;
        return is_array ? type->constructor.arguments.items[0] : NULL;
    }
    bool is_tuple = type->kind == TYPE_TUPLE || type->kind == TYPE_UNBOXED_TUPLE;
    return is_tuple && index < type->elements.count ? type->elements.items[index] : NULL;
}

static bool assume_head(Checker *ck, Assumptions *known, Part part, const Pattern *head) {
    if (head->kind == PATTERN_CONSTRUCT)
        return assume_constructor(ck, known, part, head->construct.constructor);
    if (head->kind == PATTERN_RECORD) return assume_record(ck, known, part, head->record.decl);
    const Type *type = part.type ? type_expand(ck, known->env, part.type) : NULL;
    for (uint32_t i = head_arity(head); i-- > 0;)
        push_part(ck, &known->parts, child_type(head, type, i), 0);
    return true;
}

static bool may_all_exist(Checker *ck, Assumptions known, unsigned *steps);

// Tries each constructor in turn, with the remaining parts.
static bool may_exist_as_variant(Checker *ck, Assumptions known, Part part, const TypeDecl *variant,
                                 unsigned *steps) {
    FOR_EACH (constructor, variant->constructors) {
        Snapshot snapshot = snapshot_take(ck);
        Assumptions branch = known;
        bool possible =
            assume_constructor(ck, &branch, part, constructor) && may_all_exist(ck, branch, steps);
        snapshot_undo(ck, snapshot);
        if (possible) return true;
    }
    return false;
}

// Among several constructors, an ordinary one is all but certain to have values.
static bool may_be_empty(const TypeDecl *variant) {
    FOR_EACH (constructor, variant->constructors)
        if (!constructor->is_gadt) return variant->constructors.count == 1;
    return true;
}

static bool may_all_exist(Checker *ck, Assumptions known, unsigned *steps) {
    while (known.parts && ++*steps < MOST_WILDCARD_STEPS) {
        Part part = *known.parts;
        known.parts = part.next;
        if (!part.type || part.depth > DEEPEST_WILDCARD) continue;
        const Type *type = type_expand(ck, known.env, part.type);
        if (type->kind == TYPE_TUPLE || type->kind == TYPE_UNBOXED_TUPLE)
            FOR_EACH (element, type->elements) push_part(ck, &known.parts, element, part.depth + 1);
        if (type->kind != TYPE_CONSTRUCTOR) continue;
        const TypeDecl *decl = env_find_type(ck, known.env, type->constructor.path);
        if (decl->kind == DECL_RECORD && !assume_record(ck, &known, part, decl)) return false;
        if (decl->kind == DECL_VARIANT && may_be_empty(decl))
            return may_exist_as_variant(ck, known, part, decl, steps);
    }
    return true;
}

// The heads come first, since their equations may tell the types of the wildcards.
static bool may_exist(Checker *ck, const Env *env, Witness witness, Type *type) {
    Assumptions known = {.env = env};
    const Part *wildcards = NULL;
    push_part(ck, &known.parts, type, 0);
    FOR_EACH (head, witness) {
        Part part = *known.parts;
        known.parts = part.next;
        if (head->kind == PATTERN_ANY)
            push_part(ck, &wildcards, part.type, 0);
        else if (!assume_head(ck, &known, part, head))
            return false;
    }
    unsigned steps = 0;
    return may_all_exist(ck, (Assumptions){known.env, wildcards}, &steps);
}

// The variables made here are at a level so deep that they may stand for any local type.
bool witness_is_possible(Checker *ck, const Env *env, Witness witness, Type *type) {
    uint32_t level = ck->unit.level;
    ck->unit.level = LEVEL_GENERIC / 2;
    Snapshot snapshot = snapshot_take(ck);
    bool possible = may_exist(ck, env, witness, type_instance(ck, type));
    snapshot_undo(ck, snapshot);
    ck->unit.level = level;
    return possible;
}

typedef struct {
    Text text;
    const Pattern *const *next;
} Printer;

static void print_character(Text *text, uint8_t c, uint8_t quote) {
    if (c == quote || c == '\\') text_add_char(text, '\\');
    text_printf(text, c >= ' ' && c <= '~' ? "%c" : "\\%03d", c);
}

static void print_constant(Text *text, AstConstant constant) {
    if (constant.unboxed) text_add_char(text, '#');
    switch (constant.kind) {
    case AST_CONSTANT_INT: text_printf(text, "%" PRId64, constant.integer); break;
    case AST_CONSTANT_INT32: text_printf(text, "%" PRId64 "l", constant.integer); break;
    case AST_CONSTANT_INT64: text_printf(text, "%" PRId64 "L", constant.integer); break;
    case AST_CONSTANT_NATIVEINT: text_printf(text, "%" PRId64 "n", constant.integer); break;
    case AST_CONSTANT_FLOAT: text_printf(text, "%#g", constant.real); break;
    case AST_CONSTANT_CHAR:
        text_add_char(text, '\'');
        print_character(text, (uint8_t)constant.integer, '\'');
        text_add_char(text, '\'');
        break;
    case AST_CONSTANT_STRING:
        text_add_char(text, '"');
        for (size_t i = 0; i < constant.string.length; i++)
            print_character(text, (uint8_t)constant.string.data[i], '"');
        text_add_char(text, '"');
        break;
    }
}

static void print_value(Printer *printer, bool is_operand);

static void print_parts(Printer *printer, const Pattern *head, const char *opener,
                        const char *separator, const char *closer) {
    text_add(&printer->text, opener);
    for (uint32_t i = 0; i < head_arity(head); i++) {
        if (i > 0) text_add(&printer->text, separator);
        if (head->kind == PATTERN_RECORD)
            text_printf(&printer->text, "%s = ", head->record.decl->fields.items[i]->name->text);
        print_value(printer, false);
    }
    text_add(&printer->text, closer);
}

static void print_application(Printer *printer, const Pattern *head, const char *name,
                              bool is_operand) {
    uint32_t arity = head_arity(head);
    bool parenthesized = is_operand && arity > 0;
    if (parenthesized) text_add_char(&printer->text, '(');
    if (strcmp(name, "::") == 0) {
        print_value(printer, true);
        text_add(&printer->text, " :: ");
        print_value(printer, false);
    } else {
        text_printf(&printer->text, "%s%s%s", head->kind == PATTERN_VARIANT ? "`" : "", name,
                    arity > 0 ? " " : "");
        if (arity == 1) print_value(printer, true);
        if (arity > 1) print_parts(printer, head, "(", ", ", ")");
    }
    if (parenthesized) text_add_char(&printer->text, ')');
}

static void print_value(Printer *printer, bool is_operand) {
    const Pattern *head = *printer->next++;
    switch (head->kind) {
    case PATTERN_ANY: text_add_char(&printer->text, '_'); break;
    case PATTERN_CONSTANT: print_constant(&printer->text, head->constant); break;
    case PATTERN_TUPLE: print_parts(printer, head, "(", ", ", ")"); break;
    case PATTERN_UNBOXED_TUPLE: print_parts(printer, head, "#(", ", ", ")"); break;
    case PATTERN_ARRAY: print_parts(printer, head, "[|", "; ", "|]"); break;
    case PATTERN_RECORD:
        print_parts(printer, head, head->record.decl->record_form == RECORD_PRODUCT ? "#{" : "{",
                    "; ", "}");
        break;
    case PATTERN_CONSTRUCT:
        print_application(printer, head, head->construct.constructor->name->text, is_operand);
        break;
    case PATTERN_VARIANT:
        print_application(printer, head, head->variant.tag->text, is_operand);
        break;
    case PATTERN_LAZY: print_application(printer, head, "lazy", is_operand); break;
    case PATTERN_BIND:
    case PATTERN_RANGE:
    case PATTERN_OR: UNREACHABLE();
    }
}

const char *witness_text(Checker *ck, Witness witness) {
    Printer printer = {.text = {.arena = ck->arena}, .next = witness.items};
    print_value(&printer, false);
    return text_string(&printer.text);
}
