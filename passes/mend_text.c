/* clang 22 puts the temporaries of a reduction's combiner on the stack of the function around the reduction,
   and uses them from the combiner all the same. Complex products and overloaded operators have some. Bitcode
   cannot express that, and may even read back as other code, so device code comes as text, in which the
   combiner gets slots of its own before it is parsed. */
#include "config/base/text.h"
#include "passes/files.h"
#include "passes/flang_markers.h"
#include "passes/ir/reduction.h"
#include "passes/job.h"

#include <ctype.h>

#define COMBINER_SUFFIX "_omp$reduction$reduction_func"

struct mending {
    struct arena arena;
    LIST(struct bytes) functions, pieces;
    const char *copied_to;  /* the pieces cover the text before this */
    const char *unmendable; /* a function */
};

static const char *end_of(struct bytes text) {
    return (const char *)text.start + text.size;
}

static const char *find(struct bytes text, const char *wanted) {
    return memmem(text.start, text.size, wanted, strlen(wanted));
}

static size_t name_length(const char *name) {
    size_t length = 0;
    while (name[length] && (isalnum((unsigned char)name[length]) || strchr("-$._", name[length])))
        length++;
    return length;
}

static const char *function_name(struct arena *arena, struct bytes function) {
    const char *name = find(function, " @");
    if (!name) return "";
    name += strlen(" @");
    return *name == '"' ? arena_copy(arena, name + 1, strcspn(name + 1, "\""))
                        : arena_copy(arena, name, name_length(name));
}

/* Returns `slots` with the lines of `parent` that define the value at `name`, if the combiner lacks them. */
static const char *with_slot(struct arena *arena, const char *slots, const char *name, struct bytes combiner,
                             struct bytes parent) {
    const char *start = arena_format(arena, "\n  %%%.*s = ", (int)name_length(name), name);
    if (isdigit((unsigned char)*name) || find(combiner, start) || strstr(slots, start)) return slots;
    const char *line = find(parent, start);
    if (!line) return slots;
    const char *instruction = line + strlen(start),
               *cast = text_after(instruction, "addrspacecast ptr addrspace(5) %");
    if (!cast && !text_after(instruction, "alloca ")) return slots;
    if (cast) slots = with_slot(arena, slots, cast, combiner, parent);
    return arena_format(arena, "%s%.*s", slots, (int)strcspn(line + 1, "\n") + 1, line);
}

static void add_piece(struct mending *mending, const char *start, const char *end) {
    LIST_PUSH(&mending->arena, &mending->pieces, (struct bytes){start, (size_t)(end - start)});
}

static void mend_combiner(struct mending *mending, struct bytes combiner, struct bytes parent) {
    const char *slots = "", *entry = find(combiner, "\n  ");
    for (const char *at = entry; at && at < end_of(combiner); at++)
        if (*at == '%') slots = with_slot(&mending->arena, slots, at + 1, combiner, parent);
    if (!*slots) return;
    add_piece(mending, mending->copied_to, entry);
    add_piece(mending, slots, slots + strlen(slots));
    mending->copied_to = entry;
}

/* The same fault hides the length of an array that is known only at run time, and that cannot be mended. */
static bool walks_unknown_length(struct arena *arena, struct bytes combiner) {
    for (char *rest = arena_copy(arena, combiner.start, combiner.size); rest;) {
        const char *line = strsep(&rest, "\n");
        if (strstr(line, " = getelementptr ") && strstr(line, ", i64 %")) return true;
    }
    return false;
}

/* In a region with `cancel`, clang's helper for copying between warps branches to blocks of the region's own
   function. The `reductions` pass never calls that helper, so it can lose its body. */
static void empty_warp_copier(struct mending *mending, struct bytes copier) {
    static const char body[] = "\n  unreachable";
    add_piece(mending, mending->copied_to, find(copier, "\n  "));
    add_piece(mending, body, body + strlen(body));
    mending->copied_to = end_of(copier);
}

/* A combiner is named after the function that it serves, and follows it. */
static void mend_function(struct mending *mending, struct bytes function) {
    const char *name = function_name(&mending->arena, function), *suffix = strstr(name, COMBINER_SUFFIX);
    const char *parent = suffix ? arena_copy(&mending->arena, name, (size_t)(suffix - name)) : NULL;
    if (parent && walks_unknown_length(&mending->arena, function)) mending->unmendable = parent;
    for (size_t i = mending->functions.count; parent && i-- > 0;) {
        if (!text_is(function_name(&mending->arena, mending->functions.items[i]), parent)) continue;
        mend_combiner(mending, function, mending->functions.items[i]);
        break;
    }
    if (text_after(name, "_omp_reduction_inter_warp_copy_func") && find(function, "@__kmpc_cancel_barrier("))
        empty_warp_copier(mending, function);
    LIST_PUSH(&mending->arena, &mending->functions, function);
}

static struct bytes joined(struct mending *mending) {
    size_t size = 0;
    for (size_t i = 0; i < mending->pieces.count; i++)
        size += mending->pieces.items[i].size;
    char *start = arena_alloc(&mending->arena, size + 1), *end = start;
    for (size_t i = 0; i < mending->pieces.count; i++)
        end = mempcpy(end, mending->pieces.items[i].start, mending->pieces.items[i].size);
    return (struct bytes){start, size};
}

static struct bytes mend(struct mending *mending, struct bytes text) {
    mending->copied_to = text.start;
    for (const char *start = strstr(text.start, "\ndefine "), *end; start; start = strstr(end, "\ndefine ")) {
        end = strstr(start, "\n}\n");
        if (!end) break;
        mend_function(mending, (struct bytes){start, (size_t)(end - start)});
    }
    if (!mending->pieces.count) return text;
    add_piece(mending, mending->copied_to, end_of(text));
    return joined(mending);
}

/* flang's combiners have neither fault. Only the metadata counts, as a program's strings may say anything. */
static bool is_flangs(struct bytes text) {
    const char *metadata = find(text, "\n!llvm.ident = ");
    return metadata && strstr(metadata, FLANG_SIGNATURE);
}

bool mend_open(struct unit *device, const char *path) {
    struct mending mending = {0};
    struct bytes text;
    bool ok = file_read(&mending.arena, path, &text);
    if (ok && !is_flangs(text)) text = mend(&mending, text);
    if (mending.unmendable) ok = reduction_refuse(&mending.arena, COMMAND_LINE, mending.unmendable);
    ok = ok && module_open_bytes(device, text, path);
    arena_free(&mending.arena);
    return ok;
}
