/* `serial` with each clause. Every case can tell the device's memory from the host's. */
#include "../programs/check.h"

#include <openacc.h>

enum { N = 8, QUEUE = 3, OTHER = 4 };

static int calls;

static int counted(int value) {
    calls++;
    return value;
}

static void fill(int *values, int first) {
    for (int i = 0; i < N; i++)
        values[i] = first + i;
}

static void data_clauses(void) {
    int both[N], in[N], out[N], kept[N], zeroed[N], old_in[N], old_out[N], twice[N];
    int *lists[] = {both, in, out, kept, zeroed, old_in, old_out, twice};
    for (int i = 0; i < COUNT(lists); i++)
        fill(lists[i], 1);
#pragma acc serial copy(both) copyin(readonly : in[2 : 3]) copyout(out) create(kept) copyout(zero : zeroed)  \
    pcopyin(old_in) present_or_copyout(old_out) copyin(twice) copyout(twice)
    for (int i = 0; i < N; i++) {
        both[i] += in[2];
        kept[i] = 9;
        out[i] = kept[i];
        zeroed[i] += 2;
        old_out[i] = old_in[i]++;
        twice[i]++;
    }
    CASE("data clauses");
    CHECK_EACH(N, both[at] * 100 + out[at] * 10 + zeroed[at], (at + 4) * 100 + 92);
    CHECK_EACH(N, kept[at] + old_in[at] + old_out[at] + twice[at], 4 * (at + 1) + 1);
    CHECK(!acc_is_present(both, sizeof both));
}

static void defaults(void) {
    int scalar = 1, array[N], sum = 5, own = 7, first[N], *part = first;
    fill(array, 0);
    fill(first, 10);
#pragma acc serial
    array[0] = ++scalar;
    CASE("scalars are firstprivate, and aggregates are copied");
    CHECK_EQUAL(scalar * 10 + array[0], 12);

#pragma acc enter data copyin(array)
#pragma acc serial default(present)
    array[1] = 50;
    CASE("default(present)");
    CHECK_EQUAL(array[1], 1);
#pragma acc exit data copyout(array)
    CHECK_EQUAL(array[1], 50);

#pragma acc serial loop default(none) private(own) firstprivate(part[2 : 2]) reduction(+ : sum)
    for (int i = 0; i < N; i++) {
        own = part[2]++;
        sum += own;
    }
    CASE("default(none), private, firstprivate and reduction");
    CHECK_EQUAL(sum, 5 + 12 * N + N * (N - 1) / 2);
    CHECK_EQUAL(own * 100 + first[2], 712);
#pragma acc serial
    ;
    if (scalar == 99) {
#pragma acc serial
        while (1) {
        }
    }
}

/* On the host the region changes `value` in place; on the device it changes a copy that does not come back.
 */
#define RUNS_ON_DEVICE(expected, evaluations, ...)                                                           \
    do {                                                                                                     \
        int value[1] = {0};                                                                                  \
        calls = 0;                                                                                           \
        PRAGMA(acc serial copyin(value) __VA_ARGS__)                                                         \
        value[0] = 1;                                                                                        \
        CASE(#__VA_ARGS__);                                                                                  \
        CHECK_EQUAL(!value[0], expected);                                                                    \
        CHECK_EQUAL(calls, evaluations);                                                                     \
    } while (0)

static void conditions(void) {
    for (int condition = 0; condition < 2; condition++) {
        RUNS_ON_DEVICE(condition, 1, if (counted(condition)));
        RUNS_ON_DEVICE(!condition, 1, self(counted(condition)));
        for (int self = 0; self < 2; self++) {
            RUNS_ON_DEVICE(condition && !self, 2, if (counted(condition)) self(counted(self)));
            RUNS_ON_DEVICE(condition && !self, 2, self(counted(self)) if (counted(condition)));
        }
    }
    RUNS_ON_DEVICE(0, 0, self);

    int present[1] = {1};
#pragma acc data copyin(present)
    {
#pragma acc serial self copy(present)
        present[0] = 2;
#pragma acc update self(present)
    }
    CASE("on the host, no data moves");
    CHECK_EQUAL(present[0], 1);
}

/* Holds a queue up until the gate opens, which shows that it really is asynchronous. */
static int gate[1];

static void close_gate(int queue) {
    gate[0] = 0;
#pragma acc update device(gate)
#pragma acc serial async(queue) present(gate)
    for (int is_open = 0; !is_open;) {
#pragma acc atomic read
        is_open = gate[0];
    }
}

static void open_gate(void) {
    gate[0] = 1;
#pragma acc update device(gate)
#pragma acc wait
}

/* Whether the work is held up, on whichever of these queues it went to. */
#define IS_HELD(expected, ...)                                                                               \
    do {                                                                                                     \
        int done[1] = {0}, value = 1;                                                                        \
        close_gate(QUEUE);                                                                                   \
        PRAGMA(acc serial copy(done) __VA_ARGS__)                                                            \
        done[0] = value;                                                                                     \
        value = 2;                                                                                           \
        if (!(expected)) acc_wait(OTHER), acc_wait(acc_async_noval);                                         \
        CASE(#__VA_ARGS__);                                                                                  \
        CHECK_EQUAL(acc_async_test(QUEUE), 0);                                                               \
        CHECK_EQUAL(*(volatile int *)done, !(expected));                                                     \
        open_gate();                                                                                         \
        CHECK_EQUAL(done[0], value - 1);                                                                     \
    } while (0)

static void queues(void) {
    int is_nvidia = acc_get_device_type() == acc_device_nvidia;
#pragma acc enter data create(gate)
    IS_HELD(0);
    IS_HELD(0, async);
    IS_HELD(1, async(QUEUE));
    IS_HELD(0, async(OTHER) wait(1, OTHER));
    IS_HELD(1, async(OTHER) wait);
    IS_HELD(1, async wait(1, QUEUE));
    IS_HELD(1, async wait(queues : QUEUE));
    IS_HELD(1, async wait(devnum : 0 : queues : 1, QUEUE));
    IS_HELD(is_nvidia, async(OTHER) device_type(nvidia) async(QUEUE));
    IS_HELD(!is_nvidia, async(QUEUE) device_type(nvidia) async(OTHER) device_type(radeon));
    IS_HELD(0, async(OTHER) wait(QUEUE) device_type(nvidia, radeon) wait(1));
    IS_HELD(!is_nvidia, async device_type(*) wait(QUEUE) device_type(nvidia));
}

struct holder {
    int *first, *second;
};

static void pointers(void) {
    int a[N], b[N], absent[N], result[2] = {0};
    struct holder holder = {a, b};
    fill(a, 10);
    fill(b, 20);
    fill(absent, 30);
    int *on_a = acc_copyin(a, sizeof a), *on_b = acc_copyin(b, sizeof b), is_there = 0;
#pragma acc enter data copyin(holder)
    a[0] = b[0] = 0;
#pragma acc serial deviceptr(on_a, on_b) present(a, b) no_create(absent, a)                                  \
    attach(holder.first, holder.second) copyout(result) async(QUEUE) device_type(radeon) async(OTHER)
    {
        result[0] = on_a[0] + on_b[0] + a[1] + b[1] + (is_there ? absent[0]++ : 0);
        result[1] = holder.first[0] + holder.second[0];
    }
#pragma acc wait
    CASE("deviceptr, present, no_create and attach");
    CHECK_EQUAL(result[0] * 100 + result[1], 6230);
    CHECK(!acc_is_present(absent, sizeof absent));
    acc_memcpy_from_device((void *)&holder, acc_deviceptr(&holder), sizeof holder);
    CHECK(holder.first == a && holder.second == b);
#pragma acc exit data delete(holder, a, b)
}

int main(void) {
    int is_on_device = 0;
#pragma acc serial copy(is_on_device)
    is_on_device = acc_on_device(acc_device_not_host);
    CHECK(is_on_device);
    data_clauses();
    defaults();
    conditions();
    queues();
    pointers();
    puts(check_failures ? "wrong" : "ok");
    return check_failures != 0;
}
