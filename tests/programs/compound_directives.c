/* One directive of each family that clang does not take as it is. */
#include "check.h"

enum { TRIPS = 101, THREADS = 37, TEAMS = 3, SUM = TRIPS * (TRIPS - 1) / 2 };

/* The statement runs `times` times. */
#define BLOCK(times, ...)                                                                                    \
    do {                                                                                                     \
        int counts[1] = {0};                                                                                 \
        OMP(taskgroup) {                                                                                     \
            OMP(__VA_ARGS__) {                                                                               \
                OMP(atomic)                                                                                  \
                counts[0]++;                                                                                 \
            }                                                                                                \
        }                                                                                                    \
        CASE(#__VA_ARGS__);                                                                                  \
        CHECK_EQUAL(counts[0], times);                                                                       \
    } while (0)

/* The whole loop runs `times` times. */
#define LOOP(times, ...)                                                                                     \
    do {                                                                                                     \
        long sum = 0;                                                                                        \
        OMP(__VA_ARGS__ reduction(+ : sum))                                                                  \
        for (int i = 0; i < TRIPS; i++)                                                                      \
            sum += i;                                                                                        \
        CASE(#__VA_ARGS__);                                                                                  \
        CHECK_EQUAL(sum, (times) * SUM);                                                                     \
    } while (0)

static void blocks(void) {
    BLOCK(1, target parallel single num_threads(THREADS));
    BLOCK(1, target parallel masked num_threads(THREADS) filter(THREADS - 1));
    BLOCK(0, target parallel masked num_threads(THREADS) filter(THREADS));
    BLOCK(THREADS, target parallel scope num_threads(THREADS));
    BLOCK(TEAMS * THREADS, target teams parallel num_teams(TEAMS) num_threads(THREADS));
    BLOCK(TEAMS, target teams parallel single num_teams(TEAMS) num_threads(THREADS));
    BLOCK(TEAMS, target teams parallel num_teams(TEAMS) if (parallel : 0));
    BLOCK(1, parallel single target num_threads(2));
    BLOCK(2, task parallel num_threads(2) shared(counts));
}

static void loops(void) {
    LOOP(TEAMS, target teams parallel for num_teams(TEAMS) num_threads(THREADS));
    LOOP(TEAMS, target teams parallel for simd num_teams(TEAMS));
    LOOP(TEAMS, target teams parallel loop num_teams(TEAMS));
    LOOP(1, target parallel simd num_threads(1));
    LOOP(1, target loop);
    LOOP(1, masked target teams distribute simd);
    LOOP(1, parallel single target teams distribute simd num_threads(2));
    LOOP(1, target_data parallel for map(to : sum));
}

static void sections_and_copies(void) {
    int first = 0, second = 0, start = 5, last = -1, stepped = 1;
#pragma omp target parallel sections map(first, second) firstprivate(start) lastprivate(last)
    {
        first = start;
#pragma omp section
        second = last = start + 1;
    }
    CASE("target parallel sections");
    CHECK_EQUAL(first * 100 + second * 10 + last, 566);

#pragma omp target teams distribute parallel for collapse(2) lastprivate(last)
    for (int i = 0; i < TRIPS; i++)
        for (int j = 0; j < 3; j++)
            last = i * j;
    CASE("lastprivate implies a map");
    CHECK_EQUAL(last, (TRIPS - 1) * 2);

#pragma omp target parallel for firstprivate(start) lastprivate(start) linear(stepped : 2)
    for (int i = 0; i < TRIPS; i++) {
        if (i == TRIPS - 1) start += stepped;
        stepped += 2;
    }
    CASE("so do linear, and lastprivate with firstprivate");
    CHECK_EQUAL(stepped, 1 + 2 * TRIPS);
    CHECK_EQUAL(start, 5 + 2 * TRIPS - 1);
}

int main(void) {
    blocks();
    loops();
    sections_and_copies();
    return check_finish();
}
