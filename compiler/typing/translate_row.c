#include "typing/translate_row.h"
#include "typing/print_type.h"
#include "typing/scheme.h"
#include "typing/translate_type.h"
#include "typing/unify.h"

typedef struct {
    Checker *ck;
    const Env *env;
    const AstType *written;
    Tags tags;
    bool failed;
} RowBuilder;

static bool is_required(const AstType *row, Symbol tag) {
    if (row->variant.kind != AST_ROW_AT_MOST) return true;
    FOR_EACH (present, row->variant.present)
        if (present.symbol == tag) return true;
    return false;
}

static bool same_arguments(const RowBuilder *builder, Tag a, Tag b) {
    if (a.constant != b.constant || a.arguments.count != b.arguments.count) return false;
    FOR_INDEX (i, a.arguments)
        if (!unify(builder->ck, builder->env, a.arguments.items[i], b.arguments.items[i], NULL))
            return false;
    return true;
}

static void add_tag(RowBuilder *builder, Tag tag, Span span) {
    Compilation *comp = builder->ck->comp;
    tag.required = is_required(builder->written, tag.name);
    if (tag.required && tag.arguments.count + tag.constant > 1) {
        diag_error(comp, span, "The tag `%s is required, so it cannot have several types",
                   tag.name->text);
        builder->failed = true;
    }
    int32_t hash = tag_hash(tag.name);
    FOR_EACH (earlier, builder->tags) {
        if (earlier.name != tag.name && tag_hash(earlier.name) != hash) continue;
        if (earlier.name != tag.name)
            diag_error(comp, span, "The tags `%s and `%s have the same hash value; rename one",
                       earlier.name->text, tag.name->text);
        else if (!same_arguments(builder, earlier, tag))
            diag_error(comp, span, "The tag `%s occurs here with two different types",
                       tag.name->text);
        return;
    }
    VEC_PUSH(builder->ck->arena, &builder->tags, tag);
}

static void add_written_tag(RowBuilder *builder, AstRowField field) {
    Checker *ck = builder->ck;
    Tag tag = {.name = field.tag.symbol, .constant = field.constant};
    FOR_EACH (written, field.arguments) {
        Type *argument = translate_type(ck, builder->env, written);
        translate_require_kind(ck, builder->env, argument, KIND_VALUE_OR_NULL, written->span);
        VEC_PUSH(ck->arena, &tag.arguments, argument);
    }
    add_tag(builder, tag, field.tag.span);
}

static void inherit_tags(RowBuilder *builder, const AstType *written) {
    Checker *ck = builder->ck;
    Type *type = translate_type(ck, builder->env, written);
    Type *variant = type_expand(ck, builder->env, type);
    if (variant->kind == TYPE_VARIANT && row_is_static(&variant->row)) {
        FOR_EACH (tag, variant->row.tags) add_tag(builder, tag, written->span);
        return;
    }
    builder->failed = true;
    if (variant->kind != TYPE_ERROR)
        diag_error(ck->comp, written->span,
                   "The type %s does not expand to an exact polymorphic variant type",
                   type_text(ck, type));
}

Type *translate_row(Checker *ck, const Env *env, const AstType *type) {
    RowBuilder builder = {.ck = ck, .env = env, .written = type};
    FOR_EACH (field, type->variant.fields) {
        if (field.inherited)
            inherit_tags(&builder, field.inherited);
        else
            add_written_tag(&builder, field);
    }
    if (builder.failed) return type_error(ck);
    Row row = {builder.tags, .closed = type->variant.kind != AST_ROW_AT_LEAST};
    Type *variant = type_variant(ck, row);
    FOR_EACH (present, type->variant.present)
        if (!row_find(&variant->row, present.symbol))
            diag_error(ck->comp, present.span,
                       "The tag `%s is required, but is not among those that are allowed",
                       present.symbol->text);
    return variant;
}
