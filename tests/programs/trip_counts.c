/* Each loop construct runs each iteration once, for empty, single and prime trip counts. */
#include "check.h"

enum { SIZE = 4200 };

#define FORM(name, ...)                                                                                      \
    static void name(int count) {                                                                            \
        int hits[SIZE] = {0};                                                                                \
        __VA_ARGS__                                                                                          \
        for (int i = 0; i < count; i++) {                                                                    \
            OMP(atomic)                                                                                      \
            hits[i]++;                                                                                       \
        }                                                                                                    \
        CASE("%s, %d trips", #name, count);                                                                  \
        CHECK_EACH(SIZE, hits[at], at < count);                                                              \
    }

FORM(combined, OMP(target teams distribute parallel for))
FORM(combined_few_threads, OMP(target teams distribute parallel for num_teams(3) thread_limit(5)))
FORM(combined_simd, OMP(target teams distribute parallel for simd))
FORM(teams_only, OMP(target teams distribute num_teams(7)))
FORM(teams_simd, OMP(target teams distribute simd num_teams(7)))
FORM(threads_only, OMP(target parallel for))
FORM(threads_simd, OMP(target parallel for simd num_threads(33)))
FORM(simd_only, OMP(target simd simdlen(4)))
FORM(split_combined, OMP(target) OMP(teams num_teams(4)) OMP(distribute parallel for))
FORM(split_teams, OMP(target teams num_teams(4)) OMP(distribute))
FORM(split_threads, OMP(target) OMP(parallel num_threads(7)) OMP(for))
FORM(split_nowait, OMP(target parallel num_threads(7)) OMP(for nowait))
FORM(lone_for, OMP(target) OMP(for))

/* A `loop` region cannot hold an atomic construct. */
static void loop_construct(int count) {
    int hits[SIZE] = {0};
#pragma omp target teams loop
    for (int i = 0; i < count; i++)
        hits[i]++;
#pragma omp target parallel loop
    for (int i = 0; i < count; i++)
        hits[i] += 10;
    CASE("loop, %d trips", count);
    CHECK_EACH(SIZE, hits[at], at < count ? 11 : 0);
}

int main(void) {
    void (*const forms[])(int) = {combined,       combined_few_threads, combined_simd, teams_only,
                                  teams_simd,     threads_only,         threads_simd,  simd_only,
                                  split_combined, split_teams,          split_threads, split_nowait,
                                  lone_for,       loop_construct};
    const int counts[] = {-5, 0, 1, 2, 31, 64, 127, 257, 4099};
    for (int form = 0; form < COUNT(forms); form++)
        for (int k = 0; k < COUNT(counts); k++)
            forms[form](counts[k]);
    return check_finish();
}
