// Families: a partition of the program's values such that two values that can meet, in a variable
// or in a field, are in the same family. It is Steensgaard's points-to analysis ("Points-to
// Analysis in Almost Linear Time", 1996), and stands in for type identity: it holds through
// polymorphism, abstraction and Obj.magic alike.
//
// Immediates, boxed numbers and strings hold no values, so they join no families together. A
// family only records that it has met one.
#pragma once

#include "ir/value.h"

typedef struct Family Family;

enum { TAG_ANY = -1, TAG_ELEMENTS = -2 };

typedef struct {
    int tag; // Or TAG_ANY if the tag is not known, or TAG_ELEMENTS for all of an array.
    uint32_t index;
    Family *content;
} FamilySlot;

typedef enum {
    FAMILY_OBSERVED = 1,  // C code reads it, so it must keep OCaml's representation.
    FAMILY_FOREIGN = 2,   // C code may also keep it, call it, or change what is mutable in it.
    FAMILY_COMPARED = 4,  // Its identity is tested.
    FAMILY_PASSED = 8,    // It goes through a closure, where it must be one word.
    FAMILY_OPAQUE = 16,   // It goes through Sys.opaque_identity.
    FAMILY_SUPPLIED = 32, // C code may also make its members, so nothing is known of them.
} FamilyFlag;

struct Family {
    Family *parent;
    // Bit s: it has met a leaf of shape s. SHAPE_ANY stands for Null, and SHAPE_OTHER for `[||]`.
    uint32_t shapes;
    unsigned flags;
    VEC(const IrForm *) forms; // Of the blocks and closures made in it.
    VEC(FamilySlot) slots;
    uint32_t index_limit; // Above the index of every slot.
    uint32_t id;
};

typedef struct {
    IrProgram *program;
    Arena arena;
    Family ***vars;    // By function, then variable.
    Family ***results; // By function, then position.
    Family **data;     // By static block or global.
    VEC(Family *) all; // By id.
    uint32_t *var_counts, data_count;
} Families;

// Requires a pruned program. Free the arena when done.
void families_find(Families *families, IrProgram *program);

Family *family_root(Family *family);
// NULL for a leaf, and for a variable made after the analysis.
Family *family_of(const Families *families, const IrFunc *func, const IrValue *value);
// What a field or the elements hold, or NULL.
Family *family_content(const Family *family, int tag, uint32_t index);

// What holds of every member.
IrShape family_shape(const Family *family);
const IrForm *family_only_form(const Family *family);

// How the analysis models a C function that it knows.
typedef struct {
    const char *name;
    // A letter for the result and then each argument: `a` is the array, `e` an element of it, `l`
    // a list of such arrays, `i` and `n` an index and a count in it, `r` something that is only
    // read, `c` one side of a comparison, and `-` a leaf.
    const char *roles;
} ExternalModel;

// NULL if the function may do anything.
const char *external_roles(const IrExternal *external, uint32_t arg_count);
