#include "runtime/host/print.h"

#include "runtime/formatting.h"
#include "runtime/host/offload.h"

#include <stdlib.h>

static const char *take_text(struct packed_values *values) {
    const char *text = values->next;
    values->next += printed_text_bytes(strlen(text));
    return text;
}

static void print_records(const char *records, const char *end) {
    struct packed_values values = {
        .next = records, .int_bytes = sizeof(uint64_t), .take_text = take_text, .stream = stdout};
    flockfile(stdout); /* or another thread's launch would print into the middle of a record */
    while (values.next < end)
        formatting_print(take_text(&values), &values);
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
