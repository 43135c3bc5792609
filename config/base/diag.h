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

enum colour_choice { COLOUR_ON_TERMINAL, COLOUR_ALWAYS, COLOUR_NEVER };

/* The choice also holds for offcc's own programs that this process starts from now on. */
void diag_choose_colour(enum colour_choice choice);

/* Unless chosen: whether stderr is a terminal that has colours, and NO_COLOR is unset or empty. */
bool diag_has_colour(void);

/* Returns false, so that a failing function can end in `return diag_error(...)`. */
bool diag_error(struct origin origin, const char *format, ...) __attribute__((format(printf, 2, 3)));
void diag_warning(struct origin origin, const char *format, ...) __attribute__((format(printf, 2, 3)));
void diag_note(struct origin origin, const char *format, ...) __attribute__((format(printf, 2, 3)));
void diag_remark(struct origin origin, const char *format, ...) __attribute__((format(printf, 2, 3)));

#endif
