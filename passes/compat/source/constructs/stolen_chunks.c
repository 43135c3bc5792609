/* Under a nonmonotonic schedule, which `dynamic` is by default, libomp 22 lets a thread steal more chunks
   after it has run the last iteration. It then forgets that it has, and no thread hands back the results:

       #pragma omp parallel for lastprivate(x) schedule(dynamic)
       for (int i = 0; i < 99; i++) x = i;                  often leaves x as it was

   So in the host's code a loop that has such results gets the monotonic schedule. */
#include "config/base/text.h"
#include "passes/compat/source/constructs/remedies.h"

bool source_keep_chunks_in_order(struct mending *mending, const struct directive *directive) {
    struct arena *arena = mending->arena;
    const struct clause *schedule = reading_clause(directive, "schedule");
    bool has_results = reading_clause(directive, "lastprivate linear") || reading_is(directive, "simd");
    if (mending->rewriting->gpu || !has_results || !schedule || !schedule->arguments) return true;
    const char *kind = syntax_skip_space(syntax_after_colon(schedule->arguments));
    string_list given = syntax_split(arena, syntax_trim(arena, schedule->arguments, kind));
    const char *modifiers = "monotonic";
    for (size_t i = 0; i < given.count; i++) {
        if (syntax_is_among(given.items[i], "monotonic")) return true;
        if (syntax_is_among(given.items[i], "simd")) modifiers = "monotonic, simd";
    }
    if (!syntax_is_among(kind, "dynamic runtime")) return true;
    struct directive mended =
        mending_with_arguments(arena, directive, schedule, arena_format(arena, "%s: %s", modifiers, kind));
    mending_replace(mending, directive, mending_pragma(arena, &mended));
    return true;
}
