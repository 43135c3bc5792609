/* printf for device code, which packs its arguments as for the CUDA driver: each aligned to its size. */
#include "runtime/simulator/calls.h"
#include "runtime/simulator/failure.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const void *take(const char **arguments, size_t size) {
    const char *value = *arguments + (-(uintptr_t)*arguments & (size - 1));
    *arguments = value + size;
    return value;
}

#define TAKE(type) (*(type const *)take(arguments, sizeof(type)))

/* The host's printf would read a string that a GPU could not. */
static const char *check_string(const char *text) {
    if (text) __offcc_sim_check(text, 1, SIM_READ, NULL);
    return text;
}

static int print_conversion(const char *conversion, size_t length, const char **arguments) {
    char letter = conversion[length - 1];
    if (letter == '%') return putchar('%');
    if (letter == 's') return printf(conversion, check_string(TAKE(char *)));
    if (letter == 'p') return printf(conversion, TAKE(void *));
    if (strchr("aAeEfFgG", letter)) return printf(conversion, TAKE(double));
    if (strchr("lzjt", conversion[length - 2])) return printf(conversion, TAKE(long long));
    return printf(conversion, TAKE(int));
}

int __offcc_sim_print(const char *format, const char *arguments) {
    char *conversion = sim_allocate(strlen(format) + 1);
    int result = 0;
    flockfile(stdout); /* or teams on other cores would print into the middle of this call's text */
    while (*format && result >= 0) {
        if (*format != '%') {
            result = putchar(*format++);
            continue;
        }
        size_t length = 2 + strspn(format + 1, "-+ #.0123456789hlzjt");
        memcpy(conversion, format, length);
        conversion[length] = '\0';
        result = print_conversion(conversion, length, &arguments);
        format += length;
    }
    if (fflush(stdout) != 0) result = -1; /* a fault ends the program with no flush */
    funlockfile(stdout);
    free(conversion);
    return result < 0 ? -1 : 0;
}
