#include <errno.h>
#include <pthread.h>

typedef struct {
    int whole;
    float part;
    double rest;
} Mixed;
typedef struct {
    double x;
    long y;
} FloatFirst;
typedef struct {
    long words[5];
} Large;

double many(signed char a, float b, short c, double d, int e, long f, long g, long h, long i, double j, double k,
            double l, double m, double n, double o, float p, int q) {
    return a + b * 2 + c * 3 + d * 4 + e * 5 + f * 6 + g * 7 + h * 8 + i * 9 + j + k + l + m + n + o * 10 + p * 11 +
           q * 12;
}
Mixed twice(Mixed m) { return (Mixed){m.whole * 2, m.part * 2, m.rest * 2}; }
FloatFirst pair(float x) { return (FloatFirst){x, -7}; }
Large reversed(Large in) { return (Large){{in.words[4], in.words[3], in.words[2], in.words[1], in.words[0]}}; }
signed char negated(signed char value) { return (signed char)-value; }

int fail_with(int code) {
    errno = code;
    return -1;
}

double call_many(__typeof__(many) *function) {
    return function(-1, 2, -3, 4, 5, 6, 7, 8, 9, 1, 2, 3, 4, 5, 6, 7.5F, -8);
}
double call_pair(__typeof__(pair) *function) {
    FloatFirst result = function(1.5F);
    return result.x * 100 + (double)result.y;
}

void on_new_thread(void *(*function)(void *)) {
    pthread_t thread;
    if (pthread_create(&thread, 0, function, 0) == 0)
        pthread_join(thread, 0);
}
