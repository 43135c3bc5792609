#include "passes/directive/mending.h"

#include "config/base/text.h"
#include "config/base/words.h"
#include "passes/directive/decompose.h"

#include <stdlib.h>

const struct token *mending_token(struct mending *mending, const struct directive *directive) {
    if (!mending->tokens.first) mending->tokens = tokens_read(mending->arena, mending->text);
    return tokens_from(&mending->tokens, directive->pragma->start);
}

static int compare_with_start(const void *place, const void *directive) {
    const void *start = ((const struct directive *)directive)->pragma->start;
    return (place > start) - (place < start);
}

const struct directive *mending_directive_at(const struct mending *mending, const struct token *token) {
    if (*token->start != '#' || !mending->directives.count) return NULL;
    return bsearch(token->start, mending->directives.items, mending->directives.count,
                   sizeof(struct directive), compare_with_start);
}

static void add_edit(struct mending *mending, const struct directive *directive, struct edit edit) {
    struct arena *arena = mending->arena;
    string_list lines = {0};
    LIST_PUSH(arena, &lines, "");
    for (char *rest = arena_string(arena, edit.replacement); rest;)
        LIST_PUSH(arena, &lines, strsep(&rest, "\n"));
    const char *between = arena_format(arena, "\n#line %u\n", directive->pragma->origin.line);
    edit.replacement = arena_format(arena, "%s\n#line %u\n", arena_join(arena, &lines, between),
                                    source_line_at(arena, directive->pragma, edit.end));
    LIST_PUSH(arena, &mending->edits, edit);
}

void mending_replace(struct mending *mending, const struct directive *directive, const char *code) {
    add_edit(mending, directive, (struct edit){directive->pragma->start, directive->pragma->end, code});
}

void mending_insert_after(struct mending *mending, const struct directive *directive,
                          const struct token *token, const char *code) {
    const char *place = token->start + token->length;
    add_edit(mending, directive, (struct edit){place, place, code});
}

void mending_hide_statement(struct mending *mending, const struct directive *directive) {
    struct arena *arena = mending->arena;
    mending_replace(mending, directive,
                    arena_format(arena, "%s%s", mending_pragma(arena, directive),
                                 mending_quiet(arena, "switch (0) default:")));
}

bool mending_holds(struct mending *mending, const struct directive *outer, const struct directive *inner) {
    const struct token *start = mending_token(mending, outer), *token = mending_token(mending, inner);
    return (!start->outer || token < start->outer->partner) && token < token_past_statement(start);
}

const char *mending_quiet(struct arena *arena, const char *code) {
    return arena_format(
        arena,
        "\n#pragma clang diagnostic push\n#pragma clang diagnostic ignored \"-Weverything\"\n%s\n"
        "#pragma clang diagnostic pop\n",
        code);
}

const char *mending_pragma(struct arena *arena, const struct directive *directive) {
    return arena_format(arena, "\n#pragma omp %s\n", reading_spell(arena, directive));
}

static struct directive filtered(struct arena *arena, const struct directive *directive, const char *names,
                                 bool keeps_them) {
    struct directive copy = *directive;
    copy.clauses = (clause_list){0};
    for (size_t i = 0; i < directive->clauses.count; i++)
        if (text_is_among(directive->clauses.items[i].name, names) == keeps_them)
            LIST_PUSH(arena, &copy.clauses, directive->clauses.items[i]);
    return copy;
}

struct directive mending_with_only(struct arena *arena, const struct directive *directive,
                                   const char *names) {
    return filtered(arena, directive, names, true);
}

struct directive mending_without(struct arena *arena, const struct directive *directive, const char *names) {
    return filtered(arena, directive, names, false);
}

void mending_add_clause(struct arena *arena, struct directive *directive, const char *name,
                        const char *arguments) {
    LIST_PUSH(arena, &directive->clauses, {name, arguments, arena_format(arena, "%s(%s)", name, arguments)});
}

struct directive mending_with_arguments(struct arena *arena, const struct directive *directive,
                                        const struct clause *clause, const char *arguments) {
    struct directive copy = mending_with_only(arena, directive, "");
    for (size_t i = 0; i < directive->clauses.count; i++)
        if (&directive->clauses.items[i] == clause)
            mending_add_clause(arena, &copy, clause->name, arguments);
        else
            LIST_PUSH(arena, &copy.clauses, directive->clauses.items[i]);
    return copy;
}

bool mending_lists(const struct directive *directive, const char *names, const char *item) {
    struct arena scratch = {0};
    bool is_listed = false;
    for (size_t i = 0; !is_listed && i < directive->clauses.count; i++) {
        const struct clause *clause = &directive->clauses.items[i];
        if (!clause->arguments || !strstr(clause->arguments, item) || !text_is_among(clause->name, names))
            continue;
        string_list items = decompose_items(&scratch, clause);
        is_listed = words_contain(&items, item);
    }
    arena_free(&scratch);
    return is_listed;
}

bool mending_part_target(struct mending *mending, const struct directive *directive) {
    string_list nest = {0};
    if (!directive_part_target(mending->arena, directive->pragma, mending->rewriting->openmp_version, &nest))
        return false;
    LIST_PUSH(mending->arena, &mending->edits, source_nest(mending->arena, directive->pragma, "omp", &nest));
    return true;
}

void mending_explain(struct mending *mending, const struct directive *directive, const char *note) {
    const explanation_list *all = &mending->rewriting->explanations;
    struct origin origin = directive->pragma->origin;
    for (struct explanation *each = all->items; each < all->items + all->count; each++) {
        if (each->origin.line != origin.line || !text_is(each->origin.file, origin.file)) continue;
        LIST_PUSH(mending->arena, &each->lines, arena_format(mending->arena, "- %s", note));
        return;
    }
}

bool mending_refuse(struct mending *mending, const struct directive *directive, const char *word,
                    const char *reason) {
    return diag_error(source_locate(mending->arena, directive->pragma, word), "%s", reason);
}
