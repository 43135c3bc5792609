/* Steps, directions, comparisons, pointer counters and collapsed nests, against the same loop run serially.
 */
#include "check.h"

enum { SIZE = 2048 };

#define LOOP(clauses, index, ...)                                                                            \
    do {                                                                                                     \
        int hits[SIZE] = {0}, want[SIZE] = {0};                                                              \
        __VA_ARGS__ want[index]++;                                                                           \
        OMP(target clauses)                                                                                  \
        __VA_ARGS__ {                                                                                        \
            OMP(atomic) hits[index]++;                                                                       \
        }                                                                                                    \
        CASE("%s, low %d, high %d, step %d", #__VA_ARGS__, low, high, step);                                 \
        CHECK_EACH(SIZE, hits[at], want[at]);                                                                \
    } while (0)
#define GRID teams distribute parallel for num_teams(3) thread_limit(33)
#define TEAMS teams distribute num_teams(5)
#define THREADS parallel for num_threads(7)

static void single_loops(int low, int high, int step) {
    LOOP(GRID, i, for (int i = low; i <= high; i += step));
    LOOP(GRID, i, for (int i = high; i >= low; i -= step));
    LOOP(GRID, i, for (long i = high; low < i; i = i - step));
    LOOP(TEAMS, i, for (int i = high; i > low; i += -step));
    LOOP(THREADS, -i, for (int i = -high; -low > i; i = step + i));
    if (low > high) return;
    LOOP(GRID, i, for (int i = low; i != high; ++i));
    LOOP(THREADS, i, for (unsigned i = (unsigned)high; i != (unsigned)low; i--));
}

static void collapsed(int low, int high, int step) {
    LOOP(GRID collapse(2), i * 40 + j, for (int i = low; i < high; i++) for (int j = 0; j < step; j++));
    LOOP(GRID collapse(3), (i * 8 + j) * 5 + k,
         for (long i = high; i > low; i -= 2) for (short j = 0; j < step; j++) for (unsigned char k = 0;
                                                                                    k < 5; k += 2));
    LOOP(TEAMS collapse(2), j * 40 + i, for (int i = 0; i < step; i++) for (int j = high; j >= low; j--));
    LOOP(THREADS collapse(2), i * 40 + j,
         for (int i = low; i < high; i++) for (int j = low; j < high; j += step));
    LOOP(GRID collapse(2), i * 40 + j, for (int i = 0; i < high; i++) for (int j = i; j < high; j++));
}

static void pointers(int count) {
    struct triple {
        char tag;
        double value;
        short hits;
    } triples[300] = {{0}}, *first = triples;
    char bytes[300] = {0}, *start = bytes;
#pragma omp target teams distribute parallel for map(first[0 : 300])
    for (struct triple *each = first; each < first + count; each++)
        each->hits++;
#pragma omp target parallel for map(start[0 : 300]) num_threads(33)
    for (char *each = start + count + 2; each > start + 2; each -= 3)
        ++*each;
    CASE("pointer counters, %d elements", count);
    CHECK_EACH(300, triples[at].hits, at < count);
    CHECK_EACH(300, bytes[at], at > 2 && at <= count + 2 && (count + 2 - at) % 3 == 0);
}

static void control_flow(void) {
    int got[211] = {0};
#pragma omp target teams distribute parallel for
    for (int i = 0; i < 211; i++) {
        if (i % 7 == 0) continue;
        for (int k = 0;; k++) {
            if (k == i % 5) break;
            got[i] += 10;
        }
        switch (i % 3) {
        case 0:
            continue;
        case 1:
            goto done;
        default:
            got[i]++;
        }
    done:
        got[i]++;
    }
    CASE("continue, break, switch and goto in a body");
    CHECK_EACH(211, got[at], at % 7 ? at % 5 * 10 + at % 3 : 0);
}

int main(void) {
    const int ranges[][3] = {{0, 0, 1}, {9, 3, 2}, {4, 5, 7}, {0, 37, 1}, {3, 31, 7}, {2, 39, 3}};
    for (int k = 0; k < COUNT(ranges); k++) {
        single_loops(ranges[k][0], ranges[k][1] * 13, ranges[k][2]);
        collapsed(ranges[k][0], ranges[k][1], ranges[k][2]);
        pointers(ranges[k][1] * 7);
    }
    control_flow();
    return check_finish();
}
