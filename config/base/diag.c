#include "config/base/diag.h"

#include <stdarg.h>
#include <stdio.h>

static void report(const char *severity, struct origin origin, const char *format, va_list values) {
    fputs(origin.file ? origin.file : "offcc", stderr);
    if (origin.line) fprintf(stderr, ":%u", origin.line);
    if (origin.line && origin.column) fprintf(stderr, ":%u", origin.column);
    fprintf(stderr, ": %s: ", severity);
    vfprintf(stderr, format, values);
    fputc('\n', stderr);
}

#define REPORT(severity)                                                                                     \
    va_list values;                                                                                          \
    va_start(values, format);                                                                                \
    report(severity, origin, format, values);                                                                \
    va_end(values)

bool diag_error(struct origin origin, const char *format, ...) {
    REPORT("error");
    return false;
}

void diag_warning(struct origin origin, const char *format, ...) {
    REPORT("warning");
}

void diag_note(struct origin origin, const char *format, ...) {
    REPORT("note");
}

void diag_remark(struct origin origin, const char *format, ...) {
    REPORT("remark");
}
