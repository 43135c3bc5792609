/* What the remedies in passes/compat/source/ edit the text with. Each sees one directive at a time. */
#ifndef OFFCC_MENDING_H
#define OFFCC_MENDING_H

#include "passes/directive/directive.h"
#include "passes/directive/reading.h"
#include "passes/directive/tokens.h"

struct mending {
    struct arena *arena;
    struct rewriting *rewriting;
    const char *text;
    LIST(struct directive) directives;
    struct tokens tokens; /* read when they are first asked for */
    edit_list edits;
    bool wants_another_round; /* of the same remedy, on the text that this one leaves */
};

/* The directive's own token. Its statement, if it has one, starts at the next. */
const struct token *mending_token(struct mending *mending, const struct directive *directive);

/* The directive that a token is, or null. */
const struct directive *mending_directive_at(const struct mending *mending, const struct token *token);

/* Each puts `code` in the text. All its lines count as the directive's, and no other line moves. */
void mending_replace(struct mending *mending, const struct directive *directive, const char *code);
void mending_insert_after(struct mending *mending, const struct directive *directive,
                          const struct token *token, const char *code);

/* Puts a statement that does nothing around the directive's own, so that clang does not look into that. */
void mending_hide_statement(struct mending *mending, const struct directive *directive);

/* Whether `inner` is in the statement of `outer`, which comes before it. */
bool mending_holds(struct mending *mending, const struct directive *outer, const struct directive *inner);

/* `code`, with no warning about it. */
const char *mending_quiet(struct arena *arena, const char *code);

/* A directive's line. */
const char *mending_pragma(struct arena *arena, const struct directive *directive);

/* A copy that has only the clauses with these names, or only the others. */
struct directive mending_with_only(struct arena *arena, const struct directive *directive, const char *names);
struct directive mending_without(struct arena *arena, const struct directive *directive, const char *names);
void mending_add_clause(struct arena *arena, struct directive *directive, const char *name,
                        const char *arguments);

/* A copy in which one clause has other arguments. It keeps its place, as the order of clauses sets that of a
   kernel's parameters. */
struct directive mending_with_arguments(struct arena *arena, const struct directive *directive,
                                        const struct clause *clause, const char *arguments);

/* Whether one of these clauses has exactly this item. */
bool mending_lists(const struct directive *directive, const char *names, const char *item);

/* Has a compound directive become `target` and, nested in that, the rest. */
bool mending_part_target(struct mending *mending, const struct directive *directive);

/* Adds a line to what --explain says of the directive. */
void mending_explain(struct mending *mending, const struct directive *directive, const char *note);

/* An error at `word` in the directive. Returns false. */
bool mending_refuse(struct mending *mending, const struct directive *directive, const char *word,
                    const char *reason);

#endif
