/* User-defined reductions on structs of awkward sizes. Each identity is not zero. */
#include "check.h"

/* Elements are kept with a bias of one, so that a missing or repeated initializer shows. */
#define STRUCT(name, type, length)                                                                                \
    struct name {                                                                                                 \
        type parts[length];                                                                                       \
    };                                                                                                            \
    static void name##_start(struct name *value) {                                                                \
        for (int k = 0; k < (length); k++)                                                                        \
            value->parts[k] = 1;                                                                                  \
    }                                                                                                             \
    static void name##_join(struct name *into, const struct name *from) {                                         \
        for (int k = 0; k < (length); k++)                                                                        \
            into->parts[k] = (type)(into->parts[k] + from->parts[k] - 1);                                         \
    }                                                                                                             \
    OMP(declare reduction(join : struct name : name##_join(&omp_out, &omp_in))                                    \
            initializer(name##_start(&omp_priv)))                                                                 \
    static void name##_check(int teams, int threads) {                                                            \
        struct name across, within;                                                                               \
        name##_start(&across);                                                                                    \
        name##_start(&within);                                                                                    \
        OMP(target teams distribute parallel for num_teams(teams) thread_limit(threads) reduction(join : across)) \
        for (int i = 0; i < 211; i++)                                                                             \
            for (int k = 0; k < (length); k++)                                                                    \
                across.parts[k] += (type)(k + 1);                                                                 \
        OMP(target parallel for num_threads(threads) reduction(join : within))                                    \
        for (int i = 0; i < 211; i++)                                                                             \
            for (int k = 0; k < (length); k++)                                                                    \
                within.parts[k] += (type)(k + 1);                                                                 \
        CASE("%zu bytes, %d teams of %d", sizeof across, teams, threads);                                         \
        CHECK_EACH(length, across.parts[at], (type)(1 + 211 * (at + 1)));                                         \
        CHECK_EACH(length, within.parts[at], (type)(1 + 211 * (at + 1)));                                         \
    }

STRUCT(one, unsigned char, 1)
STRUCT(three, unsigned char, 3)
STRUCT(twelve, int, 3)
STRUCT(fifteen, unsigned char, 15)
STRUCT(two_hundred, double, 25)
STRUCT(five_thousand, int, 1250)

struct best {
    double value;
    int index;
};
#pragma omp declare reduction(least : struct best : omp_out =                                                \
                                  omp_in.value < omp_out.value ? omp_in : omp_out)                           \
    initializer(omp_priv = omp_orig)
#pragma omp declare reduction(modular:long : omp_out = omp_out * omp_in % 1009) initializer(omp_priv = 1)

static void several_at_once(int teams, int threads) {
    struct best best = {1e9, -1}, pair[2] = {{1e9, -1}, {1e9, -1}};
    long factorial = 1;
    short count = 0;
#pragma omp target teams distribute parallel for num_teams(teams) thread_limit(threads)                      \
    reduction(least : best, pair) reduction(modular : factorial) reduction(+ : count)
    for (int i = 1; i < 1009; i++) {
        struct best here = {(i - 700.25) * (i - 700.25), i};
        if (here.value < best.value) best = here;
        if (here.value < pair[i % 2].value) pair[i % 2] = here;
        factorial = factorial * i % 1009;
        count++;
    }
    CASE("several at once, %d teams of %d", teams, threads);
    CHECK_EQUAL(best.index, 700);
    CHECK_EACH(2, pair[at].index, 700 + at);
    CHECK_EQUAL(factorial, 1008); /* Wilson's theorem. */
    CHECK_EQUAL(count, 1008);
}

int main(void) {
    void (*const cases[])(int, int) = {one_check,         three_check,         twelve_check,   fifteen_check,
                                       two_hundred_check, five_thousand_check, several_at_once};
    const int shapes[][2] = {{1, 1}, {3, 33}, {35, 2}, {2, 70}};
    for (int each = 0; each < COUNT(cases); each++)
        for (int k = 0; k < COUNT(shapes); k++)
            cases[each](shapes[k][0], shapes[k][1]);
    return check_finish();
}
