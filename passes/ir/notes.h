/* What the passes tell --explain about the directive behind an instruction. */
#ifndef OFFCC_NOTES_H
#define OFFCC_NOTES_H

#include "passes/ir/unit.h"

void notes_add(struct unit *unit, LLVMValueRef instruction, const char *text);

/* One line for each: the source's line number, its file and the text, between tabs. */
bool notes_write(struct unit *unit, const char *path);

#endif
