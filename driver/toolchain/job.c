#include "driver/toolchain/job.h"

#include "config/base/text.h"
#include "config/base/words.h"

#include <fnmatch.h>

bool job_is_cc1(const string_list *job) {
    return job->count > 1 && text_is_among(job->items[1], "-cc1 -fc1");
}

string_list job_copy(struct arena *arena, const string_list *job) {
    string_list copy = {0};
    words_add(arena, &copy, job->items, job->count);
    return copy;
}

/* 0 if there is no such option. */
static size_t value_index(const string_list *job, const char *option) {
    size_t index = 0;
    for (size_t i = 1; i + 1 < job->count; i++)
        if (text_is(job->items[i], option)) index = ++i;
    return index;
}

const char *job_value(const string_list *job, const char *option) {
    size_t index = value_index(job, option);
    return index ? job->items[index] : NULL;
}

void job_set_value(string_list *job, const char *option, const char *value) {
    size_t index = value_index(job, option);
    if (index) job->items[index] = value;
}

void job_remove(string_list *job, const char *option, size_t value_count) {
    size_t kept = 0;
    for (size_t i = 0; i < job->count; i++) {
        if (fnmatch(option, job->items[i], 0) == 0)
            i += value_count;
        else
            job->items[kept++] = job->items[i];
    }
    while (job->count > kept)
        job->items[--job->count] = NULL;
}

void job_insert(struct arena *arena, string_list *job, const char *option) {
    string_list longer = {0};
    WORDS_ADD(arena, &longer, job->items[0], job->items[1], option);
    words_add(arena, &longer, job->items + 2, job->count - 2);
    *job = longer;
}

void job_append_option(struct arena *arena, string_list *job, const char *option) {
    enum { ENDING = 3 };
    string_list longer = {0};
    words_add(arena, &longer, job->items, job->count - ENDING);
    WORDS_ADD(arena, &longer, option);
    words_add(arena, &longer, job->items + job->count - ENDING, ENDING);
    *job = longer;
}

void job_set_action(string_list *job, const char *action) {
    for (size_t i = 2; i < job->count; i++) {
        if (!text_is_among(job->items[i], "-emit-obj -emit-llvm -emit-llvm-bc -S -fsyntax-only")) continue;
        job->items[i] = action;
        return;
    }
}

void job_insert_pair(struct arena *arena, string_list *job, const char *option, const char *value) {
    job_insert(arena, job, value);
    job_insert(arena, job, option);
}

void job_set_input(string_list *job, const char *input) {
    job->items[job->count - 1] = input;
}

const char *job_joined_value(const string_list *job, const char *prefix) {
    for (size_t i = job->count; i-- > 0;)
        if (text_after(job->items[i], prefix)) return job->items[i] + strlen(prefix);
    return NULL;
}

char job_optimization(const string_list *words, char otherwise) {
    for (size_t i = words->count; i-- > 0;) {
        const char *level = text_after(words->items[i], "-O");
        if (!level) continue;
        if (!*level || text_is(level, "g")) return '1';
        if (text_is_among(level, "0 1 2 s z")) return *level;
        if (text_is(level, "fast") || !level[strspn(level, "0123456789")]) return '3';
    }
    return otherwise;
}

void job_allow_unset_values(struct arena *arena, string_list *job) {
    job_insert(arena, job, "-no-enable-noundef-analysis");
    job_insert(arena, job, "-fno-strict-return");
}
