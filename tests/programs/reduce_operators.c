/* Every reduction operator on every arithmetic type, all operators of a type in one loop. */
#include "check.h"
#include <stdbool.h>

#define GRID target teams distribute parallel for num_teams(teams) thread_limit(threads)
#define SAME(name) CHECK_EQUAL(name, want.name)

/* The terms keep every partial result small and exact, in any order. `base` puts minimum and maximum on
   the far side of zero, where a wrong identity or a comparison of the wrong sign shows. */
#define ARITHMETIC_BODY(type, in)                                                                            \
    in sum += (type)(i % 29 == 0);                                                                           \
    in product *= (type)(i % 211 == 0 ? 2 : 1);                                                              \
    in low = (type)(base + 1 + i * 7 % 50) < in low ? (type)(base + 1 + i * 7 % 50) : in low;                \
    in high = (type)(i * 7 % 50 - 60) > in high ? (type)(i * 7 % 50 - 60) : in high;                         \
    in all = in all && i != 100;                                                                             \
    in any = in any || i == 100;
#define BITWISE_BODY(type, in)                                                                               \
    in both &= (type) ~(1ULL << i % (8 * sizeof(type) - 2));                                                 \
    in either |= (type)(2ULL << i % (8 * sizeof(type) - 1));                                                 \
    in parity ^= (type)(0x9E3779B97F4A7C15ULL * (unsigned)i);
#define ARITHMETIC_CLAUSES                                                                                   \
    reduction(+ : sum) reduction(* : product) reduction(min : low) reduction(max : high) reduction(&& : all) \
        reduction(|| : any)
#define ARITHMETIC_SAME SAME(sum), SAME(product), SAME(low), SAME(high), SAME(all), SAME(any)
#define WANT want.

#define INTEGER(name, type)                                                                                  \
    static void name(int count, int teams, int threads) {                                                    \
        const int base = 20;                                                                                 \
        type sum = 3, product = 3, low = 100, high = (type) - 100, all = 1, any = 0, both = (type) - 1,      \
             either = 0, parity = 5;                                                                         \
        struct {                                                                                             \
            type sum, product, low, high, all, any, both, either, parity;                                    \
        } want = {sum, product, low, high, all, any, both, either, parity};                                  \
        for (int i = 0; i < count; i++) {                                                                    \
            ARITHMETIC_BODY(type, WANT) BITWISE_BODY(type, WANT)                                             \
        }                                                                                                    \
        OMP(GRID ARITHMETIC_CLAUSES reduction(& : both) reduction(| : either) reduction(^ : parity))         \
        for (int i = 0; i < count; i++) {                                                                    \
            ARITHMETIC_BODY(type, ) BITWISE_BODY(type, )                                                     \
        }                                                                                                    \
        CASE("%s, %d trips, %d teams of %d", #type, count, teams, threads);                                  \
        ARITHMETIC_SAME, SAME(both), SAME(either), SAME(parity);                                             \
    }
#define REAL(name, type)                                                                                     \
    static void name(int count, int teams, int threads) {                                                    \
        const int base = 20;                                                                                 \
        type sum = 0.25, product = -1.5, low = 100, high = -100, all = 1, any = 0;                           \
        struct {                                                                                             \
            type sum, product, low, high, all, any;                                                          \
        } want = {sum, product, low, high, all, any};                                                        \
        for (int i = 0; i < count; i++) {                                                                    \
            ARITHMETIC_BODY(type, WANT)                                                                      \
        }                                                                                                    \
        OMP(GRID ARITHMETIC_CLAUSES)                                                                         \
        for (int i = 0; i < count; i++) {                                                                    \
            ARITHMETIC_BODY(type, )                                                                          \
        }                                                                                                    \
        CASE("%s, %d trips, %d teams of %d", #type, count, teams, threads);                                  \
        ARITHMETIC_SAME;                                                                                     \
    }

INTEGER(signed_chars, signed char)
INTEGER(unsigned_chars, unsigned char)
INTEGER(shorts, short)
INTEGER(unsigned_shorts, unsigned short)
INTEGER(ints, int)
INTEGER(unsigned_ints, unsigned)
INTEGER(longs, long long)
INTEGER(unsigned_longs, unsigned long long)
REAL(floats, float)
REAL(doubles, double)

static void bools(int count, int teams, int threads) {
    bool all = true, any = false, parity = false;
    OMP(GRID reduction(&& : all) reduction(|| : any) reduction(^ : parity))
    for (int i = 0; i < count; i++) {
        all = all && i != 100;
        any = any || i == count - 1;
        parity ^= true;
    }
    CASE("bool, %d trips, %d teams of %d", count, teams, threads);
    CHECK_EQUAL(all, count <= 100);
    CHECK_EQUAL(any, count > 0);
    CHECK_EQUAL(parity, count % 2);
}

int main(void) {
    void (*const types[])(int, int, int) = {signed_chars, unsigned_chars, shorts, unsigned_shorts,
                                            ints,         unsigned_ints,  longs,  unsigned_longs,
                                            floats,       doubles,        bools};
    const int shapes[][3] = {{0, 2, 32}, {1, 1, 1}, {5, 3, 64}, {97, 2, 33}, {1009, 5, 130}};
    for (int type = 0; type < COUNT(types); type++)
        for (int k = 0; k < COUNT(shapes); k++)
            types[type](shapes[k][0], shapes[k][1], shapes[k][2]);
    return check_finish();
}
