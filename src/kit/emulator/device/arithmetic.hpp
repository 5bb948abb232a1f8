// Gives a module's functions the arithmetic that ptxas would, and tells where that is not known.
#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <string_view>

#include "machine/program.hpp"

namespace samebrot::device {

class Arithmetic {
 public:
  void rewrite(ptx::Module& module, std::string_view ptxas_options);
  /// Tells crosscheck of each kernel in doubt, or else warns of the program's first.
  void note_launch(const machine::Kernel& kernel);

 private:
  struct Function {
    /// Equal for two functions that ptxas would treat alike.
    std::size_t digest = 0;
    /// Of its first result in doubt, if it has one.
    std::string place;
  };

  /// Those with a doubt or with doubles.
  std::map<std::string, Function> functions_;
  /// By kernel, what to tell if two NaNs meet in it. Empty once that is told.
  std::map<std::string, std::string> nan_notices_;
};

}  // namespace samebrot::device
