// Types, and the declarations of types, constructors, fields and values.
//
// Generalisation uses levels (Remy, "Extension of ML type system with a sorted equational theory on
// types", 1992). A variable's level is that of the innermost `let` that can see it; any other node
// has at least the level of its children, so a walk can skip what lies below a level. A scheme is a
// type whose quantified variables have LEVEL_GENERIC. Cycles pass only through variant nodes.
#pragma once

#include "typing/kind.h"
#include "typing/mode.h"
#include "typing/path.h"

#define LEVEL_GENERIC UINT32_MAX

typedef struct Type Type;
typedef VEC(Type *) Types;

typedef struct {
    AstLabel label;
    Type *parameter; // For `?l:t` this is `t option`.
    Type *result;
    Mode *parameter_mode, *result_mode;
} Arrow;

// A tag of a polymorphic variant type. One that is not required is merely allowed, as the `B in
// [< `A | `B > `A ]; its argument must then have all the listed types at once.
typedef struct {
    Symbol name;
    bool required;
    bool constant;   // It has no argument.
    Types arguments; // A required tag has one argument or is constant.
} Tag;
typedef VEC(Tag) Tags;

// A row that is open, or has a tag that is not required, can still change. Its node then also plays
// the part of its row variable: it has a level of its own, and sharing it is sharing the row.
typedef struct {
    Tags tags; // Sorted by the text of their names.
    bool closed;
    bool is_rigid;
} Row;

// `with type M.t = type`. The name is the dotted path, "M.t".
typedef struct {
    Symbol name;
    Type *type;
} PackageConstraint;
typedef VEC(PackageConstraint) PackageConstraints;

typedef enum {
    TYPE_VAR,
    TYPE_LINK, // Unified with another type: see `type_resolve`.
    TYPE_ARROW,
    TYPE_TUPLE,
    TYPE_UNBOXED_TUPLE,
    TYPE_CONSTRUCTOR,
    TYPE_VARIANT,
    TYPE_PACKAGE,
    TYPE_ERROR, // Stands for a mistake that has been reported, and unifies with everything.
} TypeKind;

struct Type {
    TypeKind kind;
    uint32_t level;
    uint32_t mark; // The last walk that came by: see `Checker.last_mark`.
    union {
        struct {
            Symbol name; // As written, or NULL.
            Kind kind;
            bool is_rigid; // Stands for every type while a scheme is checked, so it equals only
                           // itself.
            uint8_t rank;  // Bounds the length of the links that lead to it.
        } var;
        Type *link;
        Arrow arrow;
        Types elements; // TYPE_TUPLE, TYPE_UNBOXED_TUPLE
        struct {
            const Path *path;
            Types arguments;
        } constructor;
        Row row; // TYPE_VARIANT
        struct {
            const Path *path;
            PackageConstraints constraints; // Sorted by the text of their names.
        } package;
    };
};

static inline Type *type_resolve(Type *type) {
    while (type->kind == TYPE_LINK) type = type->link;
    return type;
}

// Variables, and rows that can still change, are made at the current level. Other nodes take their
// level from their children, so one built from generic parts is generic.
Type *type_var(Checker *ck, Kind kind);
Type *type_arrow(Checker *ck, Arrow arrow); // A NULL mode is legacy.
Type *type_tuple(Checker *ck, TypeKind kind, Types elements);
Type *type_constructor(Checker *ck, const Path *path, Types arguments);
Type *type_constructor1(Checker *ck, const Path *path, Type *argument);
Type *type_variant(Checker *ck, Row row); // Sorts the tags.
Type *type_package(Checker *ck, const Path *path, PackageConstraints constraints); // Sorts too.
Type *type_error(Checker *ck);

Types types_of_one(Checker *ck, Type *type);

// These take a resolved type. The first is true of changeable rows too.
bool type_is_variable(const Type *type);
bool type_is_rigid(const Type *type);
const Path *type_path(const Type *type); // Of a constructor or package; otherwise NULL.
uint32_t type_least_level(Type *type);   // What its children and its path require.

void type_make_rigid(Type *variable);

bool labels_equal(AstLabel a, AstLabel b);

bool row_is_immediate(const Row *row); // Closed, with no arguments.
bool row_is_static(const Row *row);    // Closed, with every tag required.
const Tag *row_find(const Row *row, Symbol name);
// A tag of another name that has the same hash, or NULL.
const Tag *row_find_homonym(const Row *row, Symbol name);
// The integer that represents a tag at run time.
int32_t tag_hash(Symbol name);

// Calls `visit` on each direct child of a resolved type, until it returns false.
bool type_all_children(Type *type, bool (*visit)(void *context, Type *child), void *context);

typedef struct {
    Type *a, *b;
} TypePair;

// Copies types. A variable or a row has one copy, also across calls.
typedef struct TypeCopier TypeCopier;
struct TypeCopier {
    Checker *ck;
    // Offered each resolved node. Returns its replacement, or NULL for the default: a variable
    // or a changeable row that is not generic is kept, a generic one becomes a new generic one, and
    // any other node is rebuilt from copies of its children.
    Type *(*replace)(TypeCopier *copier, Type *type);
    void *context;
    // The copies of variables and variants; once the walk is long, of all nodes. Most walks need
    // only the first few, which take no allocation.
    TypePair first_copies[6];
    uint32_t copy_count, steps;
    Map more_copies;
};

// The copy of a resolved node, or NULL if it has none yet.
Type *copier_recall(const TypeCopier *copier, const Type *original);
// `original` must have no copy yet, unless it is this one.
void copier_remember(TypeCopier *copier, Type *original, Type *copy);

Type *type_copy(TypeCopier *copier, Type *type);
Types type_copy_all(TypeCopier *copier, Types types);
// A package type like `package`, but of the module type at `path`.
Type *type_copy_package(TypeCopier *copier, const Type *package, const Path *path);
// For `replace`: a copy of a variant node at `level`, even if its row can change.
Type *type_copy_variant(TypeCopier *copier, Type *variant, uint32_t level);

typedef struct TypeDecl TypeDecl;

// A field of a record, or (with no name) an argument of a constructor.
typedef struct {
    Symbol name;
    Span span;
    Type *type;
    Types quantified; // The variables of `x : 'a 'b. t`.
    bool is_mutable;
    ModeWords modality;
    uint32_t position;
    const TypeDecl *owner; // The record; NULL for an argument.
} FieldDecl;
typedef VEC(FieldDecl *) FieldDecls;

typedef enum {
    CONSTRUCTOR_CONSTANT,  // The integer `tag`.
    CONSTRUCTOR_BLOCK,     // A block with that `tag`.
    CONSTRUCTOR_UNBOXED,   // Its argument itself: [@@unboxed], and `This`.
    CONSTRUCTOR_NULL,      // `Null`
    CONSTRUCTOR_EXTENSION, // Of `exn` or another extensible type.
} ConstructorForm;

// Its types are generic, and share their variables.
typedef struct {
    Symbol name;
    Span span;
    FieldDecls arguments;
    Type *result;
    bool is_gadt; // The result is written. Variables that it lacks are existential.
    bool is_private;
    // If not NULL there is one argument, whose type is a path to this declaration.
    const TypeDecl *inline_record;
    ConstructorForm form;
    uint32_t tag;
    const Path *extension; // CONSTRUCTOR_EXTENSION: where it is bound.
    const TypeDecl *owner; // NULL for CONSTRUCTOR_EXTENSION.
} ConstructorDecl;
typedef VEC(ConstructorDecl *) ConstructorDecls;

typedef enum {
    RECORD_BOXED,       // A block of tag 0. Fields may have any layout.
    RECORD_FLOAT,       // Every field is a `float`, stored flat.
    RECORD_TRANSPARENT, // [@@unboxed]: its one field itself.
    RECORD_PRODUCT,     // #{ ... }
    RECORD_INLINE,      // The block of the constructor `inlined_in`, whatever its form.
} RecordForm;

// A set of bits: where a parameter may occur.
typedef enum {
    VARIANCE_POSITIVE = 1 << 0,
    VARIANCE_NEGATIVE = 1 << 1,
    VARIANCE_INJECTIVE = 1 << 2,
} Variance;

typedef enum { DECL_ABSTRACT, DECL_VARIANT, DECL_RECORD, DECL_OPEN } TypeDeclKind;

// `with type @@ modality` in a kind: the declared type crosses an axis only if this one does.
typedef struct {
    Type *type;
    ModeWords modality;
} KindBound;

typedef struct Crossing Crossing;

// Its types are generic, and share the variables of `params`.
struct TypeDecl {
    TypeDeclKind kind;
    const Path *path; // With `params`, the type that its fields belong to.
    Span span;
    Types params;
    VEC(unsigned) variances; // One for each parameter.
    Type *manifest;          // NULL unless it equals another type.
    bool is_private;
    // A locally abstract or existential type, or any type while a GADT equation is its manifest.
    bool is_local_abstract;
    ConstructorDecls constructors;        // DECL_VARIANT
    uint32_t constant_count, block_count; // DECL_VARIANT
    FieldDecls fields;                    // DECL_RECORD
    RecordForm record_form;               // DECL_RECORD
    const ConstructorDecl *inlined_in;    // RECORD_INLINE
    // The kind of an abstract type with no manifest. Other kinds follow from the definition.
    Kind declared_kind;
    VEC(KindBound) kind_bounds;
    Crossing *crossing; // A cache of type_kind.c. A copy of the declaration may keep it.
};

// How a C function takes an argument or gives its result.
typedef enum { NATIVE_VALUE, NATIVE_UNBOXED, NATIVE_UNTAGGED } NativeForm;

typedef struct {
    NativeForm form;
    bool local_opt; // [@local_opt]: all places so marked are local together, or global together.
} PrimitiveSlot;

typedef struct {
    Symbol name;        // "%addint", "caml_hash"
    Symbol native_name; // The second name, or NULL.
    bool noalloc;
    VEC(PrimitiveSlot) parameters; // As many as its arity.
    PrimitiveSlot result;
} Primitive;

// What [@zero_alloc] says of a function. The first three are in the order of their strength.
typedef enum {
    CLAIM_NONE,
    CLAIM_RELAXED, // Paths that raise may allocate.
    CLAIM_STRICT,
    CLAIM_ASSUMED,
    CLAIM_ASSUMED_STRICT,
    CLAIM_ASSUMED_ERROR, // A path that calls it is exempt, like one that raises.
} ZeroAllocClaim;

typedef struct Function Function;

typedef struct {
    Span span;
    Type *type; // A scheme.
    Mode *mode;
    ModeWords modality;         // What its signature says after `@@`, from which `mode` comes.
    const Primitive *primitive; // NULL unless it is an `external`.
    ZeroAllocClaim zero_alloc;  // What its signature claims.
    Function *definition;       // If a `let` of this unit binds it to a function.
    uint32_t lock_depth;        // How many closures and regions enclose its binding.
    bool is_mutable;            // `let mutable`
    // Declared by the standard library, whose partial applications hold nothing but their
    // arguments, and so are local only when one of those is.
    bool in_library;
    struct Deferred *deferred; // Where the rest is, if only `primitive` has been decoded.
} ValueDecl;
