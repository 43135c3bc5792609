/* LLVM's omp.h, corrected for the host library that programs load. Debian pairs LLVM 22's header with
   LLVM 19's library, which aborts on the header's number for the default memory space. */
#ifndef OFFCC_OMP_H
#define OFFCC_OMP_H

#pragma push_macro("inline") /* which it uses, and C89 does not have */
#undef inline
#define inline __inline__
#include_next <omp.h>
#pragma pop_macro("inline")

#include "offcc_libomp.h"

#if !__OFFCC_LIBOMP_HAS_SUBSPACES
#define omp_default_mem_space ((omp_memspace_handle_t)0)
#endif

/* OpenMP 5.1's name, which LLVM's header lacks. */
#define omp_proc_bind_primary omp_proc_bind_master

#endif
