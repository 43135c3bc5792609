/* Puts device code into host code, with what it takes to register it with libomptarget. */
#ifndef OFFCC_EMBED_H
#define OFFCC_EMBED_H

#include "passes/embed/entries.h"

/* The first that a program may use, so that its own constructors can launch kernels. */
enum { REGISTRATION_PRIORITY = 101 };

/* The addresses from `begin` up to `end`, as constants. */
struct extent {
    LLVMValueRef begin, end;
};

struct embedded_image {
    const struct gpu *gpu;
    const struct target *target;
    struct extent code;
};

typedef LIST(struct embedded_image) image_list;

LLVMValueRef embed_constant(struct unit *host, const char *name, LLVMValueRef contents);

/* Starts a local `void (void)`, and adds a call with one argument to it. */
LLVMValueRef embed_function(struct unit *host, const char *name);
LLVMValueRef embed_call(struct unit *host, LLVMTypeRef result, const char *name, LLVMValueRef argument);

/* Ends the function being built, and has it run at start-up and `unregister` at exit. */
void embed_finish_constructor(struct unit *host, LLVMValueRef constructor, LLVMValueRef unregister);

/* This module's part of a table that the linker gathers, and the whole table. */
void embed_in_section(struct unit *host, LLVMValueRef table, const char *section);
struct extent embed_section(struct unit *host, const char *section);

/* Stores the record where the linker keeps it, and returns where its code lies. */
struct extent embed_record(struct unit *host, const struct record *record);

/* A table for this module's own images. */
struct extent embed_private_entries(struct unit *host, const entry_list *entries);

/* This module's part of the one table that the linker gathers for the images that are finished at link time,
   and that whole table. */
void embed_deferred_entries(struct unit *host, const entry_list *entries);
struct extent embed_all_deferred_entries(struct unit *host);

/* Registers the images at start-up, and unregisters them at exit. */
void embed_registration(struct unit *host, const image_list *images, struct extent entries);

/* The `announce` of a real GPU's back end. */
void embed_expect_gpu(struct unit *host, const struct gpu *gpu);

#endif
