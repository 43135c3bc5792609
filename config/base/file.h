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

/* Whether both paths exist and lead to one file. */
static inline bool file_is_same(const char *path, const char *other) {
    struct stat first, second;
    return stat(path, &first) == 0 && stat(other, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

#endif
