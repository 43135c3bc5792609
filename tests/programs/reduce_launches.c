/* Launches of one reducing kernel repeat bit for bit, and do not disturb each other when they overlap. */
#include "check.h"

/* Terms of very different sizes, so that the sum depends on the order of additions. */
static float rough_sum(int teams, int threads) {
    float sum = 0;
#pragma omp target teams distribute parallel for num_teams(teams) thread_limit(threads) reduction(+ : sum)
    for (int i = 0; i < 5003; i++)
        sum += (float)(i % 2 ? -1 : 1) * (float)(1 << i % 23) / (float)(i + 3);
    return sum;
}

static long scaled_sum(int scale) {
    long sum = 0;
#pragma omp target teams distribute parallel for num_teams(3 + scale % 11) thread_limit(33) reduction(+ : sum)
    for (int i = 0; i < 1009; i++)
        sum += (long)i * scale;
    return sum;
}

static void reproducible(int teams, int threads) {
    float first = rough_sum(teams, threads);
    CASE("repeated launches, %d teams of %d", teams, threads);
    if (ON_DEVICE) CHECK_EACH(8, rough_sum(teams, threads), first);
}

static void from_host_threads(void) {
    long sums[48];
#pragma omp parallel for num_threads(6) schedule(static, 1)
    for (int launch = 0; launch < 48; launch++)
        sums[launch] = scaled_sum(launch);
    CASE("six host threads");
    CHECK_EACH(48, sums[at], 1009L * 1008 / 2 * at);
}

static void deferred(void) {
    long sums[16] = {0};
    for (int launch = 0; launch < 16; launch++) {
        long *sum = &sums[launch];
#pragma omp target teams distribute parallel for num_teams(5) thread_limit(33) map(sum[0 : 1])               \
    reduction(+ : sum[0 : 1]) nowait
        for (int i = 0; i < 1009; i++)
            sum[0] += (long)i * launch;
    }
#pragma omp taskwait
    CASE("nowait");
    CHECK_EACH(16, sums[at], 1009L * 1008 / 2 * at);
}

int main(void) {
    from_host_threads();
    reproducible(1, 200);
    reproducible(37, 33);
    deferred();
    return check_finish();
}
