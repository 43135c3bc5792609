/* printf for device code, which packs its arguments as for the CUDA driver, or sends them as for ROCm's. The
 * first gives a count of values, and the second one of characters. */
#include "runtime/formatting.h"
#include "runtime/simulator/base/failure.h"
#include "runtime/simulator/calls.h"

#include <stdlib.h>

struct message {
    FILE *stream;
    char *bytes;
    size_t size;
};

/* The host's printf would read a string that a GPU could not. */
static const char *take_text(struct packed_values *values) {
    const char *text = formatting_take(values, sizeof text).pointer;
    if (text) __offcc_sim_check(text, 1, SIM_READ, NULL);
    return text;
}

static bool print(const char *format, struct packed_values *values) {
    flockfile(values->stream); /* or teams on other cores would print into the middle of this call's text */
    formatting_print(format, values);
    int result = fflush(values->stream); /* a fault ends the program with no flush */
    funlockfile(values->stream);
    return result == 0;
}

int __offcc_sim_print(const char *format, const char *arguments) {
    struct packed_values values = {
        .next = arguments, .int_bytes = sizeof(int), .take_text = take_text, .stream = stdout};
    return format && print(format, &values) ? values.taken : -1;
}

static const char *take_sent_text(struct packed_values *values) {
    const char *text = values->next;
    values->next += printed_text_bytes(strlen(text));
    return text;
}

uint64_t __offcc_sim_begin_message(uint32_t is_error) {
    struct message *message = sim_allocate(sizeof *message);
    message->stream = is_error ? stderr : stdout;
    return (uintptr_t)message;
}

uint64_t __offcc_sim_add_to_message(uint64_t handle, const void *bytes, uint64_t size, uint32_t is_last) {
    struct message *message = (struct message *)handle; /* NOLINT(performance-no-int-to-ptr): it was one */
    size_t padded = size + -size % sizeof(uint64_t);
    message->bytes = sim_resize(message->bytes, message->size + padded + 1);
    memset(mempcpy(message->bytes + message->size, bytes, size), 0, padded - size + 1);
    message->size += padded;
    if (!is_last) return handle;
    struct packed_values values = {.next = message->bytes,
                                   .int_bytes = sizeof(uint64_t),
                                   .take_text = take_sent_text,
                                   .stream = message->stream};
    int result = print(take_sent_text(&values), &values) ? values.printed : -1;
    free(message->bytes);
    free(message);
    return (uint64_t)result;
}
