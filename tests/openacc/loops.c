/* `parallel`, `kernels`, `loop`, `atomic` and `routine`. These give the same answers on the host. */
#include "../programs/check.h"

#include <openacc.h>

enum { ROWS = 13, COLUMNS = 101, CELLS = ROWS * COLUMNS, ROW_SUM = COLUMNS * (COLUMNS - 1) / 2 };

static int grid[ROWS][COLUMNS], sums[ROWS];

#define NEST(outer, inner)                                                                                   \
    do {                                                                                                     \
        int row, column, sum, total = 1;                                                                     \
        CLEAR(sums);                                                                                         \
        PRAGMA(acc outer reduction(+ : total))                                                               \
        for (row = 0; row < ROWS; row++) {                                                                   \
            sum = row;                                                                                       \
            PRAGMA(acc loop inner reduction(+ : sum))                                                        \
            for (column = 0; column < COLUMNS; column++)                                                     \
                sum += column;                                                                               \
            sums[row] = sum;                                                                                 \
            total += sum - row;                                                                              \
        }                                                                                                    \
        CASE(#outer ", " #inner);                                                                            \
        CHECK_EACH(ROWS, sums[at], at + ROW_SUM);                                                            \
        CHECK_EQUAL(total, 1 + ROWS * ROW_SUM);                                                              \
    } while (0)

static void nests(void) {
    NEST(parallel loop, );
    NEST(parallel loop gang num_gangs(5) vector_length(33), vector);
    NEST(parallel loop gang(static : 2) worker num_workers(3), vector);
    NEST(parallel loop worker, seq);
    NEST(parallel loop auto, worker);
    NEST(kernels loop independent gang(4), independent vector(8));
    NEST(kernels loop, independent);
}

static void several_loops(void) {
    int count = 0, largest = 0, scratch[4], bins[4] = {0}, step = 2;
#pragma acc parallel loop collapse(2)
    for (int row = 0; row < ROWS; row++)
        for (int column = 0; column < COLUMNS; column++)
            grid[row][column] = row * COLUMNS + column;
#pragma acc parallel private(scratch) reduction(max : largest) copy(count)
    {
#pragma acc loop tile(2, *) reduction(+ : bins)
        for (int row = 0; row < ROWS; row++)
            for (int column = 0; column < COLUMNS; column++) {
#pragma acc cache(grid[row][column : 1])
                scratch[column % 4] = grid[row][column];
                largest = scratch[column % 4] > largest ? scratch[column % 4] : largest;
                bins[row % 4]++;
#pragma acc atomic
                count++;
            }
    }
    CASE("collapse, tile, a gang's own array, and atomic");
    CHECK_EQUAL(largest, CELLS - 1);
    CHECK_EQUAL(count, CELLS);
    CHECK_EQUAL(bins[0] - bins[1], COLUMNS);

#pragma acc kernels
    {
        step++;
#pragma acc loop independent
        for (int i = 0; i < ROWS; i++)
            sums[i] = step;
#pragma acc loop
        for (int i = 1; i < ROWS; i++)
            sums[i] += sums[i - 1];
#pragma acc loop independent
        for (int i = 0; i < ROWS; i++)
            grid[i][0] = sums[ROWS - 1 - i];
    }
    CASE("kernels keeps its statements in order, and copies scalars");
    CHECK_EQUAL(step, 3);
    CHECK_EACH(ROWS, grid[at][0], 3 * (ROWS - at));
}

#pragma acc routine vector
static int sum_of(const int *values, int count) {
    int sum = 0;
#pragma acc loop vector reduction(+ : sum)
    for (int i = 0; i < count; i++)
        sum += values[i];
    return sum;
}

#pragma acc routine gang
static void add_one(int *values) {
#pragma acc loop gang
    for (int i = 0; i < ROWS; i++)
        values[i]++;
}

__attribute__((unused)) static int where(void) {
    return 0;
}
__attribute__((unused)) static int on_device(void) {
    return 1;
}
#pragma acc routine(where) seq bind(on_device)

static void routines(void) {
    int gangs = 0, bound = -1, is_on_device = -1;
    CLEAR(grid);
#pragma acc parallel loop gang
    for (int row = 0; row < ROWS; row++) {
        grid[row][row] = grid[row][COLUMNS - 1] = row;
        sums[row] = sum_of(grid[row], COLUMNS);
    }
#pragma acc parallel num_gangs(4) reduction(+ : gangs)
    {
        gangs++;
        add_one(sums);
    }
#pragma acc serial copy(bound, is_on_device)
    bound = where(), is_on_device = !acc_on_device(acc_device_host);
    CASE("routines");
    CHECK_EACH(ROWS, sums[at], 2 * at + 1);
    CHECK_ON_DEVICE(gangs == 4);
    CHECK_EQUAL(bound * 10 + is_on_device, 11 * ON_DEVICE);
}

static void private_subarrays(int length) {
    int values[COLUMNS] = {0, 7}, *own = values, *first = values;
#pragma acc parallel loop private(own[0 : length]) firstprivate(first[1 : length - 1]) num_gangs(3)
    for (int row = 0; row < ROWS; row++) {
#pragma acc loop vector
        for (int i = 0; i < length; i++)
            own[i] = row + i;
        sums[row] = own[length - 1] + first[1];
    }
    CASE("private subarrays whose length varies");
    CHECK_EACH(ROWS, sums[at], at + length - 1 + 7);
    CHECK_EQUAL(values[length - 1], 0);
}

int main(void) {
    private_subarrays(COLUMNS);
    nests();
    several_loops();
    routines();
    puts(check_failures ? "wrong" : "ok");
    return check_failures != 0;
}
