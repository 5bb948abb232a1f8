// The plug-in that holds LLVM. It has a C++ library of its own, so only plain values pass.
#pragma once

#include <cstddef>

namespace samebrot::compiler {

struct BackEnd {
  using Fail = void (*)(void* context, const char* problem);

  struct Compiled {
    /// The module's function `run`, or null if that has failed.
    void* run;
    /// For discard().
    void* handle;
  };

  /// `text` ends with a NUL.
  Compiled (*compile)(const char* text, std::size_t size, Fail fail, void* context);
  void (*discard)(void* handle);
};

}  // namespace samebrot::compiler
