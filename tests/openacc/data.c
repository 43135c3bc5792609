/* Data directives and routines, and data that OpenMP shares. */
#include "../programs/check.h"

#include <openacc.h>
#include <stdlib.h>

#define LENGTH 6
#define WHOLE(pointer) pointer [0:LENGTH]

static int weight = 1;
#pragma acc declare copyin(weight)

struct vector {
    int count, *values;
};

static void counts(void) {
    int a[LENGTH] = {1};
#pragma acc enter data copyin(a)
#pragma acc enter data create(a)
#pragma acc data copy(a)
    {
#pragma acc serial
        a[0] = 2;
#pragma acc exit data delete(a) finalize
#pragma acc exit data copyout(a)
        CASE("the two reference counts are separate");
        CHECK(acc_is_present(a, sizeof a));
        CHECK_EQUAL(a[0], 1);
    }
    CHECK(!acc_is_present(a, sizeof a));
    CHECK_EQUAL(a[0], 2);
#pragma acc update self(a) if_present
#pragma acc enter data copyin(a) if (a[0] == 0)
    CHECK(!acc_is_present(a, sizeof a));
}

static void members(void) {
    int values[LENGTH] = {1, 2, 3, 4, 5, 6};
    struct vector vector = {LENGTH, values};
#pragma acc enter data copyin(vector, WHOLE(vector.values))
#pragma acc parallel loop
    for (int i = 0; i < vector.count; i++)
        vector.values[i] *= 2;
#pragma acc update self(vector, vector.values[1 : 2])
    CASE("members are attached, and the host's pointers stay its own");
    CHECK(vector.values == values);
    CHECK_EQUAL(values[0] * 100 + values[1] * 10 + values[3], 144);
    acc_attach(&vector.values);
    acc_detach(&vector.values);
#pragma acc exit data detach(vector.values) copyout(WHOLE(values)) delete(vector)
    CHECK_EQUAL(values[5], 12);

#pragma acc parallel loop copy(vector.values[2 : 2])
    for (int i = 2; i < 4; i++)
        vector.values[i] = 0;
    CHECK_EQUAL(values[1] + values[2] + values[3] + values[4], 14);
}

static void subarrays(void) {
    int storage[3][LENGTH] = {{0}}, *rows[3] = {storage[2], storage[0], storage[1]}, **table = rows,
        *flat = storage[1];
#pragma acc parallel loop copy(table[1 : 2][0 : LENGTH])
    for (int i = 0; i < LENGTH; i++)
        table[1][i] = 1, table[2][i] = 2;
    int start = 4;
#pragma acc data copy(flat[start : 2])
    {
        start = 0;
#pragma acc serial
        flat[5] += 10;
    }
    CASE("rows of pointers, and a subarray that does not start at 0");
    CHECK(rows[1] == storage[0]);
    CHECK_EQUAL(storage[0][0] * 1000 + storage[1][start] * 100 + storage[1][5], 1212);
}

static int weighed(int *values) {
    int result = 0;
#pragma acc declare copyin(WHOLE(values))
#pragma acc serial copy(result)
    result = weight * values[0]++;
    return result;
}

static void addresses(void) {
    int values[LENGTH] = {3}, *seen;
    weight = 5;
    CASE("declare");
    CHECK_EQUAL(weighed(values), 3);
#pragma acc update device(weight)
    CHECK_EQUAL(weighed(values), 15);

    int *memory = acc_malloc(sizeof values);
    acc_memcpy_to_device(memory, values, sizeof values);
    acc_map_data(values, memory, sizeof values);
#pragma acc host_data use_device(values)
    seen = values;
    CASE("device addresses");
    CHECK(seen == memory && acc_deviceptr(values + 1) == memory + 1 && acc_hostptr(memory + 2) == values + 2);
#pragma omp target map(present, alloc : values)
    values[0]++;
    CHECK_EQUAL(values[0], 3);
    acc_update_self(values, sizeof values);
    CHECK_EQUAL(values[0], 4);
    acc_unmap_data(values);
    acc_free(memory);

#pragma omp target enter data map(to : values)
#pragma acc serial present(values)
    values[0] = 7;
#pragma omp target exit data map(from : values)
    CASE("OpenMP's data");
    CHECK_EQUAL(values[0], 7);
}

static void devices(void) {
    acc_device_t type = acc_get_device_type();
    int value[1] = {0};
#pragma acc init
#pragma acc set device_type(host) default_async(7)
#pragma acc serial copyin(value) async
    value[0] = acc_on_device(acc_device_host);
    CASE("devices");
    CHECK_EQUAL(value[0] * 10 + acc_get_default_async(), 17);
    acc_set_device_type(type);
    CHECK_EQUAL(acc_get_num_devices(type) * 10 + acc_get_device_num(type), 10);
    CHECK(acc_get_property(0, type, acc_property_memory) > 0 && _OPENACC == 202211);
#pragma acc shutdown
}

int main(void) {
    counts();
    members();
    subarrays();
    addresses();
    devices();
    return check_finish();
}
