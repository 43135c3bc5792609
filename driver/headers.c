#include "driver/headers.h"

#include "config/base/file.h"
#include "config/base/text.h"
#include "driver/words.h"

static void add_if_regular(struct arena *arena, string_list *paths, const char *path) {
    if (file_is_regular(path)) LIST_PUSH(arena, paths, path);
}

/* A label drops the sysroot, which is "/" by default. */
bool headers_in_graph(struct arena *arena, const char *graph_file, const char *sysroot, string_list *paths) {
    const char *graph = file_read(arena, graph_file, NULL);
    for (const char *at = graph; at && (at = strstr(at, "label=\"")); at++) {
        at = strchr(at, '"');
        const char *label = arena_copy(arena, at + 1, strcspn(at + 1, "\""));
        if (text_is(label, "\\<stdin\\>")) continue; /* the source itself */
        size_t count = paths->count;
        add_if_regular(arena, paths, label);
        add_if_regular(arena, paths, arena_format(arena, "%s/%s", sysroot ? sysroot : "", label));
        if (paths->count == count) LIST_PUSH(arena, paths, label);
    }
    return graph != NULL;
}

void headers_forced(struct arena *arena, const string_list *job, string_list *paths) {
    const char *const *words = job->items;
    for (size_t i = 0; i + 1 < job->count; i++) {
        if (!text_is(words[i], "-include") && !text_is(words[i], "-imacros")) continue;
        for (size_t j = 0; j + 1 < job->count; j++)
            if (text_ends_with(words[j], "-isystem") || text_is(words[j], "-idirafter"))
                add_if_regular(arena, paths, arena_format(arena, "%s/%s", words[j + 1], words[i + 1]));
    }
}
