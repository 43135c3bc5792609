/* The omp_get_* routines in serial device code, in a parallel region, and in regions nested in it. */
#include "check.h"

enum { TEAMS = 3, THREADS = 33, LIMIT = 64 };

struct view {
    int thread, threads, team, teams, level, active_level, in_parallel, limit, most_threads, processors;
    int ancestors[5], sizes[5]; /* For levels -1 to 3. */
};

#pragma omp declare target
static void look(struct view *view) {
    *view = (struct view){omp_get_thread_num(),
                          omp_get_num_threads(),
                          omp_get_team_num(),
                          omp_get_num_teams(),
                          omp_get_level(),
                          omp_get_active_level(),
                          omp_in_parallel(),
                          omp_get_thread_limit(),
                          omp_get_max_threads(),
                          omp_get_num_procs(),
                          {0},
                          {0}};
    for (int level = -1; level <= 3; level++) {
        view->ancestors[level + 1] = omp_get_ancestor_thread_num(level);
        view->sizes[level + 1] = omp_get_team_size(level);
    }
}

/* Looks from a parallel region, from an inactive one inside it, and from the first again. */
static void look_around(struct view views[3]) {
    look(&views[0]);
#pragma omp parallel num_threads(1)
    look(&views[1]);
    look(&views[2]);
}
#pragma omp end declare target

/* `thread` and `threads` describe level 1; any deeper level has one thread. */
static void check_view(const struct view *view, int team, int teams, int level, int thread, int threads) {
    CHECK_EQUAL(view->team, team);
    CHECK_EQUAL(view->teams, teams);
    CHECK_EQUAL(view->level, level);
    CHECK_EQUAL(view->thread, level == 1 ? thread : 0);
    CHECK_EQUAL(view->threads, level == 1 ? threads : 1);
    CHECK_EQUAL(view->active_level, threads > 1);
    CHECK_EQUAL(view->in_parallel != 0, threads > 1);
    CHECK(view->limit >= threads && view->most_threads >= 1 && view->processors >= 1);
    CHECK_EACH(5, view->ancestors[at], at == 0 || at > level + 1 ? -1 : at == 2 ? thread : 0);
    CHECK_EACH(5, view->sizes[at], at == 0 || at > level + 1 ? -1 : at == 2 ? threads : 1);
}

static struct view serial[TEAMS][2], inner[TEAMS][THREADS][3];

static void check_regions(const char *kernel, int teams, int threads) {
    for (int team = 0; team < teams; team++)
        for (int thread = 0; thread < threads; thread++)
            for (int k = 0; k < 3; k++) {
                CASE("%s, team %d, thread %d of %d, view %d", kernel, team, thread, threads, k);
                check_view(&inner[team][thread][k], team, teams, k == 1 ? 2 : 1, thread, threads);
            }
    CLEAR(inner);
}

static void at_each_level(int threads) {
#pragma omp target teams num_teams(TEAMS) thread_limit(LIMIT) map(serial, inner)
    {
        look(&serial[omp_get_team_num()][0]);
#pragma omp parallel num_threads(threads)
        look_around(inner[omp_get_team_num()][omp_get_thread_num()]);
        look(&serial[omp_get_team_num()][1]);
    }
    for (int k = 0; k < 2 * TEAMS; k++) {
        CASE("serial code of team %d, view %d", k / 2, k % 2);
        check_view(&serial[k / 2][k % 2], k / 2, TEAMS, 0, 0, 1);
        CHECK_EQUAL(serial[k / 2][k % 2].limit, LIMIT);
    }
    check_regions("after serial code", TEAMS, threads);
#pragma omp target teams num_teams(TEAMS) thread_limit(LIMIT) map(inner)
#pragma omp parallel num_threads(threads)
    look_around(inner[omp_get_team_num()][omp_get_thread_num()]);
    check_regions("teams, parallel", TEAMS, threads);
#pragma omp target parallel num_threads(threads) map(inner)
    look_around(inner[0][omp_get_thread_num()]);
    check_regions("target parallel", 1, threads);
#pragma omp target teams distribute parallel for num_teams(TEAMS) num_threads(threads) thread_limit(LIMIT)   \
    dist_schedule(static, threads) schedule(static, 1) map(inner)
    for (int i = 0; i < TEAMS * threads; i++)
        look_around(inner[i / threads][i % threads]);
    check_regions("combined loop", TEAMS, threads);
}

static void settings(void) {
    int got[6] = {0};
#pragma omp target map(serial)
    look(&serial[0][0]);
    CASE("plain target");
    check_view(&serial[0][0], 0, 1, 0, 0, 1);
#pragma omp target
    {
        omp_set_num_threads(5);
        got[0] = omp_get_max_threads();
#pragma omp parallel
#pragma omp master
        got[1] = omp_get_num_threads();
        got[2] = omp_get_device_num();
        got[3] = omp_get_max_active_levels() >= 1;
        double start = omp_get_wtime();
        got[4] = omp_get_wtime() >= start && omp_get_wtick() > 0;
        got[5] = omp_get_dynamic();
    }
    CASE("settings");
    CHECK_EQUAL(got[0], 5);
    CHECK_EQUAL(got[1], 5);
    CHECK_ON_DEVICE(got[2] == omp_get_default_device());
    CHECK(got[3] && got[4]);
    CHECK_EQUAL(got[5], 0);
}

int main(void) {
    at_each_level(1);
    at_each_level(THREADS);
    settings();
    return check_finish();
}
