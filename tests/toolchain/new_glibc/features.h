// With bits/mathcalls.h beside it, makes any glibc look like 2.42 to CUDA's headers.
#include_next <features.h>
#undef __GLIBC_MINOR__
#define __GLIBC_MINOR__ 42
