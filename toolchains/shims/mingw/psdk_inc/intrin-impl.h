// Stands in front of MinGW-w64's header of this name, so that a .cu file can include <windows.h>.
//
// MinGW defines each intrinsic that __has_builtin denies. In the device pass clang denies the
// host's builtins, yet refuses to let them be defined. That pass needs only the declarations.
#pragma GCC system_header

#if defined(__clang__) && defined(__CUDA_ARCH__)
#pragma push_macro("__has_builtin")
#define __has_builtin(name) 1
#include_next <psdk_inc/intrin-impl.h>
#pragma pop_macro("__has_builtin")
#else
#include_next <psdk_inc/intrin-impl.h>
#endif
