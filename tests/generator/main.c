/* Writes a program of random OpenMP loop nests that checks each against its serial result.
   usage: generate SEED FIRST COUNT    (cases FIRST to FIRST + COUNT - 1; compile with -I tests/programs) */
#include "case.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

enum { LARGEST_ARGUMENT = 1000000000 };

static const char prelude[] =
    "#include \"check.h\"\n\n"
    "/* Appends one loop's position to an iteration number; gives STRAY for a value the loop never takes. "
    "*/\n"
    "static unsigned extend(unsigned index, unsigned long distance, unsigned step, unsigned trips) {\n"
    "    if (index == STRAY || distance % step || distance / step >= trips) return STRAY;\n"
    "    return index * trips + (unsigned)(distance / step);\n"
    "}\n\n";

static bool parse_number(const char *text, int *number) {
    char *end = NULL;
    errno = 0;
    long value = strtol(text, &end, 10);
    *number = (int)value;
    return !errno && end != text && !*end && value >= 0 && value <= LARGEST_ARGUMENT;
}

int main(int argc, char **argv) {
    int seed = 0;
    int first = 0;
    int count = 0;
    if (argc != 4 || !parse_number(argv[1], &seed) || !parse_number(argv[2], &first) ||
        !parse_number(argv[3], &count) || !count) {
        (void)fputs("usage: generate SEED FIRST COUNT\n", stderr);
        return 1;
    }
    printf("enum { STRAY = %d };\n%s", MOST_ITERATIONS, prelude);
    for (int number = first; number < first + count; number++) {
        struct test_case test = choose_case((uint64_t)seed, number);
        print_case(&test, (uint64_t)seed);
    }
    printf("int main(void) {\n");
    for (int number = first; number < first + count; number++)
        printf("    case_%d();\n", number);
    printf("    return check_finish();\n}\n");
    return fflush(stdout) != 0;
}
