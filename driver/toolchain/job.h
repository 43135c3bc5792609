/* Reads and changes a job: one of the commands that clang's driver would run. */
#ifndef OFFCC_TOOLCHAIN_JOB_H
#define OFFCC_TOOLCHAIN_JOB_H

#include "config/base/arena.h"

#include <stdbool.h>

typedef LIST(string_list) job_list;

/* Whether it is a job of clang's own compiler, or of flang's. */
bool job_is_cc1(const string_list *job);

string_list job_copy(struct arena *arena, const string_list *job);

/* The word after the last `option`, or null. */
const char *job_value(const string_list *job, const char *option);
void job_set_value(string_list *job, const char *option, const char *value);

/* Removes each word that matches `option`, in which '*' is a wildcard, and the values after it. */
void job_remove(string_list *job, const char *option, size_t value_count);

/* Adds an option at the front of a cc1 job. */
void job_insert(struct arena *arena, string_list *job, const char *option);
void job_insert_pair(struct arena *arena, string_list *job, const char *option, const char *value);

/* Adds one before its final `-x LANGUAGE FILE`, where a warning option wins over all others. */
void job_append_option(struct arena *arena, string_list *job, const char *option);

/* Replaces what a cc1 job is to produce, such as -emit-obj. */
void job_set_action(string_list *job, const char *action);

/* Replaces the file that it reads. */
void job_set_input(string_list *job, const char *input);

/* What follows `prefix` in the last word that starts with it, or null. */
const char *job_joined_value(const string_list *job, const char *prefix);

/* The level that the last -O option gives, as one of "0123sz"; or `otherwise`. */
char job_optimization(const string_list *words, char otherwise);

/* A value that one lane sets or returns, and then broadcasts, is unset in the others. Were that undefined,
   the optimizer would have every lane do what the one should. */
void job_allow_unset_values(struct arena *arena, string_list *job);

#endif
