/* With -g, clang 22 gives the end of `target data` the place of the last instruction before it. After a loop
   or an `if` there is none, so it takes that of the latest target region. If that was a task, the place is in
   another function, and LLVM throws away all of the file's debug information:

       #pragma omp target data map(a)
       for (int step = 0; step < 9; step++)
       #pragma omp target nowait

   So such a region ends with an empty asm statement. */
#include "passes/compat/source/data/remedies.h"

static bool holds_target_task(struct mending *mending, const struct directive *outer) {
    for (const struct directive *inner = outer + 1; inner->name && mending_holds(mending, outer, inner);
         inner++)
        if (reading_is(inner, "target") && reading_clause(inner, "nowait depend thread_limit in_reduction"))
            return true;
    return false;
}

bool source_fill_data_end(struct mending *mending, const struct directive *directive) {
    if (mending->rewriting->gpu || !reading_is(directive, "data") || reading_is(directive, "enter exit") ||
        !holds_target_task(mending, directive))
        return true;
    const struct token *start = mending_token(mending, directive);
    mending_replace(mending, directive,
                    arena_format(mending->arena, "%s{", mending_pragma(mending->arena, directive)));
    mending_insert_after(mending, directive, token_past_statement(start) - 1, "__asm__(\"\");}");
    return true;
}
