// Lanes: what a loop's variables will be on this turn and on the next few, worked out now.
// That only reads, and checks each index, so it is harmless for a turn that never comes.
#pragma once

#include "ir/builder.h"

// How a variable differs from turn to turn. Each covers those before it.
typedef enum {
    LANES_OUTSIDE, // It is not the loop's.
    LANES_SAME,
    LANES_COUNTED, // It moves with the counter.
    LANES_VARIED,
    LANES_UNKNOWN, // It cannot be worked out early.
} LaneKind;

typedef struct {
    IrBuilder b;
    uint32_t count;
    int64_t step;     // The counter's.
    uint8_t *kinds;   // By variable.
    IrValue **values; // By variable, then lane, once worked out.
    IrBlock *give_up; // Where to go if a lane does not take the usual path.
    IrValues written; // The arrays that the loop stores in, which no lane may read.
    IrLayout written_layout;
} Lanes;

static inline LaneKind lanes_kind(const Lanes *lanes, const IrValue *value) {
    return value->kind == IR_VAR ? lanes->kinds[value->id] : LANES_OUTSIDE;
}

// The kind of the instruction's result, given those of its operands.
LaneKind lanes_kind_of_result(const Lanes *lanes, const IrInstr *instr);

// Where the value is kept. The caller fills in the parameters of blocks.
IrValue **lanes_slot(const Lanes *lanes, const IrValue *var, uint32_t lane);
IrValue *lanes_value(Lanes *lanes, IrValue *value, uint32_t lane);

// Goes on where the switch leads to `target`. It goes to `otherwise` if the word selects another.
void lanes_follow(Lanes *lanes, const IrExit *choice, IrValue *word, const IrBlock *target,
                  IrBlock *otherwise);
// Gives up unless each of the first `count` lanes goes from the switch to `target`.
void lanes_require_path(Lanes *lanes, const IrExit *choice, const IrBlock *target, uint32_t count);
void lanes_require(Lanes *lanes, IrValue *condition);
