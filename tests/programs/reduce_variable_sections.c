/* Reductions of sections whose start or length is known only at run time. */
#include "check.h"

#define SECTION(...)                                                                                         \
    do {                                                                                                     \
        int storage[64] = {0}, *bins = storage;                                                              \
        OMP(target __VA_ARGS__ map(bins [0:64]) reduction(+ : bins [start:length]))                          \
        for (int i = 0; i < 31 * length; i++)                                                                \
            bins[start + i % length] += i % length + 1;                                                      \
        CASE("%s, [%d:%d], %d threads", #__VA_ARGS__, start, length, threads);                               \
        CHECK_EACH(64, storage[at], at >= start && at < start + length ? 31 * (at - start + 1) : 0);         \
    } while (0)

static void sections(int start, int length, int threads) {
    SECTION(parallel for num_threads(threads));
    SECTION(teams distribute num_teams(threads));
    SECTION(teams distribute parallel for num_teams(3) thread_limit(threads));
}

int main(void) {
    sections(0, 1, 1);
    sections(0, 64, 33);
    sections(5, 17, 70);
    return check_finish();
}
