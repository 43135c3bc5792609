/* clang's <math.h> for OpenMP includes this header, which uses a keyword that C89 does not have. */
#pragma push_macro("inline")
#undef inline
#define inline __inline__
#include_next <__clang_hip_math.h>
#pragma pop_macro("inline")
