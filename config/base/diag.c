#include "config/base/diag.h"

#include "config/base/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* clang's colours, since its diagnostics and ours appear together. */
#define PLAIN "\033[0m"
#define BOLD "\033[1m"
#define RED "\033[0;1;31m"
#define BLUE "\033[0;1;34m"
#define MAGENTA "\033[0;1;35m"
#define CYAN "\033[0;1;36m"

/* The choice lives in the environment because the driver's children do not see its terminal. */
static const char colour_variable[] = "OFFCC_COLOR";

void diag_choose_colour(enum colour_choice choice) {
    if (choice == COLOUR_ON_TERMINAL)
        unsetenv(colour_variable);
    else
        setenv(colour_variable, choice == COLOUR_ALWAYS ? "always" : "never", 1);
}

bool diag_has_colour(void) {
    const char *choice = getenv(colour_variable);
    if (choice) return text_is(choice, "always");
    const char *refusal = getenv("NO_COLOR");
    if (refusal && *refusal) return false;
    const char *terminal = getenv("TERM");
    return terminal && !text_is(terminal, "dumb") && isatty(STDERR_FILENO);
}

static void report(const char *severity, const char *colour, struct origin origin, const char *format,
                   va_list values) {
    bool has_colour = diag_has_colour();
    fprintf(stderr, "%s%s", has_colour ? BOLD : "", origin.file ? origin.file : "offcc");
    if (origin.line) fprintf(stderr, ":%u", origin.line);
    if (origin.line && origin.column) fprintf(stderr, ":%u", origin.column);
    fprintf(stderr, ": %s%s: %s", has_colour ? colour : "", severity, has_colour ? PLAIN : "");
    vfprintf(stderr, format, values);
    fputc('\n', stderr);
}

#define REPORT(severity, colour)                                                                             \
    va_list values;                                                                                          \
    va_start(values, format);                                                                                \
    report(severity, colour, origin, format, values);                                                        \
    va_end(values)

bool diag_error(struct origin origin, const char *format, ...) {
    REPORT("error", RED);
    return false;
}

void diag_warning(struct origin origin, const char *format, ...) {
    REPORT("warning", MAGENTA);
}

void diag_note(struct origin origin, const char *format, ...) {
    REPORT("note", CYAN);
}

void diag_remark(struct origin origin, const char *format, ...) {
    REPORT("remark", BLUE);
}
