/* Puts device code into host code, with what it takes to register it with libomptarget. */
#ifndef OFFCC_EMBED_H
#define OFFCC_EMBED_H

#include "passes/entries.h"

/* The addresses from `begin` up to `end`, as constants. */
struct extent {
    LLVMValueRef begin, end;
};

typedef LIST(struct extent) extent_list;

/* Stores the record where the linker keeps it, and returns where its code lies. */
struct extent embed_record(struct unit *host, const struct record *record);

/* A table for this module's own images. */
struct extent embed_private_entries(struct unit *host, const entry_list *entries);

/* This module's part of the one table that the linker gathers for the images that are finished at link time,
   and that whole table. */
void embed_deferred_entries(struct unit *host, const entry_list *entries);
struct extent embed_all_deferred_entries(struct unit *host);

/* Registers the images at start-up, and unregisters them at exit. `simulator` is null for real GPUs. */
void embed_registration(struct unit *host, const extent_list *images, struct extent entries,
                        const struct gpu *simulator);

#endif
