/* clang's <math.h> for OpenMP includes this header, which uses a macro that C89 does not have. */
#ifdef HUGE_VALF
#include_next <__clang_cuda_math.h>
#else
#define HUGE_VALF (__builtin_huge_valf())
#include_next <__clang_cuda_math.h>
#undef HUGE_VALF
#endif
