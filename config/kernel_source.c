/* Reads a kernel's place in the source out of its name, which for a target construct is
   __omp_offloading_<number>_<number>_<enclosing function>_l<line>, then _<count> if the line has several. */
#include "config/kernel_source.h"

#include "config/base/text.h"

#include <ctype.h>
#include <stdlib.h>

#define OUTLINED "_omp_outlined"

static bool starts_operator(const char *start, const char *at) {
    const char *after = text_after(at, "operator");
    return after && (at == start || at[-1] == ':' || at[-1] == ' ') && !isalnum((unsigned char)*after) &&
           *after != '_';
}

static void remove_abi_tags(char *name) {
    for (char *tag = strstr(name, "[abi:"); tag && strchr(tag, ']'); tag = strstr(tag, "[abi:")) {
        const char *rest = strchr(tag, ']') + 1;
        memmove(tag, rest, strlen(rest) + 1);
    }
}

/* Turns `void ns::f<int>(int) const` into `ns::f<int>`. The first parameter list ends the name, so a lambda
   or a local class goes by the function around it. */
static const char *without_signature(struct arena *arena, const char *demangled) {
    char *start = arena_string(arena, demangled), *at = start;
    remove_abi_tags(start);
    for (int depth = 0; *at; at++) {
        if (!depth && starts_operator(start, at)) {
            at += text_after(at, "operator()") ? strlen("operator()") : 0;
            at += strcspn(at, "(");
            break;
        }
        /* The other parentheses are those of `decltype (...)` and `(anonymous namespace)`. */
        if (!depth && *at == '(' && at > start && at[-1] != ' ' && at[-1] != ':') break;
        if (!depth && *at == ' ') start = at + 1;
        depth += (strchr("<({", *at) != NULL) - (strchr(">)}", *at) != NULL);
    }
    *at = '\0';
    return start;
}

static const char *after_number(const char *text) {
    size_t digits = text ? strspn(text, "0123456789abcdef") : 0;
    return digits && text[digits] == '_' ? text + digits + 1 : NULL;
}

static const char *last_line_mark(const char *name) {
    const char *last = NULL;
    for (const char *at = strstr(name, "_l"); at; at = strstr(at + 1, "_l"))
        if (isdigit((unsigned char)at[strlen("_l")])) last = at;
    return last;
}

/* flang puts a capital before each part of a name, as in `_QMmodulePprocedure`. Null for any other name. */
static const char *fortran_procedure(const char *name) {
    if (text_is(name, "_QQmain")) return "main";
    const char *mark = text_after(name, "_Q") ? strrchr(name, 'P') : NULL;
    return mark ? mark + 1 : NULL;
}

struct kernel_source kernel_source_of(struct arena *arena, const char *kernel, demangler *demangle) {
    struct kernel_source source = {.function = kernel};
    const char *tail = after_number(after_number(text_after(kernel, "__omp_offloading_")));
    const char *line = tail ? last_line_mark(tail) : NULL;
    if (line) {
        source.function = arena_copy(arena, tail, (size_t)(line - tail));
        source.line = (unsigned)strtoul(line + strlen("_l"), NULL, 10);
    } else if (strstr(kernel, OUTLINED)) {
        source.function = arena_copy(arena, kernel, (size_t)(strstr(kernel, OUTLINED) - kernel));
    }
    const char *procedure = fortran_procedure(source.function);
    source.function = procedure ? procedure : without_signature(arena, demangle(arena, source.function));
    return source;
}
