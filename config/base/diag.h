/* Diagnostics on stderr, as `file:line:column: error: ...`. */
#ifndef OFFCC_DIAG_H
#define OFFCC_DIAG_H

#include <stdbool.h>

/* Where something was said. With no file it is the command line; a line or column of 0 is left out. */
struct origin {
    const char *file;
    unsigned line, column;
};

#define COMMAND_LINE ((struct origin){0})

/* Returns false, so that a failing function can end in `return diag_error(...)`. */
bool diag_error(struct origin origin, const char *format, ...) __attribute__((format(printf, 2, 3)));
void diag_warning(struct origin origin, const char *format, ...) __attribute__((format(printf, 2, 3)));
void diag_note(struct origin origin, const char *format, ...) __attribute__((format(printf, 2, 3)));
void diag_remark(struct origin origin, const char *format, ...) __attribute__((format(printf, 2, 3)));

#endif
