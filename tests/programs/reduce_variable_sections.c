/* Reductions of sections whose start is known only at run time. Their length is a constant, because clang
   compiles no other for a GPU. */
#include "check.h"

enum { LENGTH = 17 };

#define SECTION(...)                                                                                         \
    do {                                                                                                     \
        int storage[64] = {0}, *bins = storage;                                                              \
        OMP(target __VA_ARGS__ map(bins [0:64]) reduction(+ : bins [start:LENGTH]))                          \
        for (int i = 0; i < 31 * LENGTH; i++)                                                                \
            bins[start + i % LENGTH] += i % LENGTH + 1;                                                      \
        CASE("%s, [%d:%d], %d threads", #__VA_ARGS__, start, LENGTH, threads);                               \
        CHECK_EACH(64, storage[at], at >= start && at < start + LENGTH ? 31 * (at - start + 1) : 0);         \
    } while (0)

static void sections(int start, int threads) {
    SECTION(parallel for num_threads(threads));
    SECTION(teams distribute num_teams(threads));
    SECTION(teams distribute parallel for num_teams(3) thread_limit(threads));
}

int main(void) {
    sections(0, 1);
    sections(47, 33);
    sections(5, 70);
    return check_finish();
}
