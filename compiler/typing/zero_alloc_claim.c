#include "typing/zero_alloc_claim.h"

static const char *const payload_words[] = {
    "strict",
    "opt",
    "assume",
    "assume_unless_opt",
    "error",
    "ignore",
    "arity",
    "custom_error_message",
    "never_returns_normally",
};

static bool is_payload_word(Symbol word) {
    for (size_t i = 0; i < COUNT_OF(payload_words); i++)
        if (symbol_is(word, payload_words[i])) return true;
    return false;
}

ZeroAllocClaim zero_alloc_claim_read(Checker *ck, AstAttributes attributes) {
    const AstAttribute *attribute = ast_find_attribute(attributes, "zero_alloc");
    if (!attribute) return CLAIM_NONE;
    FOR_EACH (word, attribute->words)
        if (!is_payload_word(word.symbol))
            diag_warning(ck->comp, word.span, 47, "attribute-payload",
                         "%s means nothing in a [@zero_alloc] attribute.", word.symbol->text);
    if (ast_attribute_has_word(attribute, "ignore")) return CLAIM_NONE;
    bool is_strict = ast_attribute_has_word(attribute, "strict");
    if (!ast_attribute_has_word(attribute, "assume") &&
        !ast_attribute_has_word(attribute, "assume_unless_opt"))
        return is_strict ? CLAIM_STRICT : CLAIM_RELAXED;
    if (ast_attribute_has_word(attribute, "error")) return CLAIM_ASSUMED_ERROR;
    return is_strict ? CLAIM_ASSUMED_STRICT : CLAIM_ASSUMED;
}

void zero_alloc_claim_bind(Checker *ck, const Binding *binding) {
    const AstAttribute *attribute = ast_find_attribute(binding->attributes, "zero_alloc");
    if (binding->value->kind != EXPR_FUNCTION) {
        if (attribute && binding->value->kind != EXPR_UNREACHABLE)
            diag_warning(ck->comp, attribute->span, 53, "misplaced-attribute",
                         "[@zero_alloc] checks nothing here: it applies to a function definition.");
        return;
    }
    Function *function = binding->value->function;
    if (attribute) function->zero_alloc = zero_alloc_claim_read(ck, binding->attributes);
    if (binding->pattern->kind == PATTERN_BIND)
        binding->pattern->bind.variable.decl->definition = function;
}

void zero_alloc_claim_floating(Checker *ck, const AstAttribute *attribute) {
    if (symbol_is(attribute->name, "zero_alloc"))
        ck->unit.claims_zero_alloc |= ast_attribute_has_word(attribute, "all") ||
                                      ast_attribute_has_word(attribute, "all_opt");
}

void zero_alloc_claim_default(const Checker *ck, const Binding *binding) {
    if (ck->unit.claims_zero_alloc && binding->value->kind == EXPR_FUNCTION &&
        !ast_find_attribute(binding->value->function->attributes, "zero_alloc"))
        binding->value->function->zero_alloc = CLAIM_RELAXED;
}

const char *zero_alloc_claim_require(const ValueDecl *actual, ZeroAllocClaim wanted) {
    if (wanted == CLAIM_NONE) return NULL;
    Function *function = actual->definition;
    const Primitive *primitive = actual->primitive;
    if (function) function->zero_alloc = MAX(function->zero_alloc, MIN(wanted, CLAIM_STRICT));
    if (function || actual->zero_alloc >= wanted || (primitive && primitive->noalloc)) return NULL;
    return "[@zero_alloc] needs a function defined in this file, a [@@noalloc] external, or a "
           "value whose own signature claims as much.";
}
