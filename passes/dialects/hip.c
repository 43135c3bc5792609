/* HIP. clang's host code registers a fat binary with the vendor's runtime. */
#include "passes/dialects/dialects.h"
#include "passes/embed/fatbin.h"
#include "passes/image/annotate.h"
#include "passes/image/symbols.h"

const struct dialect_row hip_dialect = {
    .id = DIALECT_HIP,
    .static_mark = ".intern.",
    .unbounded_threads = DIALECT_HIP_NO_BOUND,
    .bound_kernel = annotate_bound_function,
    .internalize = symbols_internalize_functions,
    .advise_on_undefined = cuda_advise_on_undefined,
    .embed_source = cuda_embed_source,
    .embed_linked = fatbin_embed_linked,
    .fatbin = {.magic = 0x48495046,
               .alignment = 4096,
               .code_section = ".hip_fatbin",
               .wrapper_section = ".hipFatBinSegment"},
};
