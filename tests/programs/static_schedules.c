/* Which thread and team runs which iteration, where OpenMP 5.2 fixes it (11.5.3 and 11.6.1). */
#include "check.h"

enum { SIZE = 1100 };

static struct place {
    int team, teams, thread, threads, hits;
} places[SIZE];

#define PLACE(...)                                                                                           \
    do {                                                                                                     \
        CLEAR(places);                                                                                       \
        CASE("%s, %d trips, chunk %d", #__VA_ARGS__, count, chunk);                                          \
        OMP(target map(places))                                                                              \
        OMP(__VA_ARGS__)                                                                                     \
        for (int i = 0; i < count; i++)                                                                      \
            places[i] = (struct place){omp_get_team_num(), omp_get_num_teams(), omp_get_thread_num(),        \
                                       omp_get_num_threads(), places[i].hits + 1};                           \
        CHECK_EACH(SIZE, places[at].hits, at < count);                                                       \
    } while (0)

static int turn(int chunk_number, int members) {
    return members ? chunk_number % members : -1;
}

/* With no chunk size, each member gets at most one run of iterations, and the runs are about equal. */
static void check_one_run_each(int count, int members, int of_teams) {
    int runs[MOST_THREADS] = {0}, lengths[MOST_THREADS] = {0}, previous = -1;
    for (int i = 0; i < count; i++) {
        int owner = (of_teams ? places[i].team : places[i].thread) & (MOST_THREADS - 1);
        runs[owner] += owner != previous;
        lengths[owner]++;
        previous = owner;
    }
    CHECK_EACH(MOST_THREADS, runs[at] <= (at < members), 1);
    CHECK_EACH(members, lengths[at] <= (count + members - 1) / members, 1);
}

static void mappings(int count, int chunk) {
    PLACE(parallel for num_threads(7) schedule(static, chunk));
    CHECK_EACH(count, places[at].thread, turn(at / chunk, places[at].threads));
    PLACE(parallel for num_threads(33) schedule(static, 1));
    CHECK_EACH(count, places[at].thread, turn(at, places[at].threads));
    PLACE(parallel for num_threads(7) schedule(monotonic : static, 4));
    CHECK_EACH(count, places[at].thread, turn(at / 4, places[at].threads));
    PLACE(parallel for num_threads(7) schedule(static));
    check_one_run_each(count, places[0].threads, 0);
    PLACE(teams distribute num_teams(5) dist_schedule(static, chunk));
    CHECK_EACH(count, places[at].team, turn(at / chunk, places[at].teams));
    PLACE(teams distribute num_teams(5) dist_schedule(static));
    check_one_run_each(count, places[0].teams, 1);
    PLACE(teams distribute parallel for num_teams(5) thread_limit(8) dist_schedule(static));
    check_one_run_each(count, places[0].teams, 1);
    PLACE(teams distribute parallel for num_teams(3) thread_limit(8) dist_schedule(static, chunk));
    CHECK_EACH(count, places[at].team, turn(at / chunk, places[at].teams));
    PLACE(teams distribute parallel for num_teams(3) thread_limit(4) dist_schedule(static, 50) schedule(static, chunk));
    CHECK_EACH(count, places[at].team, turn(at / 50, places[at].teams));
    CHECK_EACH(count, places[at].thread, turn(at % 50 / chunk, places[at].threads));
}

/* Equal static loops give each thread the same iterations, so nowait between them is safe. */
static void same_assignment(int count) {
    int owner[SIZE], same[SIZE] = {0};
#pragma omp target parallel num_threads(33) map(alloc : owner)
    {
#pragma omp for schedule(static) nowait
        for (int i = 0; i < count; i++)
            owner[i] = omp_get_thread_num();
#pragma omp for schedule(static) nowait
        for (long i = 5; i < count + 5; i++)
            same[i - 5] = owner[i - 5] == omp_get_thread_num();
    }
    CASE("two static loops, %d trips", count);
    CHECK_EACH(count, same[at], 1);
}

int main(void) {
    const int cases[][2] = {{0, 3}, {1, 1}, {4, 2}, {35, 5}, {101, 3}, {101, 500}, {1097, 1}, {1097, 17}};
    for (int k = 0; k < COUNT(cases); k++) {
        mappings(cases[k][0], cases[k][1]);
        same_assignment(cases[k][0]);
    }
    return check_finish();
}
