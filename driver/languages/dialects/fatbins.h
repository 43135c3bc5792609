/* What CUDA and HIP share. The host's front end gets an empty fat binary, so that it can run beside the
   devices', and the host passes put the real one in its place:

       each GPU: front end -> passes -> ptxas or ld.lld -> fat binary -+
       host front end -------------------------------------------------+-> host passes -> host back end

   With -fgpu-rdc the host passes embed each GPU's bitcode instead, and the link does the rest. A simulator's
   image stands alone, so it takes the fat binary's place. */
#ifndef OFFCC_DIALECTS_FATBINS_H
#define OFFCC_DIALECTS_FATBINS_H

#include "driver/compile/compilation.h"

#define FATBINS_RELOCATABLE_OPTION "-fgpu-rdc"

/* The flags that clang needs for a source with device code in either language. */
string_list fatbins_flags(const struct compilation *compilation);

/* Whether the command line does without the vendor's headers. */
bool fatbins_skips_headers(const struct options *options);

/* Reports that they are missing, and returns false. */
bool fatbins_lacks_headers(const struct source *source, const char *what, const char *remedy);

/* A simulator has the structs of one major release. Reports it if the source is for one, and `found` differs.
 */
bool fatbins_check_release(const struct source *source, const char *api, unsigned found, unsigned simulated);

/* Adds the vendor's runtime. If `path` is null and the program is certain to need it, reports `absence`. */
bool fatbins_add_runtime(struct arena *arena, const char *path, bool is_certain, const char *absence,
                         string_list *options);

/* For `struct front_end`: refuses nvcc's options, which clang would misread, unless offcc is nvcc. */
bool fatbins_prepare(const struct tools *tools, struct source *source);
bool fatbins_hides(const struct source *source, const char *option);

/* For `struct dialect_hooks`. */
void fatbins_adapt_job(struct arena *arena, const struct gpu *gpu, string_list *job);
struct step *fatbins_plan(struct compilation *compilation);

#endif
