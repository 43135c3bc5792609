/* Finds the link's objects and archives that may bring device code or Fortran, so that a link needs no flag.
   Which archive members are taken stays the linker's business. */
#include "config/base/text.h"
#include "driver/driver.h"
#include "driver/words.h"
#include "passes/container.h"

#include <stdlib.h>
#include <unistd.h>

/* The command in the linker's terms: -Wl, and -Xlinker unwrapped, and clang's own options left out. */
static string_list linker_words(const struct driver *driver) {
    struct arena *arena = driver->arena;
    string_list words = {0};
    for (size_t i = 0; i < driver->link_flags.count; i++) {
        const char *flag = driver->link_flags.items[i];
        if (text_after(flag, "-L") || text_after(flag, "-l")) WORDS_ADD(arena, &words, flag);
        if (word_is_among(flag, "-L -l") && i + 1 < driver->link_flags.count)
            WORDS_ADD(arena, &words, driver->link_flags.items[i + 1]);
    }
    for (size_t i = 0; i < driver->options.arguments.count; i++) {
        const struct argument *argument = &driver->options.arguments.items[i];
        const char *value;
        if (argument->kind == ARGUMENT_LINKER_INPUT)
            WORDS_ADD(arena, &words, argument->words[0]);
        else if ((value = argument_value(argument, "-Wl,")))
            words_add_split(arena, &words, value, ',');
        else if ((value = argument_value(argument, "-Xlinker")) ||
                 (value = argument_value(argument, "--for-linker")))
            WORDS_ADD(arena, &words, value);
        else if ((value = argument_value(argument, "-L")) ||
                 (value = argument_value(argument, "--library-directory")))
            WORDS_ADD(arena, &words, "-L", value);
        else if ((value = argument_value(argument, "-l")))
            WORDS_ADD(arena, &words, "-l", value);
    }
    return words;
}

/* The value of `word`, if it has either spelling. `next` is the word after an option that stands alone. */
static const char *value_of(const char *word, const char *next, const char *option, const char *joined) {
    const char *value = text_after(word, option);
    if (!value) return text_after(word, joined);
    return *value ? value : next;
}

static void consider(struct driver *driver, const char *path) {
    driver->links_fortran = driver->links_fortran || container_has_fortran(path);
    if (container_offers_code(path) && !words_contain(&driver->device_code_inputs, path))
        LIST_PUSH(driver->arena, &driver->device_code_inputs, path);
}

/* Looks at the archive even where a shared library of that name may be chosen: at worst we then manage a link
   that clang could have done alone. */
static void consider_library(struct driver *driver, const string_list *folders, const char *name) {
    for (size_t i = 0; i < folders->count; i++) {
        const char *path = name[0] == ':'
                               ? arena_format(driver->arena, "%s/%s", folders->items[i], name + 1)
                               : arena_format(driver->arena, "%s/lib%s.a", folders->items[i], name);
        if (access(path, F_OK) != 0) continue;
        consider(driver, path);
        return;
    }
}

void link_find_device_code(struct driver *driver) {
    struct arena *arena = driver->arena;
    string_list words = linker_words(driver), folders = {0}, libraries = {0};
    for (size_t i = 0; i < words.count; i++) {
        const char *word = words.items[i], *next = word_is_among(word, "-L -l") ? words.items[++i] : NULL,
                   *value;
        if ((value = value_of(word, next, "-L", "--library-path=")))
            LIST_PUSH(arena, &folders, value);
        else if ((value = value_of(word, next, "-l", "--library=")))
            LIST_PUSH(arena, &libraries, value);
        else if (word[0] != '-')
            consider(driver, word);
    }
    const char *from_environment = getenv("LIBRARY_PATH");
    if (from_environment) words_add_split(arena, &folders, from_environment, ':');
    WORDS_ADD(arena, &folders, "/usr/local/lib/" OFFCC_MULTIARCH, "/usr/lib/" OFFCC_MULTIARCH,
              "/usr/local/lib64", "/usr/lib64", "/usr/local/lib", "/usr/lib");
    for (size_t i = 0; i < libraries.count; i++)
        consider_library(driver, &folders, libraries.items[i]);
    for (size_t i = 0; i < driver->sources.count; i++)
        driver->links_fortran |= source_is_fortran(&driver->sources.items[i]);
    const char *bare = options_last_value(&driver->options, "-nostdlib");
    if (driver->options.links_partially || options_last_value(&driver->options, "-nodefaultlibs") ||
        (bare && !*bare))
        driver->links_fortran = false;
}
