/* Edits flang's MLIR for a GPU, between its front end and its code generator. */
#ifndef OFFCC_FLANG_MLIR_H
#define OFFCC_FLANG_MLIR_H

#include "config/base/arena.h"

#include <stdbool.h>

/* Rewrites the file at `path`, which was made from `source`. Reports a clause that cannot be honoured. */
bool flang_mlir_mark(struct arena *arena, const char *path, const char *source);

/* Only reports an array section that flang would map wrongly, as the above also does. For the host's MLIR. */
bool flang_mlir_check_sections(struct arena *arena, const char *path, const char *source);

#endif
