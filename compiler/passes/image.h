// The image: the IR that a program carries for Jtrt, as static data.
//
// It is one static block, whose fields are called slots. A function is a string in a slot, and
// names other functions, static data and globals by their slots. So the linker supplies every
// address, and pruning keeps all that the image names.
#pragma once

#include "oxrt/jit.h"
#include "passes/passes.h"

// A function as the image has it. Every one has its signature.
typedef struct {
    IrFunc *func;
    bool has_body;
    bool reads_user_data; // It, or something it calls, names the user's globals or static data.
    IrValue *door;        // A closure with no captures that runs its compiled code, or NULL.
} Carried;

typedef struct {
    IrProgram *program;
    PassOptions options;
    Carried *carried;             // By function.
    IrValue *progress;            // A static block, whose one field `main` keeps up to date.
    Map set_at;                   // By global: the progress that says that it is set.
    VEC(const IrForm *) closures; // The forms that can be told from their code at run time.
} ImageContents;

IrValue *image_write(const ImageContents *contents);

// An image that is being read, in the running program, into a new IrProgram.
typedef struct {
    IrProgram *program;
    const OxrtProcess *process;
    PassOptions options;
    uint32_t progress;
    Map by_slot, by_func; // Each function that has been met.
    Map prototypes;       // By closure form: a closure of the program's that has its code.
    Map constants;        // By address: the IR's name for a live block.
    Map strings;          // The same, where the IR says that the block is a string and not bytes.
    Map addresses;        // The reverse of both.
} Image;

// Fails if another version of the compiler wrote it.
bool image_open(Image *image, IrProgram *program, const OxrtProcess *process);

// NULL if the function did not come from the image.
const Carried *image_carried(const Image *image, const IrFunc *func);
// Gives the function its body, and says whether it has one.
bool image_load(Image *image, IrFunc *func);
// The form of the closures that have this code, or NULL.
const IrForm *image_closure_form(Image *image, uintptr_t code);
// Adds a closure whose code is the runtime's, and whose function is taken as carried.
void image_add_closure(Image *image, const IrForm *form, uintptr_t code);
// The words that such a closure starts with.
const uintptr_t *image_prototype(const Image *image, const IrForm *form);
