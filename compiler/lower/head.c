#include "lower/head.h"
#include "ir/generic.h"
#include "lower/array.h"
#include "lower/data.h"
#include "lower/path.h"

// Up to this many runs of neighbouring characters are tested one by one, rather than by a switch.
enum { MAX_TESTED_RUNS = 4 };

static HeadKey constant_key(AstConstant constant) {
    if (constant.kind == AST_CONSTANT_STRING) return (HeadKey){.string = constant.string};
    bool is_zero = constant.kind == AST_CONSTANT_FLOAT && constant.real == 0; // Of either sign.
    return (HeadKey){.number = is_zero ? 0 : constant.integer};
}

HeadKey head_key(const Pattern *head) {
    if (head->kind == PATTERN_CONSTANT) return constant_key(head->constant);
    if (head->kind == PATTERN_ARRAY) return (HeadKey){.number = head->elements.count};
    if (head->kind == PATTERN_VARIANT)
        return (HeadKey){tag_hash(head->variant.tag), .is_block = head->variant.argument != NULL};
    if (head->kind != PATTERN_CONSTRUCT) return (HeadKey){0};
    const ConstructorDecl *constructor = head->construct.constructor;
    return (HeadKey){constructor->tag, .is_block = constructor->arguments.count > 0};
}

Slice head_key_bytes(Arena *arena, HeadKey key) {
    if (key.string.data) return key.string;
    int64_t words[] = {key.number, key.is_block};
    return (Slice){arena_copy(arena, words, sizeof words), sizeof words};
}

static bool constructors_are_alternatives(const ConstructorDecl *a, const ConstructorDecl *b) {
    if (a->owner && b->owner) return path_equal(a->owner->path, b->owner->path);
    return !a->owner && !b->owner && path_equal(a->extension, b->extension);
}

static bool is_character(const Pattern *head) {
    return head->kind == PATTERN_RANGE ||
           (head->kind == PATTERN_CONSTANT && head->constant.kind == AST_CONSTANT_CHAR);
}

bool heads_are_alternatives(const Pattern *a, const Pattern *b) {
    if (is_character(a) || is_character(b)) return is_character(a) && is_character(b);
    if (a->kind != b->kind) return false;
    if (a->kind == PATTERN_CONSTANT) return a->constant.kind == b->constant.kind;
    if (a->kind == PATTERN_TUPLE) return a->elements.count == b->elements.count;
    if (a->kind == PATTERN_RECORD) return path_equal(a->record.decl->path, b->record.decl->path);
    return a->kind != PATTERN_CONSTRUCT ||
           constructors_are_alternatives(a->construct.constructor, b->construct.constructor);
}

// With no `otherwise`, the word is known to be one of the keys.
static void switch_on_numbers(Frame *frame, IrValue *word, Outcomes outcomes, Join *otherwise) {
    IrBuilder *b = &frame->b;
    if (!otherwise && (outcomes.count == 1 || outcomes.count == 2))
        otherwise = outcomes.items[--outcomes.count].target;
    IrCases cases = {0};
    FOR_EACH (outcome, outcomes) {
        uint64_t number = outcome.key.number;
        int64_t bits = word->type.layout == IR_VALUE ? number << 1 | 1 : number;
        VEC_PUSH(frame->lowerer->arena, &cases, (IrCase){.bits = bits});
    }
    b->block = ir_switch(b, word, &cases);
    if (otherwise) join_reach(b, otherwise, NO_VALUES);
    ir_unreachable(b);
    FOR_INDEX (i, outcomes) join_reach_from(b, cases.items[i].target, outcomes.items[i].target);
}

// Goes on in the current path if the condition is false.
static void leave_if(Frame *frame, IrValue *condition, Join *target) {
    IrBranch branch = ir_branch(&frame->b, condition);
    join_reach_from(&frame->b, branch.yes, target);
    frame->b.block = branch.no;
}

static int compare_numbers(const void *a, const void *b) {
    int64_t x = ((const Outcome *)a)->key.number, y = ((const Outcome *)b)->key.number;
    return (x > y) - (x < y);
}

// The end of the run of consecutive keys with one target that begins at `start`.
static uint32_t run_end(Outcomes outcomes, uint32_t start) {
    const Outcome *run = &outcomes.items[start];
    uint32_t length = 1;
    while (start + length < outcomes.count && run[length].target == run->target &&
           run[length].key.number == run->key.number + length)
        length++;
    return start + length;
}

static void dispatch_characters(Frame *frame, IrValue *word, Outcomes outcomes, Join *otherwise) {
    IrBuilder *b = &frame->b;
    qsort(outcomes.items, outcomes.count, sizeof(Outcome), compare_numbers);
    uint32_t runs = 0;
    for (uint32_t at = 0; at < outcomes.count; at = run_end(outcomes, at)) runs++;
    if (runs > MAX_TESTED_RUNS || runs * 2 >= outcomes.count) {
        switch_on_numbers(frame, word, outcomes, otherwise);
        return;
    }
    for (uint32_t at = 0, end; at < outcomes.count; at = end) {
        end = run_end(outcomes, at);
        IrValue *low = ir_int(b->program, outcomes.items[at].key.number);
        IrValue *offset = ir_binary(b, OP_SUB, word, low);
        IrValue *inside = ir_binary(b, OP_BELOW, offset, ir_int(b->program, end - at));
        leave_if(frame, inside, outcomes.items[at].target);
    }
    join_reach(b, otherwise, NO_VALUES);
}

// A string is told by its length, which is its chunk 0, and then by eight bytes at a time.
static int64_t chunk_of(Slice string, size_t chunk) {
    if (chunk == 0) return (int64_t)string.length;
    size_t start = (chunk - 1) * 8;
    int64_t bits = 0;
    memcpy(&bits, string.data + start, MIN(8, string.length - start));
    return bits;
}

// A string's block is whole words, so its last chunk can be read at once and then masked.
static IrValue *load_chunk(IrBuilder *b, IrValue *string, size_t length, size_t chunk) {
    if (chunk == 0) return ir_unary(b, OP_STRING_LENGTH, string);
    size_t start = (chunk - 1) * 8;
    IrValue *bits = ir_load(b, 8, string, ir_int(b->program, (int64_t)start));
    if (length - start >= 8) return bits;
    int64_t mask = ((int64_t)1 << 8 * (length - start)) - 1;
    return ir_binary(b, OP_AND, bits, ir_bits(b->program, IR_I64, mask));
}

// Strings that agree on the chunks before `chunk`, and the place where that is known.
typedef struct {
    Outcomes outcomes;
    size_t chunk;
    Join *entry;
} StringGroup;

typedef VEC(StringGroup) StringGroups;

static void split_strings(Frame *frame, IrValue *string, StringGroup group, StringGroups *groups,
                          Join *otherwise) {
    Arena *arena = frame->lowerer->arena;
    Outcome *items = group.outcomes.items;
    FOR_INDEX (i, group.outcomes) items[i].key.number = chunk_of(items[i].key.string, group.chunk);
    qsort(items, group.outcomes.count, sizeof(Outcome), compare_numbers);
    Outcomes parts = {0};
    FOR_INDEX (i, group.outcomes) {
        if (i == 0 || items[i].key.number != items[i - 1].key.number) {
            StringGroup part = {{&items[i], 0, 0}, group.chunk + 1, NEW(arena, Join)};
            VEC_PUSH(arena, groups, part);
            VEC_PUSH(arena, &parts, (Outcome){.key = items[i].key, .target = part.entry});
        }
        VEC_LAST(*groups).outcomes.count++;
    }
    IrValue *word = load_chunk(&frame->b, string, items[0].key.string.length, group.chunk);
    switch_on_numbers(frame, word, parts, otherwise);
}

static void dispatch_strings(Frame *frame, IrValue *string, Outcomes outcomes, Join *otherwise) {
    StringGroups groups = {0};
    split_strings(frame, string, (StringGroup){.outcomes = outcomes}, &groups, otherwise);
    FOR_EACH (group, groups) {
        join_enter(&frame->b, group.entry, NO_TYPES);
        const Outcome *first = &group.outcomes.items[0];
        if ((group.chunk - 1) * 8 >= first->key.string.length)
            join_reach(&frame->b, first->target, NO_VALUES);
        else
            split_strings(frame, string, group, &groups, otherwise);
    }
}

static void dispatch_floats(Frame *frame, IrValue *number, Outcomes outcomes, Join *otherwise) {
    IrBuilder *b = &frame->b;
    FOR_EACH (outcome, outcomes) {
        IrValue *constant = ir_bits(b->program, IR_F64, outcome.key.number);
        leave_if(frame, ir_binary(b, OP_EQUAL, number, constant), outcome.target);
    }
    join_reach(b, otherwise, NO_VALUES);
}

static void dispatch_constants(Frame *frame, IrValue *word, Outcomes outcomes, Join *otherwise) {
    IrShape shape = constant_shape(outcomes.items[0].head->constant.kind);
    if (ir_shape_is_number(shape) && word->type.layout == IR_VALUE)
        word = ir_unbox(&frame->b, shape, word);
    if (shape == SHAPE_STRING)
        dispatch_strings(frame, word, outcomes, otherwise);
    else if (shape == SHAPE_FLOAT)
        dispatch_floats(frame, word, outcomes, otherwise);
    else
        switch_on_numbers(frame, word, outcomes, otherwise);
}

static Outcomes outcomes_that_are(Frame *frame, Outcomes outcomes, bool blocks) {
    Outcomes chosen = {0};
    FOR_EACH (outcome, outcomes)
        if (outcome.key.is_block == blocks) VEC_PUSH(frame->lowerer->arena, &chosen, outcome);
    return chosen;
}

// `type` is NULL for polymorphic variants, whose blocks start with their tag's hash.
static void dispatch_tags(Frame *frame, IrValue *word, const TypeDecl *type, Outcomes outcomes,
                          Join *otherwise) {
    IrBuilder *b = &frame->b;
    Outcomes constants = outcomes_that_are(frame, outcomes, false);
    Outcomes blocks = outcomes_that_are(frame, outcomes, true);
    bool all_constants = type && constants.count == type->constant_count;
    bool all_blocks = type && blocks.count == type->block_count;
    if (!blocks.count) {
        switch_on_numbers(frame, word, constants, all_constants && all_blocks ? NULL : otherwise);
        return;
    }
    if (!type || type->constant_count) {
        IrBranch is_constant = ir_branch(b, ir_unary(b, OP_IS_INT, word));
        b->block = is_constant.yes;
        switch_on_numbers(frame, word, constants, all_constants ? NULL : otherwise);
        b->block = is_constant.no;
    }
    IrValue *tag = type ? ir_unary(b, OP_TAG_OF, word) : ir_field(b, word, NULL, 0, IR_INT);
    switch_on_numbers(frame, tag, blocks, all_blocks ? NULL : otherwise);
}

static void dispatch_null(Frame *frame, IrValue *word, Outcomes outcomes, Join *otherwise) {
    IrBuilder *b = &frame->b;
    Join *null = otherwise, *present = otherwise;
    FOR_EACH (outcome, outcomes) *(outcome.key.is_block ? &present : &null) = outcome.target;
    join_branch(b, ir_binary(b, OP_EQUAL, word, ir_bits(b->program, IR_VALUE, 0)), null, present);
}

// A constant extension is its constructor, whose first field, a name, equals no constructor.
static void dispatch_extension(Frame *frame, IrValue *word, Outcome outcome, Join *otherwise) {
    IrBuilder *b = &frame->b;
    const Path *path = outcome.head->construct.constructor->extension;
    IrValue *wanted = lower_extension_path(frame, outcome.head->env, path);
    IrValue *actual = outcome.key.is_block ? ir_field(b, word, NULL, 0, IR_ANY) : word;
    join_branch(b, ir_binary(b, OP_EQUAL, actual, wanted), outcome.target, otherwise);
}

static void dispatch_constructors(Frame *frame, IrValue *word, Outcomes outcomes, Join *otherwise) {
    const ConstructorDecl *constructor = outcomes.items[0].head->construct.constructor;
    switch (constructor->form) {
    case CONSTRUCTOR_EXTENSION:
        dispatch_extension(frame, word, outcomes.items[0], otherwise);
        break;
    case CONSTRUCTOR_CONSTANT:
    case CONSTRUCTOR_BLOCK:
        dispatch_tags(frame, word, constructor->owner, outcomes, otherwise);
        break;
    case CONSTRUCTOR_NULL:
    case CONSTRUCTOR_UNBOXED:
        if (constructor->owner->constructors.count > 1)
            dispatch_null(frame, word, outcomes, otherwise);
        else
            join_reach(&frame->b, outcomes.items[0].target, NO_VALUES);
    }
}

void head_dispatch(Frame *frame, IrValues subject, Outcomes outcomes, Join *otherwise) {
    const Pattern *head = outcomes.items[0].head;
    IrValue *word = subject.items[0];
    if (is_character(head)) {
        dispatch_characters(frame, word, outcomes, otherwise);
    } else if (head->kind == PATTERN_CONSTANT) {
        dispatch_constants(frame, word, outcomes, otherwise);
    } else if (head->kind == PATTERN_CONSTRUCT) {
        dispatch_constructors(frame, word, outcomes, otherwise);
    } else if (head->kind == PATTERN_VARIANT) {
        dispatch_tags(frame, word, NULL, outcomes, otherwise);
    } else if (head->kind == PATTERN_ARRAY) {
        const Repr *element = repr_of_elements(frame->lowerer, head->env, head->type);
        switch_on_numbers(frame, array_length(frame, element, word), outcomes, otherwise);
    } else {
        join_reach(&frame->b, outcomes.items[0].target, NO_VALUES);
    }
}
