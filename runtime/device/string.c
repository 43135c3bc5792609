/* The functions of <string.h> that device code may call by name. */
#include <stddef.h>

/* The back ends expand these builtins into loops; they do not call back here. */
void *memcpy(void *to, const void *from, size_t size) {
    return __builtin_memcpy(to, from, size);
}
void *memmove(void *to, const void *from, size_t size) {
    return __builtin_memmove(to, from, size);
}
void *memset(void *to, int byte, size_t size) {
    return __builtin_memset(to, byte, size);
}

int strncmp(const char *left, const char *right, size_t size) {
    for (size_t at = 0; at < size && (left[at] || right[at]); at++)
        if (left[at] != right[at]) return (unsigned char)left[at] - (unsigned char)right[at];
    return 0;
}

int strcmp(const char *left, const char *right) {
    return strncmp(left, right, (size_t)-1);
}

int memcmp(const void *left, const void *right, size_t size) {
    const unsigned char *ours = left, *theirs = right;
    for (size_t at = 0; at < size; at++)
        if (ours[at] != theirs[at]) return ours[at] - theirs[at];
    return 0;
}

size_t strlen(const char *text) {
    size_t length = 0;
    while (text[length])
        length++;
    return length;
}
