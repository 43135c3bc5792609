/* -ffile-prefix-map, for the paths to which clang does not apply it. */
#ifndef OFFCC_PREFIX_MAP_H
#define OFFCC_PREFIX_MAP_H

#include "config/base/arena.h"

/* Each of `maps` is OLD=NEW. As for __FILE__, the longest OLD wins. Gives `path` itself if none fits. */
const char *prefix_map_apply(struct arena *arena, const string_list *maps, const char *path);

#endif
