/* The remedies for clang's faults in what a directive shares, maps and allocates. Each is a row of the table
 * in ../faults.c, and has reported an error if it returns false. */
#ifndef OFFCC_SOURCE_DATA_REMEDIES_H
#define OFFCC_SOURCE_DATA_REMEDIES_H

#include "passes/directive/mending.h"

bool source_share_among_teams(struct mending *mending, const struct directive *directive);
bool source_share_among_threads(struct mending *mending, const struct directive *directive);
bool source_mend_always(struct mending *mending, const struct directive *directive);
bool source_mend_update(struct mending *mending, const struct directive *directive);
bool source_mend_reduced_sections(struct mending *mending, const struct directive *directive);
bool source_fix_section_lengths(struct mending *mending, const struct directive *directive);
bool source_mend_allocator_traits(struct mending *mending, const struct directive *directive);
bool source_keep_retyped_variables(struct mending *mending, const struct directive *directive);
bool source_mark_alignments(struct mending *mending, const struct directive *directive);
bool source_fill_data_end(struct mending *mending, const struct directive *directive);

#endif
