/* The timing program's inputs, and the serial answers to them. */
#pragma once

#include "bench.h"

#include <stdbool.h>

struct data make_data(int power_of_two);
void free_data(struct data *data);
bool is_right(enum kernel kernel, const struct data *data, const struct totals *totals);
