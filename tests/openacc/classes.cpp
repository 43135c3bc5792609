/* OpenACC in C++: members, templates, references and range-based loops. */
#include "../programs/check.h"

#include <openacc.h>

template <class T> class Vector {
    T *values;
    int count;

  public:
    explicit Vector(int count) : values(new T[count]()), count(count) {
#pragma acc enter data copyin(this[0 : 1], values[0 : count])
    }
    ~Vector() {
#pragma acc exit data delete (values[0 : count], this[0 : 1])
        delete[] values;
    }
#pragma acc routine seq
    T &operator[](int i) {
        return values[i];
    }
    void fill(T step) {
        T next;
#pragma acc parallel loop present(values[0 : count])
        for (int i = 0; i < count; i++) {
            next = step * i;
            values[i] = next;
        }
    }
};

void add_up(Vector<long> &vector, long &sum) {
#pragma acc parallel loop present(vector) reduction(+ : sum)
    for (int i = 0; i < 100; i++)
        sum += vector[i];
}

int main() {
    Vector<long> vector(100);
    long sum = 1;
    vector.fill(2);
    add_up(vector, sum);
    CHECK_EQUAL(sum, 9901);
    CHECK_EQUAL(vector[99], 0);

    int few[5] = {1, 2, 3, 4, 5};
    const int factor = 3;
#pragma acc parallel loop
    for (int &each : few)
        each *= factor;
    CHECK_EACH(5, few[at], 3 * (at + 1));
    puts(check_failures ? "wrong" : "ok");
    return check_failures != 0;
}
