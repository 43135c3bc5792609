/* Each object made from scale.c runs its own kernel. */
#include "../check.h"

long doubled(int count);
long tripled(int count);

int main(void) {
    CASE("one file, compiled twice");
    CHECK_EQUAL(doubled(101), 10100);
    CHECK_EQUAL(tripled(101), 15150);
    return check_finish();
}
