// The C limit for pi. With INLINE_STEP, it is the limit for pi-inlined.
#include "../limit.h"
#include <math.h>

#ifdef INLINE_STEP
#define STEP_LINKAGE static inline
#else
#define STEP_LINKAGE REAL_CALL
#endif

enum { STEPS = 25 };

// C returns only two doubles in registers. These two are the ones that the next step waits for.
typedef struct {
    double mean, root;
} Means;

STEP_LINKAGE Means step(double mean, double root, double *area, double *scale) {
    double next_mean = (mean + root) / 2.0;
    double gap = mean - next_mean;
    *area -= *scale * gap * gap;
    *scale *= 2.0;
    return (Means){next_mean, sqrt(mean * root)};
}

REAL_CALL double estimate(double one) {
    Means means = {one, one / sqrt(2.0)};
    double area = 0.25, scale = 1.0;
    for (int i = 0; i < STEPS; i++) means = step(means.mean, means.root, &area, &scale);
    return (means.mean + means.root) * (means.mean + means.root) / (4.0 * area);
}

static volatile double start = 1.0, answer;

void kernel(long size) {
    double total = 0.0;
    for (long i = 0; i < size; i++) total += estimate(start);
    answer = total;
}

int main(int argc, char **argv) {
    kernel(size_argument(argc, argv));
    printf("pi %.15f, total %.17g\n", estimate(start), answer);
    return 0;
}
