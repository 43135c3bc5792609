/* CUDA. clang's host code registers a fat binary with the vendor's runtime. */
#include "config/base/text.h"
#include "passes/compat/clang/faults.h"
#include "passes/dialects/dialects.h"
#include "passes/embed/embed.h"
#include "passes/embed/fatbin.h"
#include "passes/image/annotate.h"
#include "passes/image/symbols.h"

const char *cuda_advise_on_undefined(struct job *job, const char *symbol) {
    (void)job;
    if (text_after(symbol, "__cudaCDP"))
        return "a kernel cannot launch kernels or call CUDA's runtime; do that on the host";
    return "define it as __device__, and if that is in another file, compile both with -fgpu-rdc";
}

bool cuda_embed_source(struct assembly *assembly) {
    clang_register_first(&assembly->host, REGISTRATION_PRIORITY);
    clang_ungroup_shadows(&assembly->host);
    return clang_manage_host_variables(&assembly->host) && fatbin_embed_source(assembly);
}

const struct dialect_row cuda_dialect = {
    .id = DIALECT_CUDA,
    .static_mark = "__intern__",
    .unbounded_threads = DIALECT_HIP_NO_BOUND,
    .bound_kernel = annotate_bound_function,
    .internalize = symbols_internalize_functions,
    .advise_on_undefined = cuda_advise_on_undefined,
    .embed_source = cuda_embed_source,
    .embed_linked = fatbin_embed_linked,
    .fatbin = {.magic = 0x466243b1,
               .alignment = 8,
               .code_section = ".nv_fatbin",
               .wrapper_section = ".nvFatBinSegment",
               .end_registration = "__cudaRegisterFatBinaryEnd"},
};
