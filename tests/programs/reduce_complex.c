/* Sums and products of complex numbers. */
#include "check.h"

#define COMPLEX(name, type, ...)                                                                             \
    static void name(int count, int threads) {                                                               \
        type _Complex unit = __builtin_complex((type)0, (type)1), sum = 1, product = 2, want_sum = 1,        \
                      want_product = 2;                                                                      \
        for (int i = 0; i < count; i++) {                                                                    \
            want_sum += (type)(i % 7) - unit;                                                                \
            want_product *= i % 100 ? unit : 1 + unit;                                                       \
        }                                                                                                    \
        OMP(target __VA_ARGS__ num_threads(threads) reduction(+ : sum) reduction(* : product))               \
        for (int i = 0; i < count; i++) {                                                                    \
            sum += (type)(i % 7) - unit;                                                                     \
            product *= i % 100 ? unit : 1 + unit;                                                            \
        }                                                                                                    \
        CASE("%s, %d trips, %d threads", #name, count, threads);                                             \
        CHECK_EQUAL(__real__ sum, __real__ want_sum);                                                        \
        CHECK_EQUAL(__imag__ sum, __imag__ want_sum);                                                        \
        CHECK_EQUAL(__real__ product, __real__ want_product);                                                \
        CHECK_EQUAL(__imag__ product, __imag__ want_product);                                                \
    }

COMPLEX(floats_of_teams, float, teams distribute parallel for num_teams(5))
COMPLEX(doubles_of_teams, double, teams distribute parallel for num_teams(5))
COMPLEX(floats_of_threads, float, parallel for)
COMPLEX(doubles_of_threads, double, parallel for)

int main(void) {
    const int shapes[][2] = {{0, 4}, {1, 1}, {101, 33}, {1009, 130}};
    for (int k = 0; k < COUNT(shapes); k++) {
        floats_of_teams(shapes[k][0], shapes[k][1]);
        doubles_of_teams(shapes[k][0], shapes[k][1]);
        floats_of_threads(shapes[k][0], shapes[k][1]);
        doubles_of_threads(shapes[k][0], shapes[k][1]);
    }
    return check_finish();
}
