// Adds the declarations that glibc 2.41 and 2.42 brought.
#include_next <bits/mathcalls.h>
__MATHCALL(sinpi, , (_Mdouble_));
__MATHCALL(cospi, , (_Mdouble_));
__MATHCALL(rsqrt, , (_Mdouble_));
