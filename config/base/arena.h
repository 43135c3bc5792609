/* Memory that is freed all at once, and the growable lists that live in it. Allocation never fails: running
   out of memory ends the process with a message. */
#ifndef OFFCC_ARENA_H
#define OFFCC_ARENA_H

#include <stddef.h>

struct arena {
    struct arena_block *blocks;
};

/* Returns `size` zeroed bytes, aligned for any type. */
void *arena_alloc(struct arena *arena, size_t size);
void *arena_copy(struct arena *arena, const void *bytes, size_t size); /* adds a NUL after the bytes */
char *arena_string(struct arena *arena, const char *text);
char *arena_format(struct arena *arena, const char *format, ...) __attribute__((format(printf, 2, 3)));
void arena_free(struct arena *arena);

/* A list starts zeroed. One zeroed item always follows the last, so a list of strings is also an argv. */
#define LIST(type)                                                                                           \
    struct {                                                                                                 \
        type *items;                                                                                         \
        size_t count, capacity;                                                                              \
    }

void *arena_grow(struct arena *arena, void *items, size_t count, size_t *capacity, size_t item_size);

#define LIST_PUSH(arena, list, ...)                                                                          \
    do {                                                                                                     \
        __typeof__(*(list)->items) pushed_ = __VA_ARGS__;                                                    \
        (list)->items = (__typeof__((list)->items))arena_grow(                                               \
            arena, (void *)(list)->items, (list)->count, &(list)->capacity, sizeof(__typeof__(pushed_)));    \
        (list)->items[(list)->count++] = pushed_;                                                            \
    } while (0)

#define COUNT_OF(array) (sizeof(array) / sizeof(__typeof__((array)[0])))

typedef LIST(const char *) string_list;

const char *arena_join(struct arena *arena, const string_list *words, const char *separator);

#endif
