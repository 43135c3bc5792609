/* Finds out which headers clang has read. Its plain list leaves out the system's, unless they are also to be
   added to a -MMD depfile; its graph of inclusions has them all. */
#ifndef OFFCC_HEADERS_H
#define OFFCC_HEADERS_H

#include "config/base/arena.h"

#include <stdbool.h>

/* Adds the files in a graph from -dependency-dot. Where a label is ambiguous, that is each file that it may
   stand for; where it stands for none, a path that cannot be read. False if there is no graph. */
bool headers_in_graph(struct arena *arena, const char *graph_file, const char *sysroot, string_list *paths);

/* Adds what a cc1 job's -include and -imacros may find in the system's folders, which the graph lacks. */
void headers_forced(struct arena *arena, const string_list *job, string_list *paths);

#endif
