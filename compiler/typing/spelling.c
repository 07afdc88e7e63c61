#include "typing/spelling.h"

enum { LONGEST_NAME = 64 };

// How many insertions, deletions, replacements and swaps of neighbours turn `a` into `b`.
static uint32_t edit_distance(Symbol a, Symbol b) {
    uint8_t costs[LONGEST_NAME + 1][LONGEST_NAME + 1] = {0};
    for (uint32_t i = 0; i <= a->length; i++) costs[i][0] = i;
    for (uint32_t j = 0; j <= b->length; j++) costs[0][j] = j;
    for (uint32_t i = 1; i <= a->length; i++) {
        for (uint32_t j = 1; j <= b->length; j++) {
            int cost = costs[i - 1][j - 1] + (a->text[i - 1] != b->text[j - 1]);
            cost = MIN(cost, MIN(costs[i - 1][j], costs[i][j - 1]) + 1);
            bool swapped = i > 1 && j > 1 && a->text[i - 1] == b->text[j - 2] &&
                           a->text[i - 2] == b->text[j - 1];
            costs[i][j] = swapped ? MIN(cost, costs[i - 2][j - 2] + 1) : cost;
        }
    }
    return costs[a->length][b->length];
}

void spelling_consider(Spelling *spelling, Symbol candidate) {
    Symbol written = spelling->written;
    if (written->length > LONGEST_NAME || candidate->length > LONGEST_NAME) return;
    uint32_t distance = edit_distance(written, candidate);
    if (distance > MIN(written->length / 3, 2)) return;
    bool is_better =
        !spelling->closest || distance < spelling->distance ||
        (distance == spelling->distance && strcmp(candidate->text, spelling->closest->text) < 0);
    if (is_better) *spelling = (Spelling){written, candidate, distance};
}
