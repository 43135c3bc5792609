/* Reductions of whole arrays and of sections of constant length. */
#include "check.h"

enum { TRIPS = 1009 };

#define GRID target teams distribute parallel for num_teams(teams) thread_limit(threads)

/* How many of the iterations leave this remainder. */
static int share(int remainder, int divisor) {
    return (TRIPS - remainder + divisor - 1) / divisor;
}

static void whole_arrays(int teams, int threads) {
    int bins[13] = {5};
    unsigned char marks[7] = {0};
    double highs[3][5] = {{0}};
    long count = 0;
    OMP(GRID reduction(+ : bins, count) reduction(| : marks) reduction(max : highs))
    for (int i = 0; i < TRIPS; i++) {
        bins[i % 13]++;
        marks[i % 7] |= (unsigned char)(1 << i % 7);
        if (i > highs[i % 15 / 5][i % 5]) highs[i % 15 / 5][i % 5] = i;
        count++;
    }
    CASE("whole arrays, %d teams of %d", teams, threads);
    CHECK_EACH(13, bins[at], share(at, 13) + (at ? 0 : 5));
    CHECK_EACH(7, marks[at], 1 << at);
    CHECK_EACH(15, highs[at / 5][at % 5], at + 15 * (share(at, 15) - 1));
    CHECK_EQUAL(count, TRIPS);
}

static void sections(int teams, int threads) {
    int bins[20] = {0}, storage[20] = {0}, *pointed = storage;
    short grid[4][5] = {{0}};
    OMP(GRID map(bins, pointed [0:20]) reduction(+ : bins [3:9], pointed [0:4]))
    for (int i = 0; i < TRIPS; i++) {
        bins[3 + i % 9]++;
        pointed[i % 4]++;
    }
    CASE("sections, %d teams of %d", teams, threads);
    CHECK_EACH(20, bins[at], at >= 3 && at < 12 ? share(at - 3, 9) : 0);
    CHECK_EACH(20, storage[at], at < 4 ? share(at, 4) : 0);
    CLEAR(storage);
#pragma omp target parallel for num_threads(threads) map(pointed[0 : 20]) reduction(+ : pointed[7 : 6])
    for (int i = 0; i < TRIPS; i++)
        pointed[7 + i % 6]++;
    CASE("a section behind a pointer, %d threads", threads);
    CHECK_EACH(20, storage[at], at >= 7 && at < 13 ? share(at - 7, 6) : 0);
    OMP(GRID map(grid) reduction(+ : grid [2:1] [0:5]))
    for (int i = 0; i < TRIPS; i++)
        grid[2][i % 5]++;
    CASE("a row of a grid, %d teams of %d", teams, threads);
    CHECK_EACH(20, grid[at / 5][at % 5], at / 5 == 2 ? share(at % 5, 5) : 0);
}

static void array_of_64_kib(int teams, int threads) {
    static long bins[8192];
    CLEAR(bins);
    OMP(GRID reduction(+ : bins))
    for (int i = 0; i < 3 * 8192; i++)
        bins[i % 8192] += i;
    CASE("64 KiB, %d teams of %d", teams, threads);
    CHECK_EACH(8192, bins[at], 3 * at + 3 * 8192);
}

int main(void) {
    const int shapes[][2] = {{1, 1}, {3, 33}, {40, 5}, {2, 130}};
    for (int k = 0; k < COUNT(shapes); k++) {
        whole_arrays(shapes[k][0], shapes[k][1]);
        sections(shapes[k][0], shapes[k][1]);
    }
    array_of_64_kib(3, 33);
    array_of_64_kib(40, 1);
    return check_finish();
}
