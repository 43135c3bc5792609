/* Small questions about files. */
#ifndef OFFCC_FILE_H
#define OFFCC_FILE_H

#include <stdbool.h>
#include <sys/stat.h>

/* Links are followed. Unlike a pipe, such a file ends, and can be read again. */
static inline bool file_is_regular(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

#endif
