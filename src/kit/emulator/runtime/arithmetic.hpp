// Gives a module's functions the arithmetic that ptxas would, and tells where that is not known.
#pragma once

#include <cstddef>
#include <map>
#include <set>
#include <string>
#include <string_view>

#include "machine/program.hpp"

namespace samebrot::runtime {

class Arithmetic {
 public:
  void rewrite(ptx::Module& module, std::string_view ptxas_options);
  /// Tells crosscheck of each kernel in doubt, or else warns of the program's first.
  void note_launch(const machine::Kernel& kernel);

 private:
  struct Doubt {
    /// Equal for two functions that ptxas would treat alike.
    std::size_t digest = 0;
    std::string place;
  };

  std::map<std::string, Doubt> by_function_;
  std::set<std::string> noted_kernels_;
};

}  // namespace samebrot::runtime
