// The program may have changed the rounding, or been linked to flush subnormals.
#pragma once

#include <cfenv>

namespace samebrot::machine {

/// Gives this thread IEEE arithmetic for as long as it exists.
class DefaultArithmetic {
 public:
  DefaultArithmetic() {
    std::fegetenv(&saved_);
    std::fesetenv(FE_DFL_ENV);
  }
  DefaultArithmetic(const DefaultArithmetic&) = delete;
  DefaultArithmetic& operator=(const DefaultArithmetic&) = delete;
  ~DefaultArithmetic() { std::fesetenv(&saved_); }

 private:
  std::fenv_t saved_{};
};

}  // namespace samebrot::machine
