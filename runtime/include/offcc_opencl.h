/* Comes before an OpenCL source, and after clang's own header. */
#pragma clang system_header

/* clang 22's is as_float(INT_MAX), which cannot initialize a constant. This has the same bits. */
#ifdef NAN
#undef NAN
#define NAN __builtin_nanf("0x3fffff")
#endif
