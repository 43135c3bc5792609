// Templates, lambdas and classes in device code.
#include "check.h"

namespace {

template <typename Number, int Scale> Number scaled_sum(int count) {
    Number sum = 0;
#pragma omp target teams distribute parallel for reduction(+ : sum)
    for (int i = 0; i < count; i++)
        sum += Number(i % 4 * Scale);
    return sum;
}

template <typename Body> void for_each(int count, Body body) {
#pragma omp target teams distribute parallel for firstprivate(body)
    for (int i = 0; i < count; i++)
        body(i);
}

template <typename Term> long sum_of(int count, Term term) {
    long sum = 0;
#pragma omp target teams distribute parallel for reduction(+ : sum)
    for (int i = 0; i < count; i++)
        sum += term(i);
    return sum;
}

struct Point {
    long x = 0, y = 0;
    Point &operator+=(const Point &other) {
        x += other.x;
        y += other.y;
        return *this;
    }
};
#pragma omp declare reduction(+ : Point : omp_out += omp_in)

class Table {
  public:
    explicit Table(int factor) : factor(factor) {}
    void fill() {
#pragma omp target teams distribute parallel for map(this[0 : 1])
        for (int i = 0; i < 101; i++)
            values[i] = entry(i);
    }
    int operator[](int index) const {
        return values[index];
    }

  private:
    int entry(int index) const {
        return index * factor;
    }
    int factor;
    int values[101] = {};
};

// Counts constructions and destructions.
struct Guard {
    explicit Guard(int *counts) : counts(counts) {
#pragma omp atomic
        counts[0]++;
    }
    Guard(const Guard &other) : Guard(other.counts) {}
    ~Guard() {
#pragma omp atomic
        counts[1]++;
    }
    int *counts;
};

void instances() {
    CASE("instances of one template");
    CHECK_EQUAL((scaled_sum<int, 1>(400)), 600);
    CHECK_EQUAL((scaled_sum<int, 3>(400)), 1800);
    CHECK_EQUAL((scaled_sum<double, -2>(400)), -1200);
}

// In a function that is not inline, clang numbers lambdas differently for the host and the device, and
// then leaves out the kernels of templates instantiated with them.
inline void lambdas() {
    int offset = 5, values[101] = {};
    CASE("lambdas");
    CHECK_EQUAL(sum_of(100, [=](int i) { return i + offset; }), 5450);
    CHECK_EQUAL(sum_of(100, [](auto i) { return 2 * i; }), 9900);
    int *on_device = values;
#pragma omp target data map(on_device[0 : 101]) use_device_ptr(on_device)
    for_each(101, [on_device, offset](int i) { on_device[i] = i * offset; });
    CHECK_EACH(101, values[at], 5 * at);
    auto launch = [&](int amount) {
#pragma omp target map(values)
        {
            int local = amount;
            auto add = [&](int i) { values[i] += local; };
#pragma omp parallel for
            for (int i = 0; i < 101; i++)
                add(i);
        }
    };
    launch(7);
    CHECK_EACH(101, values[at], 5 * at + 7);
}

void classes() {
    Table table(3);
    table.fill();
    CASE("classes");
    CHECK_EACH(101, table[at], 3 * at);
    Point total;
    Point &alias = total;
#pragma omp target teams distribute parallel for reduction(+ : alias)
    for (int i = 0; i < 101; i++)
        alias += Point{i, 1};
    CHECK_EQUAL(total.x, 5050);
    CHECK_EQUAL(total.y, 101);
    int counts[2] = {};
#pragma omp target
    {
        Guard outer(counts);
#pragma omp parallel for num_threads(5) firstprivate(outer)
        for (int i = 0; i < 101; i++) {
            Guard inner(outer);
            if (i % 2) continue;
            Guard last(inner);
        }
    }
    CHECK(counts[0] >= 1 + 5 + 101 + 51);
    CHECK_EQUAL(counts[1], counts[0]);
}

void ranges() {
    int values[101] = {};
#pragma omp target map(values)
#pragma omp parallel for
    for (int &value : values)
        value += 4;
    CASE("a range-based loop");
    CHECK_EACH(101, values[at], 4);
}

} // namespace

int main() {
    instances();
    lambdas();
    classes();
    ranges();
    return check_finish();
}
