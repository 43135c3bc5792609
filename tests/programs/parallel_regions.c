/* Parallel regions entered from serial device code: in turn, nested, in callees, and not at all. */
#include "check.h"

#pragma omp declare target
__attribute__((noinline)) static void add_in_parallel(int *values, int count, int amount) {
#pragma omp parallel for
    for (int i = 0; i < count; i++)
        values[i] += amount;
}

static void double_in_parallel(int *values, int count, int amount) {
#pragma omp parallel for num_threads(5)
    for (int i = 0; i < count; i++)
        values[i] = 2 * values[i] + amount;
}

static void add_orphaned(int *values, int count, int amount) {
#pragma omp for
    for (int i = 0; i < count; i++)
        values[i] += amount;
}

static int count_leaves(int depth) {
    if (depth == 0) return 1;
    int leaves = 0;
#pragma omp parallel for reduction(+ : leaves) num_threads(3)
    for (int child = 0; child < 3; child++)
        leaves += count_leaves(depth - 1);
    return leaves;
}
#pragma omp end declare target

static void in_turn(void) {
    int entered[40] = {0}, sizes[40] = {0}, seen[40] = {0};
#pragma omp target teams num_teams(1) thread_limit(128)
    for (int round = 0; round < 40; round++) {
#pragma omp parallel num_threads(round * 37 % 128 + 1)
        {
#pragma omp atomic
            entered[round]++;
#pragma omp barrier
#pragma omp single
            sizes[round] = omp_get_num_threads();
        }
        seen[round] = entered[round];
    }
    CASE("regions of changing size");
    CHECK_EACH(40, seen[at], sizes[at]);
    if (ON_DEVICE) CHECK_EACH(40, sizes[at], at * 37 % 128 + 1);
}

static void in_callees(int choice) {
    int rows[6][101] = {{0}};
#pragma omp target teams distribute num_teams(4) thread_limit(33)
    for (int row = 0; row < 6; row++) {
        void (*volatile update)(int *, int, int) = (row + choice) % 2 ? add_in_parallel : double_in_parallel;
        add_in_parallel(rows[row], 101, 5);
        update(rows[row], 101, row);
    }
    CASE("through a function pointer, choice %d", choice);
    CHECK_EACH(606, rows[at / 101][at % 101], ((at / 101 + choice) % 2 ? 5 : 10) + at / 101);
    CLEAR(rows);
#pragma omp target teams distribute parallel for num_teams(2) thread_limit(3)
    for (int row = 0; row < 6; row++)
        add_in_parallel(rows[row], 101, 1);
#pragma omp target
    {
        add_orphaned(rows[0], 101, 10);
#pragma omp parallel num_threads(33)
        for (int row = 1; row < 6; row++)
            add_orphaned(rows[row], 101, 10);
    }
    CASE("nested in a callee, and orphaned loops");
    CHECK_EACH(606, rows[at / 101][at % 101], 11);
}

static void conditional(int enabled) {
    int counts[3] = {0}, sum = 0;
#pragma omp target parallel if (parallel : enabled) num_threads(9)
#pragma omp atomic
    counts[0]++;
#pragma omp target
    {
        counts[1] = 100;
#pragma omp parallel if (enabled) num_threads(9)
#pragma omp atomic
        counts[1]++;
#pragma omp parallel if (0)
        counts[2] += omp_get_num_threads();
    }
#pragma omp target teams distribute parallel for if (parallel : enabled) num_teams(3) reduction(+ : sum)
    for (int i = 0; i < 1009; i++)
        sum += i;
    CASE("if(%d)", enabled);
    CHECK_EQUAL(counts[0], enabled ? 9 : 1);
    CHECK_EQUAL(counts[1], enabled ? 109 : 101);
    CHECK_EQUAL(counts[2], 1);
    CHECK_EQUAL(sum, 1009 * 1008 / 2);
}

static void uneven_teams(void) {
    int counts[8] = {0}, leaves = 0;
#pragma omp target teams distribute num_teams(8) thread_limit(16)
    for (int team = 0; team < 8; team++)
        for (int round = 0; round < team % 3; round++)
            add_in_parallel(&counts[team], 1, 7);
#pragma omp target map(leaves)
    leaves = count_leaves(3);
    CASE("teams that enter 0, 1 or 2 regions; recursion through regions");
    CHECK_EACH(8, counts[at], at % 3 * 7);
    CHECK_EQUAL(leaves, 27);
}

static void many_captures(void) {
    int got[5] = {0};
#pragma omp target
    {
        int a = 1, b = 2, c = 3, d = 4, e = 5, f = 6, g = 7, h = 8, j = 9, k = 10, l = 11, m = 12;
        long n = 13, o = 14, p = 15, q = 16, r = 17, s = 18, t = 19, u = 20, v = 21, w = 22, x = 23, y = 24;
        double a2 = 25, b2 = 26, c2 = 27, d2 = 28, e2 = 29, f2 = 30, g2 = 31, h2 = 32, j2 = 33, k2 = 34;
#pragma omp parallel for num_threads(5) firstprivate(a, n, a2)
        for (int i = 0; i < 5; i++)
            got[i] = a + b + c + d + e + f + g + h + j + k + l + m +
                     (int)(n + o + p + q + r + s + t + u + v + w + x + y) +
                     (int)(a2 + b2 + c2 + d2 + e2 + f2 + g2 + h2 + j2 + k2);
    }
    CASE("35 captured variables");
    CHECK_EACH(5, got[at], 34 * 35 / 2);
}

int main(void) {
    in_turn();
    for (int k = 0; k < 2; k++) {
        in_callees(k);
        conditional(k);
    }
    uneven_teams();
    many_captures();
    return check_finish();
}
