/* Device code inside objects, archives and programs: versioned records in one section. Needs no LLVM, so that
   the driver can read them too. docs/objects.md describes the format. */
#ifndef OFFCC_CONTAINER_H
#define OFFCC_CONTAINER_H

#include "config/base/arena.h"

#include <stdbool.h>

#define CONTAINER_SECTION "offcc_device"
#define CONTAINER_SYMBOL "__offcc_device_code"

enum { CONTAINER_VERSION = 1, CONTAINER_ALIGNMENT = 16 };

struct bytes {
    const char *start;
    size_t size;
};

enum record_kind { RECORD_IMAGE = 1, RECORD_BITCODE = 2 };

/* One source's code for one GPU. */
struct record {
    enum record_kind kind;
    bool awaits_link;  /* bitcode whose kernels or variables exist only once the link has finished it */
    char optimization; /* what followed -O: one of "0123sz" */
    const char *gpu;
    const char *source;
    const char *id; /* shared by the records of one compilation */
    struct bytes code;
    const char *file; /* where it was read, as `x.o` or `libx.a(x.o)`; not stored */
};

typedef LIST(struct record) record_list;

/* The record as it is stored, and where in those bytes its code starts. */
struct bytes container_encode(struct arena *arena, const struct record *record, size_t *code_offset);

/* Appends the records of an ELF file, or of every member of an archive, thin or not. Other kinds of file have
   none. Returns false after reporting a file that is unreadable, corrupt or of a newer format. */
bool container_read(struct arena *arena, const char *path, record_list *records);

/* Whether linking this file could bring in device code. Quick and silent; it also sees into LLVM bitcode,
   whose records cannot be read until it is linked. A shared library looks after its own code, so has none. */
bool container_offers_code(const char *path);

#endif
