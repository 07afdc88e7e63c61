// Unification of polymorphic variant types, after Garrigue, "Simple type inference for structural
// polymorphism" (2002). Two rows that can change become one node. A static or rigid row is fixed:
// it is never changed, and the other must be able to become it.
#include "typing/unifier.h"

// A row that gains its tags one at a time is copied each time, but a tag is small.
enum { TAGS_PER_NODE = 16 };

typedef struct {
    Unifier *unifier;
    Type *types[2];
    bool fixed[2];
    Row merged;
    TypePairs arguments; // To unify once the rows are one.
} Merge;

static bool fail_on_tag(const Merge *merge, int side, Symbol tag) {
    Mismatch why = {MISMATCH_TAG, merge->types[side], merge->types[!side], .tag = tag};
    return unify_fail(merge->unifier, why);
}

// The tag is in the row `side` only.
static bool merge_lone_tag(Merge *merge, int side, Tag tag) {
    const Row *other = &merge->types[!side]->row;
    if (other->closed)
        return !(tag.required || merge->fixed[side]) || fail_on_tag(merge, !side, tag.name);
    if (merge->fixed[!side] || row_find_homonym(other, tag.name))
        return fail_on_tag(merge, !side, tag.name);
    VEC_PUSH(merge->unifier->ck->arena, &merge->merged.tags, tag);
    return true;
}

// `firm` is required or fixed, and decides what the tag is.
static bool merge_into_firm(Merge *merge, int side, Tag firm, Tag other) {
    bool agree = firm.required ? firm.constant == other.constant &&
                                     !firm.arguments.count == !other.arguments.count
                               : !other.required && (firm.constant || !other.constant) &&
                                     (firm.arguments.count || !other.arguments.count);
    if (!agree || (merge->fixed[!side] && firm.required != other.required))
        return fail_on_tag(merge, !side, firm.name);
    Arena *arena = merge->unifier->ck->arena;
    FOR_EACH (argument, other.arguments) {
        TypePair pair = {firm.arguments.items[0], argument};
        VEC_PUSH(arena, &merge->arguments, side ? (TypePair){pair.b, pair.a} : pair);
    }
    VEC_PUSH(arena, &merge->merged.tags, firm);
    return true;
}

static bool merge_common_tag(Merge *merge, Tag a, Tag b) {
    if (merge->fixed[0] || (a.required && !merge->fixed[1])) return merge_into_firm(merge, 0, a, b);
    if (merge->fixed[1] || b.required) return merge_into_firm(merge, 1, b, a);
    Arena *arena = merge->unifier->ck->arena;
    Tag both = {.name = a.name, .constant = a.constant || b.constant};
    FOR_EACH (argument, b.arguments) VEC_PUSH(arena, &both.arguments, argument);
    FOR_EACH (argument, a.arguments) VEC_PUSH(arena, &both.arguments, argument);
    VEC_PUSH(arena, &merge->merged.tags, both);
    return true;
}

static bool merge_rows(Merge *merge) {
    Tags a = merge->types[0]->row.tags, b = merge->types[1]->row.tags;
    Checker *ck = merge->unifier->ck;
    uint32_t i = 0, j = 0, most = a.count + b.count;
    merge->merged.tags = (Tags){NEW_ARRAY(ck->arena, Tag, most), 0, most};
    work_spend(ck, most / TAGS_PER_NODE);
    bool merged = true;
    while (merged && (i < a.count || j < b.count)) {
        int order = i == a.count   ? 1
                    : j == b.count ? -1
                                   : strcmp(a.items[i].name->text, b.items[j].name->text);
        if (order < 0)
            merged = merge_lone_tag(merge, 0, a.items[i++]);
        else if (order > 0)
            merged = merge_lone_tag(merge, 1, b.items[j++]);
        else
            merged = merge_common_tag(merge, a.items[i++], b.items[j++]);
    }
    return merged;
}

// A tag that is only allowed may have arguments of conflicting types, and is then unusable. Those
// that can be one type become one.
static void simplify_conjunctions(const Unifier *unifier, Tags tags) {
    FOR_INDEX (i, tags) {
        Types all = tags.items[i].arguments;
        if (all.count < 2) continue;
        Types kept = types_of_one(unifier->ck, all.items[0]);
        for (uint32_t at = 1; at < all.count; at++)
            if (!unify_or_undo(unifier->ck, unifier->env, all.items[at], all.items[0]))
                VEC_PUSH(unifier->ck->arena, &kept, all.items[at]);
        TRAIL(unifier->ck, &tags.items[i]);
        tags.items[i].arguments = kept;
    }
}

static bool join_changeable(Merge *merge) {
    Unifier *unifier = merge->unifier;
    Type *from = merge->types[0], *into = merge->types[1];
    uint32_t level = MIN(from->level, into->level);
    if (!unify_lower(unifier, from, level) || !unify_lower(unifier, into, level)) return false;
    TRAIL(unifier->ck, from);
    TRAIL(unifier->ck, into);
    into->row = merge->merged;
    from->kind = TYPE_LINK;
    from->link = into;
    return true;
}

static bool can_meet(const Merge *merge) {
    for (int side = 0; side < 2; side++) {
        const Row *row = &merge->types[side]->row;
        if (merge->fixed[side] && row->closed != merge->merged.closed) return false;
        if (merge->fixed[0] && merge->fixed[1] && !row_is_static(row)) return false;
    }
    return true;
}

static bool unify_rows(Unifier *unifier, TypePair written, TypePair heads) {
    Merge merge = {.unifier = unifier, .types = {heads.a, heads.b}};
    for (int side = 0; side < 2; side++) {
        const Row *row = &merge.types[side]->row;
        merge.fixed[side] = row->is_rigid || row_is_static(row) || unifier->binds_nothing;
        merge.merged.closed |= row->closed;
    }
    if (unifier->ck->unit.work.is_exceeded || !merge_rows(&merge)) return false;
    bool emptied = !merge.merged.tags.count && (heads.a->row.tags.count || heads.b->row.tags.count);
    if (emptied || !can_meet(&merge))
        return unify_fail(unifier, (Mismatch){MISMATCH_TYPES, written.a, .expected = written.b});
    bool joined = merge.fixed[0] && merge.fixed[1] ? true
                  : merge.fixed[1]                 ? unify_link(unifier, heads.a, written.b)
                  : merge.fixed[0]                 ? unify_link(unifier, heads.b, written.a)
                                                   : join_changeable(&merge);
    if (!joined) return false;
    FOR_EACH (pair, merge.arguments)
        if (!unify_types(unifier, pair.a, pair.b)) return false;
    if (!merge.fixed[0] && !merge.fixed[1]) simplify_conjunctions(unifier, merge.merged.tags);
    return true;
}

bool unify_variants(Unifier *unifier, TypePair written, TypePair heads) {
    bool both_static = row_is_static(&heads.a->row) && row_is_static(&heads.b->row);
    if (both_static && type_pair_revisited(unifier->ck, &unifier->assumed, written.a, written.b))
        return true;
    return unify_rows(unifier, written, heads);
}
