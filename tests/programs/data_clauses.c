/* lastprivate, firstprivate, private and linear. A scalar that is named only in lastprivate would reach the
   kernel by value, so each is mapped too. */
#include "check.h"

struct record {
    int first;
    double second;
    char rest[20];
};

#define LAST(name, ...)                                                                                      \
    static void name(int count) {                                                                            \
        int last = -1, i = -1, row[3] = {0};                                                                 \
        struct record record = {0};                                                                          \
        OMP(target map(last, i, row, record))                                                                \
        OMP(__VA_ARGS__ lastprivate(last, i, row, record))                                                   \
        for (i = 4; i < 4 + 3 * count; i += 3) {                                                             \
            last = 2 * i;                                                                                    \
            row[2] = i;                                                                                      \
            record.second = i + 0.5;                                                                         \
        }                                                                                                    \
        CASE("%s, %d trips", #name, count);                                                                  \
        CHECK_EQUAL(i, 4 + 3 * count);                                                                       \
        CHECK_EQUAL(last, 2 * (1 + 3 * count));                                                              \
        CHECK_EQUAL(row[2], 1 + 3 * count);                                                                  \
        CHECK_EQUAL(record.second, 1.5 + 3 * count);                                                         \
    }

LAST(combined, teams distribute parallel for)
LAST(combined_few, teams distribute parallel for num_teams(3) thread_limit(5))
LAST(combined_chunks, teams distribute parallel for num_teams(3) thread_limit(5) dist_schedule(static, 11) schedule(static, 2))
LAST(combined_dynamic, teams distribute parallel for num_teams(3) thread_limit(5) schedule(dynamic, 2))
LAST(combined_simd, teams distribute parallel for simd num_teams(3))
LAST(teams_only, teams distribute num_teams(7))
LAST(teams_chunks, teams distribute num_teams(7) dist_schedule(static, 4))
LAST(threads_only, parallel for num_threads(33))
LAST(threads_chunks, parallel for num_threads(6) schedule(static, 5))
LAST(threads_guided, parallel for num_threads(6) schedule(guided))

static void first_and_last(int count) {
    int counter = 100, seen[400] = {0}, owner[400] = {0};
#pragma omp target map(counter)
#pragma omp parallel for num_threads(5) firstprivate(counter) lastprivate(counter)
    for (int i = 0; i < count; i++) {
        seen[i] = counter++;
        owner[i] = omp_get_thread_num();
    }
    CASE("a private copy lasts from one iteration to the next, %d trips", count);
    int next[5] = {100, 100, 100, 100, 100};
    CHECK_EACH(count, seen[at], next[owner[at] % 5]++);
    CHECK_EQUAL(counter, count ? seen[count - 1] + 1 : 100);
}

static void first_values(int count) {
    char small = 3;
    float real = 0.5F;
    long wide = 1L << 40, got[400] = {0};
    int table[5] = {1, 2, 3, 4, 5}, scratch = -1;
    struct record record = {7, 8.0, {0}};
#pragma omp target teams distribute parallel for firstprivate(small, real, wide, table, record)              \
    private(scratch)
    for (int i = 0; i < count; i++) {
        scratch = table[i % 5];
        table[i % 5] = 0;
        got[i] = small + (long)(real * 2) + wide + scratch + record.first + table[i % 5];
        table[i % 5] = scratch;
    }
    CASE("firstprivate, %d trips", count);
    CHECK_EACH(count, got[at], 12 + (1L << 40) + at % 5);
    CHECK_EQUAL(scratch, -1);
}

static void linear(int count) {
    int position = 5, got[400] = {0}, row = -1, column = -1;
#pragma omp target map(position)
#pragma omp parallel for num_threads(7) linear(position : 3)
    for (int i = 0; i < count; i++) {
        got[i] = position;
        position += 3;
    }
    CASE("linear, %d trips", count);
    CHECK_EACH(count, got[at], 5 + 3 * at);
    CHECK_EQUAL(position, 5 + 3 * count);
#pragma omp target map(row, column)
#pragma omp teams distribute parallel for collapse(2) lastprivate(row, column)
    for (row = 0; row < count; row++)
        for (column = 9; column > 0; column -= 2) {
        }
    CASE("collapsed lastprivate counters, %d rows", count);
    CHECK_EQUAL(row, count);
    CHECK_EQUAL(column, -1);
}

int main(void) {
    void (*const cases[])(int) = {combined,       combined_few,   combined_chunks, combined_dynamic,
                                  combined_simd,  teams_only,     teams_chunks,    threads_only,
                                  threads_chunks, threads_guided, first_and_last,  first_values,
                                  linear};
    const int counts[] = {1, 2, 15, 33, 397};
    for (int each = 0; each < COUNT(cases); each++)
        for (int k = 0; k < COUNT(counts); k++)
            cases[each](counts[k]);
    return check_finish();
}
