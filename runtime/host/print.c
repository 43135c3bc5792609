#include "runtime/host/print.h"

#include "runtime/host/offload.h"
#include "runtime/printed.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_NUMBER = sizeof "-2147483648" };

union word {
    long long integer;
    double real;
    void *pointer;
};

static union word take_word(const char **values) {
    union word word;
    memcpy(&word, *values, sizeof word);
    *values += sizeof word;
    return word;
}

static const char *take_text(const char **values) {
    const char *text = *values;
    *values += printed_text_bytes(strlen(text));
    return text;
}

/* Copies the conversion with a number for each star. A negative precision counts as none. */
static void spell(char *to, const char *from, const char *end, const char **values) {
    for (; from < end; from++) {
        bool is_precision = from[0] == '.' && from[1] == '*';
        if (is_precision) from++;
        if (*from != '*') {
            *to++ = *from;
            continue;
        }
        int number = (int)take_word(values).integer;
        if (number < 0 && is_precision) continue;
        (void)snprintf(to, LONGEST_NUMBER, is_precision ? ".%d" : "%d", number);
        to += strlen(to);
    }
    *to = '\0';
}

static const char *print_conversion(const char *start, const char **values) {
    struct printed_conversion conversion = printed_read_conversion(start);
    char format[(size_t)(conversion.end - start) + (size_t)conversion.stars * LONGEST_NUMBER + 1];
    spell(format, start, conversion.end, values);
    switch (conversion.type) {
    case PRINTED_NOTHING:
        fputs(conversion.end[-1] == '%' ? "%" : format, stdout);
        break;
    case PRINTED_INT:
        printf(format, (int)take_word(values).integer);
        break;
    case PRINTED_LONG:
        printf(format, take_word(values).integer);
        break;
    case PRINTED_DOUBLE:
        printf(format, take_word(values).real);
        break;
    case PRINTED_POINTER:
        printf(conversion.end[-1] == 'p' ? format : "%p", take_word(values).pointer);
        break;
    case PRINTED_TEXT:
        printf(format, take_text(values));
        break;
    }
    return conversion.end;
}

static void print_records(const char *records, const char *end) {
    flockfile(stdout); /* or another thread's launch would print into the middle of a record */
    while (records < end)
        for (const char *format = take_text(&records); *format;) {
            if (*format == '%')
                format = print_conversion(format, &records);
            else
                putchar(*format++);
        }
    funlockfile(stdout);
}

void __offcc_print_log(const struct scratch *block) {
    static const struct printed_log empty;
    struct printed_log log;
    int host = omp_get_initial_device();
    if (omp_target_memcpy(&log, block->memory, sizeof log, 0, PRINTED_LOG_OFFSET, host, block->device))
        return;
    if (!log.size && !log.lost) return;
    char *records = log.size ? malloc(log.size) : NULL;
    if (records && !omp_target_memcpy(records, block->memory, log.size, 0, log.start, host, block->device))
        print_records(records, records + log.size);
    free(records);
    if (log.lost)
        fprintf(stderr, "offcc: warning: %llu of a kernel's calls of printf found its %d-byte buffer full\n",
                (unsigned long long)log.lost, PRINTED_BYTES);
    omp_target_memcpy(block->memory, &empty, sizeof empty, PRINTED_LOG_OFFSET, 0, block->device, host);
}
