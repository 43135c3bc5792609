/* `target update` of sections with strides and of blocks. The device's copy is all ones, and the host's is
   cleared before each update. */
#include "check.h"

enum { PLANES = 3, ROWS = 4, COLUMNS = 6, SIZE = PLANES * ROWS * COLUMNS };

struct pair {
    int kept, moved;
};
#pragma omp declare mapper(moved : struct pair pair) map(pair.moved)

static struct {
    int before, cube[PLANES][ROWS][COLUMNS];
    struct pair pairs[6];
} all;

static int is_in(int index, int lower, int length, int stride) {
    return index >= lower && (index - lower) % stride == 0 && (index - lower) / stride < length;
}

#define CHECK_BLOCK(plane, row, column)                                                                      \
    CHECK_EACH(SIZE, all.cube[at / COLUMNS / ROWS][at / COLUMNS % ROWS][at % COLUMNS],                       \
               is_in(at / COLUMNS / ROWS, SPREAD plane) && is_in(at / COLUMNS % ROWS, SPREAD row) &&         \
                   is_in(at % COLUMNS, SPREAD column));                                                      \
    CLEAR(all.cube)
#define SPREAD(lower, length, stride) lower, length, stride

static void blocks(int one, int two) {
    CASE("blocks");
    int evaluations = 0;
#pragma omp target update from(all.cube[1 : 2][1 : two][one : 3])
    CHECK_BLOCK((1, 2, 1), (1, 2, 1), (1, 3, 1));
#pragma omp target update from(all.cube[0 : 2 : two][3][1 : 2 : two + one]) if (++evaluations)
    CHECK_BLOCK((0, 2, 2), (3, 1, 1), (1, 2, 3));
#pragma omp target update from(all.cube[one : ][ : ][0 : COLUMNS]) device(omp_get_default_device())
    CHECK_BLOCK((1, 2, 1), (0, ROWS, 1), (0, COLUMNS, 1));
#pragma omp target update from(all.cube[2][1 : : 2][5], all.before) nowait depend(out : all)
#pragma omp taskwait
    CHECK_BLOCK((2, 1, 1), (1, 2, 2), (5, 1, 1));
#pragma omp target update from(all.cube[0 : 2][0 : one - 1][1 : 2])
#pragma omp target update from(all.cube[0 : 2][0 : 2][1 : 2]) if (target update : one > two)
    CHECK_BLOCK((0, 0, 1), (0, 0, 1), (0, 0, 1));
    CHECK(all.before == 1 && evaluations == 1);
}

static void through_pointers(int rows, int columns, int grid[][rows][columns]) {
    CASE("pointers");
    int *flat = &grid[0][0][0];
#pragma omp target update from(grid[1 : 2][0 : rows][columns - 1])
    CHECK_BLOCK((1, 2, 1), (0, ROWS, 1), (COLUMNS - 1, 1, 1));
#pragma omp target update from(flat[columns : 3 : rows - 2])
    CHECK_BLOCK((0, 1, 1), (1, 1, 1), (0, 3, 2));
#pragma omp target update from((([rows][columns])flat)[1 : 3][2])
    CHECK_BLOCK((0, 1, 1), (1, 3, 1), (2, 1, 1));
}

static void to_the_device(int two) {
    CASE("to the device, and mappers");
#pragma omp target update from(mapper(moved) : all.pairs[1 : 3 : two])
    CHECK_EACH(6, all.pairs[at].kept * 10 + all.pairs[at].moved, at % 2);
#pragma omp target update from(mapper(moved) : all.pairs[two + two : ])
    CHECK_EACH(6, all.pairs[at].kept * 10 + all.pairs[at].moved, at % 2 || at == 4);
#pragma omp target update to(all.cube[1 : 1][0 : 2 : 3][two : 2])
#pragma omp target update from(all.cube)
    for (int i = 0; i < SIZE; i++)
        all.cube[i / COLUMNS / ROWS][i / COLUMNS % ROWS][i % COLUMNS] ^= 1;
    CHECK_BLOCK((1, 1, 1), (0, 2, 3), (2, 2, 1));
}

static void off_alignment(void) {
    CASE("a section that starts off its array's alignment");
    _Alignas(16) float cells[64] = {0};
    _Alignas(16) char text[64] = {0};
#pragma omp target map(cells[1 : 40], text[3 : 40])
    {
        cells[4] = 4, cells[5] = 5, cells[6] = 6, cells[7] = 7;
        memcpy(&text[16], "fifteen letters", 16);
    }
    CHECK_EACH(8, cells[at], at < 4 ? 0 : at);
    CHECK_EACH(16, text[16 + at], "fifteen letters"[at]);
}

int main(void) {
    off_alignment();
    for (size_t i = 0; i < sizeof all / sizeof(int); i++)
        memcpy((char *)&all + i * sizeof(int), &(int){1}, sizeof(int));
#pragma omp target data map(to : all)
    {
        memset(&all, 0, sizeof all);
        blocks(1, 2);
        through_pointers(ROWS, COLUMNS, all.cube);
        to_the_device(2);
    }
    return check_finish();
}
