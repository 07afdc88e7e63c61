// The C limit for trees. Nodes have no header, and come from an arena that each tree reuses.
#include "../limit.h"
#include <sys/mman.h>

enum { SHALLOWEST = 4, DEEPEST = 18, LASTING_DEPTH = 16, HUGE_PAGE = 2 << 20 };

typedef struct Node {
    const struct Node *left, *right;
    double weight;
} Node;

// Puts the root at `node` and its descendants after it. Returns the first place left free.
static inline Node *build(Node *node, int depth, double weight) {
    if (depth == 0) {
        *node = (Node){NULL, NULL, weight};
        return node + 1;
    }
    Node *right = build(node + 1, depth - 1, weight * 0.5);
    *node = (Node){node + 1, right, weight};
    return build(right, depth - 1, weight + 1.0);
}

static inline double weigh(const Node *node) {
    double left = node->left ? weigh(node->left) : 0.0;
    double right = node->right ? weigh(node->right) : 0.0;
    return left + right + node->weight;
}

REAL_CALL double build_and_weigh(Node *arena, int depth, long seed) {
    build(arena, depth, (double)seed);
    return weigh(arena);
}

static Node *new_arena(int depth) {
    size_t bytes = (sizeof(Node) << (depth + 1) | (HUGE_PAGE - 1)) + 1;
    Node *arena = aligned_alloc(HUGE_PAGE, bytes);
    if (!arena) abort();
    madvise(arena, bytes, MADV_HUGEPAGE);
    return arena;
}

static volatile double short_lived_weight, lasting_weight;

void kernel(long size) {
    Node *lasting = new_arena(LASTING_DEPTH), *arena = new_arena(DEEPEST);
    build(lasting, LASTING_DEPTH, 1.0);
    double total = 0.0;
    for (long round = 1; round <= size; round++)
        for (int depth = SHALLOWEST; depth <= DEEPEST; depth += 2)
            for (long index = 1; index <= 1L << (DEEPEST - depth); index++)
                total += build_and_weigh(arena, depth, round + index);
    short_lived_weight = total;
    lasting_weight = weigh(lasting);
    free(arena);
    free(lasting);
}

int main(int argc, char **argv) {
    kernel(size_argument(argc, argv));
    printf("short-lived %.17g, lasting %.17g\n", short_lived_weight, lasting_weight);
    return 0;
}
