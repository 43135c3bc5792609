/* memcpy, memset, struct copies and recursion on the device, whose memory is not the host's. */
#include "check.h"

struct block {
    char tag;
    double values[37];
    short tail[3];
};

#pragma omp declare target
static const int primes[] = {2, 3, 5, 7, 11};
static int device_counter = 10;

__attribute__((noinline)) static struct block shifted(struct block block, int amount) {
    for (int i = 0; i < 37; i++)
        block.values[i] += amount;
    return block;
}

static int fibonacci(int n) {
    return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}

static int is_odd(int n);
__attribute__((noinline)) static int is_even(int n) {
    return n == 0 ? 1 : is_odd(n - 1);
}
__attribute__((noinline)) static int is_odd(int n) {
    return n == 0 ? 0 : is_even(n - 1);
}
#pragma omp end declare target

static void bytes(void) {
    unsigned char source[128], rows[97][128] = {{0}}, moved[97][128];
    for (int i = 0; i < 128; i++)
        source[i] = (unsigned char)(i + 1);
#pragma omp target teams distribute parallel for map(from : moved)
    for (size_t length = 0; length < 97; length++) {
        memset(rows[length] + 1, 0xEE, length + 20);
        memcpy(rows[length] + 1 + length % 8, source + length % 5, length);
        memcpy(moved[length], source, 128);
        memmove(moved[length] + 3, moved[length], length);
    }
    for (int length = 0; length < 97; length++) {
        int start = 1 + length % 8;
        CASE("%d bytes", length);
        CHECK_EACH(128, rows[length][at],
                   at >= start && at < start + length ? at - start + length % 5 + 1
                   : at >= 1 && at <= length + 20     ? 0xEE
                                                      : 0);
        CHECK_EACH(128, moved[length][at], at >= 3 && at < length + 3 ? at - 2 : at + 1);
    }
}

static void structs_and_recursion(void) {
    struct block blocks[50], original = {'x', {0}, {1, 2, 3}};
    int numbers[50] = {0};
    original.values[36] = 0.5;
#pragma omp target teams distribute parallel for map(from : blocks)
    for (int i = 0; i < 50; i++)
        blocks[i] = shifted(original, i);
#pragma omp target teams distribute parallel for
    for (int i = 0; i < 50; i++)
        numbers[i] = fibonacci(i % 10) * 100 + is_odd(i % 9) * 50 + primes[i % 5];
    CASE("struct copies and recursion");
    CHECK_EACH(50, blocks[at].values[36] + blocks[at].tag + blocks[at].tail[2], at + 3.5 + 'x');
    CHECK_EACH(50, numbers[at], fibonacci(at % 10) * 100 + at % 9 % 2 * 50 + primes[at % 5]);
}

static void separate_memory(void) {
    int value = 1;
#pragma omp target data map(to : value)
    {
#pragma omp target map(value)
        {
            value++;
            device_counter += 5;
        }
        CASE("before an update");
        CHECK_ON_DEVICE(value == 1 && device_counter == 10);
#pragma omp target update from(value)
    }
#pragma omp target map(value)
    value += 10 * device_counter;
    CASE("after an update");
    CHECK_EQUAL(value, 152);
}

int main(void) {
    bytes();
    structs_and_recursion();
    separate_memory();
    return check_finish();
}
