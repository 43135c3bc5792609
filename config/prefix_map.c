#include "config/prefix_map.h"

#include <string.h>

const char *prefix_map_apply(struct arena *arena, const string_list *maps, const char *path) {
    const char *best = NULL;
    size_t best_length = 0;
    for (size_t i = 0; i < maps->count; i++) {
        const char *map = maps->items[i];
        size_t length = strcspn(map, "=");
        if (!map[length] || length <= best_length || strncmp(path, map, length) != 0) continue;
        best = map;
        best_length = length;
    }
    return best ? arena_format(arena, "%s%s", best + best_length + 1, path + best_length) : path;
}
