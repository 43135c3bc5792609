/* Each case has a race unless MENDED is set in the environment. The two lines that race end in its name. */
#include "cases.h"

#include <stdlib.h>

enum { N = 256 };

static int is_mended(void) {
    return getenv("MENDED") != NULL;
}

#define PARALLEL_LOOP _Pragma("omp target teams distribute parallel for")
#define ONE_TEAM _Pragma("omp target parallel num_threads(128) thread_limit(128)")
#define TWO_TEAMS _Pragma("omp target teams distribute num_teams(2) thread_limit(1)")

#if defined(__NVPTX__)
#define WARP_BARRIER(mask) __nvvm_bar_warp_sync((uint32_t)(mask))
#define TEAM_FENCE() __nvvm_membar_cta()
#elif defined(__AMDGCN__)
#define WARP_BARRIER(mask)                                                                                   \
    (__builtin_amdgcn_fence(__ATOMIC_ACQ_REL, "wavefront"), __builtin_amdgcn_wave_barrier())
#define TEAM_FENCE() __builtin_amdgcn_fence(__ATOMIC_ACQ_REL, "workgroup")
#else
#define WARP_BARRIER(mask) ((void)0)
#define TEAM_FENCE() ((void)0)
#endif

static void reduction(void) {
    double sum = 0;
    if (is_mended()) {
#pragma omp target teams distribute parallel for reduction(+ : sum)
        for (int i = 0; i < N; i++)
            sum += i;
    } else {
#pragma omp target teams distribute parallel for map(sum)
        for (int i = 0; i < N; i++)
            sum += i; /* reduction */
    }
}

static void histogram(void) {
    int bins[8] = {0}, mended = is_mended();
    PARALLEL_LOOP
    for (int i = 0; i < N; i++) {
        if (mended)
            __atomic_fetch_add(&bins[i % 8], 1, __ATOMIC_RELAXED);
        else
            bins[i % 8]++; /* histogram */
    }
}

static void half_atomic(void) {
    int count[1] = {0}, seen[1], mended = is_mended();
    ONE_TEAM {
        __atomic_fetch_add(count, 1, __ATOMIC_RELAXED); /* half_atomic */
        if (mended) BARRIER();
        if (omp_get_thread_num() == 127) seen[0] = count[0]; /* half_atomic */
    }
}

static void temporary(void) {
    int spare[N], mended = is_mended();
    PARALLEL_LOOP
    for (int i = 0; i < N; i++)
        spare[mended ? i : 0] = i; /* temporary */
}

static void shared_tile(void) {
    int out[128], mended = is_mended();
#pragma omp target teams num_teams(1) thread_limit(128)
    {
        int tile[128];
#pragma omp parallel num_threads(128)
        {
            int thread = omp_get_thread_num();
            tile[thread] = thread; /* shared_tile */
            if (mended) BARRIER();
            out[thread] = tile[thread ^ 64]; /* shared_tile */
        }
    }
}

/* All threads read before the first of them writes, so the order of their turns does not give it away. */
static void early_write(void) {
    int value[1] = {1}, out[128], mended = is_mended();
    ONE_TEAM {
        int thread = omp_get_thread_num();
        out[thread] = value[0]; /* early_write */
        out[thread] += READ_LANE(-1, thread, 31);
        if (mended) BARRIER();
        if (thread == 0) value[0] = 2; /* early_write */
    }
}

static void within_warp(void) {
    int cells[128], out[128], mended = is_mended();
    ONE_TEAM {
        int thread = omp_get_thread_num();
        cells[thread] = thread; /* within_warp */
        if (mended) WARP_BARRIER(-1);
        out[thread] = cells[thread ^ 1]; /* within_warp */
    }
}

static void beyond_warp(void) {
    int cells[128], out[128], distance = is_mended() ? 16 : 64;
    ONE_TEAM {
        int thread = omp_get_thread_num();
        cells[thread] = thread; /* beyond_warp */
        WARP_BARRIER(-1);
        out[thread] = cells[thread ^ distance]; /* beyond_warp */
    }
}

static void part_of_warp(void) {
    int cells[128], out[128], distance = is_mended() ? 1 : 4;
    ONE_TEAM {
        int thread = omp_get_thread_num();
        cells[thread] = thread; /* part_of_warp */
        if (thread < 4) {
            WARP_BARRIER(15);
            out[thread] = cells[thread ^ distance]; /* part_of_warp */
        }
    }
}

static void between_teams(void) {
    int cells[N] = {0}, out[N], distance = is_mended() ? 1 : 128;
#pragma omp target teams distribute parallel for num_teams(2) num_threads(128) thread_limit(128)             \
    dist_schedule(static, 128)
    for (int i = 0; i < N; i++) {
        cells[i] = i; /* between_teams */
        BARRIER();
        out[i] = cells[i ^ distance]; /* between_teams */
    }
}

/* A kernel's reads go unrecorded only where it cannot write. These write what they read by another name. */
static void aliased(void) {
    int cells[N + 1] = {0}, other[N] = {0}, seen[N], *in = cells, *out = is_mended() ? other : cells;
#pragma omp target data map(cells, other)
    PARALLEL_LOOP
    for (int i = 0; i < N; i++) {
        seen[i] = in[i + 1];        /* aliased */
        if (i == N - 1) out[i] = 1; /* aliased */
    }
}

static void indirect(void) {
    int cells[N + 1] = {0}, *in = cells, *out[1], seen[N], last = is_mended() ? 0 : N - 1;
#pragma omp target data map(cells, out)
    {
#pragma omp target
        out[0] = in;
        PARALLEL_LOOP
        for (int i = 0; i < N; i++) {
            seen[i] = in[i + 1];              /* indirect */
            if (i == N - 1) out[0][last] = 1; /* indirect */
        }
    }
}

/* The kernel's pointer is to the start of the array, which on the device lies in another allocation. */
static void far_section(void) {
    int device = omp_get_default_device(), step = is_mended() ? 0 : 1;
    int *near = omp_target_alloc(N * sizeof(int), device),
        *far = omp_target_alloc((N + 1) * sizeof(int), device);
    long distance = ((intptr_t)far - (intptr_t)near) / (long)sizeof(int);
#pragma omp target teams distribute parallel for is_device_ptr(near, far)
    for (int i = 0; i < N; i++)
        near[distance + i] = far[i + step] + i; /* far_section */
    omp_target_free(near, device);
    omp_target_free(far, device);
}

static void bytes(void) {
    char text[N];
    int twice = is_mended() ? -1 : 200;
    PARALLEL_LOOP
    for (int i = 0; i < N; i++)
        text[i == twice ? 5 : i] = (char)i; /* bytes */
}

static void overlap(void) {
    long words[2] = {0}, out[1];
    int byte = is_mended() ? 8 : 7;
    ONE_TEAM {
        if (omp_get_thread_num() == 3) out[0] = words[0];          /* overlap */
        if (omp_get_thread_num() == 70) ((char *)words)[byte] = 1; /* overlap */
    }
}

static void same_value(void) {
    struct {
        int found;
        double best[5];
        char marks[40];
    } all, model = {.best = {1, 2, 3, 4, 5}};
    int odd_one = is_mended() ? -1 : 77;
    PARALLEL_LOOP
    for (int i = 0; i < N; i++) {
        all.found = 1 + (i == odd_one); /* same_value */
        memcpy(all.best, model.best, sizeof all.best);
        memset(all.marks, 7, sizeof all.marks);
    }
}

static void block(void) {
    char rows[N + 1][40];
    size_t length = is_mended() ? 40 : 41;
    PARALLEL_LOOP
    for (int i = 0; i < N; i++)
        memset(rows[i], i, length); /* block */
}

static void critical(void) {
    int count[1] = {0};
#pragma omp target teams num_teams(is_mended() ? 1 : 2) thread_limit(96)
#pragma omp parallel
#pragma omp critical
    count[0]++; /* critical */
}

/* A fence of one team's scope does not hand anything to another team. */
static void narrow_fence(void) {
    int message[1], flag[1] = {0}, out[1], mended = is_mended();
    TWO_TEAMS
    for (int team = 0; team < 2; team++) {
        if (team == 0) message[0] = 1; /* narrow_fence */
        while (team == 1 && !__atomic_load_n(flag, __ATOMIC_RELAXED)) {
        }
        if (mended)
            __atomic_thread_fence(__ATOMIC_ACQ_REL);
        else
            TEAM_FENCE();
        if (team == 0) __atomic_store_n(flag, 1, __ATOMIC_RELAXED);
        if (team == 1) out[0] = message[0]; /* narrow_fence */
    }
}

/* The fences are between two threads, and the barriers on both sides pass on what they order. */
static void relaxed_flag(void) {
    int cells[64], flag[1] = {0}, out[64], mended = is_mended();
#pragma omp target teams distribute parallel for num_teams(2) num_threads(64) thread_limit(64)               \
    dist_schedule(static, 64)
    for (int i = 0; i < 128; i++) {
        if (i < 64) cells[i] = i; /* relaxed_flag */
        BARRIER();
        if (i == 9) __atomic_store_n(flag, 1, __ATOMIC_RELEASE);
        while (i == 64 && !(mended ? __atomic_load_n(flag, __ATOMIC_ACQUIRE)
                                   : __atomic_load_n(flag, __ATOMIC_RELAXED))) {
        }
        BARRIER();
        if (i >= 64) out[i - 64] = cells[127 - i]; /* relaxed_flag */
    }
}

static void two_locks(void) {
    omp_lock_t locks[2];
    int count[1] = {0}, used = is_mended() ? 1 : 2;
#pragma omp target data map(alloc : locks)
    {
#pragma omp target
        omp_init_lock(&locks[0]), omp_init_lock(&locks[1]);
        PARALLEL_LOOP
        for (int i = 0; i < N; i++) {
            omp_set_lock(&locks[i % used]);
            count[0]++; /* two_locks */
            omp_unset_lock(&locks[i % used]);
        }
    }
}

/* Only AMD's code has atomic accesses of a narrower scope. */
static void narrow_atomic(void) {
    int count[1] = {0};
#pragma omp target teams num_teams(is_mended() ? 1 : 2) thread_limit(64)
#pragma omp parallel
    __scoped_atomic_fetch_add(count, 1, __ATOMIC_RELAXED, __MEMORY_SCOPE_WRKGRP); /* narrow_atomic */
}

#pragma omp begin declare target
int tally;
#pragma omp end declare target

/* The optimizer would like all threads to read the variable ahead of the loop. */
static void guarded_update(void) {
    int wanted[N] = {[100] = 1, [3] = !is_mended()};
    volatile int given = 2;
    int each = given;
    ONE_TEAM {
        int first = omp_get_thread_num() * each;
        for (int i = first; i < first + each; i++)
            if (wanted[i]) tally += i; /* guarded_update */
    }
}

/* More barriers than one block of stamps has, and many launches on the same memory. */
static void long_run(void) {
    int cells[128] = {0}, skipped = is_mended() ? -1 : 599;
#pragma omp target data map(cells)
    for (int launch = 0; launch < 3; launch++)
        ONE_TEAM {
            for (int step = 0; step < 700; step++) {
                cells[(omp_get_thread_num() + step + launch) % 128]++; /* long_run */
                if (step != skipped) BARRIER();
            }
        }
}

static void goes_on(void) {
    temporary();
    temporary();
    histogram();
    puts("the end");
}

static void own_status(void) {
    temporary();
    exit(7);
}

MAIN(CASE(reduction), CASE(histogram), CASE(half_atomic), CASE(temporary), CASE(shared_tile),
     CASE(early_write), CASE(within_warp), CASE(beyond_warp), CASE(part_of_warp), CASE(between_teams),
     CASE(bytes), CASE(overlap), CASE(same_value), CASE(block), CASE(critical), CASE(narrow_fence),
     CASE(relaxed_flag), CASE(two_locks), CASE(narrow_atomic), CASE(guarded_update), CASE(long_run),
     CASE(aliased), CASE(indirect), CASE(far_section), CASE(goes_on), CASE(own_status))
