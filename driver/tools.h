/* The programs and libraries that offcc works with, and where they are. Only the environment and the command
   line have a say in that: a profile is data. */
#ifndef OFFCC_TOOLS_H
#define OFFCC_TOOLS_H

#include "driver/options.h"

enum tool_id { TOOL_CLANG, TOOL_CLANGXX, TOOL_PASSES, TOOL_LLD, TOOL_BUNDLER, TOOL_PTXAS, TOOL_COUNT };

struct tool {
    const char *name;
    const char *variable; /* of the environment, which may give its path */
    const char *remedy;   /* for when it is missing */
    const char *path;     /* the last place looked at, if it is missing */
};

struct tools {
    struct arena *arena;
    const struct options *options;
    const char *own_folder; /* lib/offcc */
    struct tool found[TOOL_COUNT];
};

bool tools_open(struct arena *arena, const struct options *options, struct tools *tools);

/* Never null: a tool that is missing matters only once it has to run. */
const struct tool *tools_find(struct tools *tools, enum tool_id id);

/* Whether the tool exists; if not, says what to install. */
bool tool_require(const struct tool *tool);

/* The vendor's math libraries for this GPU, as far as they are installed. */
string_list tools_find_device_libraries(struct tools *tools, const struct gpu *gpu);

#endif
