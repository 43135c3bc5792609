/* printf. For NVIDIA clang calls the driver's vprintf instead; runtime/printed.h has AMD's way. */
#include "runtime/device/thread.h"

#if defined(__NVPTX__) && defined(OFFCC_SIMULATOR)

int vprintf(const char *format, const char *arguments) {
    return __offcc_sim_print(format, arguments);
}

#elif !defined(__NVPTX__)

#include "runtime/printed.h"

#include <stdarg.h>

/* With no place for its bytes, it only counts them. */
struct record {
    char *bytes;
    uint64_t size;
};

static void add_word(struct record *record, uint64_t word) {
    if (record->bytes) *(uint64_t *)(record->bytes + record->size) = word;
    record->size += sizeof word;
}

/* With a precision the text need not be terminated. */
static void add_text(struct record *record, const char *text, int precision) {
    uint64_t length = 0;
    if (!text) text = "(null)";
    while ((precision < 0 || length < (uint64_t)precision) && text[length])
        length++;
    if (record->bytes) {
        __builtin_memcpy(record->bytes + record->size, text, length);
        record->bytes[record->size + length] = '\0';
    }
    record->size += printed_text_bytes(length);
}

static void add_value(struct record *record, struct printed_conversion conversion, va_list *values) {
    for (int i = 0; i < conversion.stars; i++) {
        int star = va_arg(*values, int);
        if (conversion.has_starred_precision) conversion.precision = star;
        add_word(record, (uint64_t)star);
    }
    if (conversion.type == PRINTED_TEXT)
        add_text(record, va_arg(*values, const char *), conversion.precision);
    else if (conversion.type == PRINTED_INT)
        add_word(record, (uint64_t)va_arg(*values, int));
    else if (conversion.type != PRINTED_NOTHING)
        add_word(record, va_arg(*values, uint64_t)); /* doubles and pointers are passed alike */
}

static void fill(struct record *record, const char *format, va_list given) {
    va_list values;
    va_copy(values, given);
    add_text(record, format, -1);
    while (*format) {
        if (*format++ != '%') continue;
        struct printed_conversion conversion = printed_read_conversion(format - 1);
        add_value(record, conversion, &values);
        format = conversion.end;
    }
    va_end(values);
}

/* Null if the log is full. No fence is needed, as the host reads only once the kernel has ended. */
static char *reserve(const struct thread *self, uint64_t size) {
    struct printed_log *log = (struct printed_log *)(self->scratch + PRINTED_LOG_OFFSET);
    char *records = team_scratch(self, gpu_teams());
    uint64_t used = __scoped_atomic_load_n(&log->size, __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE);
    do {
        if (size > PRINTED_BYTES - used) {
            __scoped_atomic_fetch_add(&log->lost, 1, __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE);
            return NULL;
        }
    } while (!__scoped_atomic_compare_exchange_n(&log->size, &used, used + size, false, __ATOMIC_RELAXED,
                                                 __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE));
    if (used == 0) log->start = (uint64_t)(records - self->scratch);
    return records + used;
}

/* A constructor or destructor of a global has no scratch, and so prints nothing. */
int printf(const char *format, ...) {
    const struct thread *self = __offcc_thread();
    if (!self->scratch) return -1;
    va_list values;
    va_start(values, format);
    struct record record = {0};
    fill(&record, format, values);
    record = (struct record){.bytes = reserve(self, record.size)};
    if (record.bytes) fill(&record, format, values);
    va_end(values);
    return record.bytes ? 0 : -1;
}

#endif
