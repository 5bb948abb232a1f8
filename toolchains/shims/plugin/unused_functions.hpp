// A __host__ __device__ function that calls the host's code, and that no kernel uses. nvcc drops it
// from the device's code. clang does so, and keeps quiet about the call, if the function is inline.
#pragma once

#include <clang/Sema/Sema.h>

namespace samebrot::plugin {

inline void drop_unless_used(clang::Sema& sema, clang::FunctionDecl& function) {
  const clang::LangOptions& language = sema.getLangOpts();
  // In relocatable code, another file may use it.
  if (language.CUDAIsDevice && !language.GPURelocatableDeviceCode &&
      function.hasAttr<clang::CUDAHostAttr>() && function.hasAttr<clang::CUDADeviceAttr>()) {
    function.setImplicitlyInline();
  }
}

}  // namespace samebrot::plugin
