// The plug-in that holds LLVM. It has a C++ library of its own, so only plain values pass.
#pragma once

#include <cstddef>

namespace samebrot::compiler {

struct BackEnd {
  struct Compiled {
    /// The module's function `run`, or null if that has failed.
    void* run;
    /// For discard().
    void* handle;
  };

  /// `text` ends with a NUL. It calls fail(context, message) if it has to.
  Compiled (*compile)(const char* text, std::size_t size, void (*fail)(void*, const char*), void* context);
  void (*discard)(void* handle);
};

}  // namespace samebrot::compiler
