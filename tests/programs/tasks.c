/* Tasks, task loops, task reductions, locks and cancellation. */
#include "check.h"

enum { THREADS = 70, TRIPS = 10 };

static int fibonacci(int n) {
    if (n < 2) return n;
    int left, right;
#pragma omp task shared(left)
    left = fibonacci(n - 1);
#pragma omp task shared(right) if (n > 4)
    right = fibonacci(n - 2);
#pragma omp taskwait
    return left + right;
}

static void single_tasks(void) {
    int got[8] = {0};
#pragma omp target map(got)
    {
        int value = 1, threads = omp_get_max_threads();
        omp_depend_t object;
#pragma omp depobj(object) depend(inout : value)
#pragma omp task depend(depobj : object) shared(value) untied
        {
            value += 2;
#pragma omp taskyield
            value *= 5;
        }
#pragma omp task depend(in : value) shared(value, got) final(1)
        {
            got[0] = value;
            omp_set_num_threads(threads + 1);
#pragma omp task shared(got)
            got[1] = omp_in_final() && omp_in_explicit_task();
        }
#pragma omp taskwait
#pragma omp depobj(object) destroy
        got[2] = !omp_in_final() && !omp_in_explicit_task() && omp_get_max_threads() == threads;
        got[3] = fibonacci(6);
#pragma omp task firstprivate(value) shared(got)
        {
#pragma omp parallel for num_threads(THREADS) reduction(+ : value)
            for (int i = 0; i < TRIPS; i++)
                value += i;
            got[4] = value;
        }
#pragma omp taskwait
        got[5] = value;
    }
    CASE("tasks");
    CHECK_EACH(6, got[at], ((int[]){15, 1, 1, 8, 60, 15})[at]);
}

/* Each iteration records its place in its task. */
static void task_loops(int none) {
    int by_size[TRIPS], by_number[TRIPS], last = 0, sum = 0, strays = 0;
#pragma omp target map(by_size, by_number, last, sum, strays)
    {
        int place = 0;
#pragma omp taskloop grainsize(5) shared(by_size) firstprivate(place) lastprivate(last)
        for (int i = TRIPS - 1; i >= 0; i--) {
            by_size[i] = place++;
            last = 100 + i;
        }
#pragma omp taskloop num_tasks(3) shared(by_number) firstprivate(place) reduction(+ : sum)
        for (long i = 0; i < TRIPS; i++) {
            by_number[i] = place++;
            sum += i;
        }
#pragma omp taskloop shared(strays)
        for (int i = 0; i < none; i++) /* NOLINT(clang-diagnostic-sign-compare): in clang's own code */
            strays++;
#pragma omp taskloop shared(strays)
        for (unsigned i = 1; i <= (unsigned)none; i++)
            strays++;
    }
    CASE("task loops");
    CHECK_EACH(TRIPS, by_size[at], 4 - at % 5);
    CHECK_EACH(TRIPS, by_number[at], at < 4 ? at : (at - 4) % 3);
    CHECK_EQUAL(last, 100);
    CHECK_EQUAL(sum, 45);
    CHECK_EQUAL(strays, 0);
}

#pragma omp begin declare target
static int orphans;
#pragma omp end declare target

/* The result shows whether the task was given the thread's own copy. */
static const int *count_in_task(void) {
    const int *item;
#pragma omp task in_reduction(+ : orphans) shared(item)
    {
        orphans++;
        item = &orphans;
    }
#pragma omp taskwait
    return item;
}

static void task_reductions(void) {
    int sum = 0, product = 1, counted = 0;
#pragma omp target map(sum, product, counted)
    {
#pragma omp parallel num_threads(THREADS) reduction(task, + : sum, orphans)
        {
            if (ON_DEVICE && count_in_task() != &orphans) sum += 1000;
#pragma omp task in_reduction(+ : sum)
            sum += omp_get_thread_num();
        }
        counted = orphans;
#pragma omp taskgroup task_reduction(* : product)
        for (int i = 1; i <= 5; i++) {
#pragma omp task in_reduction(* : product)
            product *= i;
        }
    }
    CASE("task reductions");
    CHECK_EQUAL(sum, THREADS * (THREADS - 1) / 2);
    CHECK_ON_DEVICE(counted == THREADS);
    CHECK_EQUAL(product, 120);
}

static void locks(void) {
    int count = 0, depths = 0, stolen = 0;
#pragma omp target map(count, depths, stolen)
    {
        omp_lock_t lock;
        omp_nest_lock_t nest;
        omp_init_lock(&lock);
        omp_init_nest_lock(&nest);
#pragma omp parallel num_threads(THREADS)
        {
            omp_set_lock(&lock);
            if (omp_get_thread_num() % 2) count += 1 + omp_test_lock(&lock);
            omp_unset_lock(&lock);
            omp_set_nest_lock(&nest);
            omp_set_nest_lock(&nest);
#pragma omp task if (0)
            stolen += omp_test_nest_lock(&nest);
            omp_unset_nest_lock(&nest);
            omp_unset_nest_lock(&nest);
        }
        depths = omp_test_nest_lock(&nest);
        depths += omp_test_nest_lock(&nest);
    }
    CASE("locks");
    CHECK_EQUAL(count, THREADS / 2);
    CHECK_EQUAL(depths, 3);
    CHECK_EQUAL(stolen, 0);
}

static void disabled_cancellation(void) {
    int visits[THREADS] = {0}, is_enabled = 1, most_teams = -1, passed = 0;
#pragma omp target parallel num_threads(THREADS) map(visits, is_enabled, most_teams) reduction(+ : passed)
    {
#pragma omp for
        for (int i = 0; i < THREADS; i++) {
#pragma omp cancel for if (i == 3)
#pragma omp cancellation point for
            visits[i]++;
        }
#pragma omp cancel parallel
#pragma omp barrier
        visits[omp_get_thread_num()]++;
        passed++;
#pragma omp master
        {
            is_enabled = omp_get_cancellation();
            most_teams = omp_get_max_teams();
        }
    }
    CASE("cancellation");
    CHECK_EACH(THREADS, visits[at], 2);
    CHECK_EQUAL(passed, THREADS);
    CHECK_EQUAL(is_enabled, 0);
    CHECK_EQUAL(most_teams, 0);
}

int main(void) {
    single_tasks();
    task_loops(0);
    task_reductions();
    locks();
    disabled_cancellation();
    return check_finish();
}
