// Stands in front of the CUDA toolkit's header of this name, to make it compile with MinGW-w64.
//
// CUDA takes _WIN32 without _MSC_VER for a Visual C++ from before 2013, and defines the C99 maths
// that MinGW's math.h already has. clang includes this header ahead of any user code or -include,
// so the include path is the only way in.
#pragma GCC system_header

#if defined(__MINGW32__) && defined(__clang__) && defined(__CUDA__)

#ifndef SAMEBROT_SHIM_MINGW
#define SAMEBROT_SHIM_MINGW

// Otherwise __cvta_generic_to_grid_constant, which is read later, cuts its address to 32 bits.
#define __CVTA_PTR_64 1

// With _WIN32 hidden, CUDA's host code expects this function of glibc's.
static inline int __isinf(double x) { return __builtin_isinf(x); }

// MinGW's assert() calls these, and clang supplies only glibc's counterpart for the device.
extern "C" __attribute__((device)) void __assertfail(const char*, const char*, unsigned,
                                                     const char*, size_t);
static inline __attribute__((device)) void _assert(const char* text, const char* file,
                                                   unsigned line) {
  __assertfail(text, file, line, "", sizeof(char));
}
static inline __attribute__((device)) void _wassert(const wchar_t*, const wchar_t*, unsigned line) {
  __assertfail("assert", "", line, "", sizeof(char));
}

// libcu++, and with it Thrust and cooperative groups, names these two without calling them.
extern "C" void* aligned_alloc(size_t, size_t);
#ifndef _UCRT
extern "C" int timespec_get(struct timespec*, int);
#endif
#endif

#pragma push_macro("_WIN32")
#undef _WIN32
#include_next <crt/math_functions.hpp>
#pragma pop_macro("_WIN32")

#else
#include_next <crt/math_functions.hpp>
#endif
