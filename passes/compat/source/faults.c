#include "passes/compat/source/faults.h"

#include "passes/compat/source/constructs/remedies.h"
#include "passes/compat/source/data/remedies.h"
#include "passes/directive/attributes.h"

typedef bool remedy(struct mending *mending, const struct directive *directive);

/* Each sees the text that the one before has left, in which every compound name is one that clang knows. */
static remedy *const remedies[] = {
    source_use_idle_threads,
    source_share_among_teams,
    source_share_among_threads,
    source_mend_scan,
    source_mend_collapse,
    source_keep_chunks_in_order,
    source_deal_to_teams,
    source_mend_update,
    source_mend_always,
    source_give_lambda_a_function,
    source_give_lambda_a_line,
    source_mend_reduced_sections,
    source_fix_section_lengths,
    source_mend_allocator_traits,
    source_keep_retyped_variables,
    source_mark_alignments,
    source_hide_lone_construct,
    source_hide_early_counts,
    source_fill_data_end,
};

/* A remedy may put code around a directive, which it cannot do in a list of attributes. So it reads a text in
   which those have become pragmas, and that text counts only once something in it has changed. */
static void start_from(struct mending *mending, const char *text) {
    struct arena *arena = mending->arena;
    pragma_list pragmas = source_pragmas(arena, text, "omp");
    const char *plain = attributes_to_pragmas(arena, text, &pragmas);
    if (plain != text) pragmas = source_pragmas(arena, plain, "omp");
    *mending = (struct mending){.arena = arena, .rewriting = mending->rewriting, .text = plain};
    for (size_t i = 0; i < pragmas.count; i++)
        if (!pragmas.items[i].is_attribute)
            LIST_PUSH(arena, &mending->directives, reading_of(arena, &pragmas.items[i]));
}

/* The remedies see the text before clang has checked it, and only in sound code do statements nest. */
static bool check_edits(struct mending *mending) {
    const struct edit *edit = source_overlap(&mending->edits);
    const struct directive *nearest = mending->directives.items;
    while (edit && nearest[1].name && nearest[1].pragma->start <= edit->start)
        nearest++;
    return !edit || diag_error(nearest->pragma->origin,
                               "cannot make out the code around this directive; check its syntax");
}

static bool apply(struct mending *mending, remedy *mend) {
    bool ok = true;
    for (size_t i = 0; i < mending->directives.count; i++)
        ok &= mend(mending, &mending->directives.items[i]);
    if (!ok || !mending->edits.count) return ok;
    bool repeats = mending->wants_another_round;
    source_sort(&mending->edits);
    if (!check_edits(mending)) return false;
    mending->rewriting->text = source_apply(mending->arena, mending->text, &mending->edits);
    start_from(mending, mending->rewriting->text);
    return !repeats || apply(mending, mend);
}

bool source_rewrite_and_mend(struct arena *arena, const char *text, struct rewriting *rewriting) {
    if (!rewriting->openmp_version) return directive_rewrite_openmp(arena, text, rewriting);
    struct mending mending = {.arena = arena, .rewriting = rewriting};
    start_from(&mending, text);
    if (!apply(&mending, source_choose_variant)) return false;
    const char *chosen = rewriting->text;
    if (!directive_rewrite_openmp(arena, chosen ? chosen : text, rewriting)) return false;
    if (rewriting->text != chosen) start_from(&mending, rewriting->text);
    for (size_t i = 0; i < COUNT_OF(remedies); i++)
        if (!apply(&mending, remedies[i])) return false;
    return true;
}

bool source_mend_translation(struct arena *arena, const char *text, struct rewriting *rewriting) {
    struct mending mending = {.arena = arena, .rewriting = rewriting};
    start_from(&mending, text);
    return apply(&mending, source_give_lambda_a_function) && apply(&mending, source_give_lambda_a_line);
}
