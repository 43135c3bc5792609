/* A reduction on each construct that takes one, nested, and in partial warps. */
#include "check.h"

static long series(long count) {
    return count * (count - 1) / 2;
}

#pragma omp declare target
static void add_orphaned(int count, long totals[1]) {
#pragma omp for reduction(+ : totals[0 : 1])
    for (int i = 0; i < count; i++)
        totals[0] += i;
}
#pragma omp end declare target

static void within_a_team(int threads) {
    long numbers = 7, looped = 7, sectioned = 7, orphaned[1] = {7}, loose = 7;
    int got = 0, early = 0;
#pragma omp target parallel num_threads(threads) reduction(+ : numbers)                                      \
    map(got, early, looped, sectioned, loose)
    {
        numbers += omp_get_thread_num() + 1;
#pragma omp for reduction(+ : looped)
        for (int i = 0; i < 307; i++)
            looped += i;
#pragma omp atomic
        early += looped != 7 + 307 * 306 / 2;
#pragma omp for reduction(+ : loose) schedule(dynamic, 3) nowait
        for (int i = 0; i < 101; i++)
            loose += i;
#pragma omp sections reduction(* : sectioned)
        {
#pragma omp section
            sectioned *= 2;
#pragma omp section
            sectioned *= 3;
#pragma omp section
            got = omp_get_num_threads();
        }
        add_orphaned(53, orphaned);
    }
    CASE("parallel, for and sections with %d threads", threads);
    CHECK_ON_DEVICE(got == threads);
    CHECK_EQUAL(numbers, 7 + series(got + 1));
    CHECK_EQUAL(looped, 7 + series(307));
    CHECK_EQUAL(early, 0);
    CHECK_EQUAL(loose, 7 + series(101));
    CHECK_EQUAL(sectioned, 42);
    CHECK_EQUAL(orphaned[0], 7 + series(53));
}

static void nested(int teams, int threads) {
    long total = 7, rows[11] = {0};
    CASE("parallel for in teams distribute, %d teams of %d", teams, threads);
#pragma omp target teams distribute num_teams(teams) thread_limit(256) reduction(+ : total)
    for (int row = 0; row < 11; row++) {
        long sum = row;
#pragma omp parallel for num_threads(threads) reduction(+ : sum, total)
        for (int i = 0; i < 131; i++) {
            sum += i;
            total++;
        }
        rows[row] = sum;
    }
    CHECK_EACH(11, rows[at], at + series(131));
    CHECK_EQUAL(total, 7 + 11 * 131);
    CASE("parallel for and simd in a combined loop, %d teams of %d", teams, threads);
    total = 7;
#pragma omp target teams distribute parallel for num_teams(teams) thread_limit(threads) reduction(+ : total)
    for (int row = 0; row < 67; row++) {
#pragma omp parallel for reduction(+ : total)
        for (int i = 0; i < row; i++)
            total++;
#pragma omp simd reduction(+ : total)
        for (int i = 0; i < 10; i++)
            total += i;
    }
    CHECK_EQUAL(total, 7 + series(67) + 67 * series(10));
}

static void two_loops(int teams, int threads) {
    long sum = 7;
    int high = -1;
#pragma omp target teams num_teams(teams) thread_limit(threads) reduction(+ : sum) reduction(max : high)
    {
#pragma omp distribute parallel for reduction(+ : sum)
        for (int i = 0; i < 1009; i++)
            sum += i;
#pragma omp distribute parallel for reduction(max : high) reduction(+ : sum)
        for (int i = 0; i < 503; i++) {
            high = i * 5 % 503 > high ? i * 5 % 503 : high;
            sum++;
        }
    }
    CASE("two reducing loops in one teams region, %d teams of %d", teams, threads);
    CHECK_EQUAL(sum, 7 + series(1009) + 503);
    CHECK_EQUAL(high, 502);
}

static void across_teams(int teams, int threads) {
    long members = 0, simd = 7, looped = 7;
    int shape[2] = {0};
#pragma omp target teams num_teams(teams) thread_limit(threads) reduction(+ : members)
#pragma omp parallel reduction(+ : members)
    {
        members++;
        if (omp_get_team_num() == 0 && omp_get_thread_num() == 0) {
            shape[0] = omp_get_num_teams();
            shape[1] = omp_get_num_threads();
        }
    }
#pragma omp target teams distribute parallel for simd num_teams(teams) thread_limit(threads)                 \
    reduction(+ : simd) dist_schedule(static, 19)
    for (int i = 0; i < 1009; i++)
        simd += i;
#pragma omp target teams loop num_teams(teams) thread_limit(threads) reduction(+ : looped)
    for (int i = 0; i < 1009; i++)
        looped += i;
    CASE("teams with parallel, simd and loop, %d teams of %d", teams, threads);
    CHECK_EQUAL(members, shape[0] * shape[1]);
    CHECK_EQUAL(simd, 7 + series(1009));
    CHECK_EQUAL(looped, 7 + series(1009));
}

int main(void) {
    const int shapes[][2] = {{1, 1},  {70, 2}, {2, 3},  {33, 17}, {3, 31}, {1, 32},
                             {2, 33}, {3, 63}, {2, 65}, {4, 97},  {2, 255}};
    for (int k = 0; k < COUNT(shapes); k++) {
        within_a_team(shapes[k][1]);
        nested(shapes[k][0], shapes[k][1]);
        two_loops(shapes[k][0], shapes[k][1]);
        across_teams(shapes[k][0], shapes[k][1]);
    }
    within_a_team(1000);
    return check_finish();
}
