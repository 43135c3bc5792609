/* Integer constant expressions, as in `(0xf0 & 0xcc) | 0xaa`. "PTX ISA", 4.5.3, takes them from C.
   Comparisons and conditions are not among those known here. */
#include "passes/ptx/instruction.h"

#include <ctype.h>
#include <stdlib.h>

/* From the loosest to the tightest. A shift has its sign twice. */
static const char *const levels[] = {"|", "^", "&", "<>", "+-", "*/%"};

struct reading {
    const char *next;
    bool has_failed;
};

/* Takes the next character if it is one of these. */
static char take(struct reading *reading, const char *signs) {
    while (isspace((unsigned char)*reading->next))
        reading->next++;
    if (!*reading->next || !strchr(signs, *reading->next)) return '\0';
    return *reading->next++;
}

static uint64_t read_level(struct reading *reading, size_t level);

static uint64_t read_factor(struct reading *reading) {
    char sign = take(reading, "+-~(");
    if (sign == '(') {
        uint64_t value = read_level(reading, 0);
        reading->has_failed |= !take(reading, ")");
        return value;
    }
    if (sign) {
        uint64_t value = read_factor(reading);
        return sign == '-' ? -value : sign == '~' ? ~value : value;
    }
    const char *digits = reading->next;
    bool is_binary = digits[0] == '0' && tolower((unsigned char)digits[1]) == 'b';
    char *end;
    uint64_t value = is_binary ? strtoull(digits + 2, &end, 2) : strtoull(digits, &end, 0);
    reading->has_failed |= !isdigit((unsigned char)digits[0]);
    reading->next = end + (*end == 'U');
    return value;
}

static uint64_t operate(struct reading *reading, char sign, uint64_t left, uint64_t right) {
    /* What these three make of the highest bit depends on a type, which is not followed here. */
    if (strchr("/%>", sign) && ((left | right) > INT64_MAX || (!right && sign != '>'))) {
        reading->has_failed = true;
        return 0;
    }
    switch (sign) {
    case '|':
        return left | right;
    case '^':
        return left ^ right;
    case '&':
        return left & right;
    case '<':
        return right < 64 ? left << right : 0;
    case '>':
        return right < 64 ? left >> right : 0;
    case '+':
        return left + right;
    case '-':
        return left - right;
    case '*':
        return left * right;
    default:
        return !right ? 0 : sign == '/' ? left / right : left % right;
    }
}

static uint64_t read_level(struct reading *reading, size_t level) {
    if (level == COUNT_OF(levels)) return read_factor(reading);
    uint64_t value = read_level(reading, level + 1);
    for (char sign; (sign = take(reading, levels[level]));) {
        if (strchr("<>", sign)) reading->has_failed |= !take(reading, (char[]){sign, '\0'});
        value = operate(reading, sign, value, read_level(reading, level + 1));
    }
    return value;
}

bool ptx_evaluate(const char *text, uint64_t *value) {
    struct reading reading = {text, false};
    *value = read_level(&reading, 0);
    return !reading.has_failed && !*reading.next;
}
