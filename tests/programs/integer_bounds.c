/* Loops that start or stop at the ends of each integer type. No serial run of them overflows. */
#include "check.h"
#include <limits.h>

enum { SPAN = 102 };

#define MARK(index)                                                                                          \
    {                                                                                                        \
        OMP(atomic) hits[index]++;                                                                           \
    }

/* Walks [low, low + SPAN] up and down, with one loop of each kind of worksharing. */
#define WALKS(name, type)                                                                                    \
    static void name(type low, const char *end) {                                                            \
        type high = (type)(low + SPAN);                                                                      \
        int hits[SPAN + 1] = {0};                                                                            \
        CASE("%s at its %s, up", #type, end);                                                                \
        OMP(target teams distribute parallel for num_teams(3) thread_limit(16))                              \
        for (type i = low; i < high; i++)                                                                    \
            MARK(i - low)                                                                                    \
        CHECK_EACH(SPAN + 1, hits[at], at < SPAN);                                                           \
        CLEAR(hits);                                                                                         \
        CASE("%s at its %s, down by 3, then up by 2", #type, end);                                           \
        OMP(target teams num_teams(2) thread_limit(8)) {                                                     \
            OMP(distribute)                                                                                  \
            for (type i = high; i > low; i -= 3)                                                             \
                MARK(i - low)                                                                                \
            OMP(parallel for)                                                                                \
            for (type i = low; i <= (type)(high - 2); i += 2)                                                \
                if (omp_get_team_num() == 0) MARK(i - low)                                                   \
        }                                                                                                    \
        CHECK_EACH(SPAN + 1, hits[at], (at > 0 && at % 3 == 0) + (at < SPAN && at % 2 == 0));                \
    }
#define BOTH_ENDS(name, least, most) (name(least, "least"), name((most) - SPAN, "most"))

WALKS(signed_char, signed char)
WALKS(unsigned_char, unsigned char)
WALKS(signed_short, short)
WALKS(unsigned_short, unsigned short)
WALKS(signed_int, int)
WALKS(unsigned_int, unsigned)
WALKS(signed_long, long long)
WALKS(unsigned_long, unsigned long long)

/* Few iterations that cover most of the type. */
#define STRIDES(name, type)                                                                                  \
    static void name(type low, type step) {                                                                  \
        int hits[16] = {0};                                                                                  \
        type high = low + 13 * step;                                                                         \
        OMP(target teams distribute parallel for)                                                            \
        for (type i = low; i < high; i += step)                                                              \
            MARK((i - low) / step)                                                                           \
        CASE("long strides of %s", #type);                                                                   \
        CHECK_EACH(16, hits[at], at < 13);                                                                   \
    }

STRIDES(int_strides, int)
STRIDES(unsigned_strides, unsigned)
STRIDES(long_strides, long)
STRIDES(unsigned_long_strides, unsigned long)

/* Chunk size times thread count passes 2^32, which must not wrap around to iterations already run. */
static void huge_chunks(int chunk) {
    int hits[SPAN] = {0};
#pragma omp target parallel for num_threads(64) schedule(static, chunk)
    for (int i = 0; i < SPAN; i++)
        MARK(i)
#pragma omp target teams distribute num_teams(64) dist_schedule(static, chunk)
    for (int i = 0; i < SPAN; i++)
        MARK(i)
#pragma omp target parallel for num_threads(64) schedule(dynamic, chunk)
    for (int i = 0; i < SPAN; i++)
        MARK(i)
    CASE("chunks of %d", chunk);
    CHECK_EACH(SPAN, hits[at], 3);
}

int main(void) {
    BOTH_ENDS(signed_char, SCHAR_MIN, SCHAR_MAX);
    BOTH_ENDS(unsigned_char, 0, UCHAR_MAX);
    BOTH_ENDS(signed_short, SHRT_MIN, SHRT_MAX);
    BOTH_ENDS(unsigned_short, 0, USHRT_MAX);
    BOTH_ENDS(signed_int, INT_MIN, INT_MAX);
    BOTH_ENDS(unsigned_int, 0, UINT_MAX);
    BOTH_ENDS(signed_long, LLONG_MIN, LLONG_MAX);
    BOTH_ENDS(unsigned_long, 0, ULLONG_MAX);
    signed_int(-50, "zero");
    unsigned_int(INT_MAX - 50U, "middle");
    signed_long(UINT_MAX - 50LL, "32-bit boundary");
    unsigned_long(LLONG_MAX - 50ULL, "middle");
    int_strides(INT_MIN, 1 << 27);
    unsigned_strides(5, 1U << 28);
    long_strides(LONG_MIN, 1L << 59);
    unsigned_long_strides(5, 1UL << 60);
    if (ON_DEVICE) huge_chunks(1 << 26); /* Host runtimes overflow here. */
    huge_chunks(1 << 20);
    return check_finish();
}
