/* printf on the host, for values that device code has packed, each aligned to its size. */
#ifndef OFFCC_FORMATTING_H
#define OFFCC_FORMATTING_H

#include "runtime/printed.h"

#include <stdio.h>
#include <string.h>

/* Where the next value is, and how the ones that differ are packed. */
struct packed_values {
    const char *next;
    size_t int_bytes;
    const char *(*take_text)(struct packed_values *values);
    FILE *stream;       /* to print them to */
    int taken, printed; /* counts of values and of characters */
};

union packed_value {
    int small;
    long long integer;
    double real;
    void *pointer;
};

static inline union packed_value formatting_take(struct packed_values *values, size_t size) {
    union packed_value value = {.integer = 0};
    values->next += -(uintptr_t)values->next & (size - 1);
    memcpy(&value, values->next, size);
    values->next += size;
    values->taken++;
    return value;
}

enum { LONGEST_STAR = sizeof "-2147483648" };

/* Copies the conversion with a number for each star. A negative precision counts as none. */
static inline void formatting_spell(char *to, const char *from, const char *end,
                                    struct packed_values *values) {
    for (; from < end; from++) {
        bool is_precision = from[0] == '.' && from[1] == '*';
        if (is_precision) from++;
        if (*from != '*') {
            *to++ = *from;
            continue;
        }
        int number = formatting_take(values, values->int_bytes).small;
        if (number < 0 && is_precision) continue;
        (void)snprintf(to, LONGEST_STAR, is_precision ? ".%d" : "%d", number);
        to += strlen(to);
    }
    *to = '\0';
}

static inline const char *formatting_print_conversion(const char *start, struct packed_values *values) {
    struct printed_conversion conversion = printed_read_conversion(start);
    char format[(size_t)(conversion.end - start) + (size_t)conversion.stars * LONGEST_STAR + 1];
    formatting_spell(format, start, conversion.end, values);
    switch (conversion.type) {
    case PRINTED_NOTHING:
        values->printed += fprintf(values->stream, "%s", conversion.end[-1] == '%' ? "%" : format);
        break;
    case PRINTED_INT:
        values->printed += fprintf(values->stream, format, formatting_take(values, values->int_bytes).small);
        break;
    case PRINTED_LONG:
        values->printed +=
            fprintf(values->stream, format, formatting_take(values, sizeof(long long)).integer);
        break;
    case PRINTED_DOUBLE:
        values->printed += fprintf(values->stream, format, formatting_take(values, sizeof(double)).real);
        break;
    case PRINTED_POINTER:
        values->printed += fprintf(values->stream, conversion.end[-1] == 'p' ? format : "%p",
                                   formatting_take(values, sizeof(void *)).pointer);
        break;
    case PRINTED_TEXT:
        values->printed += fprintf(values->stream, format, values->take_text(values));
        break;
    }
    return conversion.end;
}

static inline void formatting_print(const char *format, struct packed_values *values) {
    while (*format) {
        if (*format == '%')
            format = formatting_print_conversion(format, values);
        else
            values->printed += putc(*format++, values->stream) != EOF;
    }
}

#endif
