// The C limit for pi. With INLINE_STEP, it is the limit for pi-inlined.
#include "../limit.h"
#include <math.h>

// With AVX, GCC 12 copies a double by a merge, which delays each square root.
#define PLAIN_SSE __attribute__((target("no-avx")))

enum { STEPS = 25 };

typedef struct {
    double mean, root, area, scale;
} State;

PLAIN_SSE static inline State advance(State s) {
    double next_mean = (s.mean + s.root) / 2.0;
    double gap = s.mean - next_mean;
    return (State){next_mean, sqrt(s.mean * s.root), s.area - s.scale * gap * gap, 2.0 * s.scale};
}

#ifdef INLINE_STEP
#define take_step advance
#else
typedef struct {
    double mean, root;
} Means;

// C returns only two doubles in registers, and memory for the others costs 5%. So those are left
// in the registers that brought them, where the caller picks them up.
PLAIN_SSE REAL_CALL Means step(double mean, double root, double area, double scale) {
    State s = advance((State){mean, root, area, scale});
    register double xmm2 __asm__("xmm2") = s.area, xmm3 __asm__("xmm3") = s.scale;
    __asm__ volatile("" : "+x"(s.mean), "+x"(s.root) : "x"(xmm2), "x"(xmm3));
    return (Means){s.mean, s.root};
}

static inline State take_step(State s) {
    Means means = step(s.mean, s.root, s.area, s.scale);
    register double xmm2 __asm__("xmm2"), xmm3 __asm__("xmm3");
    __asm__ volatile("" : "=x"(xmm2), "=x"(xmm3));
    return (State){means.mean, means.root, xmm2, xmm3};
}
#endif

REAL_CALL double estimate(double one) {
    State s = {one, one / sqrt(2.0), 0.25, 1.0};
    for (int i = 0; i < STEPS; i++) s = take_step(s);
    return (s.mean + s.root) * (s.mean + s.root) / (4.0 * s.area);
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
