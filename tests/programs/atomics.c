/* Atomic updates, captures and comparisons from many teams at once. */
#include "check.h"

enum { TRIPS = 1009 };

#define GRID OMP(target teams distribute parallel for num_teams(5) thread_limit(33)) for (int i = 0; i < TRIPS; i++)

/* Neighbouring elements share a word, which a narrow update must leave alone. */
#define UPDATES(name, type)                                                                                  \
    static void name(void) {                                                                                 \
        type cells[4] = {0, 0, 1, 7};                                                                        \
        GRID {                                                                                               \
            OMP(atomic) cells[0] += 1;                                                                       \
            OMP(atomic update seq_cst) cells[1] -= 2;                                                        \
            OMP(atomic) cells[2] *= i % 200 ? 1 : 2;                                                         \
        }                                                                                                    \
        CASE("updates of %s", #type);                                                                        \
        CHECK_EQUAL(cells[0], (type)TRIPS);                                                                  \
        CHECK_EQUAL(cells[1], (type)(-2 * TRIPS));                                                           \
        CHECK_EQUAL(cells[2], 64);                                                                           \
        CHECK_EQUAL(cells[3], 7);                                                                            \
    }

UPDATES(update_chars, unsigned char)
UPDATES(update_shorts, short)
UPDATES(update_ints, int)
UPDATES(update_longs, unsigned long long)
UPDATES(update_floats, float)
UPDATES(update_doubles, double)

static void bits_and_captures(void) {
    unsigned long bits[3] = {0, ~0UL, 0};
    int next[1] = {0}, tickets[TRIPS] = {0}, slot[1] = {TRIPS}, taken[TRIPS + 1] = {0};
    GRID {
        int ticket, previous;
        OMP(atomic) bits[0] |= 1UL << i % 61;
        OMP(atomic) bits[1] &= ~(1UL << i % 61);
        OMP(atomic) bits[2] ^= 1UL << 40;
        OMP(atomic capture) ticket = next[0]++;
        tickets[ticket]++;
        OMP(atomic capture) {
            previous = slot[0];
            slot[0] = i;
        }
        taken[previous]++;
    }
    CASE("bits and captures");
    CHECK_EQUAL(bits[0], (1UL << 61) - 1);
    CHECK_EQUAL(bits[1], 7UL << 61);
    CHECK_EQUAL(bits[2], 1UL << 40);
    CHECK_EACH(TRIPS, tickets[at], 1);
    CHECK_EACH(TRIPS + 1, taken[at], at != slot[0]);
}

static void comparisons(void) {
    int extremes[2] = {TRIPS, -1}, torn[1] = {0};
    long word[1] = {0};
    GRID {
        long seen;
        OMP(atomic compare) extremes[0] = extremes[0] > i ? i : extremes[0];
        OMP(atomic compare) extremes[1] = extremes[1] < i ? i : extremes[1];
        OMP(atomic write release) word[0] = i * 0x100000001L;
        OMP(flush)
        OMP(atomic read acquire) seen = word[0];
        OMP(atomic) torn[0] += seen % 0x100000001L != 0;
    }
    CASE("compare, read and write");
    CHECK_EQUAL(extremes[0], 0);
    CHECK_EQUAL(extremes[1], TRIPS - 1);
    CHECK_EQUAL(torn[0], 0);
}

static void on_team_locals(void) {
    double sums[4] = {0};
#pragma omp target teams distribute num_teams(4) thread_limit(70)
    for (int team = 0; team < 4; team++) {
        double sum = team;
#pragma omp parallel for
        for (int i = 0; i < TRIPS; i++) {
#pragma omp atomic
            sum += 0.5;
        }
        sums[team] = sum;
    }
    CASE("a team's local");
    CHECK_EACH(4, sums[at], at + TRIPS * 0.5);
}

int main(void) {
    update_chars();
    update_shorts();
    update_ints();
    update_longs();
    update_floats();
    update_doubles();
    bits_and_captures();
    comparisons();
    on_team_locals();
    return check_finish();
}
